//! A [`LocalSearch`] in a portfolio: a tree completes what it proposes, under all the rules.

use std::sync::Arc;

use crate::constraints::Rule;
use crate::model::Statement;
use crate::propagation::Stopped;
use crate::search::breakout::Breakout;
use crate::search::local::LocalSearch;
use crate::search::member::Feedback;
use crate::search::routing::{RouteSearch, routes};
use crate::search::schedules::{ScheduleSearch, resources};
use crate::search::tree::TreeMaker;
use crate::search::{
    Heuristic, Incumbent, Member, Reached, Readout, Statistics, Terms, Tree, Turn,
};

type Running = (Tree, Box<dyn LocalSearch>);

pub(crate) struct ProposalSearch {
    statement: Arc<Statement>,
    make_tree: Box<TreeMaker>,
    readout: Readout,
    /// Whether it searches the rules' linear forms, and not a schedule or routes.
    is_general: bool,
    /// The proposals that have become solutions.
    successes: u32,
    /// The work that the portfolio does first.
    delay: u64,
    running: Option<Running>,
    /// The cost of the last solution that the local search has found or heard of.
    known: Option<i64>,
    /// The proposals that have come to nothing since the last that did not.
    disappointments: u32,
    /// Whether the local search can do nothing without another member's solution.
    is_waiting: bool,
    is_retired: bool,
}

impl ProposalSearch {
    /// With fewer tasks or stops, a tree is soon done or has a good solution, and this waits.
    const LARGE: usize = 64;
    /// After this many, the rules that the local search cannot see are taken to be the hard ones.
    const MOST_DISAPPOINTMENTS: u32 = 32;
    /// What a proposal leaves open mostly follows from it.
    const FAILURES: u64 = 32;
    /// The general search finds a solution or two on most models by luck. After this many it suits the model.
    const TRUSTED: f64 = 4.0;
    const IDLE_SHARE: f64 = 0.02;
    /// A proposal costs a propagation of the whole model, so a turn gathers improvements for this
    /// much work for each variable.
    const TURN_PER_VARIABLE: u64 = 32;

    /// Whether a model has tasks or stops. It is asked for each question, so it copies nothing.
    pub(crate) fn suits(statement: &Statement) -> bool {
        let is_known = |rule: &Rule| {
            matches!(rule, Rule::Routes(_) | Rule::Cumulative(_) | Rule::Disjunctive(_))
        };
        statement.rules.iter().any(|required| is_known(&required.rule))
    }

    fn size(statement: &Statement) -> Option<usize> {
        let tasks = || resources(statement).iter().map(|it| it.tasks.len()).reduce(|a, b| a + b);
        routes(statement).map(|rule| rule.next.len()).or_else(tasks)
    }

    /// The search and its terms in a portfolio. A hint comes before it.
    pub(crate) fn new(
        statement: &Arc<Statement>,
        (make_tree, readout): (Box<TreeMaker>, Readout),
        delay: u64,
        is_general: bool,
    ) -> (Self, Terms) {
        let goes_first =
            !is_general && Self::size(statement) >= Some(Self::LARGE) && statement.hint.is_empty();
        let search = Self {
            statement: statement.clone(),
            make_tree,
            readout,
            is_general,
            successes: 0,
            delay: if goes_first { 0 } else { delay },
            running: None,
            known: None,
            disappointments: 0,
            is_waiting: false,
            is_retired: false,
        };
        let turn = Self::TURN_PER_VARIABLE * statement.domains.len() as u64;
        let head_start = goes_first.into();
        (search, Terms { head_start, counts_for_later: !is_general, ..Terms::turns_of(turn) })
    }

    fn start(&self) -> Result<Option<Running>, Stopped> {
        let Some(mut tree) = (self.make_tree)()? else { return Ok(None) };
        (tree.chooser.heuristic, tree.chooser.follows_branchers) =
            (Heuristic::FailureWeighted, false);
        let search: Option<Box<dyn LocalSearch>> = match routes(&self.statement) {
            _ if self.is_general => {
                Breakout::new(&self.statement, &mut tree)?.map(|it| Box::new(it) as _)
            }
            Some(_) => {
                RouteSearch::new(&self.statement, &mut tree.space)?.map(|it| Box::new(it) as _)
            }
            None => Some(Box::new(ScheduleSearch::new(&self.statement))),
        };
        Ok(search.map(|search| (tree, search)))
    }
}

impl Member for ProposalSearch {
    fn run(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        if self.running.is_none() {
            self.running = self.start()?;
        }
        self.is_retired = self.running.is_none();
        let Some((tree, search)) = &mut self.running else { return Ok(Turn::Paused) };
        if let Some(best) = incumbent.best().filter(|best| Some(best.cost) != self.known) {
            (self.known, self.is_retired) = (Some(best.cost), !search.adopt(tree, &best)?);
        }
        let before = search.work();
        let proposal = search.advance(tree, work)?;
        self.is_waiting = search.work() == before;
        let Some(facts) = proposal else {
            // A turn with nothing to do must still use up its credit.
            tree.nodes += u64::from(self.is_waiting);
            return Ok(Turn::Paused);
        };
        tree.bound = self.readout.bound(incumbent);
        tree.begin(&facts);
        if tree.advance(facts.len(), u64::MAX, Self::FAILURES)? != Reached::Solution {
            self.disappointments += 1;
            self.is_retired = self.disappointments >= Self::MOST_DISAPPOINTMENTS;
            return Ok(Turn::Paused);
        }
        let solution = self.readout.solution(tree.values());
        (self.known, self.disappointments) = (Some(solution.cost), 0);
        self.successes += 1;
        Ok(Turn::Solution(solution))
    }

    fn work(&self) -> u64 {
        self.running.as_ref().map_or(0, |(tree, search)| tree.work() + search.work())
    }

    fn nodes(&self) -> u64 {
        self.running.as_ref().map_or(0, |running| running.0.nodes)
    }

    fn add_statistics(&self, total: &mut Statistics) {
        self.running.iter().for_each(|running| total.add_tree(&running.0));
    }

    fn is_retired(&self) -> bool {
        self.is_retired
    }

    fn share(&mut self, feedback: Feedback) -> Result<f64, Stopped> {
        if feedback.total_work < self.delay || (self.is_waiting && feedback.best == self.known) {
            return Ok(0.0);
        }
        let Some((_, search)) = &self.running else { return Ok(Self::IDLE_SHARE) };
        let trust = if self.is_general {
            (f64::from(self.successes) / Self::TRUSTED).min(1.0)
        } else {
            1.0
        };
        let reward = feedback.reward().unwrap_or(0.0) * trust * trust;
        let earned = reward.max(Feedback::FULL_SHARE * search.promise());
        Ok((earned / f64::from(1 + self.disappointments)).max(Self::IDLE_SHARE))
    }
}
