//! Turns the bytes of a text file, however it was saved, into plain text.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A stream of bytes.
pub type Bytes = BufReader<Box<dyn Read + Send>>;

/// Large enough that a long file spends next to nothing on system calls.
const BUFFER_SIZE: usize = 1 << 16;

/// `source` with UTF-16 turned into UTF-8. A byte order mark tells UTF-16, and so does the zero half
/// of a first character that is ASCII. What is damaged becomes U+FFFD, which no reader takes for data.
pub fn without_utf16(mut source: Box<dyn Read + Send>) -> io::Result<Bytes> {
    let mut start = Vec::new();
    source.by_ref().take(2).read_to_end(&mut start)?;
    let encoding = match start[..] {
        [0xff, 0xfe] | [1..=0x7f, 0] => Some(UTF_16LE),
        [0xfe, 0xff] | [0, 1..=0x7f] => Some(UTF_16BE),
        _ => None,
    };
    // A terminal that has signalled the end once would wait again if it were asked again.
    let rest = source.take(if start.len() < 2 { 0 } else { u64::MAX });
    let bytes = Cursor::new(start).chain(rest);
    let text: Box<dyn Read + Send> = match encoding {
        Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(bytes)),
        None => Box::new(bytes),
    };
    Ok(BufReader::with_capacity(BUFFER_SIZE, text))
}

/// Appends one line's `bytes` to `text`. What is not UTF-8 is taken for Latin-1, and the look-alikes
/// that word processors and web pages put in become the plain characters that they stand for.
pub fn append_plain(bytes: &[u8], text: &mut String) {
    match str::from_utf8(bytes) {
        Ok(line) if line.is_ascii() => text.push_str(line),
        Ok(line) => text.extend(line.chars().filter_map(plain)),
        Err(_) => text.extend(bytes.iter().filter_map(|&byte| plain(byte.into()))),
    }
}

fn plain(character: char) -> Option<char> {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    match character {
        '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' => None,
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{201c}' | '\u{201d}' => Some('"'),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET),
        _ if character.is_whitespace() && !character.is_ascii() => Some(' '),
        _ => Some(character),
    }
}
