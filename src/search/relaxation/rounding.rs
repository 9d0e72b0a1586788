//! Cuts by mixed-integer rounding (MIR), in integers throughout.
//!
//! A sum of rows is written over distances from bounds, none of them negative, and divided by a
//! number. Rounding its coefficients then gives an inequality that whole solutions keep, and a
//! fractional one may not. On one knapsack this gives lifted covers, and on a row of the tableau
//! Gomory's cuts.

use crate::search::linear::Expression;
use crate::sorting::Arrange;

/// A quantity that is never negative, with its factor in the inequality.
pub(super) struct Term {
    pub(super) factor: i128,
    /// Its value in the fractional solution.
    pub(super) value: f64,
    /// Its greatest value, if it is a column's distance and not a row's slack.
    pub(super) range: Option<i128>,
    /// Which column or row it is, in the caller's terms.
    pub(super) source: u32,
    /// Whether a distance is from the upper bound.
    pub(super) is_flipped: bool,
}

/// `terms <= bound`
pub(super) struct Base {
    pub(super) terms: Vec<Term>,
    pub(super) bound: i128,
}

/// A value nearer to zero has no say in the choice of a divisor.
const ZERO: f64 = 1e-5;
/// The terms whose factors are tried as divisors, and which are tried from their other bound.
const MOST_TRIED: usize = 10;
/// Rounded coefficients are multiples of one part in this many. Finer ones cut deeper, and are
/// harder on the simplex.
const FINEST: i128 = 200;
/// A term that can never reach this part of the largest factor is taken for a rounding error.
const NOISE: i128 = 1 << 16;

/// Division by a number, with rounding.
#[derive(Clone, Copy)]
struct Rounding {
    divisor: i128,
    /// Of the bound.
    remainder: i128,
}

impl Rounding {
    fn new(divisor: i128, bound: i128) -> Self {
        Self { divisor, remainder: bound.rem_euclid(divisor) }
    }

    /// The MIR function, scaled and rounded down once more.
    fn of(self, factor: i128) -> i128 {
        let (room, quotient) = (self.divisor - self.remainder, factor.div_euclid(self.divisor));
        let (scale, surplus) =
            (room.min(FINEST), factor - quotient * self.divisor - self.remainder);
        scale * quotient + if surplus > 0 { surplus * scale / room } else { 0 }
    }
}

impl Base {
    /// A cut that the fractional solution breaks, as `expression <= 0`, given each term as an expression.
    pub(super) fn cut(mut self, expression: impl Fn(&Term) -> Expression) -> Option<Expression> {
        self.drop_noise();
        self.terms.arrange_by(|a, b| b.value.total_cmp(&a.value));
        let support = self.terms.partition_point(|term| term.value > ZERO);
        let mut divisors: Vec<i128> =
            self.terms[..support].iter().map(|term| term.factor.abs()).take(MOST_TRIED).collect();
        divisors.extend(self.terms.iter().map(|term| term.factor.abs()).max());
        let (mut depth, mut divisor) = self.best_of(support, divisors)?;
        (depth, divisor) = self
            .best_of(support, [1, 2, 4, 8].map(|part| divisor / part))
            .unwrap_or((depth, divisor));
        for at in 0..support.min(MOST_TRIED) {
            self.flip(at);
            match self.depth(support, divisor) {
                deeper if deeper > depth => depth = deeper,
                _ => self.flip(at),
            }
        }
        let rounding = Rounding::new(divisor, self.bound);
        let rounded = self
            .terms
            .iter()
            .map(|term| (term, rounding.of(term.factor)))
            .filter(|term| term.1 != 0);
        (depth > ZERO).then(|| {
            rounded.map(|(term, factor)| expression(term) * factor).sum::<Expression>()
                - rounding.of(self.bound)
        })
    }

    fn drop_noise(&mut self) {
        let largest = self.terms.iter().map(|term| term.factor.abs()).max().unwrap_or(0);
        self.terms.retain(|term| {
            let reach = term
                .range
                .map(|range| term.factor * range)
                .filter(|reach| reach.abs() <= largest / NOISE);
            self.bound -= reach.unwrap_or(0).min(0);
            reach.is_none()
        });
    }

    /// Measures a distance from the other bound.
    fn flip(&mut self, at: usize) {
        let term = &mut self.terms[at];
        if let Some(range) = term.range {
            self.bound -= term.factor * range;
            (term.factor, term.value, term.is_flipped) =
                (-term.factor, range as f64 - term.value, !term.is_flipped);
        }
    }

    fn best_of(
        &self,
        support: usize,
        divisors: impl IntoIterator<Item = i128>,
    ) -> Option<(f64, i128)> {
        let tried = divisors
            .into_iter()
            .filter(|&divisor| divisor > 1)
            .map(|divisor| (self.depth(support, divisor), divisor));
        tried.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// How far the solution lies beyond a divisor's cut, by the terms that are not zero in it.
    fn depth(&self, support: usize, divisor: i128) -> f64 {
        let rounding = Rounding::new(divisor, self.bound);
        let (mut excess, mut squares) = (-rounding.of(self.bound) as f64, 0.0);
        for term in &self.terms[..support] {
            let factor = rounding.of(term.factor) as f64;
            (excess, squares) = (excess + factor * term.value, squares + factor * factor);
        }
        excess / f64::sqrt(squares).max(1.0)
    }
}
