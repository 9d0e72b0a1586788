//! A trace as text: a sentence and a board for each step.

use std::fmt::Write;

use super::boards::{self, Pen};
use super::position::position;
use super::{Diagram, Trace};

/// Draws steps for one terminal. Brackets mark what has changed, so colour only adds to them.
pub struct Terminal<'a> {
    trace: &'a Trace,
    pen: Pen,
}

impl<'a> Terminal<'a> {
    /// With `is_ascii`, all that is drawn is ASCII, and other characters in names are escaped.
    pub fn new(trace: &'a Trace, is_ascii: bool, has_colour: bool) -> Self {
        Self { trace, pen: Pen { is_ascii, has_colour } }
    }

    /// The line that says what the signs mean.
    pub fn legend(&self) -> String {
        boards::legend(self.trace.diagram.as_ref(), self.pen) + "\n"
    }

    /// The lines of one step.
    pub fn step(&self, number: usize) -> String {
        let Self { trace, pen } = *self;
        let (step, states) = (&trace.steps[number], position(trace, number));
        let board = match &trace.diagram {
            Some(Diagram::Pieces { name, symbol }) => {
                boards::pieces(&states, pen.piece(name, *symbol), pen)
            }
            Some(Diagram::Grid { boxes, symbols }) => boards::grid(&states, *boxes, symbols, pen),
            Some(Diagram::Shading { rows, columns }) => {
                boards::shading(&states, rows, columns, pen)
            }
            None => boards::list(&states, &trace.variables, number == 0, pen),
        };
        let heading = pen.paint(Pen::BOLD, &format!("step {number}, depth {}:", step.depth));
        let mut text = format!("{heading} {}\n", step.sentence);
        for line in board {
            let _ = writeln!(text, "{}", format!("  {line}").trim_end());
        }
        if pen.is_ascii { escaped(&text) } else { text }
    }
}

fn escaped(text: &str) -> String {
    let mut ascii = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_ascii() {
            true => ascii.push(character),
            false => ascii.extend(character.escape_unicode()),
        }
    }
    ascii
}
