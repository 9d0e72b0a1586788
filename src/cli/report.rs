//! Solutions and results as text or JSON Lines. A partial count is never shown as the answer.

use csp::{RuleStatistics, Status};

use super::explain::Reason;
use super::failure::Failure;
use super::output::{self, columns};
use super::record::{Record, Summary};
use super::session::Session;
use super::sink::Sink;
use super::totals::Totals;
use crate::puzzle::{Decimal, Job, Puzzle, plural, printable};

/// The answer to a puzzle that has none.
pub const NO_SOLUTION: &str = "no solution";
/// The remark on a count that has ended at its limit.
pub const LIMIT_REACHED: &str = "the limit was reached; there may be more solutions";

/// The answer to one puzzle, while it is being written.
pub struct Report<'a> {
    /// The run that it is part of.
    pub session: &'a Session,
    /// The puzzle.
    pub puzzle: &'a dyn Puzzle,
    /// What is asked about it.
    pub job: Job,
    sink: &'a mut Sink,
    /// Whether nothing has been drawn yet in the whole run.
    at_top: bool,
    /// The best solution so far, or the first if a picture is wanted.
    kept: Option<Vec<i64>>,
}

impl<'a> Report<'a> {
    /// Starts the answer to `puzzle`, which `is_first` in its input or not.
    pub fn new(
        session: &'a Session,
        puzzle: &'a dyn Puzzle,
        sink: &'a mut Sink,
        is_first: bool,
    ) -> Result<Self, Failure> {
        let default = match puzzle.job() {
            Job::Count if session.flags.svg.is_some() => Job::First,
            job => job,
        };
        Ok(Self {
            session,
            puzzle,
            job: session.flags.job(default)?,
            sink,
            at_top: is_first,
            kept: None,
        })
    }

    /// Reports a solution. Of an optimisation's solutions, text shows only the last.
    pub fn solution(&mut self, values: Vec<i64>, objective: Option<i64>) {
        if self.job == Job::Optimize || self.session.flags.svg.is_some() && self.kept.is_none() {
            self.kept = Some(values.clone());
        }
        if self.session.flags.json {
            let objective = objective.map(|value| Decimal::new(value, self.puzzle.decimals()));
            self.sink.print(
                &Record::Solution { values: self.puzzle.json_values(values), objective }.line(),
            );
        } else if !self.shows_only_best() {
            self.show(&self.puzzle.draw(&values));
        }
    }

    fn shows_only_best(&self) -> bool {
        self.job == Job::Optimize && !self.session.flags.job.shows_all()
    }

    /// The solution to make a picture of.
    pub fn kept_solution(&self) -> Option<&[i64]> {
        self.kept.as_deref()
    }

    fn show(&mut self, drawing: &str) {
        if !std::mem::take(&mut self.at_top) && !self.puzzle.draws_one_line() {
            self.sink.print("\n");
        }
        self.sink.print_line(drawing);
    }

    /// Keeps what the rules did, if that is to be shown.
    pub fn add_rules(&mut self, rules: &[RuleStatistics]) {
        if self.session.flags.stats {
            self.sink.totals.rules.add(rules);
        }
    }

    /// Counts a search among the run's figures.
    pub fn add_to_totals(&mut self, summary: &Summary) {
        self.sink.totals.add(&Totals {
            puzzles: 1,
            solutions: summary.count.clone(),
            stats: summary.stats,
            ..Totals::default()
        });
    }

    /// Ends the answer. A search that was stopped is a failure, which says what is known.
    pub fn result(&mut self, summary: &Summary, reason: Option<Reason>) -> Result<(), Failure> {
        let summary = &Summary { decimals: self.puzzle.decimals(), ..summary.clone() };
        self.add_to_totals(summary);
        let unexplained = self.session.flags.explain
            && summary.status == Status::Unsatisfiable
            && reason.as_ref().is_none_or(|reason| !reason.minimal);
        if self.session.flags.json {
            self.sink.print(
                &Record::Result { summary, line: self.puzzle.line(), explanation: reason }.line(),
            );
        } else {
            self.text_result(summary);
            reason.iter().flat_map(Reason::lines).for_each(|line| self.reason_line(&line));
        }
        match summary.status {
            Status::Stopped => Err(self.session.stop.failure(&self.placed(&self.known(summary)))),
            _ if unexplained => Err(self
                .session
                .stop
                .failure("there is no solution, but the explanation is unfinished")),
            _ => Ok(()),
        }
    }

    fn text_result(&mut self, summary: &Summary) {
        if let Some(best) = self.kept.as_ref().filter(|_| self.shows_only_best()) {
            self.show(&self.puzzle.draw(best));
        }
        match (self.job, summary.status) {
            (_, Status::Stopped) => {}
            (Job::Count, _) => self.sink.print_line(&summary.count.to_string()),
            (_, Status::Unsatisfiable) => self.show(NO_SOLUTION),
            _ => {}
        }
        let remark = match (self.job, summary.status) {
            (Job::Count, Status::Satisfiable) => LIMIT_REACHED.to_owned(),
            (Job::Optimize, Status::Satisfiable | Status::WithinGap) => {
                format!("this solution is not proved to be the best ({})", summary.standing())
            }
            _ => return,
        };
        self.sink.note(self.placed(&remark));
    }

    /// A reason is part of the answer only when it was asked for.
    fn reason_line(&mut self, line: &str) {
        if self.session.flags.explain {
            self.sink.print_line(&printable(line));
        } else {
            self.sink.note(self.placed(line));
        }
    }

    fn placed(&self, message: &str) -> String {
        match self.puzzle.line() {
            Some(line) => format!("puzzle on line {line}: {message}"),
            None => message.to_owned(),
        }
    }

    fn known(&self, summary: &Summary) -> String {
        match (&summary.count, summary.objective) {
            (_, Some(_)) if self.job == Job::Optimize => {
                format!("{}; not proved optimal", summary.standing())
            }
            (count, _) if *count == 0 => "no solution was found so far".to_owned(),
            (count, _) => {
                format!("at least {}; the search is not complete", plural(count, "solution"))
            }
        }
    }
}

/// Prints the names and descriptions of a file's instances.
pub fn instances(instances: &[(String, String)], json: bool) {
    let instances =
        instances.iter().map(|(name, description)| (name.as_str(), description.as_str()));
    if json {
        instances.for_each(|(name, description)| {
            output::print(&Record::Instance { name, description }.line())
        });
    } else {
        output::print(&columns(instances));
    }
    output::note("the input holds several instances; choose one with --instance NAME");
}
