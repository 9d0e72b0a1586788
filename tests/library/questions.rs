//! One solver, asked many things.

use std::collections::HashSet;

use csp::*;

use super::{Dice, queens};

#[test]
fn each_question_is_answered_as_if_it_were_the_first() -> Result<(), Error> {
    let (mut model, queens) = queens(8);
    model.maximize(queens[0] + 2 * queens[7]);
    let all: Vec<Solution> = model.solver()?.solutions().collect();
    let (mut solver, mut dice) = (model.solver()?, Dice(1));
    for _ in 0..300 {
        let placed: Vec<_> =
            (0..dice.below(4)).map(|_| (queens[dice.below(8) as usize], dice.below(8))).collect();
        let givens = || placed.iter().map(|&(queen, column)| Fact::equal(queen, column));
        let agrees =
            |found: &&Solution| placed.iter().all(|&(queen, column)| found.value(queen) == column);
        let expected: Vec<&Solution> = all.iter().filter(agrees).collect();
        solver.assume(givens())?;
        match dice.below(5) {
            0 => assert_eq!(solver.count()?.exact(), Some(expected.len() as u128)),
            1 => assert_eq!(
                solver.optimize()?.objective(),
                expected.iter().filter_map(|found| found.objective()).max()
            ),
            2 => assert_eq!(
                solver.solutions().take(2).filter(|found| expected.contains(&found)).count(),
                expected.len().min(2)
            ),
            3 => assert_eq!(
                solver.first()?.solution(),
                model.solver()?.assume(givens())?.first()?.solution()
            ),
            _ => match solver.unique()? {
                Uniqueness::None => assert!(expected.is_empty()),
                Uniqueness::One(only) => assert_eq!(expected, [&only]),
                Uniqueness::Many(a, b) => {
                    assert!(a != b && expected.contains(&&a) && expected.contains(&&b))
                }
                other => panic!("nothing stops it, yet it says {other:?}"),
            },
        }
    }
    Ok(())
}

#[test]
fn a_solver_answers_for_the_model_as_it_stood() -> Result<(), Error> {
    let (mut model, queens) = queens(6);
    let mut before = model.solver()?;
    model.require(queens[0].equals(1));
    assert_eq!((before.count()?.exact(), model.solver()?.count()?.exact()), (Some(4), Some(1)));
    Ok(())
}

#[test]
fn projection_lists_and_counts_what_differs_on_chosen_variables() -> Result<(), Error> {
    let (model, queens) = queens(9);
    let mut solver = model.solver()?;
    for chosen in [&queens[..0], &queens[4..5], &queens[2..5], &queens[..]] {
        let expected: HashSet<_> =
            solver.unproject().solutions().map(|found| found.values(chosen)).collect();
        for threads in [1, 3] {
            solver.threads(threads).project(chosen)?;
            let listed: Vec<_> = solver.solutions().map(|found| found.values(chosen)).collect();
            assert_eq!(listed.len(), expected.len());
            assert_eq!(HashSet::from_iter(listed), expected);
            assert_eq!(solver.count()?.exact(), Some(expected.len() as u128));
        }
    }
    Ok(())
}

#[test]
fn random_solutions_follow_their_seed_and_vary() -> Result<(), Error> {
    let (model, _) = queens(8);
    let mut solver = model.solver()?;
    let all: HashSet<Solution> = solver.solutions().collect();
    let mut draw = |seed| solver.random(seed).unwrap().solution().unwrap().clone();
    let drawn: Vec<Solution> = (0..100).map(&mut draw).collect();
    assert_eq!(draw(7), drawn[7]);
    let distinct = HashSet::from_iter(drawn);
    assert!(distinct.len() > 30 && distinct.is_subset(&all), "{} of them", distinct.len());
    Ok(())
}

#[test]
fn solutions_are_found_only_as_they_are_wanted() -> Result<(), Error> {
    let mut model = Model::new();
    let seats = model.ints(40, 0..40);
    model.require(all_different(&seats));
    let mut solutions = model.solver()?.solutions();
    assert_eq!(solutions.by_ref().take(500).collect::<HashSet<_>>().len(), 500);
    assert_eq!(solutions.finish()?.exact(), None);
    Ok(())
}

#[test]
fn a_free_listing_gives_up_a_poor_order_and_finds_the_same_solutions() {
    let mut model = csp::Model::new();
    let cells = model.ints(12, 1..=12);
    model.require(csp::all_different(&cells));
    for line in [[0, 1, 2, 3], [3, 4, 5, 6], [6, 7, 8, 0], [1, 4, 9, 10], [2, 7, 9, 11]] {
        model.require(csp::sum(line.map(|cell| cells[cell])).equals(26));
    }
    model.branch(csp::Order::new(&cells).variable(csp::VariableOrder::AntiFirstFail));
    let [stated, free] = [false, true].map(|is_free| {
        let mut solver = model.solver().unwrap();
        let mut solutions = solver.threads(1).free_search(is_free).solutions();
        let mut found: Vec<_> = solutions.by_ref().map(|found| found.values(&cells)).collect();
        found.sort();
        (found, solutions.finish().unwrap().statistics().nodes)
    });
    assert!(stated.0.len() > 64 && stated.0 == free.0, "{} solutions", stated.0.len());
    assert!(2 * free.1 < stated.1, "{} nodes against {}", free.1, stated.1);
}

/// Random choices keep undoing the work on one person for a mistake in another's, unless they learn.
#[test]
fn a_random_solution_of_many_separate_parts_takes_little_search() -> Result<(), Error> {
    let mut model = Model::new();
    for _ in 0..30 {
        let days: Vec<_> = (0..28).map(|_| model.bools(5)).collect();
        days.iter().for_each(|day| model.require(sum(day).equals(1)));
        let hours = sum(days.iter().map(|day| weighted_sum([0, 8, 8, 8, 10].into_iter().zip(day))));
        model.require(hours.clone().at_least(136) & hours.at_most(144));
        model.require(sum(days.iter().map(|day| day[4])).at_most(4));
        days.windows(6).for_each(|run| model.require(any_of(run.iter().map(|day| day[0]))));
        for run in days.windows(3) {
            let [before, off, after] = [0, 1, 2].map(|day| run[day][0]);
            model.require((before | !off | after) & (!before | off | !after));
        }
        model.require(sum(days.chunks(7).map(|week| !week[5][0] | !week[6][0])).at_most(2));
    }
    let outcome = model.solver()?.random(1)?;
    assert!(outcome.solution().is_some() && outcome.statistics().nodes < 200_000);
    Ok(())
}
