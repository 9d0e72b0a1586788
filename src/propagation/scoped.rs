//! A user's propagator, held to its scope.

use super::propagator::Watch;
use super::{Context, Event, Priority, Propagated, Propagator, Reason, Remainder, Setup};
use crate::error::Error;
use crate::fact::Fact;
use crate::store::{Conflict, Past, Scope, Store};
use crate::var::IntVar;

#[derive(Clone)]
pub(crate) struct Scoped<P> {
    propagator: P,
    kind: &'static str,
    /// The store has it during a run.
    scope: Option<Box<Scope>>,
}

impl<P> Scoped<P> {
    pub(crate) fn new(propagator: P, kind: &'static str) -> Self {
        Self { propagator, kind, scope: None }
    }
}

impl<P: Propagator> Propagator for Scoped<P> {
    fn setup(&mut self, setup: &mut Setup) {
        self.propagator.setup(setup);
        let views: Vec<_> = setup.watches.iter().map(|watch| watch.var).collect();
        self.scope = Some(Scope::new(&views).into());
        // A variable can be fixed from the side that is not watched, and no solution may go unchecked.
        let is_one_sided = |watch: &&Watch| matches!(watch.event, Event::Min | Event::Max);
        let one_sided: Vec<_> =
            setup.watches.iter().filter(is_one_sided).map(|watch| watch.var).collect();
        setup.watch_all(&one_sided, Event::Fixed);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        context.store.scope = self.scope.take();
        let result = self.propagator.propagate(context);
        self.scope = context.store.scope.take();
        let Some(&stray) = self.scope.as_ref().and_then(|scope| scope.stray.get()) else {
            return result;
        };
        context.stop.raise(Error::InvalidRule(format!(
            "{}: it uses {:?}, which its `setup` does not watch",
            self.kind,
            IntVar::from(stray)
        )));
        context.fail()
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        self.propagator.remainder(store, remainder)
    }

    fn priority(&self) -> Priority {
        self.propagator.priority()
    }

    fn advise(&mut self, store: &Store) -> Option<Fact> {
        self.propagator.advise(store)
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        self.propagator.explain(fact, hint, past, why)
    }
}
