//! The one way in which the front ends read text, and the one way in which they write a file.

#[cfg(feature = "cli")]
mod output;
mod text;

#[cfg(feature = "cli")]
pub(crate) use output::{Kind, Output, OutputError, resolved};
#[cfg(feature = "cli")]
pub(crate) use text::decoded;
pub(crate) use text::read_text;
