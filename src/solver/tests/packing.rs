//! What the solver does for the packed kernel, on models too large for brute force.

use super::each_setting;
use crate::random::Random;
use crate::{Engine, Fact, IntVar, Model, all_different, binary};

/// A Latin square, stated with a way of making some cells differ.
fn latin_square(
    side: usize,
    mut domain: impl FnMut(usize) -> Vec<i64>,
    mut differ: impl FnMut(&mut Model, &[IntVar]),
) -> Model {
    let mut model = Model::new();
    let cells: Vec<_> = (0..side * side).map(|cell| model.int_from(domain(cell))).collect();
    for line in 0..side {
        differ(&mut model, &cells[line * side..][..side]);
        differ(&mut model, &cells[line..].iter().step_by(side).copied().collect::<Vec<_>>());
    }
    model
}

fn pairs(cells: &[IntVar]) -> impl Iterator<Item = (IntVar, IntVar)> {
    cells.iter().enumerate().flat_map(|(at, &x)| cells[..at].iter().map(move |&y| (x, y)))
}

#[test]
fn pairs_that_differ_prune_as_an_all_different_does() {
    type Differ = fn(&mut Model, &[IntVar]);
    let ways: [Differ; 3] = [
        |model, cells| model.require(all_different(cells)),
        |model, cells| pairs(cells).for_each(|(x, y)| model.require(x.differs_from(y))),
        |model, cells| pairs(cells).for_each(|(x, y)| model.require(binary(&x, &y, |x, y| x != y))),
    ];
    for differ in ways {
        // No seat is left for the 9, which without covers takes a long search to see.
        let mut model = Model::new();
        let seats = model.ints(10, 0..10);
        differ(&mut model, &seats);
        let mut solver = model.solver().unwrap();
        solver.assume(seats.iter().map(|&seat| Fact::not_equal(seat, 9))).unwrap();
        let outcome = solver.first().unwrap();
        assert_eq!((outcome.exact(), outcome.statistics().nodes), (Some(0), 0));
    }
}

#[test]
fn covers_of_cliques_lose_no_solution() {
    let mut solutions = 0;
    for seed in 0..40 {
        let (mut random, mut gaps) = (Random::new(seed), Random::new(!seed));
        let domain = |cell: usize| {
            let planted = ((cell / 5 + cell) % 5) as i64;
            let rarity = |value| if value < 5 { 2 } else { 25 };
            (0..6).filter(|&value| value == planted || random.one_in(rarity(value))).collect()
        };
        // A few pairs are left out, or differ by another amount, and their lines are no cliques.
        let model = latin_square(5, domain, |model, cells| {
            for (x, y) in pairs(cells) {
                match gaps.below(50) {
                    0 => {}
                    1 => model.require(x.differs_from(y + 1)),
                    _ => model.require(x.differs_from(y)),
                }
            }
        });
        let solver = model.solver().unwrap();
        let expected = solver.clone().engine(Engine::General).count().unwrap().count();
        each_setting(&solver, seed, |solver, setting| {
            assert_eq!(solver.count().unwrap().exact(), Some(expected), "{setting}");
        });
        solutions += expected;
    }
    assert!(solutions > 400, "only {solutions} solutions were compared");
}

#[test]
fn classes_of_queens_have_their_known_counts() {
    for (size, classes) in [(5, 2), (6, 1), (7, 6), (8, 12), (9, 46), (10, 92)] {
        let mut model = Model::new();
        let last = size as i64 - 1;
        let queens = model.ints(size, 0..=last);
        for slope in [0, 1, -1] {
            model.require(all_different(queens.iter().zip(0..).map(|(&q, row)| q + slope * row)));
        }
        model.symmetry(&queens, move |row, column| (row, last - column));
        model.symmetry(&queens, |row, column| (column as usize, row as i64));
        each_setting(
            model.solver().unwrap().up_to_symmetry(true).unwrap(),
            1,
            |solver, setting| {
                assert_eq!(solver.count().unwrap().exact(), Some(classes), "{size}: {setting}");
            },
        );
    }
}
