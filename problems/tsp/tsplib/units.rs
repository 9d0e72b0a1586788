//! Lengths as whole numbers of a small unit, which is what a model can add up.

use csp::puzzle::InputError;

/// The longest road, in the file's units and in ours. A tour of 2,000 such roads is still exact as a float.
pub const DISTANCE_LIMIT: f64 = 1e12;
/// A tour is off by at most half a unit for each of its roads, so by less than this many digits.
const DOUBTFUL_DIGITS: u32 = 4;
/// How many units a city's shortest road must typically have, where lengths are rounded.
const FEWEST_UNITS: f64 = 1e6;
/// Ten to this power is still a float.
const MOST_DECIMALS: u32 = 300;

/// The length of the road from each city to each other, if there is one.
pub type Lengths<T = f64> = Vec<Vec<Option<T>>>;

/// A power of ten in which lengths are counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub decimals: u32,
    /// How many of those decimals of a tour's length may be off, through rounding.
    pub doubtful: u32,
    /// Ten to the power `decimals`, multiplied out, since `powi` may differ between machines.
    scale: f64,
}

impl Unit {
    /// The largest in which every length is whole, or else the one that gives the longest 12 digits.
    pub fn fitting(lengths: &Lengths) -> Self {
        let all = || lengths.iter().flatten().flatten();
        let longest = all().fold(0.0, |longest, length| length.abs().max(longest));
        let mut unit = Self { decimals: 0, doubtful: 0, scale: 1.0 };
        for &length in all() {
            while !unit.is_exact(length) {
                if longest * unit.scale * 10.0 > DISTANCE_LIMIT || unit.decimals == MOST_DECIMALS {
                    return Self { doubtful: unit.decimals.min(DOUBTFUL_DIGITS), ..unit };
                }
                (unit.decimals, unit.scale) = (unit.decimals + 1, unit.scale * 10.0);
            }
        }
        unit
    }

    fn is_exact(self, length: f64) -> bool {
        let units = length * self.scale;
        (units - units.round()).abs() <= 4.0 * f64::EPSILON * units.abs()
    }

    /// Checks that rounding leaves enough of the short roads. Between points it always does, since a
    /// tour is longer than the longest road; in a matrix that may stand for no road at all.
    pub fn check_keeps_short_roads(self, lengths: &Lengths) -> Result<(), InputError> {
        let shortest = |row: &Vec<Option<f64>>| {
            let roads = row.iter().flatten().map(|length| length.abs());
            roads.filter(|&length| length > 0.0).reduce(f64::min).unwrap_or(0.0)
        };
        let typical = lengths.iter().map(shortest).sum::<f64>() / lengths.len() as f64;
        if typical * self.scale >= FEWEST_UNITS
            || lengths.iter().flatten().flatten().all(|&length| self.is_exact(length))
        {
            return Ok(());
        }
        Err(InputError::new(
            "the distances need more than 12 digits from the longest to the last decimal; \
             round them, or write \"-\" where there is no road",
        ))
    }

    pub fn count(self, lengths: Lengths) -> Lengths<i64> {
        let units = |length: f64| (length * self.scale).round() as i64;
        let row = |row: Vec<Option<f64>>| row.into_iter().map(|road| road.map(units)).collect();
        lengths.into_iter().map(row).collect()
    }
}
