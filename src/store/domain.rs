//! One variable's domain, and the operations on it that do not go through a view.

use std::ops::{BitOr, BitOrAssign};

use super::ranges::bit_range;
use super::{Conflict, Ranges, Store, ones};
use crate::fact::{Fact, Relation};
use crate::var::VarId;

/// The ways in which a domain has changed, as a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Events(u8);

impl Events {
    pub(crate) const NONE: Self = Self(0);
    /// Part of every change.
    pub(crate) const ANY: Self = Self(1);
    pub(crate) const MIN: Self = Self(2);
    pub(crate) const MAX: Self = Self(4);
    pub(crate) const FIXED: Self = Self(8);

    #[inline]
    pub(super) fn of_change(min: bool, max: bool, fixed: bool) -> Self {
        Self(1 | u8::from(min) << 1 | u8::from(max) << 2 | u8::from(fixed) << 3)
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub(crate) fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Events {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Events {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// The values that a variable may still take. It is never empty, and its bounds are values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Domain {
    pub(crate) min: i64,
    pub(crate) max: i64,
    /// Small: bit `i` is the value `base + i`. Otherwise: how many holes lie between the bounds.
    pub(crate) word: u64,
    /// The value at bit 0.
    pub(crate) base: i64,
    /// The level on which the trail last saved this domain.
    pub(super) saved_on: u32,
    /// Where the holes are kept, once there has been one.
    pub(super) holes: u32,
    pub(crate) shape: Shape,
    pub(super) events: Events,
    /// The events that anybody waits for, and those that propagators, and clauses and disequalities, do.
    pub(super) awaited: Events,
    pub(crate) watched: Events,
    pub(crate) built_in: Events,
}

/// How a domain keeps its values, chosen by the width of its range on level 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Small,
    /// The width, less one.
    Medium(u16),
    Huge,
}

impl Domain {
    /// The widest range that is kept as bits. Beyond it the words cost more than they save.
    const MEDIUM_WIDTH: u64 = 4096;
    pub(super) const NO_HOLES: u32 = u32::MAX;

    pub(super) fn new(min: i64, max: i64) -> Self {
        let (shape, word) = match max.abs_diff(min) {
            last @ 0..64 => (Shape::Small, bit_range(0, last)),
            last @ 64..Self::MEDIUM_WIDTH => (Shape::Medium(last as u16), 0),
            _ => (Shape::Huge, 0),
        };
        let [events, awaited, watched, built_in] = [Events::NONE; 4];
        let holes = Self::NO_HOLES;
        Self {
            min,
            max,
            word,
            base: min,
            saved_on: 0,
            holes,
            shape,
            events,
            awaited,
            watched,
            built_in,
        }
    }

    #[inline]
    pub(crate) fn is_small(&self) -> bool {
        matches!(self.shape, Shape::Small)
    }

    #[inline]
    pub(crate) fn is_fixed(&self) -> bool {
        self.min == self.max
    }

    #[inline]
    pub(crate) fn size(&self) -> u64 {
        if self.is_small() {
            self.word.count_ones().into()
        } else {
            self.max.abs_diff(self.min) - self.word + 1
        }
    }

    /// How far a value within the bounds lies above the base.
    #[inline]
    pub(crate) fn position(&self, value: i64) -> u64 {
        value.wrapping_sub(self.base) as u64
    }
}

impl Store {
    #[inline]
    pub(crate) fn has(&self, id: VarId, value: i64) -> bool {
        let domain = self.domain(id);
        let within = domain.min <= value && value <= domain.max;
        if domain.is_small() {
            within & (domain.word.wrapping_shr(domain.position(value) as u32) & 1 != 0)
        } else {
            within && (domain.word == 0 || !self.is_hole(domain, value))
        }
    }

    /// The smallest value that is at least `from`, which must be within the bounds.
    #[inline]
    pub(super) fn value_from(&self, domain: &Domain, from: i64) -> i64 {
        if domain.is_small() {
            from + i64::from((domain.word >> domain.position(from)).trailing_zeros())
        } else if domain.word == 0 {
            from
        } else {
            self.skip_holes_up(domain, from)
        }
    }

    /// The largest value that is at most `to`, which must be within the bounds.
    #[inline]
    pub(super) fn value_up_to(&self, domain: &Domain, to: i64) -> i64 {
        if domain.is_small() {
            to - i64::from((domain.word << (63 - domain.position(to))).leading_zeros())
        } else if domain.word == 0 {
            to
        } else {
            self.skip_holes_down(domain, to)
        }
    }

    /// The domain as sorted ranges that do not touch.
    pub(crate) fn runs(&self, id: VarId) -> impl Iterator<Item = (i64, i64)> {
        let domain = self.domain(id);
        let run_from = move |low: i64| {
            let high = if domain.is_small() {
                low + i64::from((domain.word >> domain.position(low)).trailing_ones() - 1)
            } else {
                self.end_of_run(domain, low)
            };
            (low, high)
        };
        std::iter::successors(Some(run_from(domain.min)), move |&(_, high)| {
            (high < domain.max).then(|| run_from(self.value_from(domain, high + 1)))
        })
    }

    /// The value that has `rank` smaller ones; the rank must be below the size.
    pub(crate) fn nth_value(&self, id: VarId, mut rank: u64) -> i64 {
        for (low, high) in self.runs(id) {
            match rank.checked_sub(high.abs_diff(low) + 1) {
                Some(rest) => rank = rest,
                None => return low.wrapping_add_unsigned(rank),
            }
        }
        self.domain(id).max
    }

    /// Whether the fact is true of every value that is left.
    #[inline]
    pub fn entails(&self, fact: Fact) -> bool {
        let fact = Fact { id: self.in_scope(fact.id), ..fact };
        let domain = self.domain(fact.id);
        match fact.relation {
            Relation::Equal => domain.min == fact.value && domain.max == fact.value,
            Relation::NotEqual => !self.has(fact.id, fact.value),
            Relation::AtMost => domain.max <= fact.value,
            Relation::AtLeast => domain.min >= fact.value,
        }
    }

    /// Whether the fact is false of every value that is left.
    #[inline]
    pub fn refutes(&self, fact: Fact) -> bool {
        let fact = Fact { id: self.in_scope(fact.id), ..fact };
        let domain = self.domain(fact.id);
        match fact.relation {
            Relation::Equal => !self.has(fact.id, fact.value),
            Relation::NotEqual => domain.min == fact.value && domain.max == fact.value,
            Relation::AtMost => domain.min > fact.value,
            Relation::AtLeast => domain.max < fact.value,
        }
    }

    /// Whether the fact is about one of these variables, and could still be true or false.
    #[inline]
    pub(crate) fn is_undecided(&self, fact: Fact) -> bool {
        fact.id.index() < self.len() && !self.entails(fact) && !self.refutes(fact)
    }

    /// An undecided fact about a bound, restated as an inequality, which is cheaper to follow.
    #[inline]
    pub(crate) fn as_bound(&self, fact: Fact) -> Fact {
        let domain = self.domain(fact.id);
        let bound = match fact.value {
            value if value == domain.min => Fact { relation: Relation::AtMost, ..fact },
            value if value == domain.max => Fact { relation: Relation::AtLeast, ..fact },
            _ => return fact,
        };
        match fact.relation {
            Relation::Equal => bound,
            Relation::NotEqual => !bound,
            Relation::AtMost | Relation::AtLeast => fact,
        }
    }

    #[inline]
    pub(crate) fn enforce(&mut self, fact: Fact) -> Result<(), Conflict> {
        match fact.relation {
            Relation::Equal => self.assign(fact.id, fact.value),
            Relation::NotEqual => self.exclude(fact.id, fact.value),
            Relation::AtMost => self.lower_max(fact.id, fact.value),
            Relation::AtLeast => self.raise_min(fact.id, fact.value),
        }
    }

    #[inline]
    pub(crate) fn raise_min(&mut self, id: VarId, min: i64) -> Result<(), Conflict> {
        if min <= self.domain(id).min { Ok(()) } else { self.lift_min(id, min) }
    }

    #[inline]
    pub(crate) fn lower_max(&mut self, id: VarId, max: i64) -> Result<(), Conflict> {
        if max >= self.domain(id).max { Ok(()) } else { self.drop_max(id, max) }
    }

    fn lift_min(&mut self, id: VarId, limit: i64) -> Result<(), Conflict> {
        if self.is_recording {
            return self.record(Fact::raw(id, Relation::AtLeast, limit));
        } else if limit > self.domain(id).max {
            return Err(Conflict(()));
        }
        self.cut_below(id, limit);
        Ok(())
    }

    fn drop_max(&mut self, id: VarId, limit: i64) -> Result<(), Conflict> {
        if self.is_recording {
            return self.record(Fact::raw(id, Relation::AtMost, limit));
        } else if limit < self.domain(id).min {
            return Err(Conflict(()));
        }
        self.cut_above(id, limit);
        Ok(())
    }

    /// Removes some values, but not all.
    #[inline(always)]
    pub(super) fn cut_below(&mut self, id: VarId, limit: i64) {
        let domain = self.domain(id);
        let min = self.value_from(domain, limit);
        let word = match domain.word {
            bits if domain.is_small() => bits & (u64::MAX << domain.position(limit)),
            0 => 0,
            holes => holes - self.holes_between(domain, domain.min, min),
        };
        self.shrink(id, min, domain.max, word);
    }

    /// Removes some values, but not all.
    #[inline(always)]
    pub(super) fn cut_above(&mut self, id: VarId, limit: i64) {
        let domain = self.domain(id);
        let max = self.value_up_to(domain, limit);
        let word = match domain.word {
            bits if domain.is_small() => bits & (u64::MAX >> (63 - domain.position(limit))),
            0 => 0,
            holes => holes - self.holes_between(domain, max, domain.max),
        };
        self.shrink(id, domain.min, max, word);
    }

    /// Fixes an open variable to one of its values.
    #[inline(always)]
    pub(super) fn cut_to(&mut self, id: VarId, value: i64) {
        let domain = self.domain(id);
        let word = if domain.is_small() { 1 << domain.position(value) } else { 0 };
        self.shrink(id, value, value, word);
    }

    pub(crate) fn assign(&mut self, id: VarId, value: i64) -> Result<(), Conflict> {
        if self.is_recording {
            return self.record(Fact::raw(id, Relation::Equal, value));
        } else if !self.has(id, value) {
            return Err(Conflict(()));
        } else if !self.domain(id).is_fixed() {
            self.cut_to(id, value);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn exclude(&mut self, id: VarId, value: i64) -> Result<(), Conflict> {
        if self.has(id, value) { self.exclude_range(id, value, value) } else { Ok(()) }
    }

    pub(crate) fn exclude_range(&mut self, id: VarId, low: i64, high: i64) -> Result<(), Conflict> {
        let domain = self.domain(id);
        let (low, high) = (low.max(domain.min), high.min(domain.max));
        if low > high {
            return Ok(());
        } else if self.is_recording {
            return self.record_range(id, low, high);
        } else if domain.is_small() {
            return self.keep_word(id, !bit_range(domain.position(low), domain.position(high)));
        }
        match (low == domain.min, high == domain.max) {
            (true, true) => return Err(Conflict(())),
            (true, false) => return self.lift_min(id, high + 1),
            (false, true) => return self.drop_max(id, low - 1),
            (false, false) => self.cut_holes(id, low, high),
        }
        Ok(())
    }

    /// Intersects a small domain with a word of bits.
    #[inline(always)]
    pub(crate) fn keep_word(&mut self, id: VarId, keep: u64) -> Result<(), Conflict> {
        match self.domain(id).word & !keep {
            0 => Ok(()),
            lost if self.is_recording => self.record_bits(id, lost),
            _ => self.cut_word(id, keep),
        }
    }

    /// As [`keep_word`](Self::keep_word), where that removes a value and nothing is being recorded.
    #[inline(always)]
    pub(crate) fn cut_word(&mut self, id: VarId, keep: u64) -> Result<(), Conflict> {
        let Domain { word, base, .. } = *self.domain(id);
        let word = word & keep;
        let (first, last) = (word.trailing_zeros(), word.checked_ilog2().ok_or(Conflict(()))?);
        self.shrink(id, base + i64::from(first), base + i64::from(last), word);
        Ok(())
    }

    pub(crate) fn keep_ranges(&mut self, id: VarId, values: &Ranges) -> Result<(), Conflict> {
        let (min, max) = values.bounds().ok_or(Conflict(()))?;
        self.raise_min(id, min)?;
        self.lower_max(id, max)?;
        values.gaps().try_for_each(|(low, high)| self.exclude_range(id, low, high))
    }

    /// On level 0, gives the one-word shape to every domain that has shrunk enough for it.
    pub(crate) fn refit(&mut self) {
        for id in self.ids() {
            let old = *self.domain(id);
            if old.is_small() || old.max.abs_diff(old.min) >= 64 {
                continue;
            }
            let fitted = Domain::new(old.min, old.max);
            let present = ones(fitted.word).filter(|&bit| self.has(id, old.min + bit as i64));
            let word = present.fold(0, |word, bit| word | 1 << bit);
            self.domains[id.index()] =
                Domain { word, base: fitted.base, holes: fitted.holes, shape: fitted.shape, ..old };
        }
    }
}
