//! Why a model was refused, and where in its file.

use std::fmt::Display;

/// How many characters of a user's text a message repeats.
const LONGEST_QUOTE: usize = 40;

pub type Result<T> = std::result::Result<T, Error>;

/// A refusal. Its place is a byte offset, turned into a line and a column only when it is shown.
#[derive(Debug)]
pub struct Error {
    offset: usize,
    message: String,
}

impl Error {
    #[cold]
    pub fn at(offset: usize, message: impl Display) -> Self {
        Self { offset, message: message.to_string() }
    }

    /// `line L, column C: message`, counting both from 1.
    pub fn describe(&self, source: &str) -> String {
        let (mut line, mut column, mut previous) = (1, 1, ' ');
        for (_, character) in source.char_indices().take_while(|&(at, _)| at < self.offset) {
            match (previous, character) {
                ('\r', '\n') => {}
                (_, '\n' | '\r') => (line, column) = (line + 1, 1),
                _ => column += 1,
            }
            previous = character;
        }
        format!("line {line}, column {column}: {}", self.message)
    }
}

/// The start of `text` in backquotes, with nothing left in it that could steer a terminal.
pub fn quote(text: &str) -> String {
    let mut quote = String::from("`");
    let mut characters = text.chars();
    for character in characters.by_ref().take(LONGEST_QUOTE) {
        match character {
            ' '..='~' => quote.push(character),
            _ => quote.extend(character.escape_debug()),
        }
    }
    quote + if characters.next().is_some() { "...`" } else { "`" }
}
