//! Numbers as files spell them: `7`, `+7`, `7.0`, `7.` and `0.7e+01` are all seven.

use std::fmt::{self, Display};

/// A whole number whose last digits are decimals, as an objective's [may be](super::Puzzle::decimals).
#[derive(Clone, Copy, Debug)]
pub struct Decimal {
    digits: i64,
    decimals: u32,
}

impl Decimal {
    /// `digits` divided by ten to the power `decimals`.
    pub fn new(digits: i64, decimals: u32) -> Self {
        Self { digits, decimals }
    }

    fn nearest_float(self) -> f64 {
        real(&format!("{}e-{}", self.digits, self.decimals)).expect("it is spelt as a number")
    }
}

impl Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.decimals == 0 { self.digits.fmt(out) } else { self.nearest_float().fmt(out) }
    }
}

impl serde::Serialize for Decimal {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.decimals {
            0 => out.serialize_i64(self.digits),
            _ => out.serialize_f64(self.nearest_float()),
        }
    }
}

/// Whether `word` is a number, whole or not. `inf` and `nan` are words.
pub fn is_number(word: &str) -> bool {
    real(word).is_some()
}

/// The nearest float, which is infinite if the number is too large.
pub(super) fn real(word: &str) -> Option<f64> {
    word.parse().ok().filter(|_| word.bytes().any(|byte| byte.is_ascii_digit()))
}

/// The exact value, if it is whole. Going through a float would round large numbers, and would take
/// `1.00000000000000001` for 1.
pub(super) fn integer(word: &str) -> Option<i128> {
    if let Ok(plain) = word.parse::<i64>() {
        return Some(plain.into());
    }
    real(word)?;
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_end_matches('0');
    if matches!(significant, "" | "+" | "-") {
        return Some(0);
    }
    let shift = whole.len() as i64 - significant.len() as i64;
    let zeros = u32::try_from(exponent.parse::<i64>().ok()?.checked_add(shift)?).ok()?;
    significant.parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(zeros)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_whole_number_is_read_exactly() {
        for word in ["1200", "+1200", "01200", "1200.", "1200.00", "1.2e+03", ".12E4", "120000e-2"]
        {
            assert_eq!(integer(word), Some(1200), "{word}");
        }
        assert_eq!(["-0.0", "0e99", "0.000e+00"].map(integer), [Some(0); 3]);
        assert_eq!(integer("-9.007199254740993e15"), Some(-9_007_199_254_740_993));
        assert_eq!(integer("18446744073709551615"), Some(u64::MAX.into()));
    }

    #[test]
    fn fractions_and_words_are_not_whole_numbers() {
        for word in ["1.5", "1e-1", "1.00000000000000001", "1e99", "1e9223372036854775807"] {
            assert!(integer(word).is_none() && is_number(word), "{word}");
        }
        for word in ["", "-", ".", "e3", "1e", "1.0.0", "0x10", "1_000", "inf", "NaN"] {
            assert!(integer(word).is_none() && !is_number(word), "{word}");
        }
    }
}
