//! A solver's options, and the methods that set them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::tuning::Tuning;
use super::{Progress, Solver};
use crate::error::Error;
use crate::fact::Fact;
use crate::propagation::{CancelToken, Fault, Stop};
use crate::search::Restarts;
use crate::var::{IntVar, VarId, int_vars};

/// Which engines may search. The answers are the same with any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The packed kernel where it fits the model, and the general engine elsewhere.
    #[default]
    Auto,
    /// Only the general engine.
    General,
}

type OnProgress = dyn Fn(&Progress) + Send + Sync;

#[derive(Clone)]
pub(super) struct Options {
    pub(super) threads: usize,
    pub(super) time_limit: Option<Duration>,
    pub(super) token: Option<CancelToken>,
    pub(super) fault: Fault,
    pub(super) on_progress: Option<Arc<OnProgress>>,
    pub(super) limit: u128,
    pub(super) gap: f64,
    pub(super) seed: u64,
    pub(super) engine: Engine,
    pub(super) symmetry: bool,
    pub(super) simd: bool,
    pub(super) cache_bytes: usize,
    pub(super) learning: bool,
    pub(super) restarts: Option<Restarts>,
    pub(super) free_search: bool,
    pub(super) up_to_symmetry: bool,
    pub(super) givens: Vec<Fact>,
    /// In order, without repeats.
    pub(super) projection: Option<Vec<VarId>>,
    pub(super) code_name: Option<Arc<str>>,
    pub(super) tuning: &'static Tuning,
}

impl Options {
    /// The limits that the user has set on a question that was asked at this time.
    pub(super) fn limits(&self, started: Instant) -> Stop {
        let deadline = self.time_limit.and_then(|limit| started.checked_add(limit));
        self.token.iter().cloned().fold(Stop::at(deadline).or_at(&self.fault), Stop::or_on)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 1,
            time_limit: None,
            token: None,
            fault: Fault::default(),
            on_progress: None,
            limit: u128::MAX,
            gap: 0.0,
            seed: 0,
            engine: Engine::Auto,
            symmetry: true,
            simd: true,
            cache_bytes: 1 << 30,
            learning: true,
            restarts: None,
            free_search: false,
            up_to_symmetry: false,
            givens: Vec::new(),
            projection: None,
            code_name: None,
            tuning: &Tuning::DEFAULT,
        }
    }
}

impl Solver {
    pub(super) fn edit(&mut self) -> &mut Options {
        Arc::make_mut(&mut self.options)
    }

    fn set(&mut self, change: impl FnOnce(&mut Options)) -> &mut Self {
        change(self.edit());
        self
    }

    /// How many threads count, list and optimise, from 1 (the default) to 1,024.
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.set(|options| options.threads = threads.clamp(1, 1024))
    }

    /// How long each question may take, from when it is asked. `None` lifts the limit.
    pub fn time_limit(&mut self, limit: impl Into<Option<Duration>>) -> &mut Self {
        self.set(|options| options.time_limit = limit.into())
    }

    /// Stops every question once the token is cancelled. It replaces any earlier token, and `None`
    /// takes that away.
    pub fn cancel_token(&mut self, token: impl Into<Option<CancelToken>>) -> &mut Self {
        self.set(|options| options.token = token.into())
    }

    /// Calls `report` about ten times a second during a long question, on any of its threads.
    pub fn on_progress(&mut self, report: impl Fn(&Progress) + Send + Sync + 'static) -> &mut Self {
        self.set(|options| options.on_progress = Some(Arc::new(report)))
    }

    /// Ends a count, a listing or an optimisation at this many solutions. `None` lifts the limit.
    /// A limit of 0 proves nothing, so its answer is [`Stopped`](crate::Status::Stopped).
    pub fn limit(&mut self, solutions: impl Into<Option<u128>>) -> &mut Self {
        self.set(|options| options.limit = solutions.into().unwrap_or(u128::MAX))
    }

    /// Ends an optimisation, as [`WithinGap`](crate::Status::WithinGap), once its
    /// [gap](crate::Outcome::gap) is no more than this: 0.01 is 1%. The default is 0.
    pub fn gap(&mut self, gap: f64) -> &mut Self {
        self.set(|options| options.gap = gap)
    }

    /// The seed of the search's random choices. The default is 0.
    pub fn seed(&mut self, seed: u64) -> &mut Self {
        self.set(|options| options.seed = seed)
    }

    /// Which engines may search.
    pub fn engine(&mut self, engine: Engine) -> &mut Self {
        self.set(|options| options.engine = engine)
    }

    /// Whether counting uses symmetries, as by default: those that the model
    /// [declares](crate::Model::symmetry), and those that a count finds once it has lasted some 30 ms.
    pub fn symmetry(&mut self, is_used: bool) -> &mut Self {
        self.set(|options| options.symmetry = is_used)
    }

    /// The most memory in which a count remembers the remainders that it has counted, for all
    /// threads together. It is taken only as it is needed. The default is 1 GiB, and 0 turns the
    /// cache off. A count that is joined, as N-Queens is, keeps its lists within the same memory, but
    /// may take 16 MiB a thread in any case. Counts are the same with any.
    pub fn cache_size(&mut self, bytes: usize) -> &mut Self {
        self.set(|options| options.cache_bytes = bytes)
    }

    /// Whether [`first`](Self::first), [`unique`](Self::unique), [`explain`](Self::explain) and
    /// [`optimize`](Self::optimize) learn clauses from their conflicts, as by default.
    pub fn learning(&mut self, is_used: bool) -> &mut Self {
        self.set(|options| options.learning = is_used)
    }

    /// Whether the packed kernel uses the processor's vector instructions, as by default.
    pub fn simd(&mut self, is_used: bool) -> &mut Self {
        self.kernel = Default::default();
        self.set(|options| options.simd = is_used)
    }

    /// When a search for some solutions, or for the best, starts again. By default it does so at
    /// growing intervals, or never if it is following the model's [branchers](crate::Model::branch).
    /// `None` goes back to that.
    pub fn restarts(&mut self, restarts: impl Into<Option<Restarts>>) -> &mut Self {
        self.set(|options| options.restarts = restarts.into())
    }

    /// Takes the model's [branchers](crate::Model::branch) as a hint only, which lets the solver use
    /// its own orders, the packed kernel and, for listing, threads. Counting always does so.
    pub fn free_search(&mut self, is_free: bool) -> &mut Self {
        self.set(|options| options.free_search = is_free)
    }

    /// Whether counts and listings take one solution from each class of symmetric ones. Only the
    /// symmetries that map the givens onto the givens, and the projection onto itself, make
    /// classes. The listing is in the solver's own order, whatever the model's branchers.
    ///
    /// The symmetries that the model [declares](crate::Model::symmetry) say what the classes are. A
    /// question is then refused if it has a given on a variable that none of them lists, or projects on
    /// such a variable and on only some of the listed ones.
    ///
    /// If it declares none, they are all the maps on the facts `x = v` that take each rule to a rule. A
    /// rule on two variables counts by the pairs that it forbids. Sums, logic, tables, small closures,
    /// all-different, counts and exact covers count by their form. Any other rule must go to one of its
    /// kind, argument by argument, so declare the symmetries that such a rule hides.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let ring = model.ints(6, 0..3);
    /// (0..6).for_each(|at| model.require(ring[at].differs_from(ring[(at + 1) % 6])));
    /// let mut solver = model.solver()?;
    /// assert_eq!(solver.count()?.exact(), Some(66));
    /// assert_eq!(solver.up_to_symmetry(true)?.count()?.exact(), Some(4));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn up_to_symmetry(&mut self, is_wanted: bool) -> Result<&mut Self, Error> {
        Ok(self.set(|options| options.up_to_symmetry = is_wanted))
    }

    /// Sets the givens: facts that hold for the questions that follow. They replace the earlier ones.
    pub fn assume(&mut self, givens: impl IntoIterator<Item = Fact>) -> Result<&mut Self, Error> {
        // A run of questions mostly has about as many givens each time.
        let mut facts = Vec::with_capacity(self.options.givens.len() + 1);
        givens.into_iter().for_each(|given| facts.push(given));
        facts.iter().try_for_each(|&given| self.statement.check_fact(given))?;
        Ok(self.set(|options| options.givens = facts))
    }

    /// Has counts and listings take solutions as the same unless they differ on these variables.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let (x, y) = (model.int(0..4), model.int(0..4));
    /// model.require(x.below(y));
    /// assert_eq!(model.solver()?.project([x])?.count()?.exact(), Some(3));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn project(
        &mut self,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
    ) -> Result<&mut Self, Error> {
        let vars = int_vars(vars);
        vars.iter().try_for_each(|&var| self.statement.check(var))?;
        let mut ids: Vec<_> = vars.iter().map(|var| var.id).collect();
        ids.sort_unstable();
        ids.dedup();
        Ok(self.set(|options| options.projection = Some(ids)))
    }

    /// Takes back [`project`](Self::project): all variables tell solutions apart again.
    pub fn unproject(&mut self) -> &mut Self {
        self.set(|options| options.projection = None)
    }
}
