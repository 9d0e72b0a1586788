//! All-different with exceptions, by value: linear time for each variable that is fixed to
//! another value.

use std::sync::Arc;

use crate::constraints::toolkit::{Sweep, settled};
use crate::fact::Fact;
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Remainder, Setup};
use crate::store::{Cell, Conflict, Ranges, Store};
use crate::var::IntVar;

#[derive(Clone)]
pub(super) struct Except {
    /// The variables in the order of their tags.
    tagged: Arc<[IntVar]>,
    vars: Vec<IntVar>,
    exceptions: Ranges,
    /// How many variables, kept at the front, are fixed and dealt with.
    done: Cell,
    sweep: Sweep,
}

impl Except {
    pub(super) fn new(vars: Vec<IntVar>, exceptions: Ranges) -> Self {
        Self {
            tagged: vars[..].into(),
            vars,
            exceptions,
            done: Cell::default(),
            sweep: Sweep::default(),
        }
    }
}

impl Propagator for Except {
    fn setup(&mut self, setup: &mut Setup) {
        for (&var, tag) in self.tagged.iter().zip(0..) {
            setup.watch_tagged(var, Event::Fixed, tag);
        }
        self.done = setup.cell(0);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let mut has_news = false;
        while !has_news && let Some(at) = context.next_tag() {
            has_news = context
                .value(self.tagged[at])
                .is_some_and(|value| !self.exceptions.contains(value));
        }
        if !has_news
            && self.sweep.counts(self.vars.len(), 2, |at| !context.is_fixed(self.tagged[at]))
        {
            return Ok(Propagated::Fixpoint);
        }
        let mut done = context.get(self.done) as usize;
        let mut next = done;
        while let Some(&var) = self.vars.get(next) {
            if let Some(value) = context.value(var) {
                self.vars.swap(done, next);
                done += 1;
                if !self.exceptions.contains(value) {
                    context.because([Fact::equal(var, value)]);
                    self.vars[done..].iter().try_for_each(|&var| context.remove(var, value))?;
                    context.check_limits(self.vars.len())?;
                    next = done;
                    continue;
                }
            }
            next += 1;
        }
        context.set(self.done, done as u64);
        settled(done + 1 >= self.vars.len())
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }

    /// The values that are taken have left the open domains.
    fn remainder(&self, _: &Store, remainder: &mut Remainder) -> bool {
        remainder.settle()
    }
}
