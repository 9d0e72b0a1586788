//! What is still possible, and rules that are added between questions.

use std::collections::BTreeSet;
use std::time::Duration;

use csp::*;

use crate::common::random::Random;

fn queens(size: i64) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let queens = model.ints(size as usize, 0..size);
    for slope in [0, 1, -1] {
        model.require(all_different(queens.iter().zip(0..).map(|(&q, row)| q + slope * row)));
    }
    (model, queens)
}

#[test]
fn the_possible_values_are_those_of_the_listed_solutions() {
    let (model, queens) = queens(9);
    let mut solver = model.solver().unwrap();
    for (learning, column) in [true, false].into_iter().cycle().zip(0..9) {
        let givens = [Fact::equal(queens[0], column), Fact::at_most(queens[4], 1)];
        solver.learning(learning).assume(givens).unwrap();
        let (all, possible) =
            (Vec::from_iter(solver.solutions()), solver.possible(&queens).unwrap());
        assert!(possible.is_complete());
        for &queen in &queens {
            let taken: BTreeSet<_> = all.iter().map(|solution| solution.value(-queen)).collect();
            assert_eq!(possible.allows(Fact::equal(queen, 3)), Some(taken.contains(&-3)));
            assert_eq!(possible.values(-queen), Vec::from_iter(taken));
        }
    }
}

#[test]
fn a_huge_domain_costs_only_its_possible_values() {
    let mut model = Model::new();
    let (bits, total) = (model.bools(2), model.int(..));
    model.require(((1 << 50) * bits[0] - (1 << 40) * bits[1]).equals(total));
    let possible = model.solver().unwrap().possible([total]).unwrap();
    assert_eq!(possible.values(total), [-1 << 40, 0, (1 << 50) - (1 << 40), 1 << 50]);
    assert_eq!(possible.allows(bits[0]), None);
}

#[test]
fn a_time_limit_leaves_only_the_hard_values_undecided() {
    let mut model = Model::new();
    let (is_crowded, is_easy, pigeons) = (model.bool(), model.bool(), model.ints(16, 0..15));
    for (at, &pigeon) in pigeons.iter().enumerate() {
        let apart = pigeons[..at].iter().map(|&other| pigeon.differs_from(other));
        model.require(is_crowded.implies(all_of(apart)));
    }
    let mut solver = model.solver().unwrap();
    // The hard value comes first, and no limit is enough for it. A busy machine needs a longer one.
    let within = |millis| {
        solver.time_limit(Duration::from_millis(millis)).possible([is_crowded, is_easy]).unwrap()
    };
    let mut answers = [100, 400, 1600, 6400].into_iter().map(within);
    let possible = answers.find(|possible| possible.allows(is_easy).is_some()).unwrap();
    assert!(!possible.is_complete());
    assert_eq!([is_crowded, !is_crowded].map(|flag| possible.allows(flag)), [None, Some(true)]);
    assert_eq!(possible.values(is_easy), [false, true]);

    let possible = solver.time_limit(Duration::ZERO).possible([is_easy]).unwrap();
    assert_eq!((possible.is_complete(), possible.allows(is_easy)), (false, None));
}

#[test]
fn added_rules_keep_the_givens_and_leave_clones_alone() {
    let (mut model, queens) = queens(6);
    model.symmetry(&queens, |row, column| (row, 5 - column));
    let mut solver = model.solver().unwrap();
    let mut before = solver.clone();
    solver.require_named("left", (queens[0] * queens[1]).below(4)).unwrap();
    assert_eq!(solver.count().unwrap().exact(), Some(2));
    assert_eq!(before.count().unwrap().exact(), Some(4));

    solver.assume([Fact::at_least(queens[0], 2)]).unwrap().require(queens[1].above(0)).unwrap();
    let Verdict::Unsolvable(why) = solver.explain().unwrap() else { panic!() };
    assert_eq!(why.to_string(), "x1 >= 2\nleft");
    let refused = before.up_to_symmetry(true).unwrap().require(queens[0].below(3));
    assert!(matches!(refused, Err(Error::InvalidRequest(_))));
}

#[test]
fn a_later_variable_of_the_model_is_not_taken_for_one_that_a_rule_made() {
    let (mut model, queens) = queens(4);
    let mut solver = model.solver().unwrap();
    solver.require((queens[0] * queens[1]).at_least(1)).unwrap();
    let (later, foreign) = (model.int(0..10), Some(Error::ForeignVariable));
    assert_eq!(solver.require(later.equals(3)).err(), foreign);
    assert_eq!(solver.assume([Fact::equal(later, 3)]).err(), foreign);
    assert_eq!(solver.first().unwrap().solution().unwrap().try_value(&later).err(), foreign);
    assert_eq!(solver.count().unwrap().exact(), Some(1));
}

/// Choices, and a sum of prices over them, in each of the ways in which they can be stated.
fn catalogue(random: &mut Random) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let (options, colour, is_strict) = (model.bools(7), model.int(0..3), model.bool());
    let literals = Vec::from_iter(options.iter().map(|&it| [it, it, !it][random.below(3)]));
    for _ in 0..3 {
        let choice = [(); 3].map(|()| literals[random.below(literals.len())]);
        model.require(match random.below(4) {
            0 => sum(choice).equals(1),
            1 => sum(choice).at_least(1),
            2 => is_strict.implies(any_of(choice)),
            _ => any_of(choice),
        });
    }
    let colours = (0..2 + random.below(2) as i64).map(|value| Sum::from(colour.equals(value)));
    let terms = literals.iter().map(Sum::from).chain(colours);
    let price = weighted_sum(terms.map(|term| (random.below(10) as i64 - 1, term)));
    let (cap, total) = (random.below(16) as i64, model.int(0..16));
    model.require(match random.below(4) {
        0 => price.at_most(cap),
        1 => total.equals(price),
        2 => is_strict.iff(price.at_most(cap)),
        _ => is_strict.implies(price.below(total)),
    });
    (model, options.iter().map(IntVar::from).chain([colour, total, is_strict.into()]).collect())
}

#[test]
fn restating_a_budget_changes_no_answer() {
    for seed in 0..200 {
        let (mut model, vars) = catalogue(&mut Random(seed));
        model.minimize(sum(&vars[5..]));
        // A model is not presolved under an order that looks at domains.
        let mut plain = model.clone();
        plain.branch(Order::new(&vars).variable(VariableOrder::FirstFail));
        let [mut solver, mut plain] = [model, plain].map(|model| model.solver().unwrap());
        let given = Fact::equal(vars[seed as usize % vars.len()], 1);
        let all = Vec::from_iter(plain.assume([given]).unwrap().solutions());
        let possible = solver.assume([given]).unwrap().possible(&vars).unwrap();
        for &var in &vars {
            let taken: BTreeSet<_> = all.iter().map(|solution| solution.value(var)).collect();
            assert_eq!(possible.values(var), Vec::from_iter(taken), "seed {seed}");
        }
        assert_eq!(solver.count().unwrap().exact(), Some(all.len() as u128), "seed {seed}");
        assert_eq!(solver.solutions().count(), all.len(), "seed {seed}");
        let least = all.iter().filter_map(Solution::objective).min();
        assert_eq!(solver.optimize().unwrap().objective(), least, "seed {seed}");
    }
}

#[test]
fn a_budget_knows_what_the_open_choices_will_cost() {
    let mut model = Model::new();
    let groups = [(); 40].map(|()| model.bools(3));
    groups.iter().for_each(|group| model.require(sum(group).equals(1)));
    let price =
        sum(groups.iter().map(|group| weighted_sum([100, 101, 130].into_iter().zip(group))));
    model.require(price.at_most(40 * 100 + 29));
    let mut solver = model.solver().unwrap();
    let possible = solver.time_limit(Duration::from_secs(20)).possible(groups.concat()).unwrap();
    let dearest = groups[17][2];
    for group in groups {
        assert_eq!([0, 1, 2].map(|at| possible.allows(group[at])), [true, true, false].map(Some));
    }
    solver.assume([Fact::equal(dearest, 1)]).unwrap().learning(false);
    assert_eq!(solver.count().unwrap().exact(), Some(0));
    assert_eq!(solver.first().unwrap().status(), Status::Unsatisfiable);
}

#[test]
fn a_mistake_is_reported_with_its_rules_name() {
    let mut model = Model::new();
    let (x, y) = (model.int(..), model.int(..));
    model.require_named("fine", x.differs_from(y));
    let mut solver = model.solver().unwrap();
    let huge = || weighted_sum([(i64::MAX, x), (i64::MAX - 1, y)]).differs_from(1);
    let added = solver.require_named("too much", huge()).unwrap_err();
    model.require_named("too much", huge());
    for error in [added, model.solver().unwrap_err()] {
        assert!(error.to_string().starts_with("in the rule \"too much\", a sum"), "{error}");
    }
}
