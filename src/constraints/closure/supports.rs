//! Propagates a closure by searching for a passing combination for each value. It is domain
//! consistent once the combinations are few enough to try, and waits until then.

use std::ops::Range;
use std::sync::Arc;

use crate::constraints::toolkit::{Sweep, settled};
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Setup, Stop, Stopped};
use crate::store::{Conflict, Store};
use crate::var::IntVar;

pub(super) type TestFn = dyn Fn(&[i64]) -> bool + Send + Sync;

/// A test on the values of distinct variables.
pub(super) type SharedTest = Arc<TestFn>;

/// The most combinations that a run tries, with at most two open variables and with more.
const MOST_PAIRS: u64 = 1 << 16;
const MOST_TUPLES: u64 = 1 << 12;
/// Over more variables than this, nearly every run only finds that it has to wait.
const WIDE: usize = 64;
/// The steps that a call counts as. Nothing is known of its cost, so the clock is read every few.
const CALL: usize = 512;

/// Steps through the combinations of some variables' values, as an odometer does.
#[derive(Clone, Default)]
pub(super) struct Combinations {
    /// Every variable's values, end to end, and where each variable's are.
    values: Vec<i64>,
    spans: Vec<Range<usize>>,
    /// The current combination, as places among those and as values.
    places: Vec<usize>,
    current: Vec<i64>,
    /// The variable that keeps its value while the others turn.
    pinned: Option<usize>,
}

impl Combinations {
    pub(super) fn count(store: &Store, vars: &[IntVar]) -> u64 {
        vars.iter().map(|&var| store.size(var)).fold(1, u64::saturating_mul)
    }

    pub(super) fn read(&mut self, domains: impl Iterator<Item = impl Iterator<Item = i64>>) {
        self.values.clear();
        self.spans.clear();
        for values in domains {
            let start = self.values.len();
            self.values.extend(values);
            self.spans.push(start..self.values.len());
        }
        self.places.resize(self.spans.len(), 0);
        self.current.resize(self.spans.len(), 0);
    }

    /// Goes to the first combination, perhaps with one variable pinned to a place.
    pub(super) fn start(&mut self, pinned: Option<(usize, usize)>) {
        self.pinned = pinned.map(|(var, _)| var);
        (0..self.spans.len()).for_each(|var| self.turn(var, self.spans[var].start));
        pinned.into_iter().for_each(|(var, place)| self.turn(var, place));
    }

    #[inline]
    fn turn(&mut self, var: usize, place: usize) {
        (self.places[var], self.current[var]) = (place, self.values[place]);
    }

    /// Goes to the next combination, if there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> bool {
        let pinned = self.pinned;
        for var in (0..self.spans.len()).rev().filter(|&var| Some(var) != pinned) {
            let next = self.places[var] + 1;
            if next < self.spans[var].end {
                self.turn(var, next);
                return true;
            }
            self.turn(var, self.spans[var].start);
        }
        false
    }

    /// Adds every combination that passes.
    pub(super) fn tabulate(
        &mut self,
        test: &SharedTest,
        stop: &mut Stop,
        rows: &mut Vec<i64>,
    ) -> Result<(), Stopped> {
        self.start(None);
        while !stop.after(CALL) {
            if test(&self.current) {
                rows.extend(&self.current);
            }
            if !self.advance() {
                return Ok(());
            }
        }
        Err(Stopped)
    }

    #[inline]
    fn passes(&self, context: &mut Context, test: &SharedTest) -> Result<bool, Conflict> {
        context.check_limits(CALL)?;
        Ok(test(&self.current))
    }
}

#[derive(Clone)]
pub(super) struct Supports {
    vars: Arc<[IntVar]>,
    test: SharedTest,
    /// Scratch: the values, and which of them are in a combination that has passed.
    combinations: Combinations,
    is_supported: Vec<bool>,
    sweep: Sweep,
}

impl Supports {
    pub(super) fn new(vars: &[IntVar], test: SharedTest) -> Self {
        let (combinations, is_supported, sweep) = Default::default();
        Self { vars: vars.into(), test, combinations, is_supported, sweep }
    }

    /// Looks for a passing combination, and marks its values.
    fn seek(
        &mut self,
        context: &mut Context,
        pinned: Option<(usize, usize)>,
    ) -> Result<bool, Conflict> {
        self.combinations.start(pinned);
        while !self.combinations.passes(context, &self.test)? {
            if !self.combinations.advance() {
                return Ok(false);
            }
        }
        self.combinations.places.iter().for_each(|&place| self.is_supported[place] = true);
        Ok(true)
    }
}

impl Propagator for Supports {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Any);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let too_many = MOST_TUPLES.ilog2() as usize + 1;
        if self.sweep.counts(self.vars.len(), too_many, |at| !context.is_fixed(self.vars[at])) {
            return Ok(Propagated::Fixpoint);
        }
        let open = |store: &Store, vars: &[IntVar]| {
            vars.iter().filter(|&&var| !store.is_fixed(var)).count()
        };
        let most = if open(context, &self.vars) <= 2 { MOST_PAIRS } else { MOST_TUPLES };
        if Combinations::count(context, &self.vars) > most {
            return Ok(Propagated::Fixpoint);
        }
        self.combinations.read(self.vars.iter().map(|&var| context.values(var)));
        self.is_supported.clear();
        self.is_supported.resize(self.combinations.values.len(), false);
        if !self.seek(context, None)? {
            return context.fail();
        }
        for at in 0..self.vars.len() {
            for place in self.combinations.spans[at].clone() {
                if !self.is_supported[place] && !self.seek(context, Some((at, place)))? {
                    context.remove(self.vars[at], self.combinations.values[place])?;
                }
            }
        }
        settled(open(context, &self.vars) <= 1)
    }

    fn priority(&self) -> Priority {
        if self.vars.len() > WIDE { Priority::Normal } else { Priority::Slow }
    }
}
