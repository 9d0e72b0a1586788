//! Slitherlink: draw one loop along the sides of the cells. A number says how many of its cell's
//! sides the loop takes.

use clap::Args;
use csp::puzzle::{Clues, Dice, Draft, GenerateGrid, Grid, Layer, Mark, Notation, PuzzLink, Sheet};
use csp::puzzle::{Input, InputError, Problem, Puzzle, Source, Task, is_blank, whole_number};
use csp::{BoolVar, IntVar, Model, single_loop, sum};

const NOTATION: Notation<Option<i64>> = Notation {
    expected: "a number from 0 to 4, or -",
    parse: |word| match is_blank(word) || word == "?" {
        true => Some(None),
        false => whole_number(word, 0..=4).map(Some),
    },
    address: Some(PuzzLink::SmallNumbers("slither")),
};

#[derive(Args)]
pub struct Slitherlink {
    #[command(flatten)]
    generate: GenerateGrid,
}

impl Problem for Slitherlink {
    const NAME: &str = "slitherlink";
    const ABOUT: &str = "Solve or generate Slitherlinks: one loop around numbered cells";
    const SOURCE: Source = Source::File { help: "Grids of up to 200x200, or puzz.link addresses" };
    const EXAMPLE: &str = "\
1 - - - -
- - - - -
1 - 2 1 -
0 2 1 - -
- - - - -
";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        NOTATION.solve_each(input, |clues| Ok(Board(clues)))
    }

    fn without_input(&self) -> Option<Task> {
        self.generate.task(draft)
    }
}

/// Returns whether each cell is inside the loop, and then whether each side has a line.
fn rules(model: &mut Model, grid: Grid, numbers: &[Option<IntVar>]) -> Vec<IntVar> {
    let inside = model.bools(numbers.len());
    let is_inside = |cell: Option<usize>| cell.map_or(BoolVar::from(false), |cell| inside[cell]);
    let mut lines = Vec::new();
    for [one, other] in grid.sides().map(|cells| cells.map(is_inside)) {
        let line = model.bool();
        model.require_named("a line parts the inside from the outside", line.iff(one ^ other));
        lines.push(line);
    }
    for (cell, number) in grid.cells().filter_map(|cell| Some((cell, numbers[cell]?))) {
        let taken = sum(grid.sides_of(cell).map(|side| lines[side]));
        let name = format!("{} has its number of lines", grid.name(cell));
        model.require_named(name, taken.equals(number));
    }
    model.require_named("the lines form one loop", single_loop(&grid.corners().graph(), &lines));
    inside.into_iter().chain(lines).map(IntVar::from).collect()
}

struct Board(Clues<Option<i64>>);

impl Puzzle for Board {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let numbers: Vec<_> = self.0.cells.iter().map(|number| number.map(IntVar::from)).collect();
        rules(model, self.0.grid, &numbers)
    }

    fn sheet(&self) -> Option<Sheet> {
        let mark = |cell| Mark::clue(self.0.cells[cell]);
        Some(Sheet::new(self.0.grid, &[Layer::Inside, Layer::Sides], mark))
    }

    fn json_values(&self, values: Vec<i64>) -> Vec<i64> {
        values[self.0.grid.cells()].to_vec()
    }

    fn line(&self) -> Option<usize> {
        Some(self.0.line)
    }
}

fn draft(grid: Grid, model: &mut Model, _: &mut Dice) -> Draft {
    let numbers = model.ints(grid.cells().len(), 0..=3);
    let solution = rules(model, grid, &Vec::from_iter(numbers.iter().copied().map(Some)));
    let word = |number: Option<i64>| number.map_or("-".to_owned(), |number| number.to_string());
    let mut draft = Draft::new(solution, numbers, move |clues| grid.write(|at| word(clues[at])));
    // The loop should wind through the whole grid.
    for block in grid.blocks(2, 3).chain(grid.blocks(3, 2)) {
        let inside = sum(block.into_iter().map(|cell| draft.solution[cell]));
        draft.taste.push((inside.clone().at_least(1) & inside.at_most(5)).into());
    }
    draft
}
