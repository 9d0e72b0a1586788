//! Bytes as text, for every file that csp reads.

use std::io::{self, Read};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// `source` as valid UTF-8, from UTF-8 or whatever its byte order mark names. Bytes that are not
/// text become U+FFFD, which no reader takes for a number.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).bom_override(true).build(source)
}

/// The text in `source`, for which `length` bytes are set aside.
pub fn read_text(source: impl Read, length: usize) -> io::Result<String> {
    let mut text = String::new();
    text.try_reserve_exact(length)?;
    decoded(source).read_to_string(&mut text)?;
    Ok(text)
}
