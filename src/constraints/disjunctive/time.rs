//! The integers in which the scheduling rules compute.

use std::ops::{Add, Mul, Neg, Sub};

/// `i64` where a constraint's sums are sure to fit in it, which is faster, and `i128` elsewhere.
pub(crate) trait Time:
    Copy
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + From<i64>
    + Into<i128>
    + Send
    + Sync
    + 'static
{
    const ZERO: Self;
    const ONE: Self;
    /// The largest magnitude that a constraint may reach.
    const LIMIT: i128;
    /// Earlier than any time, even with all durations added.
    const DAWN: Self;
}

impl Time for i64 {
    const ZERO: Self = 0;
    const ONE: Self = 1;
    const LIMIT: i128 = 1 << 60;
    const DAWN: Self = -(1 << 62);
}

impl Time for i128 {
    const ZERO: Self = 0;
    const ONE: Self = 1;
    const LIMIT: i128 = 1 << 124;
    const DAWN: Self = -(1 << 126);
}

/// The largest magnitude among the bounds.
pub(crate) fn magnitude((min, max): (i64, i64)) -> i128 {
    min.unsigned_abs().max(max.unsigned_abs()).into()
}

/// Which tasks are in a set is as good as random, so a branch on it would be mispredicted.
#[inline(always)]
pub(crate) fn select<T>(condition: bool, yes: T, no: T) -> T {
    std::hint::select_unpredictable(condition, yes, no)
}
