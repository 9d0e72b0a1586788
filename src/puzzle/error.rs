//! The error for bad input. Whoever shows it adds the file's name.

use std::fmt::{self, Display};

/// What is wrong with a puzzle's input or arguments, and on which line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    line: Option<usize>,
    message: String,
}

impl InputError {
    /// A fault that belongs to no one line.
    pub fn new(message: impl Display) -> Self {
        Self { line: None, message: message.to_string() }
    }

    /// "expected `expected`, found `found`". Pass a user's text through [`quoted`](super::quoted).
    pub fn expected(expected: impl Display, found: impl Display) -> Self {
        Self::new(format_args!("expected {expected}, found {found}"))
    }

    /// The same fault, placed on a line (from 1).
    pub fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The line of the fault, if it has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The fault without its line.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Display for InputError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(out, "line {line}: ")?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for InputError {}
