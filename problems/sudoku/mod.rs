//! Sudoku: fill a grid so that no row, column or box holds a value twice.

mod format;

use clap::Args;
use csp::puzzle::{Diagram, Draft, Generate, SQUARE, label_square};
use csp::puzzle::{Given, Input, InputError, Problem, Puzzle, Source, Svg, Task};
use csp::{IntVar, Model, all_different, all_different_domain};

use self::format::{Grid, LARGEST_SIDE, Reader, Shape};

const CLASSIC: Shape = Shape { height: 3, width: 3 };

#[derive(Args)]
pub struct Sudoku {
    #[command(flatten)]
    generate: Generate,
    /// The side of every grid [default: as the input shows; 9 when generating]
    #[arg(long, value_name = "N", value_parser = side)]
    size: Option<Shape>,
    /// The rows and columns of a box, such as 3x2 [default: as drawn, or wider than high]
    #[arg(long = "box", value_name = "RxC", value_parser = boxes, conflicts_with = "size")]
    boxes: Option<Shape>,
}

fn side(text: &str) -> Result<Shape, String> {
    let shape = text.parse().ok().and_then(Shape::usual);
    shape.ok_or(format!("expected a number from 4 to {LARGEST_SIDE} that is not prime"))
}

fn boxes(text: &str) -> Result<Shape, String> {
    let shape = text.split_once(['x', 'X']).and_then(|(rows, columns)| {
        let (rows, columns): (usize, usize) = (rows.parse().ok()?, columns.parse().ok()?);
        Shape::with_height(rows.checked_mul(columns)?, rows)
    });
    shape.ok_or(format!("expected rows and columns such as 2x3, with 4 to {LARGEST_SIDE} cells"))
}

impl Problem for Sudoku {
    const NAME: &str = "sudoku";
    const ABOUT: &str = "Solve or generate Sudokus, from 4x4 to 25x25";
    const SOURCE: Source = Source::File { help: "Puzzles, each on one line or as a grid of rows" };
    const EXAMPLE: &str = "\
. 8 . | . . . | . 7 .
. . . | 7 . 9 | 2 . 5
. 2 . | . 5 4 | . . 6
------+-------+------
. 9 5 | . 3 . | 4 . .
. . . | . . . | . . .
. . 3 | . 4 . | 9 5 .
------+-------+------
4 . . | 3 1 . | . 9 .
3 . 7 | 9 . 8 | . . .
. 5 . | . . . | . 8 .
";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        let mut reader = Reader::new(self.size.map(Shape::side), self.boxes);
        let first = reader.next_grid(input)?.ok_or_else(|| input.ended_before("a Sudoku"))?;
        Ok(Task::solve_each(first, move |input| reader.next_grid(input)))
    }

    fn without_input(&self) -> Option<Task> {
        let shape = self.boxes.or(self.size).unwrap_or(CLASSIC);
        self.generate.task(move |model, _| {
            let empty = Grid::empty(shape);
            let cells = empty.state(model);
            let mut draft = Draft::new(cells.clone(), cells, move |clues| {
                empty.write(&Vec::from_iter(clues.iter().map(|clue| clue.unwrap_or(0))))
            });
            draft.blank = Some(0);
            draft
        })
    }
}

/// Every row, column and box: its name, and its cells.
fn units(shape: Shape) -> impl Iterator<Item = (String, Vec<usize>)> {
    let (side, Shape { height, width }) = (shape.side(), shape);
    [("row", 1, side), ("column", side, 1), ("box", height, width)].into_iter().flat_map(
        move |(kind, rows, columns)| {
            (0..side).map(move |unit| {
                let across = side / columns;
                let corner = unit / across * rows * side + unit % across * columns;
                let cells = (0..side).map(|cell| corner + cell / columns * side + cell % columns);
                (format!("{kind} {}", unit + 1), cells.collect())
            })
        },
    )
}

impl Puzzle for Grid {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let cells = model.ints(self.cells.len(), 1..=self.shape.side() as i64);
        for (name, unit) in units(self.shape) {
            let unit = unit.iter().map(|&cell| cells[cell]);
            // On a large grid, the searching that stronger reasoning saves outweighs its cost.
            let rule = match self.shape.side() {
                ..=9 => all_different(unit),
                _ => all_different_domain(unit),
            };
            model.require_named(format!("{name} holds each value once"), rule);
        }
        cells
    }

    fn draw(&self, values: &[i64]) -> String {
        self.write(values)
    }

    fn draws_one_line(&self) -> bool {
        self.is_one_line()
    }

    fn picture(&self, values: &[i64]) -> Option<Svg> {
        let side = self.shape.side();
        let length = side as f64 * SQUARE;
        let mut picture = Svg::new(length, length);
        for line in 0..=side {
            let at = line as f64 * SQUARE;
            let weight = |every: usize| if line % every == 0 { 3.0 } else { 0.5 };
            picture.line([(0.0, at), (length, at)], weight(self.shape.height), "black");
            picture.line([(at, 0.0), (at, length)], weight(self.shape.width), "black");
        }
        for (cell, &value) in values.iter().enumerate() {
            let colour = if self.cells[cell] == 0 { "#1a5fb4" } else { "black" };
            label_square(
                &mut picture,
                (cell / side, cell % side),
                colour,
                &self.symbol(value as u8),
            );
        }
        Some(picture)
    }

    fn diagram(&self) -> Option<Diagram> {
        let symbols = (1..=self.shape.side() as u8).map(|value| self.symbol(value)).collect();
        Some(Diagram::Grid { boxes: (self.shape.height, self.shape.width), symbols })
    }

    fn givens(&self) -> Vec<Given> {
        // Every cell is written and only the givens are kept: a branch here would be unpredictable.
        let mut givens = vec![(0, 0); self.cells.len()];
        let mut kept = 0;
        for (cell, &value) in self.cells.iter().enumerate() {
            givens[kept] = (cell, value.into());
            kept += usize::from(value != 0);
        }
        givens.truncate(kept);
        givens
    }

    fn model_key(&self) -> Option<u64> {
        Some((self.shape.height * LARGEST_SIDE + self.shape.width) as u64)
    }

    fn line(&self) -> Option<usize> {
        Some(self.line)
    }

    fn variable_name(&self, cell: usize) -> String {
        format!("r{}c{}", cell / self.shape.side() + 1, cell % self.shape.side() + 1)
    }

    fn describe(&self, (cell, value): Given) -> String {
        format!("{} is {}", self.variable_name(cell), self.symbol(value as u8))
    }

    fn clash(&self) -> Option<String> {
        units(self.shape).find_map(|(name, unit)| {
            let mut holder = [None; LARGEST_SIDE + 1];
            let mut filled = unit.into_iter().filter(|&cell| self.cells[cell] != 0);
            let (first, second) = filled.find_map(|cell| {
                Some((holder[usize::from(self.cells[cell])].replace(cell)?, cell))
            })?;
            let (value, [first, second]) = (
                self.symbol(self.cells[first]),
                [first, second].map(|cell| self.variable_name(cell)),
            );
            Some(format!("{name} has {value} twice, at {first} and {second}"))
        })
    }
}
