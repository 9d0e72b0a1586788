//! The one way in which the front ends read text, and the one way in which they write a file.

mod output;
mod text;

pub(crate) use output::{Kind, Output, OutputError, resolved};
