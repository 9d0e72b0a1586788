//! The exact number that a float literal stands for.
//!
//! A short literal is the decimal that it spells. A long one is the result of the compiler's own
//! floating-point arithmetic: `x / 3` arrives as `0.3333333333333333 * x`, and `100.3 - 100.1` as
//! `0.2000000000000028`. Taken as they stand, these would lose the solutions on a boundary.

use num::{BigInt, BigRational, One, Signed, Zero};

/// MiniZinc prints 16 significant digits. Trusting fewer absorbs more of its rounding errors, and
/// trusting more lets a user write longer decimals.
const TRUSTED_DIGITS: usize = 13;
/// A long literal's fraction matches this many digits, which allows for those lost in a subtraction.
const MATCHING_DIGITS: i32 = 10;
/// Every number is within `1 / q²` of many fractions `p / q`. One that is nearer by this many digits
/// is no coincidence.
const TELLING_DIGITS: i32 = 4;
/// The most significant bits of what is left when numbers cancel: the errors of a few roundings.
const RESIDUE_BITS: u32 = 10;

/// The number that the finite `literal` stands for.
pub fn value(literal: f64) -> BigRational {
    exact(literal).unwrap_or_else(|| decimal(&format!("{literal:.*e}", TRUSTED_DIGITS - 1)))
}

/// An end of a declared range, which is the lower one if `sign` is -1. `terms` add up to the float's
/// extreme on that side.
///
/// An end that has to be rounded moves outwards. If the compiler has computed it from the terms, it
/// moves past their rounding too.
pub fn bound(literal: f64, sign: i32, terms: &[BigRational]) -> BigRational {
    let slack = |size: BigRational| size.abs() * power_of_ten(1 - TRUSTED_DIGITS as i32);
    let end = match exact(literal) {
        Some(end) if !may_be_residue(&end) => return end,
        _ => value(literal),
    };
    let (extreme, size): (BigRational, _) =
        (terms.iter().sum(), terms.iter().map(Signed::abs).sum());
    let is_computed = (&extreme - &end).abs() < slack(size);
    if is_computed { extreme } else { slack(end.clone()) * BigInt::from(sign) + end }
}

/// Whether a number is what rounding could have left of a difference that is 0, such as
/// `0.1 + 0.2 - 0.3`: a small multiple of a tiny power of two.
pub fn may_be_residue(number: &BigRational) -> bool {
    number.denom().magnitude().count_ones() == 1
        && number.numer().bits() <= RESIDUE_BITS.into()
        && is_lost(number, &BigRational::one())
}

/// Whether a number would change none of the trusted digits of another.
pub fn is_lost(number: &BigRational, beside: &BigRational) -> bool {
    number.abs() < beside * power_of_ten(-(TRUSTED_DIGITS as i32))
}

/// The decimal that a short literal spells, or the simple fraction from which a long one has come.
fn exact(literal: f64) -> Option<BigRational> {
    let text = format!("{literal:e}");
    let mantissa = text.split('e').next().unwrap_or_default();
    let written = decimal(&text);
    if mantissa.bytes().filter(u8::is_ascii_digit).count() <= TRUSTED_DIGITS {
        return Some(written);
    }
    // A fraction can be simple but for a power of ten, as `1e-13 / 3` is.
    let mantissa = decimal(&format!("{mantissa}e0"));
    residue(literal)
        .or_else(|| simple_fraction(&written))
        .or_else(|| Some(simple_fraction(&mantissa)? * &written / &mantissa))
}

/// The number that [may be a residue](may_be_residue) and that prints as `literal`, if one does.
fn residue(literal: f64) -> Option<BigRational> {
    let unit = 1_u64 << (f64::MANTISSA_DIGITS - RESIDUE_BITS);
    let rounded = (literal.to_bits() + unit / 2) / unit * unit;
    // Sixteen digits can miss a float by a few steps.
    let is_near = rounded.abs_diff(literal.to_bits()) <= 8;
    BigRational::from_float(f64::from_bits(rounded)).filter(|it| is_near && may_be_residue(it))
}

/// The first convergent of the continued fraction of `number` that is too near for chance.
fn simple_fraction(number: &BigRational) -> Option<BigRational> {
    let tolerance = number.abs() * power_of_ten(-MATCHING_DIGITS);
    let noise = number.abs() * power_of_ten(-16);
    let (mut earlier, mut last) =
        ((BigInt::zero(), BigInt::one()), (BigInt::one(), BigInt::zero()));
    let mut rest = number.clone();
    loop {
        let term = rest.floor().to_integer();
        let next = (&term * &last.0 + earlier.0, &term * &last.1 + earlier.1);
        (earlier, last) = (last, next);
        let fraction = BigRational::new(last.0.clone(), last.1.clone());
        let error = (&fraction - number).abs();
        let square = &last.1 * &last.1;
        if error <= tolerance && &error * &square <= power_of_ten(-TELLING_DIGITS) {
            // A match that needs a denominator as long as the literal only spells it again.
            return (noise * square < BigRational::one() || last.1.is_one()).then_some(fraction);
        }
        rest = (rest - term).recip();
    }
}

/// Reads what Rust's `{:e}` prints.
fn decimal(text: &str) -> BigRational {
    let (mantissa, exponent) = text.split_once('e').expect("the literal is finite");
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
    let digits: i64 = mantissa.replace('.', "").parse().expect("a float has at most 17 digits");
    let exponent: i32 = exponent.parse().expect("an exponent is an integer");
    power_of_ten(exponent - decimals) * BigInt::from(digits)
}

fn power_of_ten(exponent: i32) -> BigRational {
    BigRational::from_integer(10.into()).pow(exponent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_mean_what_their_authors_wrote() {
        for (literal, meaning) in [
            (0.1, "1/10"),
            (-2.35, "-47/20"),
            (-0.0, "0"),
            (1e-7, "1/10000000"),
            (0.333, "333/1000"),
            (0.9999999999999, "9999999999999/10000000000000"),
            (123456789012345.0, "123456789012345"),
            (0.1428571428571428, "1/7"),
            (-0.6666666666666666, "-2/3"),
            (19.52500000000001, "781/40"),
            (100.3 - 100.1, "1/5"),
            (5.551115123125783e-17, "1/18014398509481984"),
            (3.333333333333333e-14, "1/30000000000000"),
            (-1.428571428571429e-21, "-1/700000000000000000000"),
            (12345.678901 + 2e-12, "12345678901/1000000"),
            (std::f64::consts::SQRT_2, "1414213562373/1000000000000"),
        ] {
            assert_eq!(value(literal).to_string(), meaning, "{literal}");
        }
    }

    #[test]
    fn every_small_fraction_survives_being_printed() {
        for (top, bottom) in (1..60).flat_map(|top| (1..60).map(move |bottom| (top * 7, bottom))) {
            let printed = format!("{:.15e}", f64::from(top) / f64::from(bottom));
            assert_eq!(
                value(printed.parse().unwrap()),
                BigRational::new(top.into(), bottom.into())
            );
        }
    }
}
