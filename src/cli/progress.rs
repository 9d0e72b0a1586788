//! The progress bar, shown only on a terminal and only once a run has lasted long enough to need it.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use csp::{Progress, Solver};

use super::output;
use super::record::standing;
use crate::puzzle::plural;

/// How long a run goes on before its progress is shown.
const QUIET_START: Duration = Duration::from_millis(400);
/// Often enough to look alive, and seldom enough to cost nothing.
const REDRAW_EVERY: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 24;

fn is_wanted() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Shows the progress of `solver`'s searches, on which earlier runs have spent some `seconds`. The
/// objective has so many `decimals`.
pub fn attach(solver: &mut Solver, seconds: f64, decimals: u32) {
    let earlier = Duration::try_from_secs_f64(seconds).unwrap_or_default();
    if is_wanted() {
        solver.on_progress(move |progress: &Progress| {
            if progress.elapsed >= QUIET_START {
                let found = match progress.objective {
                    Some(best) => standing(best, progress.bound.zip(progress.gap()), decimals),
                    None => plural(progress.nodes, "node"),
                };
                show(&status(progress.fraction, progress.elapsed.saturating_add(earlier), &found));
            }
        });
    }
}

/// Shows as much of `line` as fits, since a line that wraps cannot be erased.
fn show(line: &str) {
    let width = crossterm::terminal::size().map_or(0, |(columns, _)| usize::from(columns));
    let room = width.checked_sub(1).unwrap_or(79);
    output::show_status(&line.chars().take(room).collect::<String>());
}

fn status(fraction: Option<f64>, elapsed: Duration, found: &str) -> String {
    let elapsed = elapsed.as_secs_f64();
    let Some(fraction) = fraction.filter(|&fraction| fraction > 0.0) else {
        return format!("searching for {}, {found}", clock(elapsed));
    };
    let bar = "#".repeat((fraction * BAR_WIDTH as f64) as usize);
    let left = clock(elapsed * (1.0 - fraction) / fraction);
    format!("[{bar:-<BAR_WIDTH$}] {:.0}%, about {left} left, {found}", (fraction * 100.0).floor())
}

/// A length of time, to the precision that someone who is waiting cares about.
pub fn clock(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    match seconds {
        0..60 => format!("{seconds}s"),
        60..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        3600..86_400 => format!("{}h {:02}m", seconds / 3600, seconds % 3600 / 60),
        _ => format!("{}d {}h", seconds / 86_400, seconds % 86_400 / 3600),
    }
}

/// The progress through a stream of puzzles, whose length is not known.
pub struct StreamProgress {
    started: Instant,
    /// When to draw next; never, if the answers themselves scroll by.
    due: Option<Duration>,
}

impl StreamProgress {
    /// Starts the clock.
    pub fn new() -> Self {
        let due = (is_wanted() && !io::stdout().is_terminal()).then_some(QUIET_START);
        Self { started: Instant::now(), due }
    }

    /// Shows that `puzzles` are done, if it is time to.
    pub fn show(&mut self, puzzles: u64) {
        let elapsed = self.started.elapsed();
        if self.due.is_some_and(|due| elapsed >= due) {
            self.due = Some(elapsed + REDRAW_EVERY);
            show(&status(None, elapsed, &format!("{} done", plural(puzzles, "puzzle"))));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_from_the_part_done() {
        let line = status(Some(0.25), Duration::from_secs(30), "5 nodes");
        assert_eq!(line, "[######------------------] 25%, about 1m 30s left, 5 nodes");
        assert_eq!(
            status(None, Duration::from_secs(3700), "best 7"),
            "searching for 1h 01m, best 7"
        );
    }
}
