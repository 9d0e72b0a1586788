//! How a user tells the search what to try next.

use std::any::Any;
use std::ops::Deref;

use crate::fact::Fact;
use crate::propagation::Setup;
use crate::random::Random;
use crate::store::{Cell, Store};
use crate::var::IntVar;

/// Chooses decisions. The search tries each fact that it returns, and then the opposite.
///
/// ```
/// use csp::{Brancher, Fact, IntVar, Model, Node};
///
/// #[derive(Clone)]
/// struct LargestFirst(IntVar);
///
/// impl Brancher for LargestFirst {
///     fn branch(&mut self, node: &mut Node) -> Option<Fact> {
///         (!node.is_fixed(self.0)).then(|| Fact::equal(self.0, node.max(self.0)))
///     }
/// }
///
/// let mut model = Model::new();
/// let x = model.int(0..3);
/// model.branch(LargestFirst(x));
/// let values: Vec<i64> = model.solver()?.solutions().map(|solution| solution.value(x)).collect();
/// assert_eq!(values, [2, 1, 0]);
/// # Ok::<(), csp::Error>(())
/// ```
pub trait Brancher: Clone + Send + Sync + 'static {
    /// Makes its cells, and watches its variables, on any event. They are then checked to be the
    /// model's, and are the ones that large-neighbourhood search relaxes. Reading another
    /// model's variable that it has not watched may panic.
    fn setup(&mut self, _setup: &mut Setup) {}

    /// A fact that is neither true nor false yet, or `None` when it has nothing left to decide.
    fn branch(&mut self, node: &mut Node) -> Option<Fact>;
}

/// A brancher's view of the search. It reads the domains as a [`Store`] does.
pub struct Node<'a> {
    pub(crate) store: &'a mut Store,
    pub(crate) weights: &'a [f32],
    pub(crate) random: &'a mut Random,
}

impl Deref for Node<'_> {
    type Target = Store;

    #[inline]
    fn deref(&self) -> &Store {
        self.store
    }
}

impl Node<'_> {
    /// How much the variable has had to do with failures, recent ones counting for more. It starts
    /// as the number of its rules, is above zero, and means something only beside another's.
    #[inline]
    pub fn failure_weight(&self, var: IntVar) -> f32 {
        self.weights[var.id.index()]
    }

    /// A number in `0..limit`, drawn from the solver's seed.
    pub fn random_below(&mut self, limit: u64) -> u64 {
        self.random.below(limit)
    }

    /// Writes a cell. Backtracking restores what it held.
    #[inline]
    pub fn set(&mut self, cell: Cell, value: u64) {
        self.store.set(cell, value);
    }
}

/// [`Brancher`] as a trait object.
pub(crate) trait AnyBrancher: Any + Send + Sync {
    fn prepare(&mut self, setup: &mut Setup);
    fn decide(&mut self, node: &mut Node) -> Option<Fact>;
    fn boxed_clone(&self) -> Box<dyn AnyBrancher>;
}

impl<B: Brancher> AnyBrancher for B {
    fn prepare(&mut self, setup: &mut Setup) {
        self.setup(setup);
    }

    fn decide(&mut self, node: &mut Node) -> Option<Fact> {
        self.branch(node)
    }

    fn boxed_clone(&self) -> Box<dyn AnyBrancher> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn AnyBrancher> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}
