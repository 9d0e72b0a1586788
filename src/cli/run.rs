//! `csp run`: reads the input, and answers each puzzle in it in order.

use std::sync::Arc;
use std::time::Instant;

use super::answer::answer;
use super::compiled::Compiled;
use super::estimate::estimate;
use super::failure::Failure;
use super::flags::RunFlags;
use super::invocation::Invocation;
use super::long::Origin;
use super::record::{Record, Summary};
use super::report::{self, Report};
use super::session::Session;
use super::sink::Sink;
use super::source::OpenInput;
use super::stop::Stop;
use super::{generate, long, output, pipeline, progress};
use crate::files::{Kind, Output};
use crate::puzzle::{NextPuzzle, Puzzle, Svg, Task};

const PICTURE: Kind =
    Kind { name: "a picture that csp has drawn", begins: |text| text.starts_with(Svg::OPENING) };

/// Does what `csp run` was asked.
pub fn run(invocation: &Invocation<RunFlags>) -> Result<(), Failure> {
    let started = Instant::now();
    refuse_overwriting(invocation)?;
    let flags = invocation.flags.clone();
    let session = Arc::new(Session { stop: Stop::watch(flags.time_limit)?, flags });
    if session.flags.json {
        let summary = &Summary::not_started();
        session
            .stop
            .print_if_not_started(Record::Result { summary, line: None, explanation: None }.line());
    }
    let long_flag = session.flags.long_run_flag()?;
    let (mut input, mut task) = session.stop.preparing(|| OpenInput::read_task(invocation))?;
    if session.flags.estimate {
        return estimate(
            &session,
            &*session.stop.preparing(|| input.only_puzzle(task, "--estimate"))?,
        );
    }
    let (svg, hint) = (
        session.flags.svg.as_ref().map(|_| "--svg"),
        session.flags.hint.as_ref().map(|_| "--hint"),
    );
    if let Some(flag) = long_flag.or(svg).or(hint) {
        task = Task::Solve(session.stop.preparing(|| input.only_puzzle(task, flag))?, None);
    }
    let identify = |_| session.stop.preparing(|| Origin::of(invocation, &mut input));
    let origin = long_flag.map(identify).transpose()?;
    output::keep_flushing();
    let mut sink = Sink::direct();
    let result = match task {
        Task::Solve(first, next) => {
            solve_first(&session, &*first, origin, &mut sink).and_then(|()| {
                next.map_or(Ok(()), |next| solve_rest(&session, input, next, &mut sink))
            })
        }
        Task::Generate(commission) => generate::generate(&session, commission, &mut sink),
        Task::List(instances) => {
            report::instances(&instances, session.flags.json);
            return Ok(());
        }
    };
    output::erase_status();
    if session.flags.stats {
        sink.totals.print(started.elapsed());
    }
    result
}

fn refuse_overwriting(invocation: &Invocation<RunFlags>) -> Result<(), Failure> {
    let mut files = invocation.files();
    invocation.flags.hint.iter().for_each(|path| files.read(path));
    files.write_standard_output()?;
    for path in
        invocation.flags.long.checkpoint.iter().flat_map(|path| long::checkpoint_files(path))
    {
        files.write("--checkpoint", &path)?;
    }
    invocation.flags.svg.as_ref().map_or(Ok(()), |path| files.write("--svg", path))
}

/// The first puzzle may be the only one, so it has every thread and the progress bar. It has an
/// `origin` if it is a long run.
fn solve_first(
    session: &Session,
    puzzle: &dyn Puzzle,
    origin: Option<Origin>,
    sink: &mut Sink,
) -> Result<(), Failure> {
    let picture =
        session.flags.svg.as_deref().map(|path| Output::new(path, PICTURE)).transpose()?;
    if picture.is_some() && !puzzle.has_picture() {
        return Err(no_picture());
    }
    let mut compiled =
        session.stop.preparing(|| Compiled::of(puzzle, &session.flags, &session.stop))?;
    compiled.solver.threads(session.flags.threads());
    progress::attach(&mut compiled.solver, 0.0, puzzle.decimals());
    let mut report = Report::new(session, puzzle, sink, true)?;
    let result = match origin {
        Some(origin) => long::answer(&mut compiled, &mut report, origin),
        None => answer(&mut compiled, &mut report),
    };
    match (picture, report.kept_solution()) {
        (Some(file), Some(values)) => {
            file.write(&puzzle.picture(values).ok_or_else(no_picture)?.to_string())?
        }
        (Some(_), None) if result.is_ok() => {
            output::note("no picture is saved: there is no solution to draw")
        }
        _ => {}
    }
    result
}

/// The other puzzles have a thread each.
fn solve_rest(
    session: &Arc<Session>,
    mut input: OpenInput,
    mut next: NextPuzzle,
    sink: &mut Sink,
) -> Result<(), Failure> {
    let produce = move || Ok(input.read(&mut next)?.map(|puzzle| (puzzle, input.is_drained())));
    pipeline::in_order(session, sink, produce, |session, cache, puzzle: Box<dyn Puzzle>, sink| {
        let compiled = Compiled::cached(cache, &*puzzle, &session.flags, &session.stop)?;
        answer(compiled, &mut Report::new(session, &*puzzle, sink, false)?)
    })
}

fn no_picture() -> Failure {
    Failure::Usage("--svg: this puzzle has no picture".to_owned())
}
