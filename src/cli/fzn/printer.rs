//! What a run prints: its solutions, and one ending, which may come from the watchdog.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use csp::Count;

use crate::cli::output;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The search was complete.
    Exhausted,
    /// A limit or a signal cut it short.
    Cut,
    /// The objective can improve for ever.
    Unbounded,
    /// It counted this many solutions.
    Counted(Count),
    /// The same, for MiniZinc, which passes a statistic on but drops a bare number.
    CountedForMinizinc(Count),
}

pub struct Printer(Mutex<State>);

#[derive(Default)]
struct State {
    /// The best solution so far, where only the last is to be printed.
    held: String,
    solutions: u64,
    /// When the run began, if it is to give statistics.
    started: Option<Instant>,
    searching_since: Option<Instant>,
    has_ended: bool,
}

impl Printer {
    /// `started` is given if statistics are wanted.
    pub fn new(started: Option<Instant>) -> Self {
        Self(Mutex::new(State { started, ..State::default() }))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin_search(&self) {
        self.lock().searching_since = Some(Instant::now());
    }

    /// Prints a solution.
    pub fn print(&self, solution: &str) {
        let mut state = self.lock();
        state.solutions += 1;
        if !state.has_ended {
            output::print(solution);
        }
    }

    /// Keeps a solution, to be printed at the end unless another replaces it.
    pub fn hold(&self, solution: &str) {
        let mut state = self.lock();
        state.solutions += 1;
        solution.clone_into(&mut state.held);
    }

    /// Prints the held solution, the line that says what was proved, and the search's `statistics` or
    /// else its own. Nothing is printed after that.
    pub fn end(&self, ending: Ending, statistics: Option<String>) {
        let mut state = self.lock();
        let verdict = match (ending, state.solutions > 0) {
            (Ending::Exhausted, has_solution) => exhausted(has_solution),
            (Ending::Unbounded, _) => "=====UNBOUNDED=====\n",
            (Ending::Cut, true) => "",
            (Ending::Cut, false) => "=====UNKNOWN=====\n",
            (Ending::Counted(count), _) => &format!("{count}\n"),
            (Ending::CountedForMinizinc(count), _) => {
                &(block(&[("nSolutions", count.to_string())]) + exhausted(count > 0))
            }
        };
        let statistics = statistics.or_else(|| state.statistics()).unwrap_or_default();
        if !std::mem::replace(&mut state.has_ended, true) {
            [&state.held, verdict, &statistics].into_iter().for_each(output::print);
        }
        output::flush();
    }
}

impl State {
    /// What can be said without the solver.
    fn statistics(&self) -> Option<String> {
        let solving = self.searching_since.map_or(Duration::ZERO, |start| start.elapsed());
        let mut figures = vec![
            ("initTime", (self.started?.elapsed() - solving).as_secs_f64().to_string()),
            ("solveTime", solving.as_secs_f64().to_string()),
            ("nSolutions", self.solutions.to_string()),
        ];
        if self.searching_since.is_none() {
            figures.extend(["nodes", "failures"].map(|name| (name, "0".to_owned())));
        }
        Some(block(&figures))
    }
}

/// Statistics, as MiniZinc reads them.
pub fn block(figures: &[(&str, String)]) -> String {
    let lines = figures.iter().map(|(name, value)| format!("%%%mzn-stat: {name}={value}\n"));
    lines.collect::<String>() + "%%%mzn-stat-end\n"
}

fn exhausted(has_solution: bool) -> &'static str {
    if has_solution { "==========\n" } else { "=====UNSATISFIABLE=====\n" }
}
