//! Reads FlatZinc, as text or as JSON, into a [`Program`].
//!
//! Time and memory are proportional to the file. Every refusal has a place in it, and no input
//! makes a reader panic or recurse without limit. The parser crates fall short of that: `flatzinc`
//! 0.3 refuses valid literals and strings, and `flatzinc-serde` 0.6 gives its errors no place and
//! overflows the stack on deep nesting.

mod builder;
mod floats;
mod json;
mod scanner;
mod text;

use super::error::{Error, Result};
use super::program::Program;

/// Offsets into the program's vectors are 32 bits wide, and an element takes two bytes or more.
pub const LARGEST_FILE: u64 = u32::MAX as u64;
pub const TOO_LARGE: &str = "this FlatZinc file is larger than the limit of 4 GiB";

/// Reads either format; JSON is told by its opening brace.
pub fn read(source: &str) -> Result<Program<'_>> {
    if source.len() as u64 > LARGEST_FILE {
        return Err(Error::at(0, TOO_LARGE));
    }
    let scanner = scanner::Scanner::at(source, 0);
    if scanner.peek() == Some(b'{') {
        json::read(source, scanner.offset())
    } else {
        text::read(scanner)
    }
}
