//! A puzzle of your own, with the whole command line: try `run latin 4 --count`.

use csp::puzzle::{Entry, Input, InputError, Problem, Puzzle, Source, Task, clap, table};
use csp::{IntVar, Model, all_different};

#[derive(clap::Args)]
struct Latin {}

impl Problem for Latin {
    const NAME: &str = "latin";
    const ABOUT: &str = "Fill a square with no number twice in a row or a column";
    const SOURCE: Source = Source::Text { name: "N", help: "The square's side, from 1 to 9" };
    const EXAMPLE: &str = "4";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        Ok(Task::solve(Square { side: input.only_integer("a side", 1..=9)? }))
    }
}

struct Square {
    side: usize,
}

impl Puzzle for Square {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let side = self.side;
        let cells = model.ints(side * side, 1..=side as i64);
        let line = |first, step| cells[first..].iter().copied().step_by(step).take(side);
        for n in 0..side {
            model.require_named(format!("row {n} has no repeat"), all_different(line(n * side, 1)));
            model.require_named(format!("column {n} has no repeat"), all_different(line(n, side)));
        }
        cells
    }

    fn draw(&self, cells: &[i64]) -> String {
        table(self.side, |row, column| cells[row * self.side + column].to_string())
    }
}

fn main() -> std::process::ExitCode {
    csp::cli::main(&[Entry::of::<Latin>()])
}
