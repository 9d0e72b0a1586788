//! N-Queens: stand N queens on an N x N board so that none attacks another.
//!
//! Every row must hold exactly one queen, so the only question is in which column.

use clap::Args;
use csp::puzzle::{Diagram, board_picture, table};
use csp::puzzle::{Given, Input, InputError, Job, Problem, Puzzle, Source, Svg, Task};
use csp::{IntVar, Model, all_different};

/// The lines along which a queen attacks. Two squares share a line when they have the same
/// `column + slope * row`.
const LINES: [(&str, i64); 3] = [("column", 0), ("falling diagonal", -1), ("rising diagonal", 1)];

#[derive(Args)]
pub struct Queens {
    /// Stand a queen on a square beforehand, counting from 0; may be repeated
    #[arg(long, value_name = "ROW,COLUMN", value_parser = square, allow_hyphen_values = true)]
    place: Vec<Given>,
}

fn square(text: &str) -> Result<Given, &'static str> {
    let parse =
        |(row, column): (&str, &str)| row.trim().parse().ok().zip(column.trim().parse().ok());
    text.split_once(',').and_then(parse).ok_or("expected a row and a column from 0, such as 0,3")
}

impl Problem for Queens {
    const NAME: &str = "nqueens";
    const ABOUT: &str = "Count the ways N queens stand on an N x N board without attacking";
    const SOURCE: Source = Source::Text { name: "N", help: "The board's size, from 1 to 2000" };
    const EXAMPLE: &str = "8";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        let size = input.only_integer("a board size", 1..=2000)?;
        let outside = |&&(row, column): &&Given| row >= size || !(0..size as i64).contains(&column);
        if let Some((row, column)) = self.place.iter().find(outside) {
            let expected = format!("a row and a column from 0 to {}", size - 1);
            return Err(InputError::expected(expected, format!("--place {row},{column}")));
        }
        Ok(Task::solve(Board { size, placed: self.place.clone() }))
    }
}

struct Board {
    size: usize,
    placed: Vec<Given>,
}

impl Puzzle for Board {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let last = self.size as i64 - 1;
        let queens = model.ints(self.size, 0..=last); // one for each row, holding its column
        for (line, slope) in LINES {
            let lines = queens.iter().zip(0..).map(|(&column, row)| column + slope * row);
            model.require_named(format!("no two queens share a {line}"), all_different(lines));
        }
        // A solution stays one in a mirror, and with rows and columns swapped. Turns follow from these.
        model.symmetry(queens.clone(), move |row, column| (row, last - column));
        model.symmetry(queens.clone(), |row, column| (column as usize, row as i64));
        queens
    }

    fn draw(&self, columns: &[i64]) -> String {
        table(self.size, |row, column| if columns[row] == column as i64 { "Q" } else { "." })
    }

    fn picture(&self, columns: &[i64]) -> Option<Svg> {
        Some(board_picture(
            self.size,
            |row, column| if columns[row] == column as i64 { "♛" } else { "" },
        ))
    }

    fn diagram(&self) -> Option<Diagram> {
        Some(Diagram::Pieces { name: "queen", symbol: '♛' })
    }

    fn job(&self) -> Job {
        Job::Count
    }

    fn givens(&self) -> Vec<Given> {
        self.placed.clone()
    }

    fn variable_name(&self, row: usize) -> String {
        format!("row {row}")
    }

    fn describe(&self, (row, column): Given) -> String {
        format!("a queen stands at {row},{column}")
    }

    fn clash(&self) -> Option<String> {
        let attack = |(row, column): Given, (other_row, other_column): Given| {
            let line = match (row.abs_diff(other_row) as u64, column.abs_diff(other_column)) {
                (0, 0) => return None,
                (0, _) => "row",
                (_, 0) => "column",
                (down, across) if down == across => "diagonal",
                _ => return None,
            };
            Some(format!("queens at {row},{column} and {other_row},{other_column} share a {line}"))
        };
        self.placed
            .iter()
            .find_map(|&queen| self.placed.iter().find_map(|&other| attack(queen, other)))
    }
}
