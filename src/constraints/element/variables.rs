//! An element of an array of variables: domain consistent, in one pass over the positions left.
//!
//! A position stays while its variable shares a value with the result, and the result keeps the
//! values that some position shares. They are compared as words where the result is narrow, and as
//! ranges otherwise.

use std::sync::Arc;

use crate::constraints::toolkit::{Sweep, push_values, ranges_of, settled};
use crate::propagation::{Context, Event, Propagated, Propagator, Remainder, Setup};
use crate::store::{Conflict, Store, ones};
use crate::var::IntVar;

/// An array up to this long is read whole after any change, which costs less than a sweep that fails.
pub(super) const LONGEST_REREAD: usize = 256;

#[derive(Clone)]
pub(super) struct Element {
    index: IntVar,
    /// The array from position `first` on.
    array: Arc<[IntVar]>,
    first: i64,
    result: IntVar,
    /// Scratch.
    ranges: Vec<(i64, i64)>,
    sweep: Sweep,
}

impl Element {
    pub(super) fn new(index: IntVar, first: i64, array: &[IntVar], result: IntVar) -> Self {
        Self {
            index,
            array: array.into(),
            first,
            result,
            ranges: Vec::new(),
            sweep: Sweep::default(),
        }
    }

    /// Keeps the positions whose variables pass a test.
    #[inline]
    fn keep_positions(
        &self,
        context: &mut Context,
        mut shares: impl FnMut(&Store, IntVar) -> bool,
    ) -> Result<(), Conflict> {
        let (min, max) = context.bounds(self.index);
        for base in (min..=max).step_by(64) {
            let (array, mut lost) = (&self.array[(base - self.first) as usize..], 0);
            for bit in ones(context.bits(self.index, base)) {
                lost |= u64::from(!shares(context, array[bit])) << bit;
            }
            context.remove_bits(self.index, base, lost)?;
            context.check_limits(64)?;
        }
        Ok(())
    }

    /// Drops the positions whose variables have lost their last shared value, as long as that is all
    /// that a run would do. Says whether a whole pass is needed.
    fn catch_up(&mut self, context: &mut Context) -> Result<bool, Conflict> {
        let (length, mut is_affected) = (self.array.len(), false);
        let position = |at: usize| self.first + at as i64;
        while let Some(at) = context.next_tag() {
            if at < length && !context.contains(self.index, position(at)) {
                continue;
            } else if at > length || length <= LONGEST_REREAD {
                return Ok(true);
            }
            is_affected = true;
            let meets = |(low, high)| {
                context.next_value(self.result, low).is_some_and(|value| value <= high)
            };
            if let Some(&var) = self.array.get(at) {
                if var.scale.abs() > 1 {
                    return Ok(true);
                } else if !ranges_of(context, var).any(meets) {
                    context.remove(self.index, position(at))?;
                }
            }
        }
        Ok(is_affected && (context.is_fixed(self.index) || !self.covers_result(context)))
    }

    /// Whether the positions that are left are seen to offer every value of the result: between
    /// them if it is narrow, and otherwise one by itself.
    fn covers_result(&mut self, store: &Store) -> bool {
        let (least, most) = store.bounds(self.result);
        let mut unreached = store.bits(self.result, least);
        self.sweep.finds(self.array.len(), |&at| {
            let var = self.array[at];
            if !store.contains(self.index, self.first + at as i64) {
                return false;
            } else if most.abs_diff(least) < 64 {
                unreached &= !store.bits(var, least);
                return unreached == 0;
            }
            let (min, max) = store.bounds(var);
            min <= least && most <= max && store.size(var) - 1 == max.abs_diff(min)
        })
    }

    fn chosen(&self, store: &Store) -> Option<IntVar> {
        store.value(self.index).map(|at| self.array[(at - self.first) as usize])
    }

    /// For a result whose values fit in `N` words.
    fn by_words<const N: usize>(&self, context: &mut Context) -> Result<(), Conflict> {
        let (least, most) = context.bounds(self.result);
        let words = if N == 1 { 1 } else { (most - least) as usize / 64 + 1 };
        let base = |word: usize| least + 64 * word as i64;
        let (mut wanted, mut reached) = ([0; N], [0; N]);
        (0..words).for_each(|word| wanted[word] = context.bits(self.result, base(word)));
        self.keep_positions(context, |store, var| {
            let mut shares = false;
            for word in 0..words {
                if !shares || reached[word] != wanted[word] {
                    let shared = store.bits(var, base(word)) & wanted[word];
                    reached[word] |= shared;
                    shares |= shared != 0;
                }
            }
            shares
        })?;
        for word in 0..words {
            context.remove_bits(self.result, base(word), wanted[word] & !reached[word])?;
        }
        let Some(chosen) = self.chosen(context) else { return Ok(()) };
        context.set_min(chosen, least)?;
        context.set_max(chosen, most)?;
        (0..words).try_for_each(|word| context.remove_bits(chosen, base(word), !reached[word]))
    }

    fn by_ranges(
        &self,
        context: &mut Context,
        ranges: &mut Vec<(i64, i64)>,
    ) -> Result<(), Conflict> {
        ranges.clear();
        self.keep_positions(context, |store, var| {
            let meets = |&(low, high): &(i64, i64)| {
                store.next_value(self.result, low).is_some_and(|value| value <= high)
            };
            let mut shares = false;
            for (low, high) in ranges_of(store, var).filter(meets) {
                shares = true;
                match ranges.last_mut() {
                    Some(last) if low <= last.1 && last.0 <= high => {
                        *last = (low.min(last.0), high.max(last.1));
                    }
                    _ => ranges.push((low, high)),
                }
            }
            shares
        })?;
        keep_union(context, self.result, ranges)?;
        let Some(chosen) = self.chosen(context) else { return Ok(()) };
        ranges.clear();
        ranges.extend(ranges_of(context, self.result));
        keep_union(context, chosen, ranges)
    }
}

/// Keeps the values that are in any of the ranges.
fn keep_union(
    context: &mut Context,
    var: IntVar,
    ranges: &mut [(i64, i64)],
) -> Result<(), Conflict> {
    context.check_limits(8 * ranges.len())?;
    ranges.sort_unstable();
    let Some(&(min, mut max)) = ranges.first() else { return context.fail() };
    context.set_min(var, min)?;
    for &(low, high) in ranges.iter() {
        if low > max {
            context.remove_range(var, max + 1, low - 1)?;
        }
        max = max.max(high);
    }
    context.set_max(var, max)
}

impl Propagator for Element {
    fn setup(&mut self, setup: &mut Setup) {
        for (&var, tag) in self.array.iter().chain([&self.index, &self.result]).zip(0..) {
            setup.watch_tagged(var, Event::Any, tag);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if !self.catch_up(context)? {
            return Ok(Propagated::Fixpoint);
        }
        let is_range = |var| context.size(var) - 1 == context.max(var).abs_diff(context.min(var));
        if let Some(chosen) =
            self.chosen(context).filter(|&var| is_range(var) && is_range(self.result))
        {
            for (var, other) in [(chosen, self.result), (self.result, chosen)] {
                context.set_min(var, context.min(other))?;
                context.set_max(var, context.max(other))?;
            }
            return settled(context.is_fixed(chosen));
        }
        let (least, most) = context.bounds(self.result);
        match most.abs_diff(least) {
            0..64 => self.by_words::<1>(context)?,
            64..512 => self.by_words::<8>(context)?,
            _ => {
                // The ranges of a scaled view hold more than its values, so this may not be final.
                let mut ranges = std::mem::take(&mut self.ranges);
                let result = self.by_ranges(context, &mut ranges);
                self.ranges = ranges;
                return result.map(|()| Propagated::Partly);
            }
        }
        settled(context.is_fixed(self.index) && context.is_fixed(self.result))
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        let reachable = store.values(self.index).map(|at| self.array[(at - self.first) as usize]);
        push_values(store, [self.index, self.result].into_iter().chain(reachable), remainder)
    }
}
