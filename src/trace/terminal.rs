//! A trace as text: a sentence and a board for each step.

use std::fmt::Write;

use super::boards::{self, Pen};
use super::position::position;
use super::{Diagram, Kind, Trace, sheet};
use crate::puzzle::joined;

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
        boards::legend(self.trace.diagram.as_ref(), self.trace.is_learning, self.pen) + "\n"
    }

    /// The lines of one step.
    pub fn step(&self, number: usize) -> String {
        let Self { trace, pen } = *self;
        let (step, states) = (&trace.steps[number], position(trace, number));
        let own = &states[..trace.variables.own];
        let mut board = match &trace.diagram {
            Some(Diagram::Pieces { name, symbol }) => {
                boards::pieces(own, pen.piece(name, *symbol), pen)
            }
            Some(Diagram::Grid { boxes, symbols }) => boards::grid(own, *boxes, symbols, pen),
            Some(Diagram::Shading { rows, columns }) => boards::shading(own, rows, columns, pen),
            Some(Diagram::Sheet(paper)) => sheet::draw(own, paper, pen),
            Some(Diagram::Gantt { lanes, bars, .. }) if bars.len() <= 2 * boards::MOST_LISTED => {
                boards::gantt(own, &trace.variables, (lanes, bars), pen)
            }
            _ => boards::list(&states, &trace.variables, number == 0, pen),
        };
        board.extend(step.standing.clone());
        if !step.facts().is_empty() {
            let title = match step.kind() {
                Kind::Lesson if trace.first_ban.is_some_and(|ban| ban < number) => {
                    "no further solution has all of"
                }
                Kind::Lesson => "never all of",
                _ => "because of",
            };
            board
                .push(format!("{title}: {}", joined(step.facts().iter().map(|it| &it.text), "; ")));
        }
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
