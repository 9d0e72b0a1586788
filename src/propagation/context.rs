//! The only door through which a propagator changes the store.

use std::ops::Deref;

use super::Stop;
use crate::fact::Fact;
use crate::store::{Cause, Cell, Conflict, Ranges, Store};
use crate::var::IntVar;

/// A running propagator's access to the domains. It reads them as a [`Store`] does.
///
/// A change that would empty a domain returns a [`Conflict`], to be passed on with `?`. Values
/// may be given as `i128`, so a bound that was computed without overflow needs no clamping.
pub struct Context<'a> {
    pub(super) store: &'a mut Store,
    pub(super) tags: &'a mut Vec<u32>,
    pub(super) stop: &'a mut Stop,
}

impl Deref for Context<'_> {
    type Target = Store;

    #[inline]
    fn deref(&self) -> &Store {
        self.store
    }
}

impl Context<'_> {
    #[inline(always)]
    fn own(&self, var: IntVar) -> IntVar {
        IntVar { id: self.in_scope(var.id), ..var }
    }

    /// Removes the values below `min`.
    #[inline]
    pub fn set_min(&mut self, var: IntVar, min: impl Into<i128>) -> Result<(), Conflict> {
        self.store.set_min(self.own(var), min.into())
    }

    /// Removes the values above `max`.
    #[inline]
    pub fn set_max(&mut self, var: IntVar, max: impl Into<i128>) -> Result<(), Conflict> {
        self.store.set_max(self.own(var), max.into())
    }

    /// Removes every value but one.
    #[inline]
    pub fn fix(&mut self, var: IntVar, value: impl Into<i128>) -> Result<(), Conflict> {
        self.store.fix(self.own(var), value.into())
    }

    /// Removes one value, if it is there.
    #[inline]
    pub fn remove(&mut self, var: IntVar, value: impl Into<i128>) -> Result<(), Conflict> {
        self.store.remove(self.own(var), value.into())
    }

    /// Removes the values `low..=high`.
    #[inline]
    pub fn remove_range(
        &mut self,
        var: IntVar,
        low: impl Into<i128>,
        high: impl Into<i128>,
    ) -> Result<(), Conflict> {
        self.store.remove_range(self.own(var), low.into(), high.into())
    }

    /// Keeps the values that pass a test. It tries each one, so mind the domain's size.
    #[inline]
    pub fn retain(&mut self, var: IntVar, keep: impl FnMut(i64) -> bool) -> Result<(), Conflict> {
        self.store.retain(self.own(var), keep)
    }

    /// Removes the values of which the fact is false.
    #[inline]
    pub fn enforce(&mut self, fact: Fact) -> Result<(), Conflict> {
        self.store.enforce(Fact { id: self.in_scope(fact.id), ..fact })
    }

    /// Reports that the rule cannot hold: `return context.fail()`.
    #[inline]
    pub fn fail<T>(&self) -> Result<T, Conflict> {
        Err(Conflict(()))
    }

    /// Writes a cell. Backtracking restores what it held.
    #[inline]
    pub fn set(&mut self, cell: Cell, value: u64) {
        self.store.set(cell, value);
    }

    /// Takes the tag of a [tagged watch](crate::Setup::watch_tagged) whose event may have happened.
    ///
    /// The first run is given every tag, and any run may be given one twice or without cause.
    /// Changes made during a run are reported to the next one, and only if this one returns
    /// [`Partly`](crate::Propagated::Partly). Tags that a run leaves are dropped.
    #[inline]
    pub fn next_tag(&mut self) -> Option<usize> {
        self.tags.pop().map(|tag| tag as usize)
    }

    /// Lets a time limit or a cancel end a long run. Call it, with `?`, from any loop that could
    /// take over a millisecond, giving roughly the number of steps done since the last call.
    #[inline]
    pub fn check_limits(&mut self, steps: usize) -> Result<(), Conflict> {
        if self.stop.after(steps) { self.fail() } else { Ok(()) }
    }

    /// Counts steps of about a nanosecond as work. It is for a propagator whose runs differ so much
    /// in length that a sample of the search would otherwise be misjudged.
    pub(crate) fn charge(&mut self, steps: usize) {
        const STEPS_PER_WORK: u64 = 64;
        self.store.extra_work += steps as u64 / STEPS_PER_WORK;
    }

    /// Has [`Propagator::explain`](crate::Propagator::explain) be given this number for the changes
    /// that follow in this run, or for its conflict. It starts as zero.
    #[inline]
    pub fn hint(&mut self, hint: u64) {
        if self.store.is_recording() {
            let history = &mut self.store.history;
            history.cause = Cause::Propagator { index: history.running, hint };
        }
    }

    /// Gives the reason of the changes that follow in this run, or of its conflict, where the
    /// evidence will not last until it is asked for. The facts are read only if the search learns.
    #[inline]
    pub(crate) fn because(&mut self, facts: impl IntoIterator<Item = Fact>) {
        self.store.state_reason(facts);
    }

    /// Keeps only the values `base + i` for which bit `i` of `keep` is set.
    #[inline]
    pub(crate) fn keep_bits(&mut self, var: IntVar, base: i64, keep: u64) -> Result<(), Conflict> {
        self.store.keep_bits(var, base, keep)
    }

    /// Removes the values `base + i` for which bit `i` of `lost` is set.
    #[inline]
    pub(crate) fn remove_bits(
        &mut self,
        var: IntVar,
        base: i64,
        lost: u64,
    ) -> Result<(), Conflict> {
        self.store.remove_bits(var, base, lost)
    }

    /// Keeps only the values in the set.
    pub(crate) fn keep_ranges(&mut self, var: IntVar, values: &Ranges) -> Result<(), Conflict> {
        let Some((min, max)) = values.bounds() else { return self.fail() };
        self.set_min(var, min)?;
        self.set_max(var, max)?;
        values.gaps().try_for_each(|(low, high)| {
            self.check_limits(4)?;
            self.remove_range(var, low, high)
        })
    }

    /// The store itself, for propagators that have taken the views off their variables.
    #[inline]
    pub(crate) fn raw(&mut self) -> &mut Store {
        self.store
    }
}
