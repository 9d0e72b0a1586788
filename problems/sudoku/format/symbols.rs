//! What stands in a cell, and which value it means.

/// What stands in a cell, in a byte: its ASCII character, or [`TWO_DIGITS`] plus a number.
pub type Mark = u8;

/// Added to a number that is written with two digits.
const TWO_DIGITS: Mark = 128;
/// The mark of a spreadsheet's empty field.
pub const EMPTY_FIELD: Mark = b' ';
/// The mark of text that cannot be a cell.
pub const UNKNOWN: Mark = b'!';

/// The mark for a cell's text.
pub fn mark(text: &str) -> Mark {
    match *text.as_bytes() {
        [] => EMPTY_FIELD,
        [only] => only,
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => TWO_DIGITS + (tens - b'0') * 10 + (ones - b'0'),
        [first, second] if first == second && may_be_blank(first) => first,
        [b'-', b'1'] => b'.',
        _ if matches!(text, "·" | "•" | "□") || is_missing_value(text) => b'.',
        _ => UNKNOWN,
    }
}

/// Whether `text` is what a program writes for a missing value.
pub fn is_missing_value(text: &str) -> bool {
    matches!(text, "NA" | "NaN" | "nan" | "None" | "null" | "NULL" | "nil")
}

/// Whether `mark` is a blank in every grid.
pub fn is_blank(mark: Mark) -> bool {
    matches!(mark, b'.' | b'?') || is_faint(mark)
}

/// Whether `mark` is a blank that lines are drawn with too.
pub fn is_faint(mark: Mark) -> bool {
    matches!(mark, b'-' | b'_' | b'+' | b'*' | EMPTY_FIELD)
}

/// Whether `mark` is a blank in a grid that has no value written so.
pub fn may_be_blank(mark: Mark) -> bool {
    is_blank(mark) || matches!(mark, b'0' | b'x' | b'X' | TWO_DIGITS)
}

/// How a grid writes its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    /// 1, 2, ... 25; `padded` if 5 is written 05.
    Numbers { padded: bool },
    /// One character each: the stretch of `0`-`9`, `A`-`Z` that begins at `first`.
    Characters { first: u32, lower_case: bool },
}

impl Alphabet {
    /// The alphabet for a grid written on one line without spaces.
    pub const PACKED: Self = Self::Characters { first: 1, lower_case: false };

    /// The alphabet that a grid's marks are in. `spaced` if its cells stand apart.
    pub fn of(side: usize, marks: &[Mark], spaced: bool) -> Self {
        let has = |test: fn(&Mark) -> bool| marks.iter().any(test);
        let has_letters = || has(|mark| mark.is_ascii_alphabetic() && !may_be_blank(*mark));
        if spaced && (side <= 9 || has(|&mark| mark >= TWO_DIGITS) || !has_letters()) {
            return Self::Numbers {
                padded: has(|mark| (TWO_DIGITS..TWO_DIGITS + 10).contains(mark)),
            };
        }
        if side <= 9 {
            return Self::PACKED;
        }
        let uses = |digit| marks.iter().filter(|&&mark| base36(mark) == Some(digit)).count();
        let first = if has_letters() && !has(|mark| (b'1'..=b'9').contains(mark)) {
            10
        } else {
            // A zero is a value unless there are too many, or the alphabet is full without it.
            let from_zero =
                uses(0) <= side && uses(side as u32) == 0 && (side == 16 || uses(0) > 0);
            u32::from(!from_zero)
        };
        Self::Characters {
            first,
            lower_case: has(|mark| mark.is_ascii_lowercase() && *mark != b'x'),
        }
    }

    /// The value of `mark` from 1, 0 for a blank, or `None` if a grid of this side has no such mark.
    pub fn value(self, side: usize, mark: Mark) -> Option<u8> {
        let value = match self {
            Self::Numbers { .. } if mark >= TWO_DIGITS => Some(u32::from(mark - TWO_DIGITS)),
            Self::Numbers { .. } => char::from(mark).to_digit(10),
            Self::Characters { first, .. } => {
                base36(mark).and_then(|digit| (digit + 1).checked_sub(first))
            }
        };
        match value {
            Some(value) if value as usize <= side => Some(value as u8),
            _ => may_be_blank(mark).then_some(0),
        }
    }

    /// Whether each of `marks` is a value or a blank in a grid of this side.
    pub fn spells(self, side: usize, marks: &[Mark]) -> bool {
        marks.iter().all(|&mark| self.value(side, mark).is_some())
    }

    /// Appends `value` to `text`; 0 is a blank.
    pub fn write(self, value: u8, text: &mut String) {
        match self {
            _ if value == 0 => text.push('.'),
            Self::Numbers { padded } => {
                if padded || value >= 10 {
                    text.push(char::from(b'0' + value / 10));
                }
                text.push(char::from(b'0' + value % 10));
            }
            Self::Characters { first, lower_case } => {
                let digit = value - 1 + first as u8;
                let letter_a = if lower_case { b'a' } else { b'A' };
                text.push(char::from(if digit < 10 {
                    b'0' + digit
                } else {
                    letter_a + digit - 10
                }));
            }
        }
    }

    /// `value` as it is written.
    pub fn symbol(self, value: u8) -> String {
        let mut text = String::new();
        self.write(value, &mut text);
        text
    }
}

fn base36(mark: Mark) -> Option<u32> {
    char::from(mark).to_digit(36)
}
