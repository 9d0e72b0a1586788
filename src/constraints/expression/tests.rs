//! Random expressions and logic, against an evaluator that knows what is undefined.

use std::rc::Rc;

use crate::random::Random;
use crate::testing::{Claim, Rule, check, check_seeds};
use crate::{
    Condition, Fact, IntVar, Model, Sum, all_different, count_of, if_then_else, lookup, max_of,
    maximum, min_of,
};

type Values<'a> = &'a dyn Fn(IntVar) -> i64;
/// A value, or `None` where it is undefined.
type Number = Rc<dyn Fn(Values) -> Option<i128>>;
type Truth = Rc<dyn Fn(Values) -> bool>;

struct Generator {
    random: Random,
    vars: Vec<IntVar>,
    /// Earlier expressions, which later ones share.
    made: Vec<(Sum, Number)>,
}

impl Generator {
    const OPERATIONS: usize = 13;

    fn new(seed: i64, vars: &[IntVar]) -> Self {
        Self { random: Random::new(seed as u64), vars: vars.to_vec(), made: Vec::new() }
    }

    fn number(&mut self, depth: u32) -> (Sum, Number) {
        if depth == 0 || self.random.one_in(5) {
            let constant = self.random.between(-2, 3).into();
            let at = self.random.index(self.vars.len() + 1);
            let var = self.vars.get(at).copied().unwrap_or(constant);
            return (var.into(), Rc::new(move |at| Some(at(var).into())));
        } else if !self.made.is_empty() && self.random.one_in(8) {
            return self.made[self.random.index(self.made.len())].clone();
        }
        let kind = self.random.index(Self::OPERATIONS);
        let made = self.operation(kind, depth - 1);
        self.made.extend((depth == 1).then(|| made.clone()));
        made
    }

    fn operation(&mut self, kind: usize, depth: u32) -> (Sum, Number) {
        let ((a, f), (b, g)) = (self.number(depth), self.number(depth));
        let of_both = |sum, apply: fn(i128, i128) -> Option<i128>| -> (Sum, Number) {
            let (f, g) = (f.clone(), g.clone());
            (sum, Rc::new(move |at| apply(f(at)?, g(at)?)))
        };
        match kind {
            0 => of_both(a + b, i128::checked_add),
            1 => of_both(a - 2 * b, |a, b| Some(a - 2 * b)),
            2 => of_both(a * b, i128::checked_mul),
            3 => of_both(a / b, i128::checked_div),
            4 => of_both(a % b, i128::checked_rem),
            5 => of_both((a - b).abs(), |a, b| Some((a - b).abs())),
            6 => of_both(a.max(b), |a, b| Some(a.max(b))),
            7 => of_both(min_of([a, b, 1.into()]), |a, b| Some(a.min(b).min(1))),
            8 => of_both(lookup([a, 2.into(), 0.into()], b), |a, b| {
                [a, 2, 0].get(usize::try_from(b).ok()?).copied()
            }),
            9 => of_both(lookup([5, -1], a + b), |a, b| {
                [5, -1].get(usize::try_from(a + b).ok()?).copied()
            }),
            10 => {
                let (condition, holds) = self.condition(depth);
                let value = move |at: Values| if holds(at) { f(at) } else { g(at) };
                (if_then_else(condition, a, b), Rc::new(value))
            }
            11 => {
                let (condition, holds) = self.condition(depth);
                (condition.into(), Rc::new(move |at| Some(holds(at).into())))
            }
            _ => {
                let (vars, value) = (self.vars.clone(), self.random.between(0, 1));
                let total = count_of(&vars, value);
                let count = move |at: Values| vars.iter().filter(|&&var| at(var) == value).count();
                (total, Rc::new(move |at| Some(count(at) as i128)))
            }
        }
    }

    fn condition(&mut self, depth: u32) -> (Condition, Truth) {
        if depth > 0 && self.random.one_in(2) {
            let ((p, f), (q, g)) = (self.condition(depth - 1), self.condition(depth - 1));
            let (condition, join): (_, fn(bool, bool) -> bool) = match self.random.index(5) {
                0 => (p | q, |p, q| p | q),
                1 => (p & q, |p, q| p & q),
                2 => (p ^ q, |p, q| p ^ q),
                3 => (p.implies(q), |p, q| !p | q),
                _ => (!p, |p, _| !p),
            };
            return (condition, Rc::new(move |at| join(f(at), g(at))));
        }
        let ((a, f), (b, g)) = (self.number(depth), self.number(depth));
        let (condition, test): (_, fn(i128, i128) -> bool) = match self.random.index(8) {
            0 => (a.equals(b), |a, b| a == b),
            1 => (a.differs_from(b), |a, b| a != b),
            2 => (a.at_most(b), |a, b| a <= b),
            3 => (a.at_least(b), |a, b| a >= b),
            4 => (a.below(b), |a, b| a < b),
            5 => (a.above(b), |a, b| a > b),
            6 => (all_different([a, b, 1.into()]).into(), |a, b| a != b && a != 1 && b != 1),
            _ => (maximum([a, 0.into()], b).into(), |a, b| a.max(0) == b),
        };
        (condition, Rc::new(move |at| f(at).zip(g(at)).is_some_and(|(a, b)| test(a, b))))
    }
}

fn rule((condition, holds): (Condition, Truth)) -> Rule {
    Rule::new(condition, Claim::Checking, move |at| holds(&|var| at.int(var)))
}

#[test]
fn each_operation_on_any_values() {
    check_seeds(0..600, |case| {
        let (vars, result, flag) = (case.ints(2), case.int(), case.bool());
        let mut generator = Generator::new(case.number_in(0..=1 << 20), &vars);
        let (sum, value) = generator.operation(case.length(1000) % Generator::OPERATIONS, 0);
        Rule::new(flag.iff(sum.equals(result)), Claim::Checking, move |at| {
            at.bool(flag) == (value(&|var| at.int(var)) == Some(at.wide(result)))
        })
    });
}

#[test]
fn nested_expressions_and_logic() {
    check(|case| {
        let vars = case.ints_in(3, -3..=3);
        rule(Generator::new(case.number_in(0..=1 << 20), &vars).condition(2))
    });
}

/// Presolve, sharing between rules, the cache and the objective are beyond the harness.
#[test]
fn whole_models_have_the_counts_optima_and_possible_values_of_brute_force() {
    for seed in 0..150 {
        let mut model = Model::new();
        let vars = [model.int(-2..=2), model.int(0..=3), model.int_from([-1, 0, 3])];
        let mut generator = Generator::new(seed, &vars);
        let [first, second, soft] = [2, 1, 1].map(|depth| generator.condition(depth));
        let (objective, value) = generator.number(2);
        model.require_named("first", first.0);
        model.prefer("soft", 3, soft.0);
        model.minimize(objective);
        let mut solver = model.solver().unwrap();
        solver.require(second.0).unwrap();

        let all = (-2..=2).flat_map(|x| (0..=3).flat_map(move |y| [-1, 0, 3].map(|z| [x, y, z])));
        let cost = |values: [i64; 3]| {
            let at = &|var: IntVar| var.constant().unwrap_or_else(|| values[var.id.index() - 1]);
            let cost = value(at)? + if soft.1(at) { 0 } else { 3 };
            (first.1(at) && second.1(at)).then_some((cost as i64, values))
        };
        let solutions: Vec<_> = all.filter_map(cost).collect();
        assert_eq!(solver.count().unwrap().exact(), Some(solutions.len() as u128), "seed {seed}");
        let best = solutions.iter().map(|solution| solution.0).min();
        assert_eq!(solver.optimize().unwrap().objective(), best, "seed {seed}");
        let possible = solver.possible(vars).unwrap();
        for (at, var) in vars.into_iter().enumerate() {
            let mut values: Vec<_> = solutions.iter().map(|solution| solution.1[at]).collect();
            values.sort_unstable();
            values.dedup();
            assert_eq!(possible.values(var), values, "seed {seed}");
        }
    }
}

#[test]
fn equal_subexpressions_are_one_variable() {
    let mut model = Model::new();
    let (x, y) = (model.int(-5..=5), model.int(-5..=5));
    let pairs: [(Sum, Sum); 6] = [
        (x * y, y * x),
        ((x + y) / x, (y + 2 * x - x) / x),
        ((x - y).abs(), (y - x).abs()),
        (x.max(y).max(1), max_of([y, 1.into(), x])),
        (x.equals(2).into(), 1 - Sum::from(Fact::not_equal(x, 2))),
        ((x + 1).equals(y).into(), y.equals(1 + x).into()),
    ];
    for (first, second) in pairs {
        let (var, variables) = (model.define(first), model.statement.domains.len());
        assert_eq!((model.define(second), model.statement.domains.len()), (var, variables));
    }
}

#[test]
fn an_expression_that_doubles_at_every_level_is_lowered_once() {
    let mut model = Model::new();
    let x = model.int(0..=2);
    let tower = (0..60).fold(Sum::from(x), |sum, _| (sum.clone() * sum / x) % 3);
    model.require(tower.equals(x));
    assert_eq!(model.solver().unwrap().count().unwrap().exact(), Some(2));
}
