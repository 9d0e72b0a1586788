//! Long runs: a count or an optimisation as a value that can be split, paused, stored and merged.
//!
//! Work is what has been found and the units that are left. A unit names only the model's own
//! variables and means the same to any search, so work does not depend on the threads, the
//! processor or the heuristics of the release that made it.

mod code;
mod counting;
mod fingerprint;
mod older;
mod optimizing;
mod text;
mod tiles;

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use super::count::Tally;
use super::pool::{Pool, Worker};
use super::query::Interruption;
use super::{Engine, Outcome, Query, Solver, Statistics, Status};
use crate::count::Count;
use crate::error::Error;
use crate::model::Solution;
use crate::search::Unit;
use crate::sorting::Arrange;
use code::Code;
use older::Translation;
#[cfg(test)]
pub(super) use text::checksum;

/// The question that [`Work`] answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// That of [`Solver::count`].
    Count,
    /// That of [`Solver::optimize`].
    Optimize,
}

/// Some parts of a count or an optimisation: what they have found, and what is left of them.
///
/// [`Solver::split`] makes the parts, [`Solver::resume`] works on them and [`merge`](Self::merge)
/// puts them together. `to_string` stores work as lines of ASCII, and `parse` restores it, in this
/// release or any later one.
///
/// ```
/// use csp::{Goal, Model, Work, all_different};
///
/// let mut model = Model::new();
/// let seats = model.ints(6, 0..6);
/// model.require(all_different(&seats));
/// let mut solver = model.solver()?;
///
/// let mut parts = solver.split(Goal::Count, 3)?.expect("nothing stops this solver");
/// let mut whole = parts.remove(0);
/// assert_eq!(solver.resume(&mut whole)?.exact(), None);
/// for part in parts {
///     // This could be another machine, with a solver of its own.
///     let mut part: Work = part.to_string().parse()?;
///     let _ = solver.resume(&mut part)?;
///     whole.merge(&part)?;
/// }
/// assert_eq!(whole.outcome()?.exact(), Some(720));
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Work {
    goal: Goal,
    /// The fingerprint of the model and the request.
    question: u64,
    /// That of the model's closures and propagators, if it has any and the work has recorded it.
    code: Option<u64>,
    split: Split,
    /// Which of the split's parts it holds. The shares of each part's units began as 1 in all.
    parts: BTreeSet<usize>,
    limit: u128,
    tally: Tally,
    best: Option<Best>,
    units: VecDeque<Unit>,
}

/// One way of cutting a question into parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Split {
    parts: usize,
    fingerprint: u64,
}

/// The best solution so far.
#[derive(Clone, Debug)]
struct Best {
    /// The objective, negated if it is maximised.
    cost: i64,
    objective: i64,
    /// Of the model's own variables, from the first.
    values: Vec<i64>,
}

impl Work {
    /// The most parts that a question can be split into.
    pub const MOST_PARTS: usize = 100_000;

    /// Whether nothing is left to search in the parts that it holds.
    pub fn is_finished(&self) -> bool {
        self.units.is_empty()
    }

    /// A guess at how much of the parts that it holds is done, from 0 to 1.
    pub fn fraction_done(&self) -> f64 {
        let left: f64 = self.units.iter().map(Unit::whole_share).sum();
        (1.0 - left / self.parts.len() as f64).clamp(0.0, 1.0)
    }

    /// The objective of the best solution so far.
    pub fn objective(&self) -> Option<i64> {
        self.best.as_ref().map(|best| best.objective)
    }

    /// What it has found and proved. This needs no model, and so has no solution and no
    /// statistics; [`Solver::resume`] gives the best solution, at once if the work is finished.
    pub fn outcome(&self) -> Result<Outcome, Error> {
        let is_all = self.is_finished() && self.parts.len() == self.split.parts;
        let found = self.tally.at_least();
        let count = match self.goal {
            Goal::Optimize => u64::from(self.best.is_some()).into(),
            Goal::Count if found.reaches(self.limit) => self.limit.into(),
            Goal::Count if is_all => self.tally.total()?,
            Goal::Count => found,
        };
        let status = match Status::of_total(&count, self.limit, !is_all) {
            Status::Stopped if self.is_finished() => Status::PartDone,
            Status::Complete if self.goal == Goal::Optimize => Status::Optimal,
            status => status,
        };
        let bound = self.objective().filter(|_| status == Status::Optimal);
        Ok(Outcome { status, count, solution: None, bound, statistics: Statistics::default() })
    }

    /// Takes in other parts of the same split, finished or not. After an error nothing has changed.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        if (self.goal, self.question, self.limit) != (other.goal, other.question, other.limit)
            || self.code.zip(other.code).is_some_and(|(own, other)| own != other)
        {
            return Err(fingerprint::mismatch());
        }
        if (self.split, self.tally.group_order) != (other.split, other.tally.group_order) {
            return Err(Error::InvalidWork("the search was split in another way".into()));
        }
        if let Some(part) = other.parts.iter().find(|part| self.parts.contains(part)) {
            return Err(Error::InvalidWork(format!("part {part} is repeated")));
        }
        self.code = self.code.or(other.code);
        self.parts.extend(&other.parts);
        self.tally.absorb(&other.tally);
        let bests = self.best.take().into_iter().chain(other.best.clone());
        self.best = bests.min_by_key(|best| best.cost);
        self.units.extend(other.units.iter().cloned());
        Ok(())
    }

    /// Has a pool search until it is time to pause, and calls `between` as [`Pool::run`] does.
    fn search_for(&mut self, pool: &Pool<impl Worker>, length: Duration, between: impl FnMut()) {
        pool.run(&mut self.units, Some(pause_after(length)), between);
    }
}

/// When to pause a search that begins now. No length overflows the clock.
fn pause_after(length: Duration) -> Instant {
    const LONGEST: Duration = Duration::from_secs(1 << 30);
    Instant::now() + length.min(LONGEST)
}

/// A question that has been cut up, before its units are given to the parts.
struct Partition {
    question: u64,
    best: Option<Best>,
    /// What has been counted outside the units, which goes to the first part.
    tally: Tally,
    units: Vec<Unit>,
}

impl Partition {
    /// The most units, beyond which each part gets fewer than it should.
    const MOST_UNITS: usize = 1 << 17;

    /// Gives each unit in turn to the part that has the least so far.
    fn distribute(self, goal: Goal, code: Option<u64>, limit: u128, parts: usize) -> Vec<Work> {
        let Self { question, best, mut tally, units } = self;
        let fingerprint = fingerprint::of_units(&units);
        let (split, mut given) = (Split { parts, fingerprint }, vec![Vec::new(); parts]);
        // The bits of positive floats sort as the floats do.
        let mut loads: BTreeSet<(u64, usize)> = (0..parts).map(|part| (0, part)).collect();
        for (at, unit) in units.iter().enumerate() {
            let (load, part) = loads.pop_first().unwrap_or_default();
            loads.insert(((f64::from_bits(load) + unit.share).to_bits(), part));
            given[part].push(at);
        }
        let mut units: Vec<_> = units.into_iter().map(Some).collect();
        let work = |(part, given): (usize, Vec<usize>)| {
            let mut own = VecDeque::with_capacity(given.len());
            own.extend(given.iter().filter_map(|&at| units[at].take()));
            let load: f64 = own.iter().map(|unit| unit.share).sum();
            own.iter_mut().for_each(|unit| unit.share /= load);
            let (parts, best, tally) = ([part].into(), best.clone(), tally.take_sums());
            Work { goal, question, code, split, parts, limit, tally, best, units: own }
        };
        given.into_iter().enumerate().map(work).collect()
    }
}

/// Units that have these bits, with shares to match, in the order to distribute them in.
fn largest_first(mut units: Vec<(Unit, f32)>) -> Vec<Unit> {
    /// About how many times a search doubles with each further bit.
    const GROWTH: f32 = 0.4;
    // It is within a tenth, and unlike the standard one it is the same on every processor.
    let exp2 = |power: f32| f32::from_bits(((power.max(-100.0) + 127.0) * (1 << 23) as f32) as u32);
    units.arrange_by(|a, b| b.1.total_cmp(&a.1));
    let most = units.first().map_or(0.0, |&(_, bits)| bits);
    let weigh =
        |(unit, bits): (Unit, f32)| Unit { share: exp2(GROWTH * (bits - most)).into(), ..unit };
    units.into_iter().map(weigh).collect()
}

/// One call of [`Solver::resume_with`].
struct Session<'a> {
    query: &'a Query,
    work: &'a mut Work,
    every: Duration,
    on_pause: &'a mut dyn FnMut(&Work, &Statistics),
    /// Up to the last pause.
    statistics: Statistics,
}

impl Session<'_> {
    /// Checks that the work is of the question that has this fingerprint.
    fn admit(&mut self, question: u64) -> Result<(), Interruption> {
        let variables = self.query.statement.domains.len();
        let fits =
            self.work.units.iter().all(|unit| unit.variables().all(|id| id.index() < variables))
                && self.work.best.as_ref().is_none_or(|best| best.values.len() + 1 == variables);
        if self.work.question != question || !fits {
            return Err(fingerprint::mismatch().into());
        }
        match (self.work.code, Code::of(self.query)?.fingerprint()) {
            (None, code) => self.work.code = code.unwrap_or(None),
            (stored, code) if code.clone()? != stored => {
                let why = "the work is for a model whose closures or propagators differ";
                return Err(Error::InvalidWork(why.into()).into());
            }
            _ => {}
        }
        self.query.report_share(0, self.work.fraction_done());
        Ok(())
    }

    fn goes_on(&self) -> bool {
        !self.work.is_finished() && !self.query.stop().is_due()
    }

    fn pause(&mut self, statistics: Statistics) {
        self.statistics = Statistics { elapsed: self.query.started.elapsed(), ..statistics };
        (self.on_pause)(self.work, &self.statistics);
    }
}

impl Solver {
    /// Names the code that stored [`Work`] cannot read: your own propagators, and closures over more
    /// than 65,536 combinations of values. A model that has any is not [split](Self::split) without
    /// a name, and its work resumes only under the same one. Put into it all that decides what the
    /// code allows, such as a version and the parameters that it captures.
    ///
    /// ```
    /// let (mut model, gap) = (csp::Model::new(), 7);
    /// let (x, y) = (model.int(0..1000), model.int(0..1000));
    /// model.require(csp::binary(&x, &y, move |x, y| x.abs_diff(y) > gap));
    /// let mut solver = model.solver()?;
    /// assert!(solver.split(csp::Goal::Count, 1).is_err());
    /// assert!(solver.name_code(format!("over {gap} apart")).split(csp::Goal::Count, 1).is_ok());
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn name_code(&mut self, name: impl Into<String>) -> &mut Self {
        self.edit().code_name = Some(name.into().into());
        self
    }

    /// Cuts a question into `parts` pieces of about equal [`Work`], or gives `None` if it is
    /// stopped first. One part is the whole question, ready to be paused and stored.
    ///
    /// Within one release, the parts depend on the model, the request and the use of
    /// [symmetry](Self::symmetry), and on nothing else: each machine can split the question itself
    /// and keep its own part.
    pub fn split(&mut self, goal: Goal, parts: usize) -> Result<Option<Vec<Work>>, Error> {
        if !(1..=Work::MOST_PARTS).contains(&parts) {
            let why = format!("a question splits into 1 to {} parts", Work::MOST_PARTS);
            return Err(Error::InvalidRequest(why));
        }
        let kept = self.options.clone();
        // One part need agree with no other, and a search would be slow on the tiles of a join.
        let engine = if parts == 1 && goal == Goal::Count { kept.engine } else { Engine::Auto };
        let query = self.seed(0).engine(engine).query();
        self.options = kept;
        let parts = query.map_err(Interruption::Error).and_then(|query| {
            let code = Code::of(&query)?.fingerprint()?;
            let partition = match goal {
                Goal::Count => counting::cut(&query, parts)?,
                Goal::Optimize => optimizing::cut(&query, parts)?,
            };
            Ok(partition.distribute(goal, code, self.options.limit, parts))
        });
        match parts {
            Ok(parts) => Ok(Some(parts)),
            Err(Interruption::Stopped) => self.options.fault.or(Ok(None)),
            Err(Interruption::Error(error)) => Err(error),
        }
    }

    /// Whether some work is for this model's variables and rules, and for this request. A program whose
    /// model has changed can tell by this which of its versions is to [resume](Self::resume) the work.
    pub fn is_question_of(&self, work: &Work) -> Result<bool, Error> {
        let query = &Query::new(self.statement.clone(), self.options.clone(), &self.kernel);
        Ok(fingerprint::of(query, work.goal)? == work.question
            || Translation::both_ways(query, work)?.is_some())
    }

    /// Goes on with some work until it is finished or the solver is stopped, and leaves in it
    /// what is then found and left. The outcome includes what was found before.
    ///
    /// Work for another model, or for other givens, limit, projection or classes, is an
    /// [`Error::InvalidWork`]. So is work for a closure that gives other answers, or for code of
    /// another [name](Self::name_code).
    pub fn resume(&mut self, work: &mut Work) -> Result<Outcome, Error> {
        self.resume_with(work, Duration::MAX, |_, _| {}, |_| {})
    }

    /// As [`resume`](Self::resume), and pauses `every` so often, and when the search ends, to show
    /// `on_pause` the work as it stands and the statistics of this call. An optimisation gives
    /// `on_better` the best solution so far and then each better one. Both run on this thread.
    pub fn resume_with(
        &mut self,
        work: &mut Work,
        every: Duration,
        mut on_pause: impl FnMut(&Work, &Statistics),
        mut on_better: impl FnMut(&Solution),
    ) -> Result<Outcome, Error> {
        let query = &self.hinted_query()?;
        let Some([to_values, back]) = Translation::both_ways(query, work)? else {
            return self.run_session(query, work, every, &mut on_pause, &mut on_better);
        };
        let mut translated = to_values.work(work);
        let on_pause = &mut |work: &Work, statistics: &_| on_pause(&back.work(work), statistics);
        let outcome = self.run_session(query, &mut translated, every, on_pause, &mut on_better);
        *work = back.work(&translated);
        outcome
    }

    fn run_session(
        &self,
        query: &Query,
        work: &mut Work,
        every: Duration,
        on_pause: &mut dyn FnMut(&Work, &Statistics),
        on_better: &mut dyn FnMut(&Solution),
    ) -> Result<Outcome, Error> {
        let (goal, statistics) = (work.goal, Statistics::default());
        let mut session = Session { query, work, every, on_pause, statistics };
        let ended = match goal {
            Goal::Count => counting::resume(&mut session),
            Goal::Optimize => optimizing::resume(&mut session, self.strategy(), on_better),
        };
        let (status, count, solution, bound) = match ended {
            Ok(outcome) => (outcome.status, outcome.count, outcome.solution, outcome.bound),
            // The work may not have been checked, so nothing in it is vouched for.
            Err(Interruption::Stopped) => (Status::Stopped, Count::ZERO, None, None),
            Err(Interruption::Error(error)) => return Err(error),
        };
        Ok(Outcome { solution, bound, ..query.outcome(status, count, session.statistics)? })
    }
}
