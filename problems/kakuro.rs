//! Kakuro: write a digit from 1 to 9 in each white cell, so that each run has no digit twice and
//! adds up to the sum before it.

use clap::Args;
use csp::puzzle::{Clues, Dice, Draft, GenerateGrid, Grid, Layer, Mark, Notation, Sheet};
use csp::puzzle::{Input, InputError, Problem, Puzzle, Source, Task, is_blank, whole_number};
use csp::{BoolVar, IntVar, Model, all_different_sum, any_of, connected};

/// Down, and then across.
const DIRECTIONS: [(isize, isize); 2] = [(1, 0), (0, 1)];

/// A white cell is `None`. A black one may have a sum in each direction.
type Square = Option<[Option<i64>; 2]>;

const NOTATION: Notation<Square> = Notation {
    expected: "0 (white), - (black) or DOWN,ACROSS (sums up to 45)",
    parse: |word| {
        let sum = |text| if is_blank(text) { Some(0) } else { whole_number(text, 0..=45) };
        match word.split_once([',', '\\']) {
            Some((down, across)) => {
                Some(Some([sum(down)?, sum(across)?].map(|it| Some(it).filter(|_| it > 0))))
            }
            None if ["-", "#", "x", "X", "*"].contains(&word) => Some(Some([None; 2])),
            None => (sum(word)? == 0).then_some(None),
        }
    },
    address: None,
};

#[derive(Args)]
pub struct Kakuro {
    #[command(flatten)]
    generate: GenerateGrid,
}

impl Problem for Kakuro {
    const NAME: &str = "kakuro";
    const ABOUT: &str = "Solve or generate Kakuros: runs of different digits with given sums";
    const SOURCE: Source = Source::File { help: "Grids of up to 200x200" };
    const EXAMPLE: &str = "\
-     -     -     -     -
-     17,   8,    20,   10,
-     0     0     0     0
,29   0     0     0     0
-     -     ,12   0     0
";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        NOTATION.solve_each(input, |clues| {
            let is_idle = |&(cell, way): &(usize, usize)| {
                let next = clues.grid.step(cell, DIRECTIONS[way]);
                clues.cells[cell].is_some_and(|sums| sums[way].is_some())
                    && next.is_none_or(|next| clues.cells[next].is_some())
            };
            match clues.grid.cells().flat_map(|cell| [(cell, 0), (cell, 1)]).find(is_idle) {
                Some((cell, 0)) => Err(clues.fault(cell, "has a sum, but no white cell below it")),
                Some((cell, _)) => {
                    Err(clues.fault(cell, "has a sum, but no white cell to its right"))
                }
                None => Ok(Board(clues)),
            }
        })
    }

    fn without_input(&self) -> Option<Task> {
        self.generate.task(draft)
    }
}

/// Returns the digit in each cell, or 0, and then the sum down and the sum across from each.
fn rules(model: &mut Model, grid: Grid, squares: &[Square]) -> (Vec<IntVar>, Vec<IntVar>) {
    let is_white = |cell: &usize| squares[*cell].is_none();
    let digit = |cell| if is_white(&cell) { model.int(1..=9) } else { 0.into() };
    let digits: Vec<_> = grid.cells().map(digit).collect();
    let mut sums = vec![IntVar::from(0); 2 * digits.len()];
    for (way, (down, across)) in DIRECTIONS.into_iter().enumerate() {
        for first in grid.cells().filter(is_white) {
            let before = grid.step(first, (-down, -across));
            if before.as_ref().is_some_and(is_white) {
                continue;
            }
            let run =
                [first].into_iter().chain(grid.ray(first, (down, across))).take_while(is_white);
            let given = before.and_then(|cell| squares[cell]?[way]);
            let sum = given.map_or_else(|| model.int(1..=45), IntVar::from);
            let name = format!("the run {} from {}", ["down", "across"][way], grid.name(first));
            model.require_named(name, all_different_sum(run.map(|cell| digits[cell]), sum));
            before.into_iter().for_each(|cell| sums[2 * cell + way] = sum);
        }
    }
    (digits, sums)
}

struct Board(Clues<Square>);

fn written(sums: [Option<i64>; 2]) -> [String; 2] {
    sums.map(|sum| sum.map_or(String::new(), |sum| sum.to_string()))
}

impl Puzzle for Board {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        rules(model, self.0.grid, &self.0.cells).0
    }

    fn sheet(&self) -> Option<Sheet> {
        Some(Sheet::new(self.0.grid, &[Layer::Numbers], |cell| {
            match self.0.cells[cell].map(written) {
                None => Mark::Empty,
                Some([down, across]) if down.is_empty() && across.is_empty() => Mark::Block,
                Some([down, across]) => Mark::Split(down, across),
            }
        }))
    }

    fn line(&self) -> Option<usize> {
        Some(self.0.line)
    }
}

fn draft(grid: Grid, model: &mut Model, dice: &mut Dice) -> Draft {
    let squares = layout(grid, dice.roll()).unwrap_or(vec![Some([None; 2]); grid.cells().len()]);
    let (digits, sums) = rules(model, grid, &squares);
    Draft::new(digits, sums, move |sums| {
        grid.write(|cell| match (squares[cell], [sums[2 * cell], sums[2 * cell + 1]]) {
            (None, _) => "0".to_owned(),
            (_, [None, None]) => "-".to_owned(),
            (_, sums) => written(sums).join(","),
        })
    })
}

/// White cells in one piece, in runs of two to five, with no large black area.
fn layout(grid: Grid, seed: u64) -> Option<Vec<Square>> {
    let mut model = Model::new();
    let is_border = |cell| grid.place(cell).0 == 0 || grid.place(cell).1 == 0;
    let is_white = |cell| if is_border(cell) { false.into() } else { model.bool() };
    let white: Vec<BoolVar> = grid.cells().map(is_white).collect();
    for (cell, (down, across)) in grid.cells().flat_map(|cell| DIRECTIONS.map(|way| (cell, way))) {
        let beside = [(down, across), (-down, -across)].map(|step| grid.step(cell, step));
        model
            .require(white[cell].implies(any_of(beside.into_iter().flatten().map(|at| white[at]))));
    }
    for line in grid.blocks(1, 6).chain(grid.blocks(6, 1)) {
        model.require(any_of(line.into_iter().map(|cell| !white[cell])));
    }
    for block in grid.blocks(2, 2).filter(|block| !is_border(block[0])) {
        model.require(any_of(block.into_iter().map(|cell| white[cell])));
    }
    model.require(connected(&grid.graph(), &white));
    let found = model.solver().ok()?.random(seed).ok()?;
    white.iter().map(|&cell| Some((!found.solution()?.value(cell)).then_some([None; 2]))).collect()
}
