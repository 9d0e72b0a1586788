//! Magic squares: put 1 to N² in a square so that rows, columns and diagonals have the same sum.

use clap::Args;
use csp::puzzle::{Input, InputError, Job, Problem, Puzzle, Source, Svg, Task};
use csp::puzzle::{board_picture, table};
use csp::{IntVar, Model, all_different, sum};

#[derive(Args)]
pub struct Magic {}

impl Problem for Magic {
    const NAME: &str = "magic";
    const ABOUT: &str = "Count the N x N magic squares";
    const SOURCE: Source = Source::Text { name: "N", help: "The square's side, from 1 to 30" };
    const EXAMPLE: &str = "3";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        Ok(Task::solve(Square { side: input.only_integer("a side", 1..=30)? }))
    }
}

struct Square {
    side: usize,
}

impl Puzzle for Square {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let side = self.side;
        let largest = (side * side) as i64;
        let total = side as i64 * (largest + 1) / 2;
        let cells = model.ints(side * side, 1..=largest);
        model.require_named("no number stands twice", all_different(cells.clone()));
        let mut adds_up = |name: &str, first: usize, step: usize| {
            let line = (0..side).map(|place| cells[first + place * step]);
            model.require_named(format!("{name} adds up to {total}"), sum(line).equals(total));
        };
        for line in 0..side {
            adds_up(&format!("row {}", line + 1), line * side, 1);
            adds_up(&format!("column {}", line + 1), line, side);
        }
        adds_up("the falling diagonal", 0, side + 1);
        adds_up("the rising diagonal", side - 1, side - 1);
        // A solution stays one in a mirror, and with rows and columns swapped.
        let mirrored = move |cell: usize| cell / side * side + (side - 1 - cell % side);
        let swapped = move |cell: usize| cell % side * side + cell / side;
        model.symmetry(cells.clone(), move |cell, value| (mirrored(cell), value));
        model.symmetry(cells.clone(), move |cell, value| (swapped(cell), value));
        cells
    }

    fn draw(&self, cells: &[i64]) -> String {
        let width = cells.len().to_string().len();
        table(self.side, |row, column| format!("{:width$}", cells[row * self.side + column]))
    }

    fn picture(&self, cells: &[i64]) -> Option<Svg> {
        Some(board_picture(self.side, |row, column| cells[row * self.side + column].to_string()))
    }

    fn job(&self) -> Job {
        Job::Count
    }

    fn variable_name(&self, cell: usize) -> String {
        format!("r{}c{}", cell / self.side + 1, cell % self.side + 1)
    }
}
