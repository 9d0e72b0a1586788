//! A term of a sum, in 64 or 128 bits.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use crate::store::{Conflict, Store};
use crate::var::{IntVar, ModelId, VarId};

/// `i64` or `i128`, whichever holds a sum.
pub(super) trait Number:
    Copy
    + Ord
    + Send
    + Sync
    + 'static
    + From<i64>
    + Into<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + Neg<Output = Self>
{
    const ZERO: Self;

    /// A value that is known to fit.
    fn narrowed(wide: i128) -> Self;
}

impl Number for i64 {
    const ZERO: Self = 0;

    fn narrowed(wide: i128) -> Self {
        wide as i64
    }
}

impl Number for i128 {
    const ZERO: Self = 0;

    fn narrowed(wide: i128) -> Self {
        wide
    }
}

/// A coefficient times a variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term<N> {
    pub(super) factor: N,
    pub(super) id: VarId,
}

impl<N: Number> Term<N> {
    /// The variable, negated if it lowers the sum.
    pub(super) fn direction(self) -> IntVar {
        IntVar::new(self.id, ModelId::ANY) * if self.factor > N::ZERO { 1 } else { -1 }
    }

    #[inline]
    pub(super) fn range(self, store: &Store) -> (N, N) {
        let domain = store.domain(self.id);
        let (a, b) = (self.factor * domain.min.into(), self.factor * domain.max.into());
        (a.min(b), a.max(b))
    }

    #[inline]
    pub(super) fn negated(self) -> Self {
        Self { factor: -self.factor, ..self }
    }

    /// Keeps the term within `slack` of its smallest value. The slack is less than its span.
    #[inline]
    pub(super) fn cap(self, store: &mut Store, slack: N) -> Result<(), Conflict> {
        let size = self.factor.max(-self.factor);
        let steps = if size == 1.into() { slack } else { slack / size }.into() as u64;
        let domain = store.domain(self.id);
        if self.factor > N::ZERO {
            store.lower_max(self.id, domain.min.wrapping_add_unsigned(steps))
        } else {
            store.raise_min(self.id, domain.max.wrapping_sub_unsigned(steps))
        }
    }

    /// Narrows a term of range `low..=high` in a sum that may rise by `up` from its least and fall
    /// by `down` from its most. Returns the term's new range.
    #[inline]
    pub(super) fn fit(
        self,
        store: &mut Store,
        (low, high): (N, N),
        up: N,
        down: N,
    ) -> Result<(N, N), Conflict> {
        if high - low > up {
            self.cap(store, up)?;
        }
        let (least, most) = self.range(store);
        // The slack below is measured from the old top, which has perhaps just moved.
        let down = down - (high - most);
        if down < N::ZERO {
            return Err(Conflict(()));
        }
        if most - least > down {
            self.negated().cap(store, down)?;
            return Ok(self.range(store));
        }
        Ok((least, most))
    }
}
