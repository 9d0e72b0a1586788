//! A draft's solvers, and the questions that are asked of a puzzle in the making.

use csp::{Fact, Outcome, Reasoning, Solution, Solver, Status};

use crate::cli::compiled::{Compiled, tell_apart_by, values};
use crate::cli::failure::Failure;
use crate::cli::pipeline::UNFINISHED;
use crate::cli::record::Stats;
use crate::cli::session::Session;
use crate::cli::totals::Totals;
use crate::puzzle::{Commission, Dice, Difficulty, Draft};

/// A puzzle, and a solution of it.
pub struct Candidate {
    pub clues: Vec<Option<i64>>,
    pub solution: Vec<i64>,
}

pub struct Setter {
    pub draft: Draft,
    solver: Solver,
    /// With the draft's taste as well, if it has any.
    drawer: Option<Solver>,
    /// Whether the draft has made no random choice.
    is_reusable: bool,
    stats: Stats,
    /// The values that have been counted without search, which no statistics show.
    reasoned: u64,
}

impl Setter {
    /// The setter of a new draft, or the one in the cache if that would be the same.
    pub fn cached<'a>(
        cache: &'a mut Option<Self>,
        commission: &Commission,
        dice: &mut Dice,
        Session { flags, stop }: &Session,
    ) -> Result<&'a mut Self, Failure> {
        if let Some(setter) = cache.take().filter(|setter| setter.is_reusable) {
            return Ok(cache.insert(setter));
        }
        let mut model = csp::Model::new();
        let mut draft = (commission.draft)(&mut model, dice);
        if draft.grid.is_some_and(|grid| grid.cells().len() > draft.solution.len()) {
            return Err(Failure::Other("the draft's solution lacks some cells of its grid".into()));
        }
        let mut solver = Compiled::solver(&model, flags, stop)?;
        tell_apart_by(&draft.solution, &model, &mut solver)?;
        let has_taste = !draft.taste.is_empty();
        draft.taste.drain(..).for_each(|rule| model.require(rule));
        let drawer = has_taste.then(|| Compiled::solver(&model, flags, stop)).transpose()?;
        let (is_reusable, stats) = (dice.rolls == 0, Stats::default());
        Ok(cache.insert(Self { draft, solver, drawer, is_reusable, stats, reasoned: 0 }))
    }

    /// Hands in the statistics since the last call, and returns a measure of that work.
    pub fn effort(&mut self, totals: &mut Totals) -> u64 {
        let stats = std::mem::take(&mut self.stats);
        totals.add(&Totals { stats, ..Totals::default() });
        stats.nodes + stats.propagations + std::mem::take(&mut self.reasoned)
    }

    fn note(&mut self, outcome: &Outcome) -> Result<(), Failure> {
        self.stats = self.stats + outcome.statistics().into();
        if outcome.status() == Status::Stopped { Err(UNFINISHED) } else { Ok(()) }
    }

    /// A random solution that has these facts, with all its clues.
    pub fn draw(&mut self, facts: Vec<Fact>, seed: u64) -> Result<Option<Candidate>, Failure> {
        let outcome =
            self.drawer.as_mut().unwrap_or(&mut self.solver).assume(facts)?.random(seed)?;
        self.note(&outcome)?;
        let Draft { clues, solution, absent, .. } = &self.draft;
        let clue = |value| Some(value).filter(|_| Some(value) != *absent);
        Ok(outcome.solution().map(|found| Candidate {
            clues: values(clues, found).into_iter().map(clue).collect(),
            solution: values(solution, found),
        }))
    }

    fn assume(&mut self, clues: &[Option<i64>], more: Option<Fact>) -> Result<(), Failure> {
        let fact =
            |(&var, clue): (_, &Option<_>)| Some(Fact::equal(var, clue.or(self.draft.absent)?));
        self.solver.assume(self.draft.clues.iter().zip(clues).filter_map(fact).chain(more))?;
        Ok(())
    }

    /// A solution of a puzzle that also has this fact.
    pub fn solve(
        &mut self,
        clues: &[Option<i64>],
        fact: Fact,
    ) -> Result<Option<Vec<i64>>, Failure> {
        self.assume(clues, Some(fact))?;
        let outcome = self.solver.first()?;
        self.note(&outcome)?;
        Ok(outcome.solution().map(|found| values(&self.draft.solution, found)))
    }

    /// Two solutions of a puzzle, or as many as it has.
    pub fn two_solutions(&mut self, clues: &[Option<i64>]) -> Result<Vec<Vec<i64>>, Failure> {
        self.assume(clues, None)?;
        let mut solutions = self.solver.limit(2).solutions();
        let read = |found: Solution| values(&self.draft.solution, &found);
        let found = solutions.by_ref().map(read).collect();
        self.note(&solutions.finish()?)?;
        Ok(found)
    }

    /// How many values each variable of the solution has left.
    pub fn values_left(
        &mut self,
        clues: &[Option<i64>],
        reasoning: Reasoning,
    ) -> Result<Vec<u64>, Failure> {
        /// Looking ahead takes about so many runs of a propagator for each variable.
        const COST_OF_LOOKING: u64 = 32;
        self.assume(clues, None)?;
        let each = if reasoning == Reasoning::Lookahead { COST_OF_LOOKING } else { 4 };
        self.reasoned += each * self.draft.solution.len() as u64;
        self.solver.values_left(&self.draft.solution, reasoning)?.ok_or(UNFINISHED)
    }

    /// The variables that the reasoning of a grade leaves open, in a puzzle with one solution.
    pub fn unsolved(
        &mut self,
        clues: &[Option<i64>],
        by: Difficulty,
    ) -> Result<Vec<usize>, Failure> {
        let left = match by {
            Difficulty::Easy => self.values_left(clues, Reasoning::Propagation)?,
            Difficulty::Medium => self.values_left(clues, Reasoning::Lookahead)?,
            Difficulty::Hard => Vec::new(),
        };
        Ok((0..left.len()).filter(|&at| left[at] > 1).collect())
    }

    pub fn grade(&mut self, clues: &[Option<i64>]) -> Result<Difficulty, Failure> {
        for grade in [Difficulty::Easy, Difficulty::Medium] {
            if self.unsolved(clues, grade)?.is_empty() {
                return Ok(grade);
            }
        }
        Ok(Difficulty::Hard)
    }
}
