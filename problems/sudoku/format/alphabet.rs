//! What stands in a cell, and which value it means.

/// A cell in a byte: its ASCII character, or [`TWO_DIGITS`] plus a number.
pub type Mark = u8;

const TWO_DIGITS: Mark = 128;
/// The mark of a spreadsheet's empty field.
pub const EMPTY: Mark = b' ';
/// The mark of text that cannot be a cell.
pub const UNKNOWN: Mark = b'!';
const OTHER_BLANKS: &[&str] =
    &["-1", "·", "•", "□", "NA", "NaN", "nan", "None", "null", "NULL", "nil"];

/// The 7 of `7.0`, `7.` or `7.000e+00`, as programs write it.
pub fn whole_part(text: &str) -> &str {
    let text = text.strip_suffix("e+00").or(text.strip_suffix("E+00")).unwrap_or(text);
    let is_zero = |fraction: &str| fraction.bytes().all(|digit| digit == b'0');
    let parts = text.split_once('.').filter(|(whole, rest)| !whole.is_empty() && is_zero(rest));
    parts.map_or(text, |(whole, _)| whole)
}

/// The mark of a cell's text.
pub fn mark(text: &str) -> Mark {
    match *whole_part(text).as_bytes() {
        [] => EMPTY,
        [only] => only,
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => TWO_DIGITS + (tens - b'0') * 10 + (ones - b'0'),
        [first, second] if first == second && may_be_blank(first) => first,
        _ if OTHER_BLANKS.contains(&text) => b'.',
        _ => UNKNOWN,
    }
}

/// Whether `mark` is a blank in every grid.
pub fn is_blank(mark: Mark) -> bool {
    matches!(mark, b'.' | b'?' | b'-' | b'_' | b'+' | b'*' | EMPTY)
}

/// Whether `mark` is a blank in a grid that has no value written so.
pub fn may_be_blank(mark: Mark) -> bool {
    is_blank(mark) || matches!(mark, b'0' | b'x' | b'X' | TWO_DIGITS)
}

/// Whether `mark` is a letter that is no blank.
pub fn is_letter(mark: &Mark) -> bool {
    mark.is_ascii_alphabetic() && !may_be_blank(*mark)
}

/// How a grid writes its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    /// 1, 2, ... 25; `padded` if 5 is written 05.
    Numbers { padded: bool },
    /// One character each: the stretch of `0`-`9`, `A`-`Z` that begins at `first`.
    Characters { first: u8, lower_case: bool },
}

impl Alphabet {
    /// 1 to 9, and then capitals.
    pub const USUAL: Self = Self::Characters { first: 1, lower_case: false };

    /// The alphabet that a grid's marks are in. `spaced` if its cells stand apart.
    pub fn of(side: usize, marks: &[Mark], spaced: bool) -> Self {
        let has = |test: fn(&Mark) -> bool| marks.iter().any(test);
        if spaced && (side <= 9 || has(|&mark| mark >= TWO_DIGITS) || !has(is_letter)) {
            let padded = has(|mark| (TWO_DIGITS..TWO_DIGITS + 10).contains(mark));
            return Self::Numbers { padded };
        } else if side <= 9 {
            return Self::USUAL;
        }
        let uses = |digit| marks.iter().filter(|&&mark| base36(mark) == Some(digit)).count();
        // A zero is a value unless there are too many, or the alphabet is full without it.
        let from_zero = uses(0) <= side && uses(side as u8) == 0 && (side == 16 || uses(0) > 0);
        let from_a = has(is_letter) && !has(|mark| (b'1'..=b'9').contains(mark));
        let lower_case = has(|mark| mark.is_ascii_lowercase() && *mark != b'x');
        Self::Characters { first: if from_a { 10 } else { u8::from(!from_zero) }, lower_case }
    }

    /// The value of each mark from 1, with 0 for a blank, or the position of one that has none.
    pub fn values(self, side: usize, marks: &[Mark]) -> Result<Vec<u8>, usize> {
        // Digits and dots, which are nearly all that is ever read, need no branch for each cell.
        let digit = |&mark: &Mark| if mark == b'.' { 0 } else { mark.wrapping_sub(b'0') };
        if self == Self::USUAL
            && usize::from(marks.iter().map(digit).fold(0, u8::max)) <= side.min(9)
        {
            return Ok(marks.iter().map(digit).collect());
        }
        let value = |(position, &mark): (usize, &Mark)| {
            let value = match self {
                Self::Numbers { .. } => {
                    mark.checked_sub(TWO_DIGITS).or(base36(mark).filter(|&it| it < 10))
                }
                Self::Characters { first, .. } => {
                    base36(mark).and_then(|it| (it + 1).checked_sub(first))
                }
            };
            let value = value.filter(|&value| usize::from(value) <= side);
            value.or(may_be_blank(mark).then_some(0)).ok_or(position)
        };
        marks.iter().enumerate().map(value).collect()
    }

    /// Appends `value` to `text`; 0 is a blank.
    pub fn write(self, value: u8, text: &mut String) {
        match self {
            _ if value == 0 => text.push('.'),
            Self::Numbers { padded } => {
                text.extend((padded || value >= 10).then_some(char::from(b'0' + value / 10)));
                text.push(char::from(b'0' + value % 10));
            }
            Self::Characters { first, lower_case } => {
                let (digit, a) = (value - 1 + first, if lower_case { b'a' } else { b'A' });
                text.push(char::from(if digit < 10 { b'0' + digit } else { a + digit - 10 }));
            }
        }
    }
}

fn base36(mark: Mark) -> Option<u8> {
    char::from(mark).to_digit(36).map(|digit| digit as u8)
}
