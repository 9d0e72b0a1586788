//! All-different with exceptions, by value: linear time for each variable that is fixed.

use crate::constraints::toolkit::settled;
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Cell, Conflict, Ranges};
use crate::var::IntVar;

#[derive(Clone)]
pub(super) struct Except {
    vars: Vec<IntVar>,
    exceptions: Ranges,
    /// How many variables, kept at the front, are fixed and dealt with.
    done: Cell,
}

impl Except {
    pub(super) fn new(vars: Vec<IntVar>, exceptions: Ranges) -> Self {
        Self { vars, exceptions, done: Cell::default() }
    }
}

impl Propagator for Except {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Fixed);
        self.done = setup.cell(0);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let mut done = context.get(self.done) as usize;
        let mut next = done;
        while let Some(&var) = self.vars.get(next) {
            if let Some(value) = context.value(var) {
                self.vars.swap(done, next);
                done += 1;
                if !self.exceptions.contains(value) {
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
}
