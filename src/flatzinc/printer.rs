//! Standard output of a run, and the watchdog that keeps it prompt.
//!
//! Solutions are buffered, so that listing them is fast, and the watchdog flushes them within a
//! tick. It also raises the stop flag at the time limit. If a run has not ended soon after the flag
//! went up (it may still be reading a huge file), the watchdog prints its ending and exits.

use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

const TICK: Duration = Duration::from_millis(5);
/// How long a run has for ending by itself. Only that way can it give all its statistics.
const GRACE: Duration = Duration::from_millis(10);
const GRACE_FOR_STATISTICS: Duration = Duration::from_millis(100);
/// How long a reader that has stopped reading can keep a stopped run alive.
const PATIENCE: Duration = Duration::from_secs(2);

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The search was complete.
    Exhausted,
    /// A limit or a signal cut it short.
    Cut,
    /// The objective can improve for ever.
    Unbounded,
    /// It counted this many solutions.
    Counted(u128),
    /// The same, for MiniZinc, which passes a statistic on but drops a bare number.
    CountedForMinizinc(u128),
}

#[derive(Clone)]
pub struct Printer(Arc<Mutex<State>>);

struct State {
    out: BufWriter<Stdout>,
    /// The best solution so far, where only the last is to be printed.
    held: String,
    solutions: u64,
    /// When the run began, if it is to give statistics.
    started: Option<Instant>,
    searching_since: Option<Instant>,
    has_ended: bool,
}

impl Printer {
    /// Starts the watchdog, which sets `stop` at `deadline` and ends the process once it is set.
    /// `started` is given if statistics are wanted.
    pub fn start(
        stop: Arc<AtomicBool>,
        deadline: Option<Instant>,
        started: Option<Instant>,
    ) -> Self {
        let out = BufWriter::with_capacity(1 << 16, io::stdout());
        let state = State {
            out,
            held: String::new(),
            solutions: 0,
            started,
            searching_since: None,
            has_ended: false,
        };
        let printer = Self(Arc::new(Mutex::new(state)));
        let (flusher, closer) = (printer.clone(), printer.clone());
        // Printing can block, so the thread that keeps time leaves it to others.
        thread::spawn(move || {
            loop {
                thread::sleep(TICK);
                flusher.lock().flush();
            }
        });
        thread::spawn(move || {
            while !stop.load(Ordering::Relaxed) && deadline.is_none_or(|end| Instant::now() < end) {
                thread::sleep(TICK);
            }
            stop.store(true, Ordering::Relaxed);
            thread::sleep(if started.is_some() { GRACE_FOR_STATISTICS } else { GRACE });
            thread::spawn(move || {
                closer.end(Ending::Cut, None);
                process::exit(0);
            });
            thread::sleep(PATIENCE);
            process::exit(1);
        });
        printer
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
        state.write(solution);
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
            (Ending::CountedForMinizinc(count), _) => &format!(
                "%%%mzn-stat: nSolutions={count}\n%%%mzn-stat-end\n{}",
                exhausted(count > 0)
            ),
        };
        let statistics = statistics.or_else(|| state.statistics()).unwrap_or_default();
        let text = std::mem::take(&mut state.held) + verdict + &statistics;
        state.write(&text);
        state.flush();
        state.has_ended = true;
    }
}

impl State {
    /// What can be said without the solver.
    fn statistics(&self) -> Option<String> {
        let solving = self.searching_since.map_or(Duration::ZERO, |start| start.elapsed());
        let [init, solving] =
            [self.started?.elapsed() - solving, solving].map(|it| it.as_secs_f64());
        let search = if self.searching_since.is_some() {
            ""
        } else {
            "%%%mzn-stat: nodes=0\n%%%mzn-stat: failures=0\n"
        };
        Some(format!(
            "%%%mzn-stat: initTime={init}\n%%%mzn-stat: solveTime={solving}\n{search}\
            %%%mzn-stat: nSolutions={}\n%%%mzn-stat-end\n",
            self.solutions
        ))
    }

    fn write(&mut self, text: &str) {
        if !self.has_ended {
            self.out.write_all(text.as_bytes()).unwrap_or_else(give_up);
        }
    }

    fn flush(&mut self) {
        self.out.flush().unwrap_or_else(give_up);
    }
}

fn exhausted(has_solution: bool) -> &'static str {
    if has_solution { "==========\n" } else { "=====UNSATISFIABLE=====\n" }
}

/// Ends the process, quietly if the reader has only closed the pipe.
fn give_up(error: io::Error) {
    if error.kind() == ErrorKind::BrokenPipe {
        process::exit(0);
    }
    eprintln!("error: cannot write the output: {error}");
    process::exit(1);
}
