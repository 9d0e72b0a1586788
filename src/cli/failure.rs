//! The ways in which a command ends without an answer, and their exit statuses.

use std::process::ExitCode;

use super::output;
use crate::files::OutputError;

/// Why there is no answer, in one line.
#[derive(Debug)]
pub enum Failure {
    /// The arguments or the input are at fault.
    Usage(String),
    /// A time limit or a signal stopped the run. The message says what is known.
    Stopped(String),
    /// Anything else.
    Other(String),
}

impl Failure {
    /// Says what happened on standard error, and gives the exit status.
    pub fn report(&self) -> u8 {
        let (label, message, status) = match self {
            Self::Other(message) => ("error: ", message, 1),
            Self::Usage(message) => ("error: ", message, 2),
            Self::Stopped(message) => ("", message, 3),
        };
        output::note(&format!("{label}{message}"));
        status
    }
}

impl From<csp::Error> for Failure {
    /// What the library refuses comes from the input and the flags.
    fn from(error: csp::Error) -> Self {
        match error {
            csp::Error::Unsound(_) => Self::Other(error.to_string()),
            _ => Self::Usage(error.to_string()),
        }
    }
}

impl From<OutputError> for Failure {
    fn from(error: OutputError) -> Self {
        if error.is_refusal {
            Self::Usage(error.to_string())
        } else {
            Self::Other(error.to_string())
        }
    }
}

/// Ends a command: writes out what it has printed, and reports its failure if it has one.
pub fn conclude(result: Result<(), Failure>) -> ExitCode {
    output::flush();
    result.map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}
