//! An equation of words, such as `SEND + MORE = MONEY`.

use csp::puzzle::{InputError, Line};

/// The most characters in an equation.
const LONGEST: usize = 10_000;
/// The most digits in all the factors of one product, so that its value fits in 64 bits.
const LONGEST_PRODUCT: usize = 18;

/// Letters and digits, in upper case.
pub type Word = Vec<char>;

/// A product of words, or a single word.
#[derive(Debug, PartialEq)]
pub struct Term {
    /// 1 or -1: its sign once every term is moved to the left of the `=`.
    pub sign: i64,
    /// The words that are multiplied.
    pub factors: Vec<Word>,
}

/// Terms that add up to zero.
#[derive(Debug)]
pub struct Equation {
    /// The equation as it was written, in upper case.
    pub text: String,
    /// Its terms.
    pub terms: Vec<Term>,
}

/// Whether `character` is a digit, or a letter that stands for one.
fn is_in_word(character: char) -> bool {
    character.is_alphabetic() || character.is_ascii_digit()
}

/// Reads words joined by `+`, `-` and `*`, with one `=` among them.
pub fn read(line: Line<'_>) -> Result<Equation, InputError> {
    let length = line.text.chars().count();
    if length > LONGEST {
        let expected = format!("an equation of at most {LONGEST} characters");
        return Err(InputError::expected(expected, length).at(line.number));
    }
    // One letter must stay one letter, which "ß" would not.
    let upper = |letter: char| {
        if letter.to_uppercase().len() == 1 { letter.to_uppercase().next() } else { Some(letter) }
    };
    let text: String = line.text.trim_matches(['"', '\'']).chars().filter_map(upper).collect();
    let terms = terms(line, &text)?;
    let digits = |term: &Term| term.factors.iter().map(Vec::len).sum::<usize>();
    match terms.iter().find(|term| term.factors.len() > 1 && digits(term) > LONGEST_PRODUCT) {
        Some(term) => {
            let expected = format!("a product of at most {LONGEST_PRODUCT} digits in all");
            Err(InputError::expected(expected, digits(term)).at(line.number))
        }
        None => Ok(Equation { text: text.replace(char::is_whitespace, " "), terms }),
    }
}

fn terms(line: Line<'_>, mut rest: &str) -> Result<Vec<Term>, InputError> {
    let mut terms = Vec::new();
    let (mut side, mut sign, mut factors) = (1, 1, Vec::new());
    loop {
        rest = rest.trim_start();
        let (word, after) = rest.split_at(rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()));
        if word.is_empty() {
            return Err(line.expected("a word", rest));
        }
        factors.push(word.chars().collect());
        rest = after.trim_start();
        let operator = rest.chars().next();
        if !matches!(operator, Some('*' | '×')) {
            terms.push(Term { sign: side * sign, factors: std::mem::take(&mut factors) });
        }
        match operator {
            Some('*' | '×') => {}
            Some('+') => sign = 1,
            Some('-') => sign = -1,
            Some('=') if side == 1 => (side, sign) = (-1, 1),
            None if side == -1 => return Ok(terms),
            _ if side == 1 => return Err(line.expected("+, -, * or =", rest)),
            _ => return Err(line.expected("+, -, * or the end of the equation", rest)),
        }
        rest = rest.strip_prefix("==").unwrap_or(&rest[operator.map_or(0, char::len_utf8)..]);
    }
}
