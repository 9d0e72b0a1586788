//! Seeded random boards with two sides, on which a join must agree with plain enumeration.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::EAGER;
use crate::packed::Limits;
use crate::random::{Random, mix};
use crate::solver::count::Plan;
use crate::solver::tuning::Tuning;
use crate::solver::work::checksum;
use crate::{
    CancelToken, Engine, Error, Fact, Goal, IntVar, Model, Solver, Status, Work, all_different,
};

/// Joins whatever has two sides.
const fn joining(join_limits: fn(usize) -> Limits) -> Tuning {
    Tuning {
        least_bits_to_join: 0.0,
        least_limit_to_join: 0,
        least_gain_to_join: 0.0,
        join_limits,
        ..EAGER
    }
}

/// Sieves by every clique, in many shifts.
const fn sieving(bytes: usize, counter_bits: u32) -> Limits {
    Limits { bytes, counter_bits, rows_per_shift: 40, tests_per_run: 0.0 }
}

/// As usual; with ample room and counters that always carry; with so little that tiles are cut up;
/// and with so little that many tuples are declined.
static TUNINGS: [Tuning; 4] = [
    joining(Limits::within),
    joining(|_| sieving(1 << 30, 1)),
    joining(|_| sieving(6000, 2)),
    joining(|_| sieving(600, 15)),
];

type Square = (usize, usize);
type Map = fn(usize, Square) -> Square;

const MIRROR: Map = |size, (row, column)| (row, size - 1 - column);
const TRANSPOSITION: Map = |_, (row, column)| (column, row);
const QUARTER_TURN: Map = |size, (row, column)| (column, size - 1 - row);
const HALF_TURN: Map = |size, (row, column)| (size - 1 - row, size - 1 - column);
const GENERATORS: [&[Map]; 7] = [
    &[],
    &[],
    &[MIRROR],
    &[TRANSPOSITION],
    &[HALF_TURN],
    &[QUARTER_TURN],
    &[MIRROR, TRANSPOSITION],
];

/// One piece in each row and each column. Some squares are missing, and some pairs of squares of
/// the same colour attack each other: at random, and perhaps along the diagonals.
#[derive(Clone)]
struct Board {
    size: usize,
    seed: u64,
    /// A square's colour is the sum of these bits for its row and for its column.
    colours: [u64; 2],
    generators: &'static [Map],
    /// One in so many is missing, or attacks.
    missing: u64,
    attacking: u64,
    diagonals: bool,
}

impl Board {
    fn new(seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let generators = GENERATORS[random.index(GENERATORS.len())];
        let colours = [(); 2].map(|()| if generators.is_empty() { random.next() } else { 0x5555 });
        let (missing, attacking) = ([6, 20, u64::MAX][random.index(3)], 3 + random.below(5));
        let diagonals = colours[0] == 0x5555 && random.one_in(3);
        Self {
            size: if diagonals {
                7 + random.index(3)
            } else {
                [4, 5, 6, 6, 7, 7, 7, 8][random.index(8)]
            },
            seed,
            colours,
            generators,
            missing: if diagonals { missing.max(20) } else { missing },
            attacking: if diagonals { 20 * attacking } else { attacking },
            diagonals,
        }
    }

    /// The images of some squares under the whole group, each in order.
    fn images(&self, squares: &[Square]) -> BTreeSet<Vec<Square>> {
        let (mut images, mut waiting) = (BTreeSet::new(), vec![squares.to_vec()]);
        while let Some(mut next) = waiting.pop() {
            next.sort_unstable();
            if images.insert(next.clone()) {
                let image = |map: &Map| next.iter().map(|&square| map(self.size, square)).collect();
                waiting.extend(self.generators.iter().map(image));
            }
        }
        images
    }

    /// A random event that holds of all the images of some squares, or of none.
    fn one_in(&self, times: u64, squares: &[Square]) -> bool {
        let least = self.images(squares).pop_first().unwrap();
        let mixed = |hash, &(row, column): &Square| mix(hash ^ (16 * row + column + 1) as u64);
        least.iter().fold(mix(self.seed), mixed).is_multiple_of(times)
    }

    /// For each row and column, whether the square is missing and which squares it attacks.
    fn attacks(&self) -> Arc<Vec<Vec<Option<BTreeSet<Square>>>>> {
        let colour =
            |(row, column): Square| (self.colours[0] >> row ^ self.colours[1] >> column) & 1;
        let squares = (0..self.size * self.size).map(|at| (at / self.size, at % self.size));
        let attacked = |a: Square| {
            let attacks = |&b: &Square| {
                self.diagonals && a.0.abs_diff(b.0) == a.1.abs_diff(b.1)
                    || colour(a) == colour(b) && self.one_in(self.attacking, &[a, b])
            };
            (!self.one_in(self.missing, &[a])).then(|| squares.clone().filter(attacks).collect())
        };
        Arc::new(
            (0..self.size)
                .map(|row| (0..self.size).map(|at| attacked((row, at))).collect())
                .collect(),
        )
    }

    /// The model, its variables and its solutions. It states the columns at once or in pairs.
    fn model(&self) -> (Model, Vec<IntVar>, Vec<Vec<Square>>) {
        let (mut model, size, attacks) = (Model::new(), self.size, self.attacks());
        let rows = model.ints(size, 0..size as i64);
        let allows = move |a: Square, b: Square| {
            let is_safe = attacks[a.0][a.1].as_ref().is_some_and(|squares| !squares.contains(&b));
            is_safe && a.1 != b.1 && attacks[b.0][b.1].is_some()
        };
        if self.seed.is_multiple_of(2) {
            model.require(all_different(&rows));
        }
        let mut solutions = vec![Vec::new()];
        for row in 0..size {
            for other in 0..row {
                let pairs = (0..size * size).map(|at| [at / size, at % size]);
                let pairs = pairs.filter(|&[a, b]| allows((row, a), (other, b)));
                let pairs: Vec<_> = pairs.map(|pair| pair.map(|value| value as i64)).collect();
                model.require(crate::table([rows[row], rows[other]], pairs));
            }
            let extend = |placed: &Vec<Square>| {
                let is_free = |&square: &Square| placed.iter().all(|&other| allows(square, other));
                let squares = (0..size).map(|column| (row, column)).filter(is_free);
                squares.map(|square| [placed, &[square][..]].concat()).collect::<Vec<_>>()
            };
            solutions = solutions.iter().flat_map(extend).collect();
        }
        for map in self.generators.iter().filter(|_| !self.seed.is_multiple_of(5)) {
            model.symmetry(rows.clone(), move |row, column| {
                let (row, column) = map(size, (row, column as usize));
                (row, column as i64)
            });
        }
        (model, rows, solutions)
    }
}

/// A copy with other settings, none of which may change a count.
fn varied(solver: &Solver, random: &mut Random) -> Solver {
    let mut solver = solver.clone();
    solver.simd(random.one_in(2)).threads(1 + random.index(4));
    solver.edit().tuning = &TUNINGS[random.index(TUNINGS.len())];
    solver
}

/// Whether the units of a count are all tiles.
fn is_joined(solver: &mut Solver) -> bool {
    let (query, statistics) = (solver.query().unwrap(), &mut Default::default());
    let Ok(Some(plan)) = Plan::new(&query, statistics) else { return false };
    let units = plan.lasting_units(&query, false, statistics).ok().unwrap();
    units.iter().all(|unit| unit.tile.is_some())
}

/// Counts in parts, each in many short runs of either engine, with only its text passed on.
fn count_in_parts(solver: &Solver, parts: usize, random: &mut Random) -> Option<u128> {
    let mut works = varied(solver, random).split(Goal::Count, parts).unwrap().unwrap();
    for work in &mut works {
        for run in 1.. {
            *work = work.to_string().parse::<Work>().unwrap();
            if work.is_finished() {
                break;
            }
            let (token, mut pauses) = (CancelToken::new(), 1 + random.index(4 * run));
            let on_pause = |_: &Work, _: &_| match pauses {
                1 => token.cancel(),
                _ => pauses -= 1,
            };
            let mut solver = varied(solver, random);
            solver.engine(if random.one_in(4) { Engine::General } else { Engine::Auto });
            let limit = random.one_in(4).then(|| Duration::from_micros(random.below(2000)));
            solver.cancel_token(token.clone()).time_limit(limit);
            let _ = solver.resume_with(work, Duration::ZERO, on_pause, |_| {}).unwrap();
        }
    }
    let merged =
        works.into_iter().reduce(|mut whole, work| whole.merge(&work).map(|()| whole).unwrap());
    merged.unwrap().outcome().unwrap().exact()
}

const SEEDS: u64 = 80;

#[test]
fn joined_counts_are_those_of_plain_enumeration() {
    let mut joined = 0;
    for seed in 0..SEEDS {
        let (board, random) = (Board::new(seed), &mut Random::new(seed));
        let (model, rows, mut solutions) = board.model();
        let mut givens = Vec::new();
        for _ in 0..random.index(3) {
            let (square, holds) =
                ((random.index(board.size), random.index(board.size)), random.one_in(2));
            let fact = Fact::equal(rows[square.0], square.1 as i64);
            givens.push(if holds { fact } else { !fact });
            solutions.retain(|solution| solution.contains(&square) == holds);
        }
        let (mut solver, expected) = (model.solver().unwrap(), solutions.len() as u128);
        solver.assume(givens).unwrap().symmetry(!random.one_in(5));
        for _ in 0..3 {
            assert_eq!(varied(&solver, random).count().unwrap().exact(), Some(expected), "{seed}");
        }
        joined += u64::from(is_joined(&mut varied(&solver, random)) && expected > 0);
        let parts = [1, 2, 7][random.index(3)];
        assert_eq!(count_in_parts(&solver, parts, random), Some(expected), "{seed}");

        let limited = varied(&solver, random).limit(100).count().unwrap();
        assert_eq!(limited.count(), expected.min(100), "{seed}");
        assert_eq!(limited.status() == Status::Satisfiable, expected >= 100, "{seed}");

        let shown = board.size - random.index(3);
        let projected: BTreeSet<_> = solutions.iter().map(|solution| &solution[..shown]).collect();
        let count = varied(&solver, random).project(&rows[..shown]).unwrap().count().unwrap();
        assert_eq!(count.exact(), Some(projected.len() as u128), "{seed}");
    }
    assert!(joined > SEEDS / 2, "only {joined} were joined");
}

#[test]
fn joined_classes_are_those_of_plain_enumeration() {
    let mut joined = 0;
    for seed in 0..SEEDS {
        let (board, random) = (Board::new(seed), &mut Random::new(seed));
        let (model, rows, mut solutions) = board.model();
        let mut solver = model.solver().unwrap();
        if solver.up_to_symmetry(true).is_err() {
            continue;
        }
        // The givens are a whole orbit, so that they keep the group.
        let (square, holds) =
            ((random.index(board.size), random.index(board.size)), random.one_in(2));
        let orbit = board.images(&[square]).into_iter().flatten();
        let orbit: Vec<_> = orbit.take(if random.one_in(2) { usize::MAX } else { 0 }).collect();
        let facts = orbit.iter().map(|&(row, column)| Fact::equal(rows[row], column as i64));
        solver.assume(facts.map(|fact| if holds { fact } else { !fact })).unwrap();
        solutions.retain(|solution| orbit.iter().all(|square| solution.contains(square) == holds));
        let classes: BTreeSet<_> =
            solutions.iter().map(|it| board.images(it).pop_first()).collect();
        let expected = Some(classes.len() as u128);
        assert_eq!(varied(&solver, random).count().unwrap().exact(), expected, "{seed}");
        assert_eq!(count_in_parts(&solver, 1 + random.index(3), random), expected, "{seed}");
        joined += u64::from(is_joined(&mut varied(&solver, random)) && !classes.is_empty());
    }
    assert!(joined > SEEDS / 5, "only {joined} were joined");
}

/// A piece in each row and each column, and at most one on each line that has one of these slopes.
fn pieces(size: usize, slopes: &[i64]) -> Solver {
    let mut model = Model::new();
    let rows = model.ints(size, 0..size as i64);
    for slope in [0].iter().chain(slopes) {
        model.require(all_different(
            rows.iter().zip(0..).map(|(&column, row)| column + slope * row),
        ));
    }
    model.solver().unwrap()
}

#[test]
fn long_runs_of_placements_are_counted_exactly() {
    // With no clashes, bands are many layers deep, and an entry of a table passes 16 bits.
    for (simd, size) in [(true, 12), (false, 10)] {
        let mut rooks = pieces(size, &[]);
        rooks.simd(simd).edit().tuning = &TUNINGS[0];
        assert!(is_joined(&mut rooks));
        assert_eq!(rooks.count().unwrap().exact(), Some((1..=size as u128).product()));
    }
}

#[test]
fn tables_of_several_bands_agree_with_the_kernel() {
    // Seven columns make 35 sets, so the second band has three lanes.
    let mut queens = pieces(13, &[1, -1]);
    let searched = queens.count().unwrap().exact();
    assert!(!is_joined(&mut queens) && searched.is_some());
    for (simd, symmetry, tuning) in [(true, false, 0), (false, true, 0), (true, true, 1)] {
        queens.simd(simd).symmetry(symmetry).edit().tuning = &TUNINGS[tuning];
        assert_eq!(queens.count().unwrap().exact(), searched);
    }
}

#[test]
fn a_join_is_chosen_where_it_pays() {
    assert!(is_joined(&mut pieces(16, &[1, -1])) && is_joined(&mut pieces(32, &[1, -1])));
    assert!(is_joined(&mut pieces(15, &[1])));
    assert!(!is_joined(pieces(16, &[1, -1]).engine(Engine::General)));
    assert!(!is_joined(pieces(16, &[1, -1]).limit(1000)));
    // These are too small, too large, too loosely linked, and not of two sides.
    for (size, slopes) in [(10, &[1, -1][..]), (33, &[1, -1]), (16, &[]), (16, &[1, 2])] {
        assert!(!is_joined(&mut pieces(size, slopes)), "{size} {slopes:?}");
    }
}

#[test]
fn symmetries_are_found_where_none_is_declared() {
    for size in [10, 11] {
        let mut queens = pieces(size, &[1, -1]);
        queens.edit().tuning = &TUNINGS[0];
        let text = queens.split(Goal::Count, 1).unwrap().unwrap()[0].to_string();
        let ranking = text.lines().find_map(|line| line.strip_prefix("ranking 0 0 ")).unwrap();
        assert_eq!(ranking.split(' ').count(), 7 * 2 * size, "{size}");
        let searched = queens.clone().engine(Engine::General).count().unwrap().exact();
        assert_eq!(queens.count().unwrap().exact(), searched);
    }
}

/// Work for a solver, with other lines in place of its units.
fn with_units(solver: &mut Solver, units: &str) -> Result<Work, Error> {
    let whole = solver.split(Goal::Count, 1).unwrap().unwrap()[0].to_string();
    let text = format!("{}{units}\n", &whole[..whole.find("unit ").unwrap()]);
    format!("{text}end {:016x}", checksum(&text)).parse()
}

/// The layout of a whole board, and the ranking under its eight symmetries.
fn ranked_board(size: usize) -> String {
    let number = |line: usize| 16 * (line % 2) + line / 2;
    let square = |at: usize| {
        let (row, column) = (at / size, at % size);
        format!(" {} {} x{}={column}", number(row), 32 + number(column), row + 1)
    };
    let mut text = format!("layout{}", (0..size * size).map(square).collect::<String>());
    text += "\nranking 0 0";
    for map in 1..8 {
        for (kind, parity) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            for line in (parity..size).step_by(2) {
                let image = if map >> kind & 1 == 1 { size - 1 - line } else { line };
                text += &format!(" {}", 32 * (kind ^ (map / 4)) + number(image));
            }
        }
    }
    text
}

#[test]
fn a_stored_tile_keeps_its_meaning_under_any_engine() {
    // The twelfths that these ranks stood for when they were first stored.
    for (size, tile, parts) in
        [(10, "2 1 9 4 10 0 7 2 8", 5424), (11, "3 2 15 1 5 3 20 0 4", 15456)]
    {
        let mut queens = pieces(size, &[1, -1]);
        let units = format!("unit 1 1.0 0\n{}\ntile {tile}", ranked_board(size));
        for engine in [Engine::Auto, Engine::General] {
            let mut work = with_units(&mut queens, &units).unwrap();
            let _ = queens.clone().engine(engine).resume(&mut work);
            assert!(work.to_string().contains(&format!("\nfound {parts} 12\n")), "{work}");
        }
    }
}

#[test]
fn tiles_that_make_no_sense_are_refused() {
    let (mut queens, board) = (pieces(6, &[1, -1]), ranked_board(6));
    let units = format!("unit 1 1.0 0\n{board}\ntile 1 0 3 0 3 0 3 0 3");
    assert!(with_units(&mut queens, &units).is_ok());
    for (right, wrong) in [
        ("tile 1 0 3", "tile 1 0 4"),
        ("tile 1 0 3", "tile 1 2 1"),
        ("tile 1", "tile 40"),
        ("layout 0 32", "layout 0 99"),
        ("layout 0 32", "layout 9 32"),
        ("x1=0", "x1!=0"),
        ("ranking 0 0 18", "ranking 0 0 17"),
        ("ranking 0 0 18", "ranking 0 0 200"),
        ("ranking 0 0 18", "ranking 0 0"),
        ("ranking 0 0", "ranking 1 1"),
        ("1.0 0", "1.0 0 x1=0"),
    ] {
        assert!(units.contains(right), "{right}");
        assert!(with_units(&mut queens, &units.replacen(right, wrong, 1)).is_err(), "{wrong}");
    }
}

#[test]
fn the_cubes_of_the_first_release_are_joined_as_tiles() {
    let mut queens = pieces(9, &[1, -1]);
    queens.edit().tuning = &TUNINGS[0];
    // The first row is on side 0. With one fact more, the unit is no cube.
    let cube = "unit 3 1.0 0 x1!=1 x1!=3 x1!=5 x1!=7";
    for (units, is_cube) in [(cube.to_owned(), true), (format!("{cube} x2!=4"), false)] {
        let [joined, searched] = [Engine::Auto, Engine::General].map(|engine| {
            let mut work = with_units(&mut queens, &units).unwrap();
            let count = queens.clone().engine(engine).resume(&mut work).unwrap().exact();
            (count, work.to_string().contains(" 12\n"))
        });
        assert_eq!((joined.0, joined.1, searched.1), (searched.0, is_cube, false));
        assert!(joined.0 > Some(0));
    }
}

#[test]
fn a_large_join_reports_progress_stops_and_is_estimated() {
    let (mut queens, token) = (pieces(18, &[1, -1]), CancelToken::new());
    let shares = Arc::new(Mutex::new(Vec::new()));
    let estimate = queens.estimate(Duration::from_secs(1)).unwrap();
    assert!(estimate.is_none_or(|estimate| (3e7..3e9).contains(&estimate.nodes.likely)));
    let (seen, stop) = (shares.clone(), token.clone());
    queens.cancel_token(token).on_progress(move |progress| {
        seen.lock().unwrap().push(progress.fraction);
        if progress.fraction.is_some_and(|share| share > 0.0) {
            stop.cancel();
        }
    });
    assert_eq!(queens.count().unwrap().status(), Status::Stopped);
    assert!(shares.lock().unwrap().iter().flatten().all(|share| (0.0..1.0).contains(share)));
}
