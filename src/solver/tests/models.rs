//! Random models, and their solutions by brute force.

use std::collections::BTreeSet;

use crate::constraints::Evaluator;
use crate::random::Random;
use crate::{Condition, Constraint, Fact, IntVar, Model, all_different, any_of};

pub(super) struct Sample {
    pub(super) model: Model,
    pub(super) vars: Vec<IntVar>,
    pub(super) random: Random,
    domains: Vec<Vec<i64>>,
    /// How many of the model's rules were drawn here. Each is named by its position.
    rules: usize,
}

/// One kind of rule with its constants, which can be laid on any variables.
#[derive(Clone, Copy)]
struct Pattern {
    kind: u64,
    a: i64,
    b: i64,
}

impl Pattern {
    fn new(random: &mut Random, is_binary: bool) -> Self {
        Self {
            kind: random.below(if is_binary { 5 } else { 9 }),
            a: random.between(-1, 2),
            b: random.between(0, 3),
        }
    }

    fn rule(self, [x, y, z]: [IntVar; 3]) -> Constraint {
        let Self { a, b, .. } = self;
        let condition: Condition = match self.kind {
            0 | 1 => x.differs_from(y + a),
            2 => x.at_most(y + b),
            3 => any_of([Fact::not_equal(x, a), Fact::at_least(y, b)]),
            4 => (x + y).differs_from(b),
            5 => return all_different([x, y + a, z]),
            6 => (x + y).at_most(z + b + 2),
            7 => x.equals(y) | z.at_most(b) | (x + z).equals(a),
            _ => x.at_least(b).implies(y.differs_from(z)),
        };
        condition.into()
    }
}

impl Sample {
    pub(super) fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let length = 1 + random.index(7);
        let mut domain = |at| match random.below(12) {
            0 if at == 0 && length < 5 => (-40..40).collect(),
            _ => (-1..4).filter(|&value| value == 1 || !random.one_in(3)).collect(),
        };
        let mut sample = Self::over((0..length).map(&mut domain).collect(), Random::new(!seed));
        let is_binary = sample.random.one_in(2);
        for _ in 0..sample.random.index(2 * length) {
            let pattern = Pattern::new(&mut sample.random, is_binary);
            let scope = sample.scope();
            sample.add(pattern, scope);
        }
        sample
    }

    fn over(domains: Vec<Vec<i64>>, random: Random) -> Self {
        let mut model = Model::new();
        let vars = domains.iter().map(|values| model.int_from(values.iter().copied())).collect();
        Self { model, vars, random, domains, rules: 0 }
    }

    /// Three positions, now and then with a repeat.
    fn scope(&mut self) -> [usize; 3] {
        let mut positions: Vec<_> = (0..self.vars.len()).collect();
        self.random.shuffle(&mut positions);
        positions[0] =
            if self.random.one_in(12) { positions[positions.len() - 1] } else { positions[0] };
        [0, 1, 2].map(|at| positions[at % positions.len()])
    }

    fn add(&mut self, pattern: Pattern, scope: [usize; 3]) {
        let rule = pattern.rule(scope.map(|at| self.vars[at]));
        self.model.require_named(self.rules.to_string(), rule);
        self.rules += 1;
    }

    pub(super) fn some_positions(&mut self) -> Vec<usize> {
        (0..self.vars.len()).filter(|_| !self.random.one_in(3)).collect()
    }

    pub(super) fn givens(&mut self) -> Vec<Fact> {
        let relations = [Fact::equal, Fact::not_equal, Fact::at_most, Fact::at_least];
        let count = self.random.index(3);
        let mut given = |_| {
            let var = self.vars[self.random.index(self.vars.len())];
            relations[self.random.index(4)](var, self.random.between(0, 2))
        };
        (0..count).map(&mut given).collect()
    }

    pub(super) fn solutions(&self, givens: &[Fact]) -> BTreeSet<Vec<i64>> {
        self.solutions_of(&(0..self.rules).collect::<Vec<_>>(), givens)
    }

    /// Tries every assignment against some of the rules.
    pub(super) fn solutions_of(&self, rules: &[usize], givens: &[Fact]) -> BTreeSet<Vec<i64>> {
        let mut all = vec![vec![0]];
        for (var, domain) in self.vars.iter().zip(&self.domains) {
            let is_given = |&&value: &&i64| {
                givens.iter().all(|given| given.id != var.id || given.admits(value))
            };
            let extended = |start: &Vec<i64>| {
                domain
                    .iter()
                    .filter(is_given)
                    .map(|&value| [&start[..], &[value]].concat())
                    .collect::<Vec<_>>()
            };
            all = all.iter().flat_map(extended).collect();
        }
        let is_solution = |values: &Vec<i64>| {
            let mut evaluator = Evaluator::new(values);
            rules.iter().all(|&at| evaluator.holds(&self.model.statement.rules[at].rule))
        };
        all.into_iter().filter(is_solution).map(|values| values[1..].to_vec()).collect()
    }
}

type Map = fn(usize, usize, (usize, i64)) -> (usize, i64);

/// A model that some maps on its facts preserve.
pub(super) struct Symmetric {
    pub(super) sample: Sample,
    maps: Vec<Map>,
    values: usize,
}

const TURN: Map = |length, _, (at, value)| ((at + 1) % length, value);
const REVERSE: Map = |length, _, (at, value)| (length - 1 - at, value);
const NEXT_VALUE: Map = |_, values, (at, value)| (at, (value + 1) % values as i64);
const SWAP_VALUES: Map = |_, _, (at, value)| (at, if value < 2 { 1 - value } else { value });
const MIRROR: Map = |_, values, (at, value)| (at, values as i64 - 1 - value);
const TRANSPOSE: Map = |_, _, (at, value)| (value as usize, at as i64);

impl Symmetric {
    pub(super) fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let length = 3 + random.index(3) + usize::from(!seed.is_multiple_of(4));
        let values = if seed.is_multiple_of(4) { length } else { 2 + random.index(3) };
        let mut sample = Sample::over(vec![(0..values as i64).collect(); length], random);
        let differ = |a| Pattern { kind: 0, a, b: 0 };
        let maps = match seed % 4 {
            0 => {
                // Rooks that also attack along diagonals for a few squares.
                let reach = sample.random.index(3);
                for (x, y) in (0..length).flat_map(|y| (0..y).map(move |x| (x, y))) {
                    let apart = if y - x <= reach { (y - x) as i64 } else { 0 };
                    [0, apart, -apart].into_iter().for_each(|a| sample.add(differ(a), [x, y, y]));
                }
                vec![MIRROR, TRANSPOSE]
            }
            1 => {
                let step = 1 + sample.random.index(2);
                (0..length).for_each(|at| sample.add(differ(0), [at, (at + step) % length, at]));
                vec![TURN, NEXT_VALUE, SWAP_VALUES, REVERSE]
            }
            _ => {
                let (pattern, scope) =
                    (Pattern::new(&mut sample.random, seed % 4 == 2), sample.scope());
                for turn in 0..length {
                    sample.add(pattern, scope.map(|at| (at + turn) % length));
                    sample.add(pattern, scope.map(|at| length - 1 - (at + turn) % length));
                }
                vec![TURN, REVERSE]
            }
        };
        for &map in &maps {
            sample.model.symmetry(&sample.vars, move |at, value| map(length, values, (at, value)));
        }
        Self { sample, maps, values }
    }

    /// The least solution to which the maps lead from this one.
    pub(super) fn least_image(&self, solution: &[i64]) -> Vec<i64> {
        let (mut known, mut waiting) = (BTreeSet::new(), vec![solution.to_vec()]);
        while let Some(values) = waiting.pop() {
            for map in self.maps.iter().filter(|_| !known.contains(&values)) {
                let mut image = values.clone();
                for (at, &value) in values.iter().enumerate() {
                    let (to, to_value) = map(values.len(), self.values, (at, value));
                    image[to] = to_value;
                }
                waiting.push(image);
            }
            known.insert(values);
        }
        known.pop_first().unwrap()
    }
}
