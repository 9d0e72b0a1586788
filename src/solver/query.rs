//! One question: its options, its clock, and the root from which its searches start.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use super::options::{Engine, Options};
use super::{Outcome, Progress, Statistics, Status, kernel_strength};
use crate::count::Count;
use crate::error::Error;
use crate::model::{Posted, Solution, Statement};
use crate::packed::Packing;
use crate::propagation::{CancelToken, Effort, Halt, Space, Stop};
use crate::random::{Random, mix};
use crate::search::{
    Chooser, ConflictDrivenSearch, Group, HintSearch, LearnerFactory, LearningTask, Member,
    PackedSearch, Presolve, ProposalSearch, RawSolution, Readout, Start, Stopped, Strategy, Terms,
    Tree, TreeMaker,
};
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

    fn tree(
        &self,
        options: &Options,
        variables: usize,
        projection: Option<&[VarId]>,
        stop: Stop,
    ) -> Result<Option<Tree>, Stopped> {
        let Some(mut space) = self.posted.space.clone() else { return Ok(None) };
        space.stop = stop;
        space.efforts.fill(Effort::default());
        let assumed = options.givens.iter().try_for_each(|&given| space.assume(given));
        match assumed.and_then(|()| space.propagate(&mut ())) {
            Err(Halt::Failed(_)) => return Ok(None),
            Ok(()) if !space.stop.is_due() => {}
            _ => return Err(Stopped),
        }
        let chooser = Chooser::new(&mut space, &self.posted, variables, projection, options.seed);
        if space.stop.is_due() { Err(Stopped) } else { Ok(Some(Tree::new(space, chooser))) }
    }
}

/// A kernel that a solver keeps from one question for the next. A clone starts without one.
#[derive(Default)]
pub(super) struct SpareKernel(pub(super) Arc<Mutex<Option<Box<PackedSearch>>>>);

impl Clone for SpareKernel {
    fn clone(&self) -> Self {
        Self::default()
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
    /// The solution that the hint is, if an optimisation has found it to be one.
    pub(super) hinted: Option<RawSolution>,
    pub(super) started: Instant,
    /// Stops the other threads when one has the answer, or panics.
    pub(super) dismissal: CancelToken,
    pub(super) kernel: SpareKernel,
    /// What the threads have reported. Its `elapsed` is when the user last heard.
    progress: Mutex<Progress>,
    /// The packing under the givens, where the model does not fit the kernel without them.
    narrow_packing: OnceLock<Option<Arc<Packing>>>,
    /// What makes the classes, if the model declares no symmetry.
    pub(super) found_classes: OnceLock<Arc<Group>>,
    /// For each kind of [`Presolve`].
    factories: [OnceLock<Arc<LearnerFactory>>; 3],
}

impl Query {
    /// Starts the clock.
    pub(super) fn new(
        statement: Arc<Statement>,
        options: Arc<Options>,
        kernel: &SpareKernel,
    ) -> Self {
        let (root, dismissal, progress, narrow_packing, found_classes, factories) =
            Default::default();
        let (started, kernel) = (Instant::now(), SpareKernel(kernel.0.clone()));
        Self {
            statement,
            options,
            root,
            hinted: None,
            started,
            dismissal,
            kernel,
            progress,
            narrow_packing,
            found_classes,
            factories,
        }
    }

    /// A question about another model with the same variables, on this one's clock.
    pub(super) fn restated(&self, statement: Statement) -> Result<Self, Error> {
        let mut query = Self::new(statement.into(), self.options.clone(), &SpareKernel::default());
        query.started = self.started;
        let posted = query.statement.post(query.stop(), &mut ())?;
        query.root = posted.and_then(|posted| Root::new(posted, query.stop()).ok()).map(Arc::new);
        Ok(query)
    }

    /// The same question afresh, which nothing stops.
    pub(super) fn unlimited(&self) -> Result<Self, Error> {
        let options = Options {
            time_limit: None,
            token: None,
            fault: Default::default(),
            ..Options::clone(&self.options)
        };
        let query = Self::new(self.statement.clone(), options.into(), &SpareKernel::default());
        let query = query.restated(Statement::clone(&self.statement))?;
        query.options.fault.or(Ok(())).map(|()| query)
    }

    /// What makes a [`tree`](Self::tree) later, and may outlive the query.
    pub(super) fn tree_maker(&self) -> impl Fn() -> Result<Option<Tree>, Stopped> + use<> {
        let (root, options, stop) = (self.root.clone(), self.options.clone(), self.stop());
        let variables = self.statement.domains.len();
        move || {
            let projection = options.projection.as_deref();
            root.as_ref().ok_or(Stopped)?.tree(&options, variables, projection, stop.clone())
        }
    }

    /// Whether this question may be searched with learning.
    pub(super) fn learns(&self) -> bool {
        self.options.learning && self.posted().is_ok_and(|posted| posted.space.is_some())
    }

    /// The work that a portfolio does before a member that has to post the model again.
    fn posting_delay(&self) -> u64 {
        /// The work of posting each variable and each rule, which is a few microseconds.
        const WORK_OF_POSTING: u64 = 16;
        let (size, delay) = (
            (self.statement.domains.len() + self.statement.rules.len()) as u64,
            self.options.tuning.learning_delay,
        );
        delay + delay.min(WORK_OF_POSTING) * size
    }

    /// The local searches that suit the model, with random choices of their own for each `salt`.
    pub(super) fn local_searches(
        &self,
        salt: u64,
    ) -> impl Iterator<Item = (Box<dyn Member>, Terms)> {
        /// The general one waits this many times as long as learning does, which finds most first solutions.
        const DELAYS: u64 = 4;
        let tailored = ProposalSearch::suits(&self.statement).then_some((false, 1));
        [(true, DELAYS)].into_iter().chain(tailored).map(move |(is_general, delays)| {
            let (maker, delay) = (self.reseeded_maker(salt), delays * self.posting_delay());
            let (search, terms) = ProposalSearch::new(&self.statement, maker, delay, is_general);
            (Box::new(search) as _, terms)
        })
    }

    /// What makes a tree with random choices of its own for each `salt`, and how that is read.
    fn reseeded_maker(&self, salt: u64) -> (Box<TreeMaker>, Readout) {
        let (make_tree, random) = (self.tree_maker(), Random::new(self.options.seed ^ mix(salt)));
        let reseeded = move || {
            let mut tree = make_tree()?;
            tree.iter_mut().for_each(|tree| tree.chooser.random = random.clone());
            Ok(tree)
        };
        (Box::new(reseeded), self.readout())
    }

    /// Where this question's learners start from, with random choices of their own for each `salt`,
    /// unless learning is ruled out.
    pub(super) fn learning_start(&self, presolve: Presolve, salt: u64) -> Option<Start> {
        let Self { statement, options, .. } = self;
        let factory = || {
            LearnerFactory::new(statement.clone(), options.givens.clone(), self.stop(), presolve)
        };
        self.learns().then(|| Start {
            factory: self.factories[presolve as usize].get_or_init(factory).clone(),
            seed: options.seed ^ mix(salt),
            delay: self.posting_delay(),
        })
    }

    /// A conflict-driven search for some solutions, if it says how many, or else for the best.
    pub(super) fn learning_search(
        &self,
        strategy: Strategy,
        wanted: Option<u128>,
        salt: u64,
    ) -> Option<Box<dyn Member>> {
        let presolve = match (strategy, wanted) {
            (Strategy::Stated | Strategy::Random, _) => Presolve::None,
            (Strategy::Free, Some(2..)) => Presolve::KeepingAllSolutions,
            (Strategy::Free, _) => Presolve::KeepingAnOptimum,
        };
        let start = self.learning_start(presolve, salt)?;
        let all = || (0..self.statement.domains.len() as u32).map(VarId).collect();
        let task = LearningTask {
            distinguishing: wanted.map(|_| self.options.projection.clone().unwrap_or_else(all)),
            strategy,
            restarts: self.options.restarts,
            rival: (Box::new(self.tree_maker()), self.readout()),
        };
        Some(Box::new(ConflictDrivenSearch::member(start, task)))
    }

    /// A member that repairs the model's hint, if it has one, from the root of this tree.
    pub(super) fn hint_search(&self, tree: &Tree) -> Option<(Box<dyn Member>, Terms)> {
        let hint = Some(&self.statement.hint).filter(|hint| !hint.is_empty())?;
        let (search, terms) = HintSearch::new(
            tree.clone(),
            self.readout(),
            hint,
            self.options.tuning.optimizing_turn,
        );
        Some((Box::new(search), terms))
    }

    /// One thread's view of the limits.
    pub(super) fn stop(&self) -> Stop {
        self.limits().or_on(self.dismissal.clone())
    }

    /// The limits that the user has set.
    pub(super) fn limits(&self) -> Stop {
        self.options.limits(self.started)
    }

    pub(super) fn posted(&self) -> Result<&Posted, Stopped> {
        self.root.as_ref().map(|root| &root.posted).ok_or(Stopped)
    }

    /// A new search with the givens propagated on level 0, or `None` if that fails.
    pub(super) fn tree(&self) -> Result<Option<Tree>, Stopped> {
        self.tree_maker()()
    }

    /// As [`tree`](Self::tree), whatever the projection.
    pub(super) fn whole_tree(&self) -> Result<Option<Tree>, Stopped> {
        let root = self.root.as_ref().ok_or(Stopped)?;
        root.tree(&self.options, self.statement.domains.len(), None, self.stop())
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
            (packing.prunes_enough || !self.options.tuning.checks_kernel_strength)
                && packing.vars.iter().all(is_shown)
        }))
    }

    /// How the trees and the packings of this query are read.
    pub(super) fn readout(&self) -> Readout {
        Readout::new(
            self.statement.domains.len(),
            self.posted().ok().and_then(|posted| posted.cost),
        )
    }

    pub(super) fn solution(&self, raw: RawSolution) -> Solution {
        Solution::new(&self.statement, raw.values, raw.cost)
    }

    /// Records some progress, and tells the user if it is time to.
    pub(super) fn report(&self, change: impl FnOnce(&mut Progress)) {
        let Some(on_progress) = &self.options.on_progress else { return };
        let mut progress = lock(&self.progress);
        change(&mut progress);
        let elapsed = self.started.elapsed();
        if elapsed >= progress.elapsed + self.options.tuning.progress_interval {
            progress.elapsed = elapsed;
            on_progress(&progress);
        }
    }

    /// Records that a share of the whole search is done.
    pub(super) fn report_share(&self, nodes: u64, share: f64) {
        self.report(|progress| {
            progress.nodes += nodes;
            progress.fraction = Some((progress.fraction.unwrap_or(0.0) + share).clamp(0.0, 1.0));
        });
    }

    /// Stops the clock. There is no outcome if the search has found a mistake in the model.
    pub(super) fn outcome(
        &self,
        status: Status,
        count: impl Into<Count>,
        mut statistics: Statistics,
    ) -> Result<Outcome, Error> {
        if let Some(space) = self.posted().ok().and_then(|posted| posted.space.as_ref())
            && statistics.engine == Statistics::default().engine
        {
            statistics.add_space(space);
        }
        statistics.elapsed = self.started.elapsed();
        self.options.fault.or(Ok(Outcome {
            status,
            count: count.into(),
            solution: None,
            bound: None,
            statistics,
        }))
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

/// Locks what a question's threads share. If one has panicked, the panic is passed on elsewhere.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
