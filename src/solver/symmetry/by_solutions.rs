//! Proves or refutes symmetries by looking up the image of each solution.
//!
//! Some random solutions go first, since a search in order can stay long among those that a false
//! symmetry happens to keep.
//!
//! Every way of fixing the listed variables must have as many completions as its image. A solution
//! vouches for that if its image is one too with the *unaffected* variables as they are: those that
//! are not listed, tell solutions apart and do not follow from the listed ones. It also does so if
//! it and its image are each the only completion.

use crate::automorphisms::Permutation;
use crate::error::Error;
use crate::fact::Fact;
use crate::random::Random;
use crate::search::{Group, Reached, Stopped, Tree};
use crate::solver::query::Interruption;
use crate::solver::{Query, Statistics};
use crate::var::VarId;

const SAMPLES: usize = 64;
/// The nodes in which a random start may be completed.
const SAMPLE_NODES: u64 = 256;
/// The work that a proof may take, unless it has to end: a few milliseconds.
const BUDGET: u64 = 1 << 18;
/// Completions are counted up to here, to show that a solution and its image differ in them.
const MOST_COMPLETIONS: usize = 256;
/// The nodes between two looks at the work.
const SLICE: u64 = 64;

/// Whether the members of `kept`, which is the `declared` group under the givens, are symmetries.
pub(super) fn proves(
    query: &Query,
    declared: &Group,
    kept: &Group,
    statistics: &mut Statistics,
) -> Result<bool, Interruption> {
    let Some(tree) = query.tree()?.filter(|_| kept.order() > 1) else { return Ok(true) };
    let mut proof = Proof {
        query,
        group: declared,
        generators: &kept.generators,
        unaffected: query
            .statement
            .not_following_from(&declared.vars, query.options.projection.as_deref()),
        budget: if query.options.up_to_symmetry { u64::MAX } else { tree.work() + BUDGET },
        images: tree.clone(),
    };
    let mut solutions = tree;
    let result = proof.run(&mut solutions);
    statistics.nodes += solutions.nodes + proof.images.nodes;
    match result {
        Ok(()) => Ok(true),
        Err(Halt::Undecided) => Ok(false),
        Err(Halt::Interrupted(interruption)) => Err(interruption),
    }
}

enum Halt {
    Undecided,
    Interrupted(Interruption),
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Self {
        Self::Interrupted(stopped.into())
    }
}

struct Proof<'a> {
    query: &'a Query,
    group: &'a Group,
    generators: &'a [Permutation],
    unaffected: Vec<VarId>,
    /// For each of the two searches.
    budget: u64,
    images: Tree,
}

impl Proof<'_> {
    fn run(&mut self, solutions: &mut Tree) -> Result<(), Halt> {
        let mut random = Random::new(0);
        for _ in 0..SAMPLES {
            if solutions.work() < self.budget
                && let Some(values) = sample(solutions, self.group.vars.clone(), &mut random)?
            {
                self.check(&values)?;
            }
        }
        solutions.begin(&[]);
        while next(solutions, self.budget)? {
            self.check(&solutions.values())?;
        }
        Ok(())
    }

    fn check(&mut self, values: &[i64]) -> Result<(), Halt> {
        let (group, statement) = (self.group, &self.query.statement);
        let held = |id: &VarId| Fact::equal(*id, values[id.index()]);
        let own: Vec<_> = group.vars.iter().map(held).collect();
        for generator in self.generators {
            let numbers = own.iter().filter_map(|fact| group.number((fact.id, fact.value)));
            let image: Vec<_> = numbers.map(|at| group.fact(generator[at] as usize)).collect();
            let whole: Vec<_> =
                image.iter().copied().chain(self.unaffected.iter().map(held)).collect();
            if self.completions(&whole, 1)? == 1 {
                continue;
            }
            let counts = [
                self.completions(&own, MOST_COMPLETIONS)?,
                self.completions(&image, MOST_COMPLETIONS)?,
            ];
            let listed = |facts: &[Fact]| {
                Vec::from_iter(facts.iter().map(|&fact| statement.describe(fact))).join(", ")
            };
            let (name, own, image) = (group.name(generator), listed(&own), listed(&image));
            let why = match counts {
                [1, 1] => continue,
                [_, 0] => format!("{name} maps a solution with {own} to {image}, which is none"),
                [before, after] if before == after && !self.query.options.up_to_symmetry => {
                    return Err(Halt::Undecided);
                }
                _ => format!(
                    "{name} maps {own} to {image}, under which the variables that it does not list \
                     have other solutions; list those that it affects"
                ),
            };
            return Err(Halt::Interrupted(Error::InvalidSymmetry(why).into()));
        }
        Ok(())
    }

    /// How many solutions hold the facts, up to `most`.
    fn completions(&mut self, facts: &[Fact], most: usize) -> Result<usize, Halt> {
        self.images.begin(facts);
        let mut found = 0;
        while found < most && next(&mut self.images, self.budget)? {
            found += 1;
        }
        Ok(found)
    }
}

/// Searches on, and says whether there is another solution.
fn next(tree: &mut Tree, budget: u64) -> Result<bool, Halt> {
    while tree.work() < budget {
        match tree.advance(0, SLICE, u64::MAX)? {
            Reached::Paused => {}
            reached => return Ok(reached == Reached::Solution),
        }
    }
    Err(Halt::Undecided)
}

/// Gives the variables random values for as long as propagation allows, and tries to complete that.
fn sample(
    tree: &mut Tree,
    mut vars: Vec<VarId>,
    random: &mut Random,
) -> Result<Option<Vec<i64>>, Stopped> {
    random.shuffle(&mut vars);
    tree.begin(&[]);
    let mut holds = tree.visit(&mut ())?;
    while holds && let Some(id) = vars.pop() {
        let rank = random.below(tree.space.store.domain(id).size());
        let value = tree.space.store.values(id.into()).nth(rank as usize);
        let (_, before) = tree.nest(value.map(|value| Fact::equal(id, value)));
        holds = tree.visit(&mut ())?;
        if !holds {
            tree.unnest(before);
        }
    }
    let mut values = Vec::new();
    Ok((tree.witness(SAMPLE_NODES, &mut values)? == Reached::Solution).then_some(values))
}
