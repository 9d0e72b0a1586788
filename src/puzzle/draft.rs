//! What a puzzle says about itself so that new ones can be made.

use std::sync::Arc;

use clap::{Args, ValueEnum};
use csp::{Constraint, IntVar, Model};
use serde::Serialize;

use super::{Grid, Task};

/// The rules of a puzzle whose clues are still variables.
///
/// Any solution of its model is a puzzle with every clue. The generator changes that until it has
/// one solution, and then leaves clues out for as long as it still does.
#[non_exhaustive]
pub struct Draft {
    /// What a solver has to find. Solutions that agree on these are one.
    pub solution: Vec<IntVar>,
    /// What a solver may be told. In a Sudoku these are the same variables.
    pub clues: Vec<IntVar>,
    /// The value that a clue has where it is left out, if that says something too: in Nurikabe,
    /// that no island starts there. Without one, a clue that is left out may have any value.
    pub absent: Option<i64>,
    /// The grid whose cells are the first variables of the solution. With one, a puzzle that has
    /// two solutions is changed around where they differ. Without, it is drawn again.
    pub grid: Option<Grid>,
    /// What makes a solution pleasing. These hold while one is drawn, and are no rules of the puzzle.
    pub taste: Vec<Constraint>,
    /// What stands for a clue that is left out, among the `values` of a JSON line; `null` if nothing.
    pub blank: Option<i64>,
    pub(crate) write: Box<Write>,
}

type Write = dyn Fn(&[Option<i64>]) -> String;

impl Draft {
    /// A draft whose puzzles are written by `write`, from the value of each clue that they have, in
    /// the form that the problem reads.
    pub fn new(
        solution: Vec<IntVar>,
        clues: Vec<IntVar>,
        write: impl Fn(&[Option<i64>]) -> String + 'static,
    ) -> Self {
        let (absent, grid, taste, blank) = Default::default();
        Self { solution, clues, absent, grid, taste, blank, write: Box::new(write) }
    }
}

/// The random choices of a draft, such as where its blocks are. They follow from `--seed`.
///
/// A draft that makes none is stated once, and serves for every puzzle.
#[derive(Clone, Debug)]
pub struct Dice {
    seed: u64,
    pub(crate) rolls: u64,
}

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, rolls: 0 }
    }

    /// Any number, such as a seed for [`Solver::random`](csp::Solver::random).
    pub fn roll(&mut self) -> u64 {
        self.rolls += 1;
        scrambled(self.seed.wrapping_add(self.rolls - 1))
    }

    /// A number in `0..limit`, or 0 if there is none.
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.roll()) * limit as u128) >> 64) as usize
    }
}

/// The finaliser of SplitMix64: numbers that are close give results that look unrelated.
pub(crate) fn scrambled(number: u64) -> u64 {
    let mut bits = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// What solving a puzzle takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Difficulty {
    /// Propagation alone solves it
    #[value(alias = "propagation")]
    Easy,
    /// It takes looking one step ahead
    #[value(alias = "lookahead")]
    Medium,
    /// It takes search
    #[value(alias = "search")]
    Hard,
}

/// The options `--generate` and `--difficulty`, for a problem to `#[command(flatten)]` among its own.
#[derive(Args, Clone, Copy, Debug)]
pub struct Generate {
    /// Make K puzzles that have one solution and no spare clue
    #[arg(long, value_name = "K")]
    generate: Option<u64>,
    /// Make only puzzles of this grade [default: any]
    #[arg(long, value_enum, value_name = "GRADE", requires = "generate")]
    difficulty: Option<Difficulty>,
}

/// A request for new puzzles, made by [`Generate::task`].
#[derive(Clone)]
pub struct Commission {
    pub(crate) count: u64,
    pub(crate) difficulty: Option<Difficulty>,
    pub(crate) draft: Arc<State>,
}

type State = dyn Fn(&mut Model, &mut Dice) -> Draft + Send + Sync;

impl Generate {
    /// The task for [`Problem::without_input`](super::Problem::without_input), if puzzles are asked for.
    pub fn task(
        self,
        draft: impl Fn(&mut Model, &mut Dice) -> Draft + Send + Sync + 'static,
    ) -> Option<Task> {
        let (count, difficulty) = (self.generate?, self.difficulty);
        Some(Task::Generate(Commission { count, difficulty, draft: Arc::new(draft) }))
    }
}

/// The options of [`Generate`], and `--size` for a grid.
#[derive(Args, Clone, Copy, Debug)]
pub struct GenerateGrid {
    #[command(flatten)]
    options: Generate,
    /// The side of a new puzzle, or its rows and columns, such as 6x9 [default: 7]
    #[arg(long, value_name = "N", value_parser = size, requires = "generate")]
    size: Option<Grid>,
}

impl GenerateGrid {
    /// As [`Generate::task`], for a grid of the size that is asked for.
    pub fn task(self, draft: fn(Grid, &mut Model, &mut Dice) -> Draft) -> Option<Task> {
        let grid = self.size.unwrap_or(Grid { rows: 7, columns: 7 });
        self.options.task(move |model, dice| Draft { grid: Some(grid), ..draft(grid, model, dice) })
    }
}

fn size(text: &str) -> Result<Grid, &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (3..=60).contains(side));
    let (rows, columns) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let grid = side(rows).zip(side(columns)).map(|(rows, columns)| Grid { rows, columns });
    grid.ok_or("expected a number from 3 to 60, or two such as 6x9")
}
