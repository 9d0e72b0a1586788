//! Finds variables that are interchangeable, and keeps one way of ordering them.
//!
//! Colour refinement on the graph of variables and rules suggests a permutation, which is then checked
//! against the rules themselves. If permutations can take a variable to each of some others, it may
//! as well be the largest of them. That variable is then held still, and the next is taken in the same
//! way. These are known as Schreier-Sims cuts.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::probing::suppose;
use super::shapes::{Shape, shapes};
use crate::constraints::{Comparison, GuardedRule, Row, Rule, Sum, Test};
use crate::fact::Fact;
use crate::propagation::{Lists, RecordingSpace};
use crate::random::{QuickHash, mix};
use crate::sorting::Arrange;
use crate::store::Store;
use crate::var::{IntVar, VarId};

/// The edges that may be looked at before the first cut, after each, and in all: from some
/// milliseconds to a tenth of a second.
const FIRST_BUDGET: usize = 1 << 22;
const REWARD: usize = 1 << 17;
const LARGEST_BUDGET: usize = 1 << 25;
/// A model must be small enough for this many sweeps within the first.
const FEWEST_SWEEPS: usize = 24;
/// The kinds of variable that are probed for their impact.
const MOST_PROBED: usize = 128;

/// For each variable. Symmetric variables have the same, and others seldom do.
type Colours = Vec<u64>;

struct Graph<'a> {
    store: &'a Store,
    shapes: &'a [Shape],
    known: HashSet<&'a Shape, QuickHash>,
    /// For each shape, its variables, each with a hash of its role.
    edges: Lists<(VarId, u64)>,
    spent: usize,
    budget: usize,
}

/// Rules that leave at least one solution of each class of symmetric ones.
pub(crate) fn symmetry_cuts(
    rules: &[&Rule],
    cost: &Sum,
    variables: usize,
    root: &RecordingSpace,
) -> Vec<Rule> {
    let (store, mut size) = (&root.store, 0);
    rules.iter().for_each(|rule| rule.for_each_var(|_| size += 1));
    if size > FIRST_BUDGET / FEWEST_SWEEPS {
        return Vec::new();
    }
    let (shapes, mut edges) = (shapes(rules, cost, store), Lists::new());
    for shape in &shapes {
        edges.push(
            shape
                .members
                .iter()
                .map(|(role, id)| (*id, hash(role.iter().copied().chain([shape.kind as i64])))),
        );
    }
    let mut graph = Graph {
        store,
        shapes: &shapes,
        known: shapes.iter().collect(),
        edges,
        spent: 0,
        budget: FIRST_BUDGET,
    };
    let colour = |id: VarId| match store.domain(id).is_fixed() {
        true => mix(id.0.into()),
        false => hash(store.runs(id).flat_map(|(low, high)| [low, high])),
    };
    let mut colours = graph.refined(store.ids().take(variables).map(colour).collect());
    let (mut cuts, mut held) = (Vec::new(), Vec::new());
    let Some(mut bases) = Bases::new(&colours, root) else { return cuts };
    while graph.spent < graph.budget
        && let Some(cell) = bases.next_cell(&colours, store)
    {
        let (base, pinned) = (cell[0], graph.pinned(&colours, cell[0]));
        for &other in &cell[1..] {
            let target = (graph.spent < graph.budget).then(|| graph.pinned(&colours, other));
            let is_sound = |images: &Vec<usize>| {
                images[base] == other && held.iter().all(|&at| images[at] == at)
            };
            if target
                .and_then(|target| graph.permutation(pinned.clone(), target))
                .is_some_and(|images| is_sound(&images) && graph.is_kept_by(&images))
            {
                graph.budget = (graph.budget + REWARD).min(LARGEST_BUDGET);
                cuts.extend(ordered(store, VarId(base as u32), VarId(other as u32)));
            }
        }
        held.push(base);
        colours = pinned;
    }
    cuts
}

/// The view of a variable that is to be the largest of its kind. Searches tend to set the first of
/// some Booleans, and to give the first integer the least value.
fn extreme(store: &Store, id: VarId) -> IntVar {
    IntVar::from(id) * if store.domain(id).size() == 2 { 1 } else { -1 }
}

fn at_extreme(store: &Store, id: VarId) -> Fact {
    Fact::at_least(extreme(store, id), store.max(extreme(store, id)))
}

fn ordered(store: &Store, first: VarId, other: VarId) -> Option<Rule> {
    let row =
        Row::new([(-1, extreme(store, first)), (1, extreme(store, other))], Comparison::AtMost, 0)?;
    Some(GuardedRule::always(Test::Linear(row)).into())
}

fn hash(numbers: impl Iterator<Item = i64>) -> u64 {
    numbers.fold(1, |digest, number| mix(digest ^ number as u64))
}

fn cell_sizes(colours: &Colours) -> HashMap<u64, usize, QuickHash> {
    let mut sizes = HashMap::default();
    colours.iter().for_each(|&colour| *sizes.entry(colour).or_default() += 1);
    sizes
}

/// Chooses the variables to hold still. Each is imagined at its extreme, where its cuts push it. Those
/// from which most then follows go first, as the largest items do in a packing, and those that the
/// earlier ones would fix go last.
struct Bases {
    order: Vec<VarId>,
    imagined: RecordingSpace,
}

impl Bases {
    /// `None` if no two variables share a colour.
    fn new(colours: &Colours, root: &RecordingSpace) -> Option<Self> {
        let sizes = cell_sizes(colours);
        let mut order: Vec<VarId> = root
            .store
            .ids()
            .take(colours.len())
            .filter(|id| sizes[&colours[id.index()]] > 1)
            .collect();
        let (mut impacts, mut imagined) =
            (HashMap::<u64, u32, QuickHash>::default(), (!order.is_empty()).then(|| root.clone())?);
        for &id in &order {
            if impacts.len() < MOST_PROBED && !impacts.contains_key(&colours[id.index()]) {
                let changes =
                    suppose(&mut imagined, at_extreme(&root.store, id), Store::now).ok()?;
                impacts.insert(colours[id.index()], changes.unwrap_or(0));
            }
        }
        order.arrange_by_key(|id| Reverse(impacts.get(&colours[id.index()])));
        Some(Self { order, imagined })
    }

    /// The next base, and then the others of its colour.
    fn next_cell(&mut self, colours: &Colours, root: &Store) -> Option<Vec<usize>> {
        let (sizes, space) = (cell_sizes(colours), &mut self.imagined);
        let shared = self.order.iter().copied().filter(|id| sizes[&colours[id.index()]] > 1);
        let base = shared.min_by_key(|&id| !space.store.is_undecided(at_extreme(root, id)))?;
        if space.store.is_undecided(at_extreme(root, base)) {
            space.suppose(at_extreme(root, base)).ok()?;
        }
        let others = (0..colours.len())
            .filter(|&at| at != base.index() && colours[at] == colours[base.index()]);
        Some([base.index()].into_iter().chain(others).collect())
    }
}

impl Graph<'_> {
    /// Tells variables apart by the colours of their rules, until that tells no more apart.
    fn refined(&mut self, mut colours: Colours) -> Colours {
        let mut count = 0;
        while self.spent < self.budget {
            let mut next: Colours = colours.iter().map(|&colour| mix(colour)).collect();
            for members in self.edges.iter() {
                let rule = members.iter().fold(0_u64, |sum, &(id, role)| {
                    sum.wrapping_add(mix(colours[id.index()] ^ role))
                });
                for &(id, role) in members.iter().filter(|member| member.0 != VarId::ZERO) {
                    next[id.index()] = next[id.index()].wrapping_add(mix(rule ^ role));
                }
            }
            self.spent += self.edges.total() + 4 * colours.len();
            colours = next;
            let distinct = colours.iter().collect::<HashSet<_, QuickHash>>().len();
            if std::mem::replace(&mut count, distinct) == distinct {
                break;
            }
        }
        colours
    }

    /// The colours once a variable has been given one of its own.
    fn pinned(&mut self, colours: &Colours, at: usize) -> Colours {
        let mut colours = colours.clone();
        colours[at] = mix(!colours[at]);
        self.refined(colours)
    }

    /// A permutation that takes one colouring to the other, and moves as little as it can.
    fn permutation(&mut self, mut from: Colours, mut to: Colours) -> Option<Vec<usize>> {
        while self.spent < self.budget {
            let moved = |colours: &Colours| {
                let mut moved: Vec<_> = (0..from.len())
                    .filter(|&at| from[at] != to[at])
                    .map(|at| (colours[at], at))
                    .collect();
                moved.arrange();
                moved
            };
            let (sources, targets) = (moved(&from), moved(&to));
            sources
                .iter()
                .map(|source| source.0)
                .eq(targets.iter().map(|target| target.0))
                .then_some(())?;
            let Some(tie) = sources.windows(2).position(|pair| pair[0].0 == pair[1].0) else {
                let mut images: Vec<usize> = (0..from.len()).collect();
                sources
                    .iter()
                    .zip(&targets)
                    .for_each(|(source, target)| images[source.1] = target.1);
                return Some(images);
            };
            (from, to) = (self.pinned(&from, sources[tie].1), self.pinned(&to, targets[tie].1));
        }
        None
    }

    /// Whether a permutation takes every domain to an equal one, and every rule to a rule.
    fn is_kept_by(&mut self, images: &[usize]) -> bool {
        self.spent += self.edges.total();
        let image = |id: VarId| VarId(images[id.index()] as u32);
        let keeps_domain =
            |id: VarId| image(id) == id || self.store.runs(id).eq(self.store.runs(image(id)));
        let keeps_rule = |shape: &Shape| {
            shape.members.iter().all(|&(_, id)| image(id) == id)
                || self.known.contains(&shape.renamed(image))
        };
        self.store.ids().take(images.len()).all(keeps_domain) && self.shapes.iter().all(keeps_rule)
    }
}
