//! Learning against the plain search, on random models that take hundreds of conflicts.
//!
//! `LEARNING_SEEDS=0..10000 cargo test --release learnt_clauses` runs the comparison for longer.

use super::{Answer, Budget, Guidance, Learner};
use crate::fact::{Fact, Relation};
use crate::propagation::{LearningHalt, Stop};
use crate::random::Random;
use crate::var::VarId;
use crate::*;

/// A random model with an objective, and values that keep all its rules unless it is spoilt.
struct PlantedModel {
    model: Model,
    vars: Vec<IntVar>,
    planted: Vec<i64>,
    random: Random,
}

impl PlantedModel {
    fn new(seed: u64) -> Self {
        let (mut model, mut random) = (Model::new(), Random::new(seed));
        let count = 26 + random.index(10);
        // Wide domains keep their holes and their literals in other ways than small ones.
        let spread = [1, 1, 1, 13, 1000][random.index(5)];
        let values = |random: &mut Random| {
            (0..6).filter(|&at| at < 2 || !random.one_in(5)).map(|at| at * spread).collect()
        };
        let domains: Vec<Vec<i64>> = (0..count).map(|_| values(&mut random)).collect();
        let vars = domains.iter().map(|values| model.int_from(values.iter().copied())).collect();
        let planted = domains.iter().map(|values| values[random.index(values.len())]).collect();
        let mut sample = Self { model, vars, planted, random };
        (0..count * 2 / 3).for_each(|_| sample.add_rule(spread));
        let weights: Vec<_> =
            sample.vars.iter().map(|&var| (sample.random.between(-3, 3), var)).collect();
        sample.model.minimize(weighted_sum(weights));
        sample
    }

    /// Some different variables, and their planted values.
    fn pick<const N: usize>(&mut self) -> ([IntVar; N], [i64; N]) {
        let mut places: Vec<_> = (0..self.vars.len()).collect();
        self.random.shuffle(&mut places);
        (
            std::array::from_fn(|at| self.vars[places[at]]),
            std::array::from_fn(|at| self.planted[places[at]]),
        )
    }

    /// A rule whose constants are fitted to the planted values, though not always.
    fn add_rule(&mut self, spread: i64) {
        let (x, v) = self.pick::<5>();
        let (random, model) = (&mut self.random, &mut self.model);
        let shifted = |at: usize, value: i64| x[at] - v[at] + value * spread;
        let slack = random.between(0, 2);
        let rule: Constraint = match random.below(14) {
            0 => {
                let factors = [(); 5].map(|()| random.between(-3, 3));
                let total: i64 = factors.iter().zip(v).map(|(factor, value)| factor * value).sum();
                weighted_sum(factors.into_iter().zip(x)).at_most(total + slack).into()
            }
            1 => (x[0] + x[1] - x[2]).equals(v[0] + v[1] - v[2]).into(),
            2 => (x[0].equals(x[1])
                | x[2].below(x[3])
                | (x[0] + x[4]).differs_from(v[0] + v[4] + spread))
            .into(),
            3 => all_different((0..5).map(|at| shifted(at, at as i64))),
            4 => {
                let index = model.int(0..3);
                element(index, [shifted(0, 0), x[1], x[2]], shifted(3, 0))
            }
            5 => maximum([x[0], x[1], x[2]], x[3] - v[3] + v[0].max(v[1]).max(v[2])),
            6 => {
                let rows = (0..40).map(|_| [(); 3].map(|()| random.between(0, 5) * spread));
                table([x[0], x[1], x[2]], rows.chain([[v[0], v[1], v[2]]]).collect::<Vec<_>>())
            }
            7 => disjunctive(
                (0..4)
                    .map(|at| (shifted(at, 2 * at as i64), random.between(1, 2) * spread))
                    .collect::<Vec<_>>(),
            ),
            8 => cumulative(
                (0..5).map(|at| (shifted(at, at as i64), 2 * spread, 1 + at as i64 % 2)),
                3,
            ),
            9 => count(x, v[0], v.iter().filter(|&&value| value == v[0]).count() as i64),
            10 => {
                let product = model.int(0..=v[0] * v[1] + slack * spread * spread);
                times(x[0], x[1], product)
            }
            11 => (x[0].at_most(v[0]) ^ x[1].equals(v[1]) ^ x[2].at_least(v[2]) ^ x[3].above(v[3]))
                .into(),
            12 => lex_less_equal([shifted(0, 0), x[1]], [shifted(2, slack), x[3]]),
            _ => (x[0].within([v[0], v[0] + 2 * spread]) | x[1].equals(x[2] + spread)).into(),
        };
        model.require(rule);
    }
}

/// The facts that say that the variables, from the first, have these values.
fn facts_of(values: &[i64]) -> impl Iterator<Item = Fact> {
    values.iter().zip(0..).map(|(&value, id)| Fact::raw(VarId(id), Relation::Equal, value))
}

const ENDLESS: Budget = Budget { work: u64::MAX, conflicts: u64::MAX };

/// Optimises with frequent restarts and deletions, and checks each learnt clause against the plain
/// search's optimum for as long as that is still wanted. Returns the number of conflicts.
fn compare(seed: u64) -> u64 {
    let PlantedModel { model, mut random, .. } = PlantedModel::new(seed);
    let best = model.solver().unwrap().learning(false).optimize().unwrap().solution().cloned();
    let (mut learner, cost) = match Learner::of(&model.statement, seed, Stop::default()) {
        Ok((learner, cost)) => (learner, cost.unwrap()),
        Err(halt) => {
            return (assert!(halt == LearningHalt::Conflict && best.is_none(), "seed {seed}"), 0).1;
        }
    };
    let known = best.as_ref().map(|best| {
        let own = (0..model.statement.domains.len() as u32)
            .map(|id| best.value(IntVar::new(VarId(id), model.statement.id)));
        let mut replay = learner.clone();
        replay.restart(facts_of(&own.collect::<Vec<_>>()));
        assert_eq!(replay.search(ENDLESS), Ok(Answer::Solution), "seed {seed}");
        replay.values()
    });
    let optimum = best.and_then(|best| best.objective());
    (learner.reduction_interval, learner.decisions.guidance) = (4, Guidance::Activity);
    let mut found = None;
    loop {
        let conflicts = learner.conflicts + 1;
        match learner.search(Budget { conflicts, ..ENDLESS }).unwrap() {
            Answer::Solution => {
                let value = cost.apply(learner.values()[cost.id.index()]);
                assert!(Some(value) >= optimum && optimum.is_some(), "seed {seed}: no solution");
                found = Some(value);
                learner.require_any(&[Fact::at_most(cost, value - 1)]).unwrap();
            }
            Answer::Paused => {
                let admits = |values: &Vec<i64>| {
                    learner.last_lesson().any(|fact| fact.admits(values[fact.id.index()]))
                };
                assert!(
                    found == optimum || known.iter().all(admits),
                    "seed {seed}: a wrong clause"
                );
                if random.one_in(8) {
                    learner.restart([]);
                }
            }
            answer => {
                assert_eq!((answer, found), (Answer::Exhausted, optimum), "seed {seed}");
                return learner.conflicts;
            }
        }
    }
}

#[test]
fn learnt_clauses_keep_the_optimum_of_the_plain_search() {
    let seeds = std::env::var("LEARNING_SEEDS").unwrap_or("0..30".into());
    let (first, end) = seeds.split_once("..").expect("a range of seeds");
    let conflicts: Vec<u64> = (first.parse().unwrap()..end.parse().unwrap()).map(compare).collect();
    println!("{} conflicts", conflicts.iter().sum::<u64>());
    let hard = conflicts.iter().filter(|&&conflicts| conflicts >= 200).count();
    assert!(hard * 5 >= conflicts.len(), "the models are too easy: {conflicts:?}");
}

#[test]
fn a_core_is_some_of_the_assumptions_and_has_no_solution() {
    let mut cores = 0;
    for seed in 0..40 {
        let PlantedModel { model, vars, planted, mut random } = PlantedModel::new(seed);
        let Ok((mut learner, _)) = Learner::of(&model.statement, seed, Stop::default()) else {
            continue;
        };
        let relations = [Fact::equal, Fact::not_equal, Fact::at_most, Fact::at_least];
        let assumed = |(&var, &value): (&IntVar, &i64)| relations[random.index(4)](var, value);
        let assumptions: Vec<Fact> = vars.iter().zip(&planted).map(assumed).collect();
        learner.restart(assumptions.iter().copied());
        if let Ok(Answer::Refuted(at)) = learner.search(ENDLESS) {
            let core = learner.core(at);
            assert!(core.iter().all(|fact| assumptions.contains(fact)), "seed {seed}");
            let outcome =
                model.solver().unwrap().learning(false).assume(core).unwrap().first().unwrap();
            assert_eq!(outcome.status(), Status::Unsatisfiable, "seed {seed}");
            cores += 1;
        }
    }
    assert!(cores >= 10, "only {cores} cores");
}

/// On these models the plain search restarts twice in a row, with a nogood of one fact in between.
#[test]
fn a_restart_keeps_the_events_that_wait_at_the_root() {
    for seed in [11_552, 13_218] {
        let model = PlantedModel::new(seed).model;
        let terms = model.statement.cost().unwrap().terms;
        let check = |better: &Solution| {
            let cost: i128 =
                terms.iter().map(|&(factor, var)| factor * i128::from(better.value(var))).sum();
            assert_eq!(better.objective().map(i128::from), Some(cost), "seed {seed}");
        };
        let outcome = model.solver().unwrap().learning(false).optimize_with(check).unwrap();
        assert_eq!(outcome.status(), Status::Optimal);
        compare(seed);
    }
}

#[test]
fn a_cycle_is_blamed_on_all_its_guards_and_not_on_where_its_bounds_have_crept() {
    let mut model = Model::new();
    let (x, y, guards) = (model.int(0..1 << 40), model.int(0..1 << 40), model.bools(2));
    model.require(guards[0].implies(x.below(y)));
    model.require(guards[1].implies(y.below(x)));
    let (mut learner, _) = Learner::of(&model.statement, 0, Stop::default()).unwrap();
    let mut is_solvable = |facts: &[Fact]| {
        learner.restart(facts.iter().copied());
        learner.search(Budget { work: u64::MAX, conflicts: u64::MAX }).unwrap() == Answer::Solution
    };
    assert!(!is_solvable(&[guards[0].into(), guards[1].into()]));
    for (guard, [at_x, at_y]) in guards.into_iter().zip([[0, 1], [1, 0]]) {
        let times = [Fact::equal(x, (1 << 39) + at_x), Fact::equal(y, (1 << 39) + at_y)];
        assert!(is_solvable(&[times[0], times[1], guard.into()]));
    }
}
