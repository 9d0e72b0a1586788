//! The ways in which a question can fail. Having no solution is not one of them.

use std::fmt;

/// A model or a request that cannot be solved as it is stated.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A variable was used with a model that did not create it, or with a solver built before it.
    ForeignVariable,
    /// The named thing could take a value too large to be computed exactly.
    Overflow(String),
    /// A rule was given arguments that make no sense, such as arrays of different lengths.
    InvalidRule(String),
    /// A declared symmetry is not one, or the symmetries are too many to use as asked.
    InvalidSymmetry(String),
    /// The request does not suit the model, such as optimising with no objective.
    InvalidRequest(String),
    /// [`Work`](crate::Work) is damaged, or does not belong with this solver or this other work.
    InvalidWork(String),
    /// The search found a solution that breaks the named part of the model, and has withheld it.
    /// A propagator is at fault: one of the user's, or else one of this library's.
    Unsound(String),
}

impl Error {
    /// The same mistake, with the name of the rule that has it.
    pub(crate) fn in_rule(self, name: Option<&str>) -> Self {
        match (self, name) {
            (Self::Overflow(what), Some(name)) => {
                Self::Overflow(format!("in the rule {name:?}, {what}"))
            }
            (Self::InvalidRule(why), Some(name)) => Self::InvalidRule(format!("{name:?}: {why}")),
            (error, _) => error,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ForeignVariable => f.write_str("a variable belongs to another model"),
            Self::Overflow(what) => write!(f, "{what} is too large to be computed exactly"),
            Self::InvalidRule(why) => write!(f, "invalid rule: {why}"),
            Self::InvalidSymmetry(why) => write!(f, "invalid symmetry: {why}"),
            Self::InvalidRequest(why) | Self::InvalidWork(why) => f.write_str(why),
            Self::Unsound(what) => {
                write!(f, "a propagator is at fault: a solution was found that breaks {what}")
            }
        }
    }
}

impl std::error::Error for Error {}
