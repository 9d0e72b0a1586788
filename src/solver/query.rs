//! One question: its options, its clock, and the root from which its searches start.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::options::{Engine, Options};
use super::progress::Ledger;
use super::{Outcome, Statistics, Status, kernel_strength};
use crate::error::Error;
use crate::model::{Posted, Solution, Statement};
use crate::packed::Packing;
use crate::propagation::{CancelToken, Effort, Halt, Space, Stop};
use crate::search::{Chooser, Stopped, Tree};
use crate::var::VarId;

/// A model after its first propagation, without givens.
pub(super) struct Root {
    pub(super) posted: Posted,
    packing: OnceLock<Option<Arc<Packing>>>,
}

impl Root {
    pub(super) fn new(mut posted: Posted, stop: Stop) -> Result<Self, Stopped> {
        if let Some(space) = &mut posted.space {
            space.stop = stop;
            match space.start(&mut ()) {
                Ok(()) => {}
                Err(Halt::Failed(_)) => posted.space = None,
                Err(Halt::Stopped) => return Err(Stopped),
            }
        }
        Ok(Self { posted, packing: OnceLock::new() })
    }
}

/// Why a question has ended without its answer.
pub(super) enum Interruption {
    Stopped,
    Error(Error),
}

impl From<Stopped> for Interruption {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// What the threads of one question share.
pub(super) struct Query {
    pub(super) statement: Arc<Statement>,
    pub(super) options: Arc<Options>,
    /// `None` if the question was stopped before there was one.
    pub(super) root: Option<Arc<Root>>,
    pub(super) started: Instant,
    /// Stops the other threads when one has the answer, or panics.
    pub(super) dismissal: CancelToken,
    pub(super) ledger: Ledger,
    /// The packing under the givens, where the model does not fit the kernel without them.
    narrow_packing: OnceLock<Option<Arc<Packing>>>,
}

impl Query {
    pub(super) fn new(statement: Arc<Statement>, options: Arc<Options>, started: Instant) -> Self {
        let (root, dismissal, ledger, narrow_packing) = Default::default();
        Self { statement, options, root, started, dismissal, ledger, narrow_packing }
    }

    /// One thread's view of the limits.
    pub(super) fn stop(&self) -> Stop {
        self.limits().or_on(self.dismissal.clone())
    }

    /// The limits that the user has set.
    pub(super) fn limits(&self) -> Stop {
        let deadline = self.options.time_limit.and_then(|limit| self.started.checked_add(limit));
        self.options.token.iter().cloned().fold(Stop::at(deadline), Stop::or_on)
    }

    pub(super) fn posted(&self) -> Result<&Posted, Stopped> {
        self.root.as_ref().map(|root| &root.posted).ok_or(Stopped)
    }

    /// A new search with the givens propagated on level 0, or `None` if that fails.
    pub(super) fn tree(&self) -> Result<Option<Tree>, Stopped> {
        self.tree_over(self.options.projection.as_deref())
    }

    /// As [`tree`](Self::tree), whatever the projection.
    pub(super) fn whole_tree(&self) -> Result<Option<Tree>, Stopped> {
        self.tree_over(None)
    }

    fn tree_over(&self, projection: Option<&[VarId]>) -> Result<Option<Tree>, Stopped> {
        let posted = self.posted()?;
        let Some(mut space) = posted.space.clone() else { return Ok(None) };
        space.stop = self.stop();
        space.efforts.fill(Effort::default());
        let assumed = self.options.givens.iter().try_for_each(|&given| space.assume(given));
        match assumed.and_then(|()| space.propagate(&mut ())) {
            Err(Halt::Failed(_)) => return Ok(None),
            Ok(()) if !space.stop.is_due() => {}
            _ => return Err(Stopped),
        }
        let variables = self.statement.domains.len();
        let chooser = Chooser::new(&mut space, posted, variables, projection, self.options.seed);
        if space.stop.is_due() { Err(Stopped) } else { Ok(Some(Tree::new(space, chooser))) }
    }

    /// The model without its givens as a network, if it is one.
    pub(super) fn root_packing(&self) -> Result<Option<&Arc<Packing>>, Stopped> {
        let root = self.root.as_ref().ok_or(Stopped)?;
        once(&root.packing, || {
            root.posted.space.as_ref().map_or(Ok(None), |space| self.pack(space))
        })
    }

    fn pack(&self, space: &Space) -> Result<Option<Packing>, Stopped> {
        let mut packing = Packing::new(space, self.stop())?;
        if let Some(packing) = packing.as_mut().filter(|packing| !packing.prunes_enough) {
            let mut space = space.clone();
            space.stop = self.stop();
            let chooser = Chooser::new(&mut space, self.posted()?, 0, None, 0);
            packing.prunes_enough =
                kernel_strength::is_enough(&mut Tree::new(space, chooser), packing)?;
        }
        Ok(packing)
    }

    /// The network for the packed kernel, if that is to be used.
    pub(super) fn packing(&self) -> Result<Option<&Arc<Packing>>, Stopped> {
        if self.options.engine == Engine::General {
            return Ok(None);
        }
        let packing = match self.root_packing()? {
            None if !self.options.givens.is_empty() => once(&self.narrow_packing, || {
                self.tree()?.map_or(Ok(None), |tree| self.pack(&tree.space))
            })?,
            packing => packing,
        };
        let is_shown =
            |id| self.options.projection.as_ref().is_none_or(|vars| vars.binary_search(id).is_ok());
        Ok(packing.filter(|packing| {
            (packing.prunes_enough || self.options.is_eager) && packing.vars.iter().all(is_shown)
        }))
    }

    pub(super) fn solution(&self, values: Vec<i64>) -> Solution {
        Solution::new(&self.statement, values, self.posted().ok().and_then(|posted| posted.cost))
    }

    /// Stops the clock.
    pub(super) fn outcome(
        &self,
        status: Status,
        count: u128,
        mut statistics: Statistics,
    ) -> Outcome {
        if let Some(space) = self.posted().ok().and_then(|posted| posted.space.as_ref())
            && statistics.engine == Statistics::default().engine
        {
            statistics.add_space(space);
        }
        statistics.elapsed = self.started.elapsed();
        Outcome { status, count, solution: None, statistics }
    }
}

/// Fills a cell unless the work is stopped.
fn once(
    cell: &OnceLock<Option<Arc<Packing>>>,
    make: impl FnOnce() -> Result<Option<Packing>, Stopped>,
) -> Result<Option<&Arc<Packing>>, Stopped> {
    if let Some(packing) = cell.get() {
        return Ok(packing.as_ref());
    }
    let packing = make()?.map(Arc::new);
    Ok(cell.get_or_init(|| packing).as_ref())
}
