//! `csp run`: reads the input, and answers each puzzle in it in order.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::answer::answer;
use super::compiled::Compiled;
use super::estimate::estimate;
use super::failure::Failure;
use super::flags::RunFlags;
use super::invocation::Invocation;
use super::long::{LongFlags, Origin};
use super::record::{Record, Summary};
use super::report::{self, Report};
use super::sink::Sink;
use super::source::OpenInput;
use super::stop::Stop;
use super::{generate, long, output, pipeline, progress};
use crate::puzzle::{NextPuzzle, Puzzle, Task};

/// What every part of one run shares.
pub struct Run {
    /// The flags.
    pub flags: RunFlags,
    /// The time limit and the signals.
    pub stop: Arc<Stop>,
}

/// Does what `csp run` was asked.
pub fn run(invocation: &Invocation<RunFlags>) -> Result<(), Failure> {
    let started = Instant::now();
    let flags = invocation.flags.clone();
    let run = Arc::new(Run { stop: Stop::watch(flags.time_limit)?, flags });
    if run.flags.json {
        let summary = &Summary::unbegun();
        run.stop.if_unbegun(Record::Result { summary, line: None, explanation: None }.line());
    }
    invocation.protect_input("--svg", run.flags.svg.as_deref())?;
    let long_flag = LongFlags::given(&run.flags)?;
    let (mut input, mut task) = run.stop.preparing(|| OpenInput::read_task(invocation))?;
    if run.flags.estimate {
        return estimate(&run, &*run.stop.preparing(|| input.only_puzzle(task, "--estimate"))?);
    }
    if let Some(flag) = long_flag.or(run.flags.svg.as_ref().map(|_| "--svg")) {
        task = Task::Solve(run.stop.preparing(|| input.only_puzzle(task, flag))?, None);
    }
    let identify = |_| run.stop.preparing(|| Origin::of(invocation, &mut input));
    let origin = long_flag.map(identify).transpose()?;
    output::keep_flushing();
    let mut sink = Sink::direct();
    let result = match task {
        Task::Solve(first, next) => solve_first(&run, &*first, origin, &mut sink)
            .and_then(|()| next.map_or(Ok(()), |next| solve_rest(&run, input, next, &mut sink))),
        Task::Generate { count, empty, blank } => {
            generate::generate(&run, count, empty, blank, &mut sink)
        }
        Task::List(instances) => {
            report::instances(&instances, run.flags.json);
            return Ok(());
        }
    };
    output::erase_status();
    if run.flags.stats {
        sink.totals.print(started.elapsed());
    }
    result
}

/// The first puzzle may be the only one, so it has every thread and the progress bar. It has an
/// `origin` if it is a long run.
fn solve_first(
    run: &Run,
    puzzle: &dyn Puzzle,
    origin: Option<Origin>,
    sink: &mut Sink,
) -> Result<(), Failure> {
    let mut compiled = run.stop.preparing(|| Compiled::of(puzzle, &run.flags, &run.stop))?;
    compiled.solver.threads(run.flags.threads());
    progress::attach(&mut compiled.solver);
    let mut report = Report::new(run, puzzle, sink, true)?;
    let result = match origin {
        Some(origin) => long::answer(&mut compiled, &mut report, origin),
        None => answer(&mut compiled, &mut report),
    };
    match (&run.flags.svg, report.kept_solution()) {
        (Some(path), Some(values)) => save_picture(path, puzzle, values)?,
        (Some(_), None) if result.is_ok() => {
            output::note("no picture is saved: there is no solution to draw")
        }
        _ => {}
    }
    result
}

/// The other puzzles have a thread each.
fn solve_rest(
    run: &Arc<Run>,
    mut input: OpenInput,
    mut next: NextPuzzle,
    sink: &mut Sink,
) -> Result<(), Failure> {
    let produce = move || Ok(input.read(&mut next)?.map(|puzzle| (puzzle, input.is_drained())));
    pipeline::in_order(run, sink, produce, |run, cache, puzzle: Box<dyn Puzzle>, sink| {
        let compiled = Compiled::cached(cache, &*puzzle, &run.flags, &run.stop)?;
        answer(compiled, &mut Report::new(run, &*puzzle, sink, false)?)
    })
}

fn save_picture(path: &Path, puzzle: &dyn Puzzle, values: &[i64]) -> Result<(), Failure> {
    let no_picture = || Failure::Usage("--svg: this puzzle has no picture".to_owned());
    let picture = puzzle.picture(values).ok_or_else(no_picture)?;
    std::fs::write(path, picture.to_string())
        .map_err(|error| Failure::Other(format!("cannot write {}: {error}", path.display())))
}
