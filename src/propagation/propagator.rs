//! What a propagator is, and how it declares what it needs.

use super::{Context, Reason, Remainder};
use crate::fact::{Fact, Relation};
use crate::store::{Cell, Cells, Conflict, Past, Store};
use crate::var::IntVar;

/// A rule that removes values which cannot be part of a solution.
///
/// A propagator must never remove a value that belongs to a solution, and must report a conflict
/// when all its variables are fixed and break the rule. Anything more only saves search.
///
/// Its *scope* is the variables that it watches. If a run reads or narrows any other, the search ends
/// with an [`Error::InvalidRule`](crate::Error::InvalidRule). So the domains of the scope are a reason
/// for all that it does, and it takes part in learning and in the cache of counts with no more code.
///
/// Each thread works on its own clone. Fields may hold scratch space and caches; whatever has to
/// go back when the search does belongs in [`Cell`]s.
///
/// ```
/// use csp::{Conflict, Context, Event, IntVar, Model, Propagated, Propagator, Setup};
///
/// #[derive(Clone)]
/// struct Less(IntVar, IntVar);
///
/// impl Propagator for Less {
///     fn setup(&mut self, setup: &mut Setup) {
///         setup.watch(self.0, Event::Min);
///         setup.watch(self.1, Event::Max);
///     }
///
///     fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
///         context.set_max(self.0, context.max(self.1) - 1)?;
///         context.set_min(self.1, context.min(self.0) + 1)?;
///         Ok(Propagated::Fixpoint)
///     }
/// }
///
/// let mut model = Model::new();
/// let (x, y) = (model.int(0..4), model.int(0..4));
/// model.require(Less(x, y));
/// assert_eq!(model.solver()?.count()?.exact(), Some(6));
/// # Ok::<(), csp::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a rule",
    note = "`==` compares handles, and gives a `bool`: the rule that two variables are equal is `x.equals(y)`",
    note = "a rule that is always true or always false is `BoolVar::from(true)` or `BoolVar::from(false)`"
)]
pub trait Propagator: Clone + Send + Sync + 'static {
    /// Watches every variable that the rule reads or narrows, and makes its cells.
    fn setup(&mut self, setup: &mut Setup);

    /// Narrows the domains. It runs once at the start, and again after an event that it watches.
    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict>;

    /// Says what its fixed variables have left for the open ones to do, so that a count can reuse
    /// the work of another node with the same remainder. For a sum it is what is left of the total.
    ///
    /// It is asked at a fixpoint, and returns true if it has answered. Wherever the same variables
    /// are open with the same domains and it pushes the same numbers, the rule must allow the same
    /// values for them. If it returns false, the values of its fixed variables are its remainder.
    fn remainder(&self, _store: &Store, _remainder: &mut Remainder) -> bool {
        false
    }

    /// When it runs among the others that are waiting.
    fn priority(&self) -> Priority {
        Priority::Normal
    }

    /// A decision that the rule's own reasoning recommends, such as an edge of its relaxation.
    /// The default search asks at each fixpoint, if the rule has [offered](Setup::offer_advice).
    fn advise(&mut self, _store: &Store) -> Option<Fact> {
        None
    }

    /// Says why it made a fact true or, given `None`, why it failed, for a search that
    /// [learns](crate::Solver::learning).
    ///
    /// It adds facts that were true in the `past` and that imply the fact under this rule, and
    /// returns true. The fact is one that it enforced, or a weaker bound, and is stated of the
    /// variable beneath any view; `hint` is the last [`Context::hint`] before the change. Fields may
    /// have moved on since. If it returns false, the domains of its whole scope are the reason.
    fn explain(&self, _fact: Option<Fact>, _hint: u64, _past: &Past, _why: &mut Reason) -> bool {
        false
    }
}

/// What a propagator knows after a run without conflict.
///
/// Where one variable stands in its scope twice, the engine checks these claims by running it
/// again, so a propagator may reason as if its variables were distinct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Propagated {
    /// Nothing more: its own changes may wake it again. This is always safe to return.
    Partly,
    /// Running again now would remove nothing.
    Fixpoint,
    /// The rule holds whichever of the remaining values are taken, so it rests until undo.
    Entailed,
}

/// The change to a variable that wakes a propagator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// One value is left.
    Fixed,
    /// The smallest value rose.
    Min,
    /// The smallest value rose or the largest fell.
    Bounds,
    /// Any value was removed.
    Any,
    /// The largest value fell.
    Max,
}

/// Cheap propagators run first, so that dear ones start from all that the cheap ones can find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Priority {
    /// Constant time.
    Fast,
    /// About one pass over the variables.
    Normal,
    /// Anything dearer.
    Slow,
}

/// What a propagator asked to be woken by.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub(super) var: IntVar,
    pub(super) event: Event,
    pub(super) tag: Option<u32>,
}

/// Takes a propagator's declarations, before the search.
pub struct Setup<'a> {
    pub(super) store: &'a mut Store,
    pub(super) watches: &'a mut Vec<Watch>,
    pub(super) advises: bool,
}

impl<'a> Setup<'a> {
    pub(super) fn new(store: &'a mut Store, watches: &'a mut Vec<Watch>) -> Self {
        watches.clear();
        Self { store, watches, advises: false }
    }
}

impl Setup<'_> {
    /// The views that some declarations watch.
    pub(crate) fn watched(declare: impl FnOnce(&mut Setup)) -> Vec<IntVar> {
        let mut watches = Vec::new();
        declare(&mut Setup::new(&mut Store::new(), &mut watches));
        watches.iter().map(|watch| watch.var).collect()
    }

    /// Puts a variable in the propagator's scope, and wakes the propagator on the event.
    pub fn watch(&mut self, var: impl Into<IntVar>, event: Event) {
        self.watches.push(Watch { var: var.into(), event, tag: None });
    }

    /// Watches each of the variables.
    pub fn watch_all(&mut self, vars: &[IntVar], event: Event) {
        vars.iter().for_each(|&var| self.watch(var, event));
    }

    /// Watches a variable, and has [`Context::next_tag`] return `tag` after the event.
    pub fn watch_tagged(&mut self, var: impl Into<IntVar>, event: Event, tag: u32) {
        self.watches.push(Watch { var: var.into(), event, tag: Some(tag) });
    }

    /// Watches the fact's variable for the changes that can make the fact true.
    pub fn watch_fact(&mut self, fact: Fact) {
        let event = match fact.relation {
            Relation::Equal => Event::Fixed,
            Relation::NotEqual => Event::Any,
            Relation::AtMost => Event::Max,
            Relation::AtLeast => Event::Min,
        };
        self.watch(fact.var(), event);
    }

    /// Has the default search call [`Propagator::advise`].
    pub fn offer_advice(&mut self) {
        self.advises = true;
    }

    /// A reversible cell that starts with the value.
    pub fn cell(&mut self, value: u64) -> Cell {
        self.cells([value]).at(0)
    }

    /// A row of reversible cells that start with the values.
    pub fn cells(&mut self, values: impl IntoIterator<Item = u64>) -> Cells {
        self.store.add_cells(values)
    }
}

/// [`Propagator`] as a trait object.
pub(super) trait AnyPropagator: Send + Sync {
    fn run(&mut self, context: &mut Context) -> Result<Propagated, Conflict>;
    fn advice(&mut self, store: &Store) -> Option<Fact>;
    fn write_remainder(&self, store: &Store, remainder: &mut Remainder) -> bool;
    fn reason(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool;
    fn boxed_clone(&self) -> Box<dyn AnyPropagator>;
}

impl<P: Propagator> AnyPropagator for P {
    fn run(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.propagate(context)
    }

    fn advice(&mut self, store: &Store) -> Option<Fact> {
        self.advise(store)
    }

    fn write_remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        self.remainder(store, remainder)
    }

    fn reason(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        self.explain(fact, hint, past, why)
    }

    fn boxed_clone(&self) -> Box<dyn AnyPropagator> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn AnyPropagator> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}
