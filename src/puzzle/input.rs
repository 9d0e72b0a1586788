//! A puzzle's input as numbered lines, read in constant memory.
//!
//! UTF-8, UTF-16 with its byte order mark, and lines that end in LF, CRLF or CR all read the same.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::RangeInclusive;

use super::{InputError, Line, digest};
use crate::files::decoded;

/// Valid UTF-8.
type Bytes = BufReader<Box<dyn Read + Send>>;

/// The longest line, in bytes.
const LINE_LIMIT: usize = 16 << 20;
/// How many warnings are passed on; a file can earn one on every line.
const WARNING_LIMIT: usize = 10;
const NOT_TEXT: &str = "expected UTF-8 or UTF-16 with a byte order mark, found binary data";
/// What MS-DOS programs wrote at the end of a file.
const END_OF_FILE_MARK: char = '\x1a';

/// The lines of a file, of standard input or of an argument.
pub struct Input {
    bytes: Bytes,
    raw: Vec<u8>,
    text: String,
    number: usize,
    after_carriage_return: bool,
    is_unread: bool,
    ended: bool,
    drained: bool,
    typed: bool,
    warnings: Vec<String>,
    warned: usize,
    /// A hash of the lines so far that are not blank.
    digest: u64,
}

impl Input {
    /// Reads from `source`, whose first bytes tell its encoding.
    pub fn new(source: impl Read + Send + 'static) -> io::Result<Self> {
        let mut input = Self::from_bytes(BufReader::new(Box::new(decoded(source))));
        input.bytes.fill_buf()?;
        Ok(input)
    }

    /// Reads what a person types at a terminal.
    pub(crate) fn typed() -> io::Result<Self> {
        // The decoder would wait for three bytes that might be this mark, and `8` and Enter are two.
        Ok(Self { typed: true, ..Self::new("\u{feff}".as_bytes().chain(io::stdin()))? })
    }

    /// Reads from `text`.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self::from_bytes(BufReader::new(Box::new(Cursor::new(text.into()))))
    }

    fn from_bytes(bytes: Bytes) -> Self {
        Self {
            bytes,
            raw: Vec::new(),
            text: String::new(),
            number: 0,
            after_carriage_return: false,
            is_unread: false,
            ended: false,
            drained: false,
            typed: false,
            warnings: Vec::new(),
            warned: 0,
            digest: 0,
        }
    }

    /// The next line, which may be blank, or `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, InputError> {
        Ok(self.advance()?.then(|| self.last_line()))
    }

    /// The next line that is not blank, or `None` at the end.
    pub fn next_filled_line(&mut self) -> Result<Option<Line<'_>>, InputError> {
        while self.advance()? {
            if !self.last_line().text.is_empty() {
                return Ok(Some(self.last_line()));
            }
        }
        Ok(None)
    }

    /// The whole input as one value, which `parse` reads from its only line. `what` names it.
    pub fn only_line<T>(
        &mut self,
        what: &str,
        parse: impl FnOnce(Line<'_>) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        let value = match self.next_filled_line()? {
            Some(line) => parse(line)?,
            None => return Err(self.ended_before(what)),
        };
        // Someone who has typed the line expects an answer now, not after closing the input.
        if !self.typed
            && let Some(line) = self.next_filled_line()?
        {
            return Err(line.expected(format_args!("nothing after {what}"), line.text));
        }
        Ok(value)
    }

    /// The whole input as one whole number in `range`. `what` names it: "a board size".
    pub fn only_integer(
        &mut self,
        what: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize, InputError> {
        self.only_line(what, |line| line.integer(line.text, what, range))
    }

    /// The last line given, with the white space around it.
    pub fn untrimmed_line(&self) -> Line<'_> {
        Line { number: self.number, text: self.text.trim_end_matches(END_OF_FILE_MARK) }
    }

    /// Whether all that has arrived so far is read, so that reading on might have to wait.
    pub(crate) fn is_drained(&self) -> bool {
        self.drained
    }

    /// Makes the next call give the last line again, for a reader that has looked one line too far.
    pub fn unread_line(&mut self) {
        self.is_unread = self.number > 0 && !self.ended;
    }

    /// The error for input that ends where `expected` should come.
    pub fn ended_before(&self, expected: impl Display) -> InputError {
        match self.number {
            0 => InputError::expected(expected, "empty input"),
            last => InputError::expected(expected, "the end of the input").at(last),
        }
    }

    /// A hash of all the lines that are not blank. It reads to the end, unless someone is typing.
    pub(crate) fn digest(&mut self) -> Result<u64, InputError> {
        while !self.typed && self.advance()? {}
        Ok(self.digest)
    }

    /// Notes something odd on a line that does not stop the reading.
    pub fn warn(&mut self, line: usize, message: impl Display) {
        if self.warned < WARNING_LIMIT {
            self.warnings.push(format!("line {line}: {message}"));
        } else if self.warned == WARNING_LIMIT {
            self.warnings.push(format!("line {line}: further warnings are not shown"));
        }
        self.warned += 1;
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// The last line given.
    pub fn last_line(&self) -> Line<'_> {
        Line { number: self.number, text: self.untrimmed_line().text.trim() }
    }

    fn advance(&mut self) -> Result<bool, InputError> {
        if std::mem::take(&mut self.is_unread) {
            return Ok(true);
        }
        let found = self.read_raw().map_err(|error| InputError::new(error).at(self.number + 1))?;
        self.ended = !found;
        if found {
            self.number += 1;
            self.text.clear();
            match str::from_utf8(&self.raw).map_err(InputError::new)? {
                line if line.is_ascii() => self.text.push_str(line),
                line => self.text.extend(line.chars().filter_map(plain)),
            }
            let text = self.last_line().text;
            if !text.is_empty() {
                self.digest = digest(self.digest, text);
            }
        }
        Ok(found)
    }

    /// Reads up to a line's end and no further, so that a line typed at a terminal comes at once.
    fn read_raw(&mut self) -> io::Result<bool> {
        self.raw.clear();
        while !self.ended {
            let available = self.bytes.fill_buf()?;
            let Some(&first) = available.first() else { break };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.bytes.consume(1);
                continue;
            }
            let end = available.iter().position(|&byte| matches!(byte, b'\n' | b'\r' | 0));
            let length = end.unwrap_or(available.len());
            let ending = available.get(length).copied();
            if self.raw.len() + length > LINE_LIMIT {
                let limit = LINE_LIMIT >> 20;
                return Err(io::Error::other(format!("a line may be at most {limit} MiB long")));
            }
            self.drained = available[length..].iter().all(u8::is_ascii_whitespace);
            self.raw.extend_from_slice(&available[..length]);
            self.bytes.consume(length + usize::from(ending.is_some()));
            match ending {
                Some(0) => return Err(io::Error::other(NOT_TEXT)),
                Some(ending) => {
                    self.after_carriage_return = ending == b'\r';
                    return Ok(true);
                }
                None => {}
            }
        }
        Ok(!self.raw.is_empty())
    }
}

/// The character that a look-alike from a word processor or a web page stands for, if any.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: Vec<u8>) -> Result<Vec<String>, InputError> {
        let mut input = Input::new(Cursor::new(bytes)).unwrap();
        let mut lines = Vec::new();
        while let Some(line) = input.next_line()? {
            lines.push(line.text.to_owned());
        }
        Ok(lines)
    }

    #[test]
    fn encodings_and_line_endings_read_the_same() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("\u{feff}a é{ending}{ending}\u{a0}８ 𝄞 {ending}z");
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [little, big, text[3..].into(), text.into_bytes()] {
                assert_eq!(lines(bytes).unwrap(), ["a é", "", "8 𝄞", "z"]);
            }
        }
        assert_eq!(lines(b"caf\xe9\n".to_vec()).unwrap(), ["caf\u{fffd}"]);
    }

    #[test]
    fn what_is_not_text_is_refused_with_its_line() {
        let error = |bytes: &[u8]| lines(bytes.to_vec()).unwrap_err().to_string();
        assert_eq!(error(b"ab\nc\0d"), format!("line 2: {NOT_TEXT}"));
        assert_eq!(error(&vec![b'1'; LINE_LIMIT + 1]), "line 1: a line may be at most 16 MiB long");
    }

    #[test]
    fn an_unread_line_comes_again() {
        let mut input = Input::from_text("\na\nb");
        input.next_filled_line().unwrap();
        input.unread_line();
        assert_eq!(input.next_line().unwrap().map(|line| (line.number, line.text)), Some((2, "a")));
    }
}
