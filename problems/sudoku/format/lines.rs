//! The line being read, and a bounded look at those that follow it.

use std::collections::VecDeque;

use csp::puzzle::{Input, InputError, Line};

use super::classify::{Kind, classify};

/// How many lines a reader looks ahead at most.
pub const LOOKAHEAD: usize = 64;

/// A window on an input.
#[derive(Default)]
pub struct Lines {
    current: (usize, String),
    ahead: VecDeque<(usize, String)>,
}

impl Lines {
    /// The line being read.
    pub fn current(&self) -> Line<'_> {
        Line { number: self.current.0, text: &self.current.1 }
    }

    /// Moves on to the next line, and says whether there is one.
    pub fn advance(&mut self, input: &mut Input) -> Result<bool, InputError> {
        if let Some(line) = self.ahead.pop_front() {
            self.current = line;
        } else if input.next_line()?.is_some() {
            let line = input.untrimmed_line();
            self.current.0 = line.number;
            line.text.clone_into(&mut self.current.1);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The line that stands `distance` lines after the current one.
    pub fn peek(
        &mut self,
        distance: usize,
        input: &mut Input,
    ) -> Result<Option<Line<'_>>, InputError> {
        while self.ahead.len() < distance && input.next_line()?.is_some() {
            let line = input.untrimmed_line();
            self.ahead.push_back((line.number, line.text.to_owned()));
        }
        let line = std::iter::once(&self.current).chain(&self.ahead).nth(distance);
        Ok(line.map(|(number, text)| Line { number: *number, text }))
    }

    /// Takes the first `length` bytes off a line that has been [peeked](Self::peek) at.
    pub fn cut_start(&mut self, distance: usize, length: usize) {
        let line = std::iter::once(&mut self.current).chain(&mut self.ahead).nth(distance);
        line.into_iter().for_each(|(_, text)| text.replace_range(..length, ""));
    }

    /// Has the current line come again, cut at its commas, if it is a list of strings.
    pub fn split_list(&mut self) -> bool {
        let (number, text) = &self.current;
        let items = text.trim_start().strip_prefix('[').unwrap_or_default().trim_start();
        let is_list = items.starts_with(['"', '\'']) && items.contains(',');
        if is_list {
            items.rsplit(',').for_each(|item| self.ahead.push_front((*number, item.to_owned())));
        }
        is_list
    }

    /// The next `count` lines that are neither blank, comments nor box lines.
    pub fn following(
        &mut self,
        count: usize,
        side: Option<usize>,
        input: &mut Input,
    ) -> Result<Vec<Kind>, InputError> {
        let mut kinds = Vec::new();
        for distance in 1..=LOOKAHEAD {
            let Some(line) = self.peek(distance, input)? else { break };
            kinds.extend(Some(classify(line, side)).filter(|kind| !kind.is_filler()));
            if kinds.len() == count {
                break;
            }
        }
        Ok(kinds)
    }
}
