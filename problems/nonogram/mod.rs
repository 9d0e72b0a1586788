//! Nonograms: fill cells so that each row and column shows the runs that its clue lists.

mod clues;
mod nin;
mod non;

use clap::Args;
use csp::puzzle::{
    Anchor, Diagram, Input, InputError, Problem, Puzzle, Source, Svg, Task, joined, plural,
};
use csp::{Constraint, IntVar, Model, regular};

use self::clues::{Clue, Clues};

const BLANK: i64 = 0;
const FILLED: i64 = 1;

#[derive(Args)]
pub struct Nonogram {}

impl Problem for Nonogram {
    const NAME: &str = "nonogram";
    const ABOUT: &str = "Draw the picture whose rows and columns have the given runs";
    const SOURCE: Source = Source::File { help: "A black and white nonogram (.non, .nin or .mk)" };
    const EXAMPLE: &str = "\
width 5
height 5
rows
1,1
5
5
3
1
columns
2
4
4
4
2";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        non::read(input).map(Task::solve)
    }
}

/// An automaton walks along the shortest line that fits the clue, and may linger on its blanks.
fn shows(clue: &Clue, cells: impl Iterator<Item = IntVar>) -> Constraint {
    let mut pattern = vec![BLANK];
    for &run in clue {
        pattern.extend(std::iter::repeat_n(FILLED, run).chain([BLANK]));
    }
    let last = pattern.len() - 1;
    let onwards = (1..=last).map(|state| (state - 1, pattern[state], state));
    let blanks = (0..=last).filter(|&state| pattern[state] == BLANK);
    let steps = onwards.chain(blanks.map(|state| (state, BLANK, state)));
    regular(cells, 0, steps, last.saturating_sub(1)..=last)
}

impl Clues {
    /// Each line's name, clue and length.
    fn lines(&self) -> impl Iterator<Item = (String, &Clue, usize)> {
        let sides =
            [("row", &self.rows, self.columns.len()), ("column", &self.columns, self.rows.len())];
        sides.into_iter().flat_map(|(side, clues, length)| {
            clues
                .iter()
                .zip(1..)
                .map(move |(clue, number)| (format!("{side} {number}"), clue, length))
        })
    }
}

impl Puzzle for Clues {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let (height, width) = (self.rows.len(), self.columns.len());
        let cells = model.ints(height * width, BLANK..=FILLED);
        for (index, (line, clue, length)) in self.lines().enumerate() {
            let (first, step) =
                if index < height { (index * width, 1) } else { (index - height, width) };
            let runs = if clue.is_empty() { "empty".to_owned() } else { joined(clue, " ") };
            let cells = cells[first..].iter().copied().step_by(step).take(length);
            model.require_named(format!("{line} is {runs}"), shows(clue, cells));
        }
        cells
    }

    fn draw(&self, cells: &[i64]) -> String {
        let symbol = |&cell: &i64| if cell == FILLED { '#' } else { '.' };
        joined(
            cells.chunks(self.columns.len()).map(|row| joined(row.iter().map(symbol), " ")),
            "\n",
        )
    }

    fn picture(&self, cells: &[i64]) -> Option<Svg> {
        let (height, width) = (self.rows.len(), self.columns.len());
        let margin = |clues: &[Clue]| clues.iter().map(Vec::len).max().unwrap_or(0);
        let (top, left, square) = (margin(&self.columns), margin(&self.rows), 16.0);
        let corner = |row: usize, column: usize| (column as f64 * square, row as f64 * square);
        let (right, bottom) = corner(top + height, left + width);
        let mut picture = Svg::new(right + 1.0, bottom + 1.0);
        for index in (0..cells.len()).filter(|&index| cells[index] == FILLED) {
            picture.rectangle(
                corner(top + index / width, left + index % width),
                (square, square),
                "black",
            );
        }
        for row in top..=top + height {
            picture.line([corner(row, left), corner(row, left + width)], 0.5, "gray");
        }
        for column in left..=left + width {
            picture.line([corner(top, column), corner(top + height, column)], 0.5, "gray");
        }
        let mut label = |(x, y): (f64, f64), run: &usize| {
            let middle = (x + square / 2.0, y + square / 2.0);
            picture.text(middle, 10.0, Anchor::Middle, "black", &run.to_string());
        };
        for (clue, row) in self.rows.iter().zip(top..) {
            clue.iter().zip(left - clue.len()..).for_each(|(run, at)| label(corner(row, at), run));
        }
        for (clue, column) in self.columns.iter().zip(left..) {
            clue.iter()
                .zip(top - clue.len()..)
                .for_each(|(run, at)| label(corner(at, column), run));
        }
        Some(picture)
    }

    fn diagram(&self) -> Option<Diagram> {
        Some(Diagram::Shading { rows: self.rows.clone(), columns: self.columns.clone() })
    }

    fn variable_name(&self, cell: usize) -> String {
        let width = self.columns.len();
        format!("row {}, column {}", cell / width + 1, cell % width + 1)
    }

    fn clash(&self) -> Option<String> {
        let overlong = self.lines().find_map(|(line, clue, length)| {
            let needed = (clue.iter().sum::<usize>() + clue.len()).saturating_sub(1);
            (needed > length).then(|| format!("{line} needs {needed} cells and has {length}"))
        });
        let [across, down] =
            [&self.rows, &self.columns].map(|clues| clues.iter().flatten().sum::<usize>());
        let uneven = || format!("the rows fill {} and the columns {down}", plural(across, "cell"));
        overlong.or_else(|| (across != down).then(uneven))
    }
}
