//! Presolve against no presolve, on seeded random models.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::flatten::flatten;
use super::{Entry, Flat, Passes, Problem};
use crate::constraints::{Comparison, GuardedRule, Row, Rule, Test};
use crate::propagation::Stop;
use crate::random::Random;
use crate::*;

const SEEDS: u64 = 400;

/// A small model that is rich in what the passes look for.
struct Sample {
    model: Model,
    ints: Vec<IntVar>,
    bools: Vec<BoolVar>,
    /// The variables made first. The others mostly name subexpressions.
    stated: Vec<IntVar>,
    random: Random,
}

impl Sample {
    fn new(seed: u64) -> Self {
        let (mut model, mut random) = (Model::new(), Random::new(seed));
        let mut int = |_| model.int_from((-1..4).filter(|&value| value == 1 || !random.one_in(5)));
        let ints: Vec<_> = (0..4).map(&mut int).collect();
        let bools = model.bools(2);
        let stated = ints.iter().copied().chain(bools.iter().map(IntVar::from)).collect();
        let mut sample = Self { model, ints, bools, stated, random };
        for _ in 0..2 + sample.random.index(4) {
            sample.add_rules();
        }
        sample
    }

    fn int(&mut self) -> IntVar {
        self.ints[self.random.index(self.ints.len())]
    }

    fn view(&mut self) -> IntVar {
        self.int() * [1, 1, 1, -1, 2, 3][self.random.index(6)] + self.random.between(-1, 1)
    }

    fn bool(&mut self) -> BoolVar {
        let var = self.bools[self.random.index(self.bools.len())];
        if self.random.one_in(3) { !var } else { var }
    }

    fn fact(&mut self) -> Fact {
        let relations = [Fact::equal, Fact::not_equal, Fact::at_most, Fact::at_least];
        let var = if self.random.one_in(3) { self.bool().into() } else { self.view() };
        relations[self.random.index(4)](var, self.random.between(0, 2))
    }

    fn condition(&mut self) -> Condition {
        let (x, y, z, number) = (self.view(), self.view(), self.int(), self.random.between(0, 3));
        let condition = match self.random.index(9) {
            0 => x.equals(y),
            1 => x.at_most(y + number),
            2 => (x + y).at_least(z),
            3 => x.within([number, -1, 2]),
            4 => x.equals(number),
            5 => self.fact() | self.fact() | self.bool(),
            6 => self.fact() ^ self.bool(),
            7 => (self.bool() + self.bool() + self.bool()).at_most(number),
            _ => (x.below(y) | z.equals(1)) & self.fact().implies(x.differs_from(z)),
        };
        if self.random.one_in(3) { !condition } else { condition }
    }

    fn require(&mut self, rule: impl Into<Constraint>) {
        let name = self.model.statement.rules.len().to_string();
        self.model.require_named(name, rule);
    }

    fn reify(&mut self, condition: Condition) -> BoolVar {
        let var = self.model.bool();
        self.require(var.iff(condition));
        var
    }

    fn add_rules(&mut self) {
        let (x, y, z, number) = (self.view(), self.view(), self.int(), self.random.between(0, 2));
        let (first, second, flag, fact) =
            (self.condition(), self.condition(), self.bool(), self.fact());
        let result = |sample: &mut Self| sample.model.int(-2..9);
        let rule: Constraint = match self.random.index(17) {
            0 | 1 => {
                // An alias, which now and then is too far off for a view of it to fit.
                let offset = if self.random.one_in(4) { i64::MAX - 12 } else { 0 };
                let alias = self.model.int(offset - 4..=offset + 9);
                self.ints.extend((offset == 0).then_some(alias));
                self.require((alias - offset).equals(x));
                (i64::MAX / 2 * Sum::from(alias) + y).differs_from(number).into()
            }
            2 => x.equals(y).into(),
            3 => flag.iff(first).into(),
            4 => fact.implies(first).into(),
            5 => fact.iff(first).into(),
            6 => {
                let twice = [self.reify(x.at_most(y)), self.reify(x.above(y))];
                self.bools.extend(twice);
                (flag | twice[0] | fact).into()
            }
            7 => (self.reify(first) | self.reify(second)).into(),
            8 => {
                for value in 0..3 {
                    let tests: Vec<_> =
                        (0..4).map(|at| self.reify(self.ints[at].equals(value))).collect();
                    self.require(sum(&tests).at_most(number + 1));
                }
                return;
            }
            9 => {
                let total = result(self);
                self.require(count(self.ints.clone(), 0, total));
                self.require(count(self.ints.clone(), 1, z));
                count(self.ints.clone(), 2, flag)
            }
            10 => {
                let (difference, other) = (self.model.int(-4 + number..=8), self.int());
                self.require((z - other).equals(difference));
                abs(difference, x)
            }
            11 => {
                let (index, other) = (self.model.int(number - 1..=7), self.int());
                let row =
                    Row::new([(2, z), (1, other), (-1, index)], Comparison::Equal, 0).unwrap();
                let equation = Test::Linear(Row { wants_domain: true, ..row });
                self.require(Constraint::from_rule(GuardedRule::always(equation)));
                element(index, [0, 2, 1, 1, 3, 0, 2, 1], x)
            }
            12 => all_different([x, y, z]),
            13 if number == 0 => maximum([flag, self.bool()], self.bool()),
            13 => minimum([x, y + 3 * number], result(self)),
            14 if number == 0 => times(flag, self.bool(), self.bool()),
            14 => times(x, if number == 1 { z } else { 2.into() }, result(self)),
            15 => binary(&x, &y, |x, y| (x + 2 * y) % 3 != 0),
            _ => first.into(),
        };
        self.require(rule);
    }

    fn all_vars(&self) -> Vec<IntVar> {
        let statement = &self.model.statement;
        (1..statement.domains.len() as u32)
            .map(|id| IntVar::new(var::VarId(id), statement.id))
            .collect()
    }

    fn some_stated(&mut self) -> Vec<IntVar> {
        self.stated.clone().into_iter().filter(|_| !self.random.one_in(4)).collect()
    }

    /// Mostly all of them, and otherwise any choice.
    fn passes(&mut self) -> Passes {
        let is_all = self.random.one_in(2);
        let mut is_on = || is_all || self.random.one_in(2);
        Passes {
            simplify: is_on(),
            add_parameters: is_on(),
            merge_tests: is_on(),
            fold_clauses: is_on(),
            make_counts: is_on(),
            join_counts: is_on(),
            fuse_distances: is_on(),
            tabulate: is_on(),
            inline_facts: is_on(),
            price_choices: is_on(),
        }
    }

    /// A solver that presolves as users' do, and one that does not.
    fn solvers(&self) -> [Solver; 2] {
        [Passes::KEEPING_VARIABLES, Passes::NONE].map(|passes| solver(&self.model, passes))
    }
}

fn solver(model: &Model, passes: Passes) -> Solver {
    let mut model = model.clone();
    model.edit().passes = passes;
    model.solver().unwrap()
}

fn listed(solver: &mut Solver, vars: &[IntVar]) -> Vec<Vec<i64>> {
    solver.solutions().map(|solution| solution.values(vars)).collect()
}

fn sorted(solver: &mut Solver, vars: &[IntVar]) -> Vec<Vec<i64>> {
    let mut solutions = listed(solver, vars);
    solutions.sort_unstable();
    solutions
}

fn presolved(model: &Model) -> Option<Vec<Entry>> {
    let statement = &model.statement;
    let (rules, passes) = (statement.rules.iter().map(|required| &required.rule), statement.passes);
    Flat::new(&statement.domains, rules, passes, Stop::default())?
        .rewritten
        .map(|(_, entries)| entries)
}

#[test]
fn a_users_model_keeps_its_solutions_givens_and_projections() {
    let mut telling = 0;
    for seed in 0..SEEDS {
        let mut sample = Sample::new(seed);
        let (vars, shown, givens) = (sample.all_vars(), sample.some_stated(), [sample.fact()]);
        let [usual, plain] = sample.solvers();
        let passes = sample.passes();
        let answers = [plain, usual, solver(&sample.model, passes)].map(|mut solver| {
            let whole = (sorted(&mut solver, &vars), solver.count().unwrap().exact());
            let given = sorted(solver.assume(givens).unwrap(), &vars);
            let projected = sorted(solver.project(&shown).unwrap(), &shown);
            (whole, given, projected, solver.count().unwrap().exact())
        });
        assert!(answers[0] == answers[1] && answers[0] == answers[2], "seed {seed}, {passes:?}");
        telling += u64::from(presolved(&sample.model).is_some() && !answers[0].1.is_empty());
    }
    assert!(telling > SEEDS / 4, "only {telling} models were presolved and had a solution");
}

#[test]
fn hiding_variables_keeps_the_solutions_of_the_visible_ones() {
    let mut kinds = BTreeSet::new();
    for seed in 0..3 * SEEDS {
        let mut sample = Sample::new(seed);
        let (visible, passes) = (sample.some_stated(), sample.passes());
        let mut plain = solver(&sample.model, Passes::NONE);
        let expected = sorted(plain.project(&visible).unwrap(), &visible);

        let statement = &sample.model.statement;
        let entries = statement.rules.iter().zip(0..).map(|(required, origin)| {
            let flat = if let Rule::Condition(condition) = &required.rule {
                flatten(condition)
            } else {
                None
            };
            Entry { rule: flat.map_or_else(|| required.rule.clone(), Rule::from), origin }
        });
        let domains = statement.domains[1..].iter().cloned();
        let mut problem = Problem::new(domains, entries.collect(), Stop::default());
        problem.presolve(passes, &visible);
        let needs_projection = !problem.is_determined_by(&visible, &visible);
        let (model, mut renaming) = Model::from_presolved(problem, passes, &visible);
        let shown: Vec<_> = visible.iter().map(|&view| renaming.var(view)).collect();
        let mut solver = model.solver().unwrap();
        if needs_projection {
            solver.project(&shown).unwrap();
        }
        assert_eq!(sorted(&mut solver, &shown), expected, "seed {seed}, {passes:?}");
        kinds.extend(model.statement.rules.iter().map(|required| required.rule.kind()));
    }
    let made = ["distance", "table", "global_cardinality"];
    assert!(made.iter().all(|kind| kinds.contains(kind)), "some pass never ran: {kinds:?}");
}

#[test]
fn a_stated_order_keeps_its_sequence() {
    use {
        ValueOrder::*,
        VariableOrder::{FailureWeighted, FirstFail, Input, Smallest},
    };
    for seed in 0..SEEDS / 2 {
        let mut sample = Sample::new(seed);
        let mut vars = sample.all_vars();
        sample.random.shuffle(&mut vars);
        let variable =
            [Input, Input, Input, FirstFail, Smallest, FailureWeighted][sample.random.index(6)];
        let value = [Min, Max, Split, ReverseSplit, Interval, ExcludeMin, ExcludeMax, Median]
            [sample.random.index(8)];
        sample.model.branch(Order::new(&vars).variable(variable).value(value));
        let [usual, plain] = sample.solvers().map(|mut solver| listed(solver.limit(20), &vars));
        assert_eq!(usual, plain, "seed {seed}");
    }
}

#[test]
fn optima_explanations_and_traces_are_the_same() {
    for seed in 0..SEEDS / 2 {
        let mut sample = Sample::new(seed);
        let (objective, wish) = (sample.view() + sample.view(), sample.condition());
        sample.model.maximize(objective);
        sample.model.prefer("wish", 2, wish);
        let givens = [sample.fact(), sample.fact()];
        let answers = sample.solvers().map(|mut solver| {
            let best = solver.optimize().unwrap().objective();
            let mut trace = Vec::new();
            let traced = solver.observe(|seen| {
                trace.extend(
                    seen.removed.iter().map(|removal| removal.rule().map(|rule| rule.to_string())),
                );
                ControlFlow::Continue(())
            });
            let why = match solver.assume(givens).unwrap().explain().unwrap() {
                Verdict::Unsolvable(why) => Some(why),
                _ => None,
            };
            (best, traced.unwrap().objective(), trace, why)
        });
        assert_eq!(answers[0], answers[1], "seed {seed}");
    }
}

#[test]
fn stored_work_passes_between_solvers_that_do_and_do_not_presolve() {
    for seed in 0..SEEDS / 4 {
        let mut solvers = Sample::new(seed).solvers();
        let expected = solvers[1].count().unwrap().exact();
        let parts = solvers[seed as usize % 2].split(Goal::Count, 3).unwrap().unwrap();
        let finished = parts.iter().zip(0..).map(|(part, at)| {
            let mut part: Work = part.to_string().parse().unwrap();
            _ = solvers[at % 2].resume(&mut part).unwrap();
            part
        });
        let whole = finished.reduce(|mut whole, part| whole.merge(&part).map(|()| whole).unwrap());
        assert_eq!(whole.unwrap().outcome().unwrap().exact(), expected, "seed {seed}");
    }
}

/// Keeps a variable even, and looks at it only once it is fixed.
#[derive(Clone)]
struct Even(IntVar);

impl Propagator for Even {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch(self.0, Event::Fixed);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let is_odd = context.value(self.0).is_some_and(|value| value % 2 != 0);
        if is_odd { context.fail() } else { Ok(Propagated::Fixpoint) }
    }
}

#[test]
fn a_users_propagator_sees_a_variable_that_became_a_view() {
    let mut model = Model::new();
    let (x, y) = (model.int(0..10), model.int(0..10));
    model.require(y.equals(x + 1));
    model.require(Even(y));
    assert!(presolved(&model).is_some());
    assert_eq!(sorted(&mut model.solver().unwrap(), &[x]), [[1], [3], [5], [7]]);
}

#[test]
fn rules_see_through_aliases() {
    let mut model = Model::new();
    let (x, y) = (model.int(..), model.int(..));
    model.require(x.equals(y));
    model.require(x.below(y));
    // Propagation alone would take a step for each value.
    assert_eq!(model.solver().unwrap().count().unwrap().exact(), Some(0));
}

#[test]
fn joined_counts_are_credited_to_the_stated_kind() {
    let mut model = Model::new();
    let sequence = model.ints(10, 0..10);
    (0..10).for_each(|value| model.require(count(&sequence, value, sequence[value as usize])));
    let kinds: Vec<_> = presolved(&model).unwrap().iter().map(|entry| entry.rule.kind()).collect();
    assert_eq!(kinds, ["global_cardinality"]);
    let outcome = model.solver().unwrap().count().unwrap();
    assert_eq!(outcome.exact(), Some(1));
    assert!(outcome.statistics().rules.iter().map(|rule| rule.kind).eq(["count"]));
}

#[test]
fn a_contradiction_hides_no_mistake() {
    let mut model = Model::new();
    let (x, y) = (model.int(0..3), model.int(5..9));
    model.require(x.equals(y));
    model.require(table([x, y], [[1]]));
    assert!(matches!(model.solver(), Err(Error::InvalidRule(_))));
}
