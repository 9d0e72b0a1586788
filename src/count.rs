//! Whole numbers of any size, for counts of solutions.
//!
//! One that fits 128 bits is kept and computed as that, and allocates nothing. Larger ones use the
//! methods of school on words of 64 bits: a count is mostly added to, and is seldom a thousand words long.

use std::cmp::Ordering;
use std::fmt::{self, Display, Write};
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Mul};
use std::str::FromStr;

use smallvec::{SmallVec, smallvec};

use crate::error::Error;
use crate::random::Random;

/// The most decimal digits that fit a word, and ten to that power.
const DIGITS: usize = 19;
const DECIMAL_BASE: u64 = 10_u64.pow(DIGITS as u32);

/// The least significant first, and the last is not zero.
type Words = SmallVec<[u64; 4]>;

/// A number of solutions, of any size. It is written and parsed in decimal.
///
/// ```
/// let mut model = csp::Model::new();
/// model.ints(50, 0..10);
/// let outcome = model.solver()?.count()?;
/// assert_eq!(outcome.total().to_string(), format!("1{}", "0".repeat(50)));
/// assert_eq!(outcome.total().to_u128(), None);
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Count(Digits);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Digits {
    Small(u128),
    /// Three [`Words`] or more.
    Large(Box<[u64]>),
}

use Digits::{Large, Small};

impl Count {
    /// No solutions.
    pub const ZERO: Self = Self(Small(0));
    /// One solution.
    pub const ONE: Self = Self(Small(1));

    /// The number, if it fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        match self.0 {
            Small(number) => Some(number),
            Large(_) => None,
        }
    }

    /// The number as a float, which is infinite beyond 10<sup>308</sup>.
    pub fn to_f64(&self) -> f64 {
        self.words().iter().rfold(0.0, |high, &word| high * 2_f64.powi(64) + word as f64)
    }

    /// Its bytes, the least significant first, as other libraries of large integers take them.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.words().iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// Whether it has come to a limit, of which the largest stands for none.
    #[inline]
    pub(crate) fn reaches(&self, limit: u128) -> bool {
        limit < u128::MAX && *self >= limit
    }

    #[inline]
    pub(crate) fn words(&self) -> Words {
        match &self.0 {
            Small(number) => {
                let length = (u128::BITS - number.leading_zeros()).div_ceil(64) as usize;
                Words::from_buf_and_len([*number as u64, (number >> 64) as u64, 0, 0], length)
            }
            Large(words) => Words::from_slice(words),
        }
    }

    /// The least significant word comes first.
    #[inline]
    pub(crate) fn from_words(words: &[u64]) -> Self {
        Self(match words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)] {
            [] => Small(0),
            [low] => Small(low.into()),
            [low, high] => Small(u128::from(high) << 64 | u128::from(low)),
            ref words => Large(words.into()),
        })
    }

    /// How much it exceeds another by, or zero.
    #[inline]
    pub(crate) fn saturating_sub(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Small(own), Small(other)) => own.saturating_sub(*other).into(),
            _ if self <= other => Self::ZERO,
            _ => {
                let mut words = self.words();
                subtract_multiple(&mut words, &other.words(), 1);
                Self::from_words(&words)
            }
        }
    }

    /// The quotient and the remainder.
    pub(crate) fn div_rem(&self, divisor: u64) -> (Self, u64) {
        if divisor == 1 {
            return (self.clone(), 0);
        }
        let mut words = self.words();
        let remainder = divide(&mut words, divisor);
        (Self::from_words(&words), remainder)
    }

    /// The quotient by one of its divisors.
    #[inline]
    pub(crate) fn div_exact(self, divisor: &Self) -> Self {
        match (&self.0, &divisor.0) {
            (_, Small(1)) => self,
            (Small(own), Small(divisor)) => (own / divisor).into(),
            _ => divide_exactly(self.words(), divisor.words()),
        }
    }

    /// A number below this one, which is not zero, each exactly as likely.
    pub(crate) fn random_below(&self, random: &mut Random) -> Self {
        loop {
            let number = match &self.0 {
                Small(limit) => {
                    let bits = u128::from(random.next()) << 64 | u128::from(random.next());
                    (bits >> limit.leading_zeros()).into()
                }
                Large(limit) => {
                    let mut words: Words = limit.iter().map(|_| random.next()).collect();
                    words[limit.len() - 1] >>= limit[limit.len() - 1].leading_zeros();
                    Self::from_words(&words)
                }
            };
            if number < *self {
                return number;
            }
        }
    }

    #[cold]
    fn long_sum(&self, other: &Self) -> Self {
        let (mut words, other) = (self.words(), other.words());
        words.resize(words.len().max(other.len()) + 1, 0);
        add_multiple(&mut words, &other, 1);
        Self::from_words(&words)
    }

    #[cold]
    fn long_product(&self, other: &Self) -> Self {
        let (long, short) = (self.max(other).words(), self.min(other).words());
        let mut words: Words = smallvec![0; long.len() + short.len()];
        short.iter().zip(0..).for_each(|(&word, at)| add_multiple(&mut words[at..], &long, word));
        Self::from_words(&words)
    }
}

/// Adds `factor` times `other` to words that have room for the sum.
fn add_multiple(words: &mut [u64], other: &[u64], factor: u64) {
    let mut carry = 0;
    for (word, &other) in words.iter_mut().zip(other.iter().chain(std::iter::repeat(&0))) {
        let sum = u128::from(other) * u128::from(factor) + u128::from(*word) + carry;
        (*word, carry) = (sum as u64, sum >> 64);
    }
}

/// Takes `factor` times `other` from words that are no less.
fn subtract_multiple(words: &mut [u64], other: &[u64], factor: u64) {
    let mut borrow = 0;
    for (word, &other) in words.iter_mut().zip(other.iter().chain(std::iter::repeat(&0))) {
        let taken = u128::from(other) * u128::from(factor) + borrow;
        let (left, is_short) = word.overflowing_sub(taken as u64);
        (*word, borrow) = (left, (taken >> 64) + u128::from(is_short));
    }
}

/// Leaves the quotient, and returns the remainder.
fn divide(words: &mut Words, divisor: u64) -> u64 {
    let remainder = words.iter_mut().rfold(0, |remainder, word| {
        let dividend = u128::from(remainder) << 64 | u128::from(*word);
        *word = (dividend / u128::from(divisor)) as u64;
        (dividend as u64).wrapping_sub(word.wrapping_mul(divisor))
    });
    if words.last() == Some(&0) {
        words.pop();
    }
    remainder
}

/// Hensel's division, from the low end: once the divisor is odd, each word of the quotient is the
/// lowest of what is left times the divisor's inverse.
#[cold]
fn divide_exactly(mut dividend: Words, mut divisor: Words) -> Count {
    let zeros = divisor.iter().take_while(|&&word| word == 0).count();
    let power = 1 << divisor[zeros].trailing_zeros();
    for words in [&mut dividend, &mut divisor] {
        words.drain(..zeros.min(words.len()));
        divide(words, power);
    }
    // An odd number is its own inverse in three bits, and each of Newton's steps doubles them.
    let refined = |x: u64, _| x.wrapping_mul(2_u64.wrapping_sub(x.wrapping_mul(divisor[0])));
    let inverse = (0..5).fold(divisor[0], refined);
    for at in 0..dividend.len() {
        let word = dividend[at].wrapping_mul(inverse);
        if word != 0 {
            subtract_multiple(&mut dividend[at..], &divisor, word);
            dividend[at] = word;
        }
    }
    Count::from_words(&dividend)
}

impl Default for Count {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<u128> for Count {
    #[inline]
    fn from(number: u128) -> Self {
        Self(Small(number))
    }
}

impl From<u64> for Count {
    #[inline]
    fn from(number: u64) -> Self {
        Self(Small(number.into()))
    }
}

impl AddAssign<&Count> for Count {
    #[inline]
    fn add_assign(&mut self, other: &Count) {
        if let (Small(own), Small(other)) = (&mut self.0, &other.0)
            && let Some(sum) = own.checked_add(*other)
        {
            *own = sum;
        } else {
            *self = self.long_sum(other);
        }
    }
}

impl Add for &Count {
    type Output = Count;

    fn add(self, other: Self) -> Count {
        let mut sum = self.clone();
        sum += other;
        sum
    }
}

impl Mul for &Count {
    type Output = Count;

    #[inline]
    fn mul(self, other: Self) -> Count {
        let small = self.to_u128().zip(other.to_u128()).and_then(|(a, b)| a.checked_mul(b));
        small.map_or_else(|| self.long_product(other), Count::from)
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| &sum + &term)
    }
}

impl Product<u64> for Count {
    /// Gathers the factors into 128 bits, so that a long product is seldom multiplied.
    fn product<I: Iterator<Item = u64>>(factors: I) -> Self {
        let (mut product, mut gathered) = (Self::ONE, 1_u128);
        for factor in factors.map(u128::from) {
            gathered = gathered.checked_mul(factor).unwrap_or_else(|| {
                product = &product * &gathered.into();
                factor
            });
        }
        &product * &gathered.into()
    }
}

impl Ord for Count {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Small(a), Small(b)) => a.cmp(b),
            (Small(_), Large(_)) => Ordering::Less,
            (Large(_), Small(_)) => Ordering::Greater,
            (Large(a), Large(b)) => {
                a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
            }
        }
    }
}

impl PartialOrd for Count {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<u128> for Count {
    #[inline]
    fn eq(&self, other: &u128) -> bool {
        self.to_u128() == Some(*other)
    }
}

impl PartialOrd<u128> for Count {
    #[inline]
    fn partial_cmp(&self, other: &u128) -> Option<Ordering> {
        Some(self.to_u128().map_or(Ordering::Greater, |own| own.cmp(other)))
    }
}

impl Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Small(number) = self.0 {
            return number.fmt(f);
        }
        let (mut words, mut groups, mut text) = (self.words(), Vec::new(), String::new());
        while !words.is_empty() {
            groups.push(divide(&mut words, DECIMAL_BASE));
        }
        groups.iter().rev().try_for_each(|group| write!(text, "{group:0DIGITS$}"))?;
        f.pad_integral(true, "", text.trim_start_matches('0'))
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl FromStr for Count {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Error::InvalidRequest("a count is written in decimal digits".into()));
        }
        Ok(text.as_bytes().rchunks(DIGITS).rfold(Self::ZERO, |high, digits| {
            let group = digits.iter().fold(0, |high, digit| 10 * high + u64::from(digit - b'0'));
            &(&high * &DECIMAL_BASE.into()) + &group.into()
        }))
    }
}

#[cfg(all(test, feature = "flatzinc"))]
mod tests {
    use num::BigUint;

    use super::*;

    /// Words at the ends of their range make the longest carries.
    fn random_pair(random: &mut Random) -> (Count, BigUint) {
        let length = random.index(7);
        let word = |_| [0, 1, u64::MAX, 1 << 63, random.next()][random.index(5)];
        let count = Count::from_words(&Vec::from_iter((0..length).map(word)));
        let same = BigUint::from_bytes_le(&count.to_le_bytes());
        (count, same)
    }

    #[test]
    fn arithmetic_agrees_with_another_library() {
        let mut random = Random::new(0);
        for _ in 0..3000 {
            let ((a, x), (b, y)) = (random_pair(&mut random), random_pair(&mut random));
            let check = |ours: Count, theirs: BigUint| {
                assert_eq!(ours.to_string(), theirs.to_string(), "{a} and {b}");
                assert_eq!(theirs.to_string().parse(), Ok(ours));
            };
            assert_eq!((a.cmp(&b), a.to_u128()), (x.cmp(&y), u128::try_from(&x).ok()));
            check(&a + &b, &x + &y);
            check(&a * &b, &x * &y);
            check(a.saturating_sub(&b), &x - (&y).min(&x));
            check(a.words().into_iter().product(), x.iter_u64_digits().product());
            let divisor = (random.next() >> random.index(64)).max(1);
            check(a.div_rem(divisor).0, &x / divisor);
            check(a.div_rem(divisor).1.into(), &x % divisor);
            if b > 0 {
                check((&a * &b).div_exact(&b), x.clone());
                assert!(b.random_below(&mut random) < b);
                assert!((b.to_f64() / y.to_string().parse::<f64>().unwrap() - 1.0).abs() < 1e-14);
            }
        }
        assert!(["", "-1", "1e3", "1 2"].iter().all(|text| text.parse::<Count>().is_err()));
    }
}
