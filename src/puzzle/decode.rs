//! Turns the bytes of a text file, however it was saved, into plain text.

use std::io::{self, BufRead, BufReader, Cursor, Read};

/// A stream of bytes.
pub type Bytes = Box<dyn BufRead + Send>;

const BUFFER_SIZE: usize = 1 << 16;

/// `source` with UTF-16 turned into UTF-8. A byte order mark tells UTF-16, and so does the zero half
/// of a first character that is ASCII.
pub fn without_utf16(mut source: impl Read + Send + 'static) -> io::Result<Bytes> {
    let mut start = Vec::new();
    source.by_ref().take(2).read_to_end(&mut start)?;
    let unit: Option<fn([u8; 2]) -> u16> = match start[..] {
        [0xff, 0xfe] | [1..=0x7f, 0] => Some(u16::from_le_bytes),
        [0xfe, 0xff] | [0, 1..=0x7f] => Some(u16::from_be_bytes),
        _ => None,
    };
    // A terminal that has signalled the end once would wait again if it were asked again.
    let rest = source.take(if start.len() < 2 { 0 } else { u64::MAX });
    let bytes = BufReader::with_capacity(BUFFER_SIZE, Cursor::new(start).chain(rest));
    Ok(match unit {
        Some(unit) => Box::new(BufReader::new(Utf16 { bytes, unit })),
        None => Box::new(bytes),
    })
}

struct Utf16<R> {
    bytes: BufReader<R>,
    unit: fn([u8; 2]) -> u16,
}

impl<R: Read> Utf16<R> {
    fn next_unit(&mut self) -> io::Result<u16> {
        let mut pair = [0; 2];
        self.bytes.read_exact(&mut pair).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("the UTF-16 text is cut short"),
            _ => error,
        })?;
        Ok((self.unit)(pair))
    }

    fn next_character(&mut self) -> io::Result<char> {
        let first = self.next_unit()?;
        let second = if (0xd800..0xdc00).contains(&first) { self.next_unit()? } else { 0 };
        let decoded = char::decode_utf16([first, second]).next().and_then(Result::ok);
        decoded.ok_or_else(|| io::Error::other("the UTF-16 text is damaged"))
    }
}

impl<R: Read> Read for Utf16<R> {
    /// Gives one character, so that a fault is met on its own line.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bytes.fill_buf()?.is_empty() {
            return Ok(0);
        }
        Ok(self.next_character()?.encode_utf8(buffer).len())
    }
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
