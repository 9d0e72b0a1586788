//! FlatZinc's tokens: punctuation, words, numbers and strings.
//!
//! A scanner always rests at the start of a token, so its offset is where an error belongs.

use crate::flatzinc::error::{Error, Result, quote};
use crate::flatzinc::program::{LIMIT, Value};

/// How deep brackets may nest. Readers recurse once for each.
pub const DEEPEST_NESTING: usize = 100;

pub fn too_deep(offset: usize) -> Error {
    Error::at(offset, format_args!("brackets are nested more than {DEEPEST_NESTING} deep"))
}

#[derive(Clone)]
pub struct Scanner<'a> {
    source: &'a str,
    offset: usize,
    depth: usize,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl<'a> Scanner<'a> {
    pub fn at(source: &'a str, offset: usize) -> Self {
        let mut scanner = Self { source, offset, depth: 0 };
        scanner.advance(0);
        scanner
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.offset..]
    }

    /// Where the run of bytes that starts `from` bytes ahead ends.
    fn run(&self, from: usize, belongs: impl Fn(u8) -> bool) -> usize {
        from + self.rest().iter().skip(from).take_while(|&&byte| belongs(byte)).count()
    }

    /// Takes `length` bytes, and passes the spaces, byte order marks and comments behind them.
    #[inline]
    fn advance(&mut self, length: usize) -> &'a str {
        let token = &self.source[self.offset..self.offset + length];
        self.offset += length;
        loop {
            self.offset += match self.rest() {
                [b' ' | b'\t'..=b'\r', ..] => 1,
                [b'%', ..] => self.run(0, |byte| byte != b'\n' && byte != b'\r'),
                [0xef, 0xbb, 0xbf, ..] => 3,
                _ => return token,
            };
        }
    }

    /// The error for finding the next token instead of `wanted`.
    #[cold]
    pub fn expected(&self, wanted: &str) -> Error {
        let rest = &self.source[self.offset..];
        let found = match rest.chars().next() {
            None => "the end of the file".to_owned(),
            Some(first) => quote(&rest[..self.run(0, is_word_byte).max(first.len_utf8())]),
        };
        Error::at(self.offset, format_args!("expected {wanted}, found {found}"))
    }

    /// Takes the punctuation `symbol` if it is next.
    #[inline]
    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol.as_bytes());
        if found {
            self.advance(symbol.len());
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&quote(symbol))) }
    }

    /// Takes `keyword` if it is the whole of the next word.
    #[inline]
    pub fn eat_word(&mut self, keyword: &str) -> bool {
        !self.rest().get(keyword.len()).is_some_and(|&byte| is_word_byte(byte)) && self.eat(keyword)
    }

    pub fn expect_word(&mut self, keyword: &str) -> Result<()> {
        if self.eat_word(keyword) { Ok(()) } else { Err(self.expected(&quote(keyword))) }
    }

    pub fn expect_end(&self) -> Result<()> {
        self.peek().map_or(Ok(()), |_| Err(self.expected("the end of the file")))
    }

    /// Takes a word that does not start with a digit.
    pub fn word(&mut self) -> Option<&'a str> {
        let first = self.peek().filter(|&byte| is_word_byte(byte) && !byte.is_ascii_digit());
        first.map(|_| self.advance(self.run(0, is_word_byte)))
    }

    /// Takes the string that is next, and returns it with its quotes and escapes as they stand.
    pub fn string(&mut self) -> Result<&'a str> {
        let mut length = 1;
        loop {
            match self.rest().get(length) {
                Some(b'"') => return Ok(self.advance(length + 1)),
                Some(b'\\') => length += 2,
                Some(b'\n') | None => return Err(Error::at(self.offset, "this string never ends")),
                Some(_) => length += 1,
            }
        }
    }

    /// Takes a Boolean or a number, if one is next.
    #[inline]
    pub fn literal(&mut self) -> Result<Option<Value>> {
        Ok(match self.peek() {
            Some(b'-' | b'0'..=b'9') => Some(self.number()?),
            Some(b't') if self.eat_word("true") => Some(Value::Bool(true)),
            Some(b'f') if self.eat_word("false") => Some(Value::Bool(false)),
            Some(b'i') if self.eat_word("infinity") => Some(Value::Float(f64::INFINITY)),
            _ => None,
        })
    }

    fn number(&mut self) -> Result<Value> {
        let start = self.offset;
        let sign = usize::from(self.peek() == Some(b'-'));
        let mut length = self.run(sign, is_word_byte);
        if matches!(self.rest()[length..], [b'.', b'0'..=b'9', ..]) {
            length = self.run(length + 1, is_word_byte);
        }
        if matches!(self.rest()[length - 1..], [b'e' | b'E', b'-' | b'+', ..]) {
            length = self.run(length + 1, is_word_byte);
        }
        let token = self.advance(length);
        let (radix, digits) = match &token.as_bytes()[sign..] {
            [b'0', b'x', ..] => (16, &token[sign + 2..]),
            [b'0', b'o', ..] => (8, &token[sign + 2..]),
            _ => (10, &token[sign..]),
        };
        let signed = |magnitude: i64| Value::Int(if sign == 1 { -magnitude } else { magnitude });
        match i64::from_str_radix(digits, radix) {
            Ok(magnitude) => Ok(signed(magnitude)),
            Err(_) if !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix)) => {
                let message = format!("{} is outside -{LIMIT}..{LIMIT}", quote(token));
                Err(Error::at(start, message))
            }
            Err(_) => token.parse().map(Value::Float).map_err(|_| {
                Error::at(start, format_args!("expected a number, found {}", quote(token)))
            }),
        }
    }

    /// Takes an opening bracket. Each is to be followed by calls of [`Self::next_item`].
    pub fn open(&mut self, bracket: &str) -> Result<()> {
        if self.depth == DEEPEST_NESTING {
            return Err(too_deep(self.offset));
        }
        self.depth += 1;
        self.expect(bracket)
    }

    /// Moves to a list's next item, or past its closing bracket if it has no more.
    #[inline]
    pub fn next_item(&mut self, is_first: bool, close: &str) -> Result<bool> {
        let separated = is_first || self.eat(",");
        if self.eat(close) {
            self.depth -= 1;
            return Ok(false);
        }
        if separated { Ok(true) } else { Err(self.expected(&format!("`,` or `{close}`"))) }
    }
}
