//! Reading and narrowing a view 64 values at a time: bit `i` of a word stands for `base + i`.

use super::ranges::bit_range;
use super::{Conflict, Domain, Store};
use crate::var::IntVar;

impl Store {
    /// Which of the 64 values from `base` up are left.
    #[inline(always)]
    pub(crate) fn bits(&self, var: IntVar, base: i64) -> u64 {
        let domain = self.domain(var.id);
        if domain.is_small() && var.scale == 1 {
            return shifted(domain.word, lowest(domain, var) - i128::from(base));
        }
        self.bits_of_any_view(var, base)
    }

    fn bits_of_any_view(&self, var: IntVar, base: i64) -> u64 {
        let (domain, first) = (self.domain(var.id), i128::from(base) - i128::from(var.offset));
        match var.scale {
            1 => self.window(domain, first),
            -1 => self.window(domain, -first - 63).reverse_bits(),
            _ => {
                let next = |&value: &i64| self.next_value(var, i128::from(value) + 1);
                std::iter::successors(self.next_value(var, base), next)
                    .map(|value| value.abs_diff(base))
                    .take_while(|&bit| bit < 64)
                    .fold(0, |word, bit| word | 1 << bit)
            }
        }
    }

    #[inline]
    fn window(&self, domain: &Domain, first: i128) -> u64 {
        if domain.is_small() {
            return shifted(domain.word, i128::from(domain.base) - first);
        }
        let (low, high) = (first.max(domain.min.into()), (first + 63).min(domain.max.into()));
        if low > high {
            return 0;
        }
        let holes =
            if domain.word == 0 { 0 } else { self.hole_bits(domain, low as i64, high as i64) };
        (bit_range(0, (high - low) as u64) & !holes) << (low - first)
    }

    /// Keeps only the values whose bits are set.
    #[inline]
    pub(crate) fn keep_bits(&mut self, var: IntVar, base: i64, keep: u64) -> Result<(), Conflict> {
        let domain = self.domain(var.id);
        if domain.is_small() && var.scale == 1 {
            return self.keep_word(var.id, shifted(keep, i128::from(base) - lowest(domain, var)));
        }
        let last = keep.checked_ilog2().ok_or(Conflict(()))?;
        self.set_min(var, i128::from(base) + i128::from(keep.trailing_zeros()))?;
        self.set_max(var, i128::from(base) + i128::from(last))?;
        self.remove_runs(var, base, !keep)
    }

    /// Removes the values whose bits are set.
    #[inline]
    pub(crate) fn remove_bits(
        &mut self,
        var: IntVar,
        base: i64,
        lost: u64,
    ) -> Result<(), Conflict> {
        let domain = self.domain(var.id);
        if domain.is_small() && var.scale == 1 {
            return self.keep_word(var.id, !shifted(lost, i128::from(base) - lowest(domain, var)));
        }
        if lost == 0 { Ok(()) } else { self.remove_runs(var, base, lost) }
    }

    /// Removes each stretch of lost values that no kept value interrupts.
    fn remove_runs(&mut self, var: IntVar, base: i64, lost: u64) -> Result<(), Conflict> {
        let present = self.bits(var, base);
        let (mut lost, kept) = (present & lost, present & !lost);
        if var.scale == 1 && lost != 0 {
            let first =
                i128::from(base) - i128::from(var.offset) + i128::from(lost.trailing_zeros());
            if self.cut_hole_bits(var.id, first as i64, lost >> lost.trailing_zeros()) {
                return Ok(());
            }
        }
        while lost != 0 {
            let first = lost.trailing_zeros();
            let length = (kept >> first).trailing_zeros().min(64 - first);
            let run = lost & bit_range(first.into(), (first + length - 1).into());
            let value = |bit: u32| i128::from(base) + i128::from(bit);
            self.remove_range(var, value(first), value(run.ilog2()))?;
            lost ^= run;
        }
        Ok(())
    }
}

/// What bit 0 of a small domain stands for in a view of scale 1.
#[inline]
fn lowest(domain: &Domain, var: IntVar) -> i128 {
    i128::from(domain.base) + i128::from(var.offset)
}

/// The word moved up by `distance` bits, or down if that is negative.
#[inline]
pub(super) fn shifted(word: u64, distance: i128) -> u64 {
    match distance {
        0..64 => word << distance,
        -63..0 => word >> -distance,
        _ => 0,
    }
}
