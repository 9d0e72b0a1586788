//! Finds out why a model has no solution: from the givens of the final conflict and all the named
//! rules, it leaves some out until none can be.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use super::{Options, Outcome, Solver, Stage, Status};
use crate::error::Error;
use crate::fact::Fact;
use crate::model::Solution;
use crate::propagation::Stop;
use crate::search::{Answer, Budget, Learner, Statistics};

/// The answer of [`Solver::explain`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// There is nothing to explain: here is a solution.
    Solvable(Solution),
    /// There is no solution, for this reason.
    Unsolvable(Explanation),
    /// The search was stopped before it knew which.
    Unknown,
}

/// Named rules and givens that cannot all hold, along with the domains and the unnamed rules.
///
/// It displays as a line for each given, in the words of its variable's
/// [name](crate::Model::name), and then a line for each rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    rules: Vec<String>,
    givens: Vec<Fact>,
    /// The givens in words.
    descriptions: Vec<String>,
    is_minimal: bool,
}

impl Explanation {
    /// The names of the rules, in the order in which they were stated.
    pub fn rules(&self) -> &[String] {
        &self.rules
    }

    /// The givens, in the order in which they were assumed.
    pub fn givens(&self) -> &[Fact] {
        &self.givens
    }

    /// Whether it is proved that leaving out any one allows a solution. Only a limit prevents that.
    pub fn is_minimal(&self) -> bool {
        self.is_minimal
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&[&self.descriptions[..], &self.rules].concat().join("\n"))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Suspect {
    Rule(Arc<str>),
    Given(Fact),
}

impl Solver {
    /// Says why there is no solution: which [named rules](crate::Model::require_named) and
    /// [givens](Self::assume) conflict. The objective and the soft rules play no part.
    ///
    /// ```
    /// use csp::{Model, Verdict};
    ///
    /// let mut model = Model::new();
    /// let hour = model.int(0..24);
    /// model.require_named("after lunch", hour.at_least(13));
    /// model.require_named("in daylight", hour.at_most(18));
    /// model.require_named("before noon", hour.below(12));
    /// let Verdict::Unsolvable(why) = model.solver()?.explain()? else { panic!() };
    /// assert_eq!(why.rules(), ["after lunch", "before noon"]);
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn explain(&mut self) -> Result<Verdict, Error> {
        let names =
            self.statement.rules.iter().filter_map(|rule| rule.name.clone().map(Suspect::Rule));
        let mut suspects: Vec<_> =
            names.chain(self.options.givens.iter().copied().map(Suspect::Given)).collect();
        let mut known = HashSet::new();
        suspects.retain(|suspect| known.insert(suspect.clone()));
        let mut trial = Trial::new(self, &suspects);
        match trial.solve(&suspects)? {
            Outcome { solution: Some(solution), .. } => return Ok(Verdict::Solvable(solution)),
            Outcome { status: Status::Stopped, .. } => return Ok(Verdict::Unknown),
            outcome => self.keep_core(&mut suspects, &outcome, trial.limits()),
        }
        let is_minimal = trial.shrink(&mut suspects)?;
        let (mut rules, mut givens) = (Vec::new(), Vec::new());
        for suspect in suspects {
            match suspect {
                Suspect::Rule(name) => rules.push(name.to_string()),
                Suspect::Given(fact) => givens.push(fact),
            }
        }
        let descriptions = givens.iter().map(|&given| self.statement.describe(given)).collect();
        Ok(Verdict::Unsolvable(Explanation { rules, givens, descriptions, is_minimal }))
    }

    /// Drops the givens that play no part in the final conflict of a search that assumes them, if
    /// that ends within a few times the work of the `refutation`.
    fn keep_core(&self, suspects: &mut Vec<Suspect>, refutation: &Outcome, stop: Stop) {
        /// Leaving givens out takes many searches, so one that spares most of them may be dear.
        const WORK_RATIO: u64 = 16;
        const LEAST_WORK: u64 = 1 << 16;
        if !self.options.learning || self.options.givens.len() < 2 {
            return;
        }
        let Ok((mut learner, _)) = Learner::of(&self.statement, self.options.seed, stop) else {
            return;
        };
        learner.restart(self.options.givens.iter().copied());
        let Statistics { nodes, propagations, .. } = refutation.statistics;
        let work = learner.work() + LEAST_WORK + WORK_RATIO * (nodes + propagations);
        let core: HashSet<Fact> = match learner.search(Budget { work, conflicts: u64::MAX }) {
            Ok(Answer::Refuted(given)) => learner.core(given).into_iter().collect(),
            Ok(Answer::Exhausted) => HashSet::new(),
            _ => return,
        };
        suspects.retain(|suspect| !matches!(suspect, Suspect::Given(fact) if !core.contains(fact)));
    }
}

/// Solves the model with only some of the suspects, all under one clock.
struct Trial<'a> {
    whole: &'a Solver,
    started: Instant,
    /// Kept for as long as only the givens change, with the names of its rules.
    solver: Solver,
    names: HashSet<Arc<str>>,
}

fn names_of(suspects: &[Suspect]) -> HashSet<Arc<str>> {
    suspects
        .iter()
        .filter_map(
            |suspect| if let Suspect::Rule(name) = suspect { Some(name.clone()) } else { None },
        )
        .collect()
}

impl<'a> Trial<'a> {
    fn new(whole: &'a Solver, suspects: &[Suspect]) -> Self {
        Self { whole, started: Instant::now(), solver: whole.clone(), names: names_of(suspects) }
    }

    fn limits(&self) -> Stop {
        self.whole.options.limits(self.started)
    }

    fn solve(&mut self, suspects: &[Suspect]) -> Result<Outcome, Error> {
        let names = names_of(suspects);
        if names != self.names {
            let statement = self.whole.statement.keeping(|name| names.contains(name));
            (self.solver.statement, self.solver.stage) = (statement.into(), Stage::Stated);
            self.names = names;
        }
        let givens = suspects.iter().filter_map(|suspect| {
            if let Suspect::Given(fact) = suspect { Some(*fact) } else { None }
        });
        let time_limit =
            self.whole.options.time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()));
        let options = Options {
            givens: givens.collect(),
            time_limit,
            free_search: true,
            ..(*self.whole.options).clone()
        };
        self.solver.options = options.into();
        self.solver.first()
    }

    /// Drops ever smaller runs of the suspects, as long as the rest still conflict. They do at
    /// every moment, so a stop leaves a true explanation. Returns whether it got to the end.
    fn shrink(&mut self, suspects: &mut Vec<Suspect>) -> Result<bool, Error> {
        let mut length = suspects.len();
        loop {
            length = length.min(suspects.len()).div_ceil(2);
            let mut end = suspects.len();
            while end > 0 {
                let start = end.saturating_sub(length);
                let rest = [&suspects[..start], &suspects[end..]].concat();
                match self.solve(&rest)?.status {
                    Status::Unsatisfiable => *suspects = rest,
                    Status::Stopped => return Ok(false),
                    _ => {}
                }
                end = start;
            }
            if length <= 1 {
                return Ok(true);
            }
        }
    }
}
