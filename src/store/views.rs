//! Reading and narrowing domains through views.

use std::ops::RangeInclusive;

use super::{Conflict, Store, ones};
use crate::fact::Fact;
use crate::var::IntVar;

impl Store {
    /// The smallest value left.
    #[inline]
    pub fn min(&self, var: IntVar) -> i64 {
        let domain = self.domain(self.in_scope(var.id));
        var.apply(if var.scale > 0 { domain.min } else { domain.max })
    }

    /// The largest value left.
    #[inline]
    pub fn max(&self, var: IntVar) -> i64 {
        let domain = self.domain(self.in_scope(var.id));
        var.apply(if var.scale > 0 { domain.max } else { domain.min })
    }

    /// The smallest and the largest value left.
    #[inline]
    pub fn bounds(&self, var: IntVar) -> (i64, i64) {
        let domain = self.domain(self.in_scope(var.id));
        var.apply_to_bounds((domain.min, domain.max))
    }

    /// How many values are left.
    #[inline]
    pub fn size(&self, var: IntVar) -> u64 {
        self.domain(self.in_scope(var.id)).size()
    }

    /// Whether only one value is left.
    #[inline]
    pub fn is_fixed(&self, var: IntVar) -> bool {
        self.domain(self.in_scope(var.id)).is_fixed()
    }

    /// The value, if only one is left.
    #[inline]
    pub fn value(&self, var: IntVar) -> Option<i64> {
        let domain = self.domain(self.in_scope(var.id));
        domain.is_fixed().then(|| var.apply(domain.min))
    }

    /// Whether the value is still possible.
    #[inline]
    pub fn contains(&self, var: IntVar, value: i64) -> bool {
        let id = self.in_scope(var.id);
        var.invert(value.into()).is_some_and(|raw| self.has(id, raw))
    }

    /// The smallest value that is at least `from`.
    #[inline]
    pub fn next_value(&self, var: IntVar, from: impl Into<i128>) -> Option<i64> {
        let (domain, bound) = (self.domain(self.in_scope(var.id)), var.invert_bound(from.into()));
        let (min, max) = (i128::from(domain.min), i128::from(domain.max));
        let raw = if var.scale > 0 {
            (bound <= max).then(|| self.value_from(domain, bound.max(min) as i64))
        } else {
            (bound >= min).then(|| self.value_up_to(domain, bound.min(max) as i64))
        };
        raw.map(|raw| var.apply(raw))
    }

    /// The values left, in increasing order.
    #[inline]
    pub fn values(&self, var: IntVar) -> impl Iterator<Item = i64> {
        let domain = self.domain(self.in_scope(var.id));
        let (first, last) =
            if var.scale > 0 { (domain.min, domain.max) } else { (domain.max, domain.min) };
        let step = move |&raw: &i64| match var.scale > 0 {
            _ if raw == last => None,
            true => Some(self.value_from(domain, raw + 1)),
            false => Some(self.value_up_to(domain, raw - 1)),
        };
        std::iter::successors(Some(first), step).map(move |raw| var.apply(raw))
    }

    /// The values left, as increasing ranges that do not touch.
    pub fn ranges(&self, var: IntVar) -> Vec<RangeInclusive<i64>> {
        var.apply_to_ranges(self.runs(self.in_scope(var.id)))
    }

    #[inline]
    pub(crate) fn set_min(&mut self, var: IntVar, min: i128) -> Result<(), Conflict> {
        if min <= self.min(var).into() { Ok(()) } else { self.move_min(var, min) }
    }

    #[inline]
    pub(crate) fn set_max(&mut self, var: IntVar, max: i128) -> Result<(), Conflict> {
        if max >= self.max(var).into() { Ok(()) } else { self.move_max(var, max) }
    }

    fn move_min(&mut self, var: IntVar, min: i128) -> Result<(), Conflict> {
        if min > self.max(var).into() {
            return self.refuse(!Fact::at_most(var, self.max(var)));
        }
        let bound = var.invert_bound(min) as i64;
        if var.scale > 0 { self.raise_min(var.id, bound) } else { self.lower_max(var.id, bound) }
    }

    fn move_max(&mut self, var: IntVar, max: i128) -> Result<(), Conflict> {
        if max < self.min(var).into() {
            return self.refuse(!Fact::at_least(var, self.min(var)));
        }
        let beyond = var.invert_bound(max + 1) as i64;
        if var.scale > 0 {
            self.lower_max(var.id, beyond - 1)
        } else {
            self.raise_min(var.id, beyond + 1)
        }
    }

    #[inline]
    pub(crate) fn fix(&mut self, var: IntVar, value: i128) -> Result<(), Conflict> {
        match var.invert(value) {
            Some(raw) => self.assign(var.id, raw),
            None => self.refuse(Fact::FALSE),
        }
    }

    #[inline]
    pub(crate) fn remove(&mut self, var: IntVar, value: i128) -> Result<(), Conflict> {
        var.invert(value).map_or(Ok(()), |raw| self.exclude(var.id, raw))
    }

    pub(crate) fn remove_range(
        &mut self,
        var: IntVar,
        low: i128,
        high: i128,
    ) -> Result<(), Conflict> {
        let (low, high) = (low.max(self.min(var).into()), high.min(self.max(var).into()));
        if low > high {
            return Ok(());
        }
        let (first, beyond) = (var.invert_bound(low), var.invert_bound(high + 1));
        let (low, high) = if var.scale > 0 { (first, beyond - 1) } else { (beyond + 1, first) };
        self.exclude_range(var.id, low as i64, high as i64)
    }

    pub(crate) fn retain(
        &mut self,
        var: IntVar,
        mut keep: impl FnMut(i64) -> bool,
    ) -> Result<(), Conflict> {
        let domain = *self.domain(var.id);
        if domain.is_small() {
            let kept = ones(domain.word).filter(|&bit| keep(var.apply(domain.base + bit as i64)));
            let word = kept.fold(0, |word, bit| word | 1 << bit);
            return self.keep_word(var.id, word);
        }
        let mut next = Some(self.min(var));
        while let Some(value) = next {
            next = self.next_value(var, i128::from(value) + 1);
            if !keep(value) {
                self.remove(var, value.into())?;
            }
        }
        Ok(())
    }
}
