//! Finds out why a model has no solution. It starts from the givens and the named rules behind the
//! final conflict, and leaves some out until none can be: deletion, with refinement by cores.

mod cores;

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use super::{Options, Outcome, Solver, Stage, Status};
use crate::error::Error;
use crate::fact::Fact;
use crate::model::{Solution, Statement};
use crate::propagation::Stop;
use crate::search::Statistics;
use cores::Cores;

/// The work that a search for a core always has, and what it has for each suspect.
const LEAST_WORK: u64 = 1 << 16;
const WORK_PER_SUSPECT: u64 = 16;
/// A core spares more searches the more suspects there are. So for every so many of them it may also
/// take the work of the dearest plain search, up to a limit. Rules prune less under selectors, so
/// that is halved whenever the learner gives up, until it is asked no more.
const SUSPECTS_PER_SEARCH: u64 = 16;
const MOST_SEARCHES: u64 = 16;
/// Describing unnamed rules was not asked for, so it has only this many times the least work, and
/// twice that of the search that found no solution.
const SEARCHES_TO_DESCRIBE: u64 = 16;
/// How many unnamed rules an explanation displays.
const MOST_SHOWN: usize = 20;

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
/// [name](crate::Model::name), and then a line for each rule. Where it has neither, it shows the
/// [unnamed rules](Self::unnamed_rules) that conflict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    rules: Vec<String>,
    givens: Vec<Fact>,
    /// The givens in words.
    descriptions: Vec<String>,
    unnamed_rules: Vec<String>,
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

    /// If the unnamed rules conflict by themselves: some that do, as the model prints them, or a
    /// variable that has no values. They are as few as a short search could make them.
    pub fn unnamed_rules(&self) -> &[String] {
        &self.unnamed_rules
    }

    /// Whether it is proved that leaving out any named rule or given allows a solution. Only a limit prevents that.
    pub fn is_minimal(&self) -> bool {
        self.is_minimal
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, more) = self.unnamed_rules.split_at(self.unnamed_rules.len().min(MOST_SHOWN));
        f.write_str(&[&self.descriptions[..], &self.rules, shown].concat().join("\n"))?;
        if more.is_empty() { Ok(()) } else { write!(f, "\nand {} more", more.len()) }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Suspect {
    Rule(Arc<str>),
    Given(Fact),
}

/// What a search has shown of some suspects, which are known by their positions.
enum Finding {
    /// These among them conflict.
    Conflict(Vec<usize>),
    Solvable,
    Unknown,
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
        let suspects = suspects(&self.statement, &self.options.givens);
        let mut kept = Vec::from_iter(0..suspects.len());
        let mut trial = Trial::new(self, &suspects);
        match trial.solve(&kept)? {
            Outcome { solution: Some(solution), .. } => return Ok(Verdict::Solvable(solution)),
            Outcome { status: Status::Stopped, .. } => return Ok(Verdict::Unknown),
            _ => trial.start_from_core(&mut kept),
        }
        let is_minimal = shrink(&mut kept, &mut |rest| trial.test(rest))?;
        let unnamed_rules = if kept.is_empty() { trial.unnamed_rules()? } else { Vec::new() };
        let (mut rules, mut givens) = (Vec::new(), Vec::new());
        for at in kept {
            match &suspects[at] {
                Suspect::Rule(name) => rules.push(name.to_string()),
                Suspect::Given(fact) => givens.push(*fact),
            }
        }
        let descriptions = givens.iter().map(|&given| self.statement.describe(given)).collect();
        Ok(Verdict::Unsolvable(Explanation {
            rules,
            givens,
            descriptions,
            unnamed_rules,
            is_minimal,
        }))
    }
}

fn least_work(suspects: &[Suspect]) -> u64 {
    LEAST_WORK + WORK_PER_SUSPECT * suspects.len() as u64
}

/// Each name of a rule and each given, once.
fn suspects(statement: &Statement, givens: &[Fact]) -> Vec<Suspect> {
    let names = statement.rules.iter().filter_map(|rule| rule.name.clone().map(Suspect::Rule));
    let (all, mut known) =
        (names.chain(givens.iter().copied().map(Suspect::Given)), HashSet::new());
    all.filter(|suspect| known.insert(suspect.clone())).collect()
}

/// Drops ever smaller runs of the suspects, as long as the rest still conflict. They do at every
/// moment, so a stop leaves a true explanation. Returns whether it got to the end.
fn shrink(
    kept: &mut Vec<usize>,
    test: &mut dyn FnMut(&[usize]) -> Result<Finding, Error>,
) -> Result<bool, Error> {
    let mut length = kept.len();
    loop {
        length = length.min(kept.len()).div_ceil(2);
        let mut end = kept.len();
        while end > 0 {
            let start = end.saturating_sub(length);
            let first_dropped = kept[start];
            match test(&[&kept[..start], &kept[end..]].concat())? {
                Finding::Conflict(core) => *kept = core,
                Finding::Solvable => {}
                Finding::Unknown => return Ok(false),
            }
            end = kept.partition_point(|&at| at < first_dropped);
        }
        if length <= 1 {
            return Ok(true);
        }
    }
}

/// Solves the model with only some of the suspects, all under one clock.
struct Trial<'a> {
    whole: &'a Solver,
    suspects: &'a [Suspect],
    started: Instant,
    /// Kept for as long as only the givens change, with the names of its rules.
    solver: Solver,
    names: HashSet<Arc<str>>,
    cores: Option<Cores>,
    /// The most work that a search of the `solver` has taken.
    dearest: u64,
    /// How many such searches one for a core is worth.
    worth: u64,
}

fn names_of<'a>(suspects: impl Iterator<Item = &'a Suspect>) -> HashSet<Arc<str>> {
    let name = |suspect: &Suspect| match suspect {
        Suspect::Rule(name) => Some(name.clone()),
        Suspect::Given(_) => None,
    };
    suspects.filter_map(name).collect()
}

impl<'a> Trial<'a> {
    fn new(whole: &'a Solver, suspects: &'a [Suspect]) -> Self {
        let (started, solver, names) = (Instant::now(), whole.clone(), names_of(suspects.iter()));
        let worth = (suspects.len() as u64 / SUSPECTS_PER_SEARCH).clamp(1, MOST_SEARCHES);
        Self { whole, suspects, started, solver, names, cores: None, dearest: 0, worth }
    }

    fn limits(&self) -> Stop {
        self.whole.options.limits(self.started)
    }

    fn cores_of(&self, statement: &Statement, suspects: &[Suspect]) -> Option<Cores> {
        let Options { learning, seed, .. } = *self.whole.options;
        (learning && suspects.len() > 1)
            .then(|| Cores::new(statement, suspects, seed, self.limits()))?
    }

    fn start_from_core(&mut self, kept: &mut Vec<usize>) {
        self.cores = self.cores_of(&self.whole.statement, self.suspects);
        if let Finding::Conflict(core) = self.ask_learner(kept) {
            *kept = core;
        }
    }

    fn ask_learner(&mut self, kept: &[usize]) -> Finding {
        let Some(cores) = self.cores.as_mut().filter(|_| self.worth > 0) else {
            return Finding::Unknown;
        };
        let allowance = least_work(self.suspects) + self.worth * self.dearest;
        let finding = cores.test(kept, cores.work() + allowance);
        self.worth = match finding {
            Finding::Unknown => self.worth / 2,
            _ => MOST_SEARCHES.min(self.worth + 1),
        };
        finding
    }

    /// Where the learner gives up, the whole portfolio is asked, which has presolve too.
    fn test(&mut self, kept: &[usize]) -> Result<Finding, Error> {
        Ok(match self.ask_learner(kept) {
            Finding::Unknown => match self.solve(kept)?.status {
                Status::Unsatisfiable => Finding::Conflict(kept.to_vec()),
                Status::Stopped => Finding::Unknown,
                _ => Finding::Solvable,
            },
            finding => finding,
        })
    }

    fn solve(&mut self, kept: &[usize]) -> Result<Outcome, Error> {
        let suspects = kept.iter().map(|&at| &self.suspects[at]);
        let names = names_of(suspects.clone());
        if names != self.names {
            let statement = self.whole.statement.keeping(|name| names.contains(name));
            (self.solver.statement, self.solver.stage) = (statement.into(), Stage::Stated);
            self.names = names;
        }
        let givens = suspects.filter_map(|suspect| {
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
        let outcome = self.solver.first()?;
        let Statistics { nodes, propagations, .. } = outcome.statistics;
        self.dearest = self.dearest.max(nodes + propagations);
        Ok(outcome)
    }

    /// Some unnamed rules that conflict, in words, given that all of them do.
    fn unnamed_rules(&self) -> Result<Vec<String>, Error> {
        let statement = self.whole.statement.unnamed_by_position();
        let suspects = suspects(&statement, &[]);
        let mut kept = Vec::from_iter(0..suspects.len());
        if let Some(mut cores) = self.cores_of(&statement, &suspects) {
            let work =
                cores.work() + SEARCHES_TO_DESCRIBE * least_work(&suspects) + 2 * self.dearest;
            if let Finding::Conflict(core) = cores.test(&kept, work) {
                kept = core;
                shrink(&mut kept, &mut |rest| Ok(cores.test(rest, work)))?;
            }
        }
        let named = statement.rules.iter().enumerate().filter(|(_, rule)| rule.name.is_some());
        let positions = Vec::from_iter(named.map(|(position, _)| position));
        Ok(statement.describe_rules(&Vec::from_iter(kept.iter().map(|&at| positions[at]))))
    }
}
