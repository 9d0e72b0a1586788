//! `csp trace`: records one puzzle's search, and shows it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use csp::{Model, Order, Status, VariableOrder};

use super::compiled::{fact, tell_apart_by};
use super::failure::Failure;
use super::flags::{JobFlags, duration, positive};
use super::invocation::Invocation;
use super::record::{Record, Summary};
use super::source::OpenInput;
use super::{output, stepper};
use crate::files::{Kind, Output};
use crate::puzzle::{Diagram, Job, Puzzle, Source, joined, plural, printable};
use crate::trace::{self, Request, Terminal, Trace};

/// The default limits on steps: for reading from top to bottom, and for browsing.
const STEPS_TO_PRINT: u64 = 1_000;
const STEPS_TO_BROWSE: u64 = 100_000;

const PAGE: Kind = Kind {
    name: "a page that csp trace has written",
    begins: |text| text.starts_with("<!doctype html>") && text.contains("<title>csp trace</title>"),
};

/// The flags of `csp trace`.
#[derive(Args, Clone)]
pub struct TraceFlags {
    #[command(flatten)]
    job: JobFlags,

    /// Move forward and back by key
    #[arg(long, conflicts_with_all = ["html", "json"], help_heading = "Output")]
    step: bool,
    /// Save a web page that plays the search
    #[arg(long, value_name = "FILE", conflicts_with = "json", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Print the events as JSON Lines
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Draw in plain ASCII, without colour
    #[arg(long, help_heading = "Output")]
    ascii: bool,
    /// Stop after N steps [default: 1000; 100000 with --step, --html or --json]
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    #[arg(help_heading = "Output")]
    max_steps: Option<u64>,

    /// Learn a lesson (a nogood) from each dead end, and jump back
    #[arg(long, help_heading = "Search")]
    learning: bool,
    /// Which variable is decided next [default: fewest on a board of squares, and otherwise solver]
    #[arg(long, value_enum, help_heading = "Search")]
    order: Option<OrderChoice>,
    /// Stop after this long: 500ms, 1.5s, 10m, 2h
    #[arg(long, value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    #[arg(help_heading = "Search")]
    time_limit: Option<Duration>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Search")]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum OrderChoice {
    /// The first of those with the fewest values left
    Fewest,
    /// The first that is open
    Input,
    /// As the general engine would, with its restarts
    Solver,
}

/// Does what `csp trace` was asked.
pub fn trace(invocation: &Invocation<TraceFlags>) -> Result<(), Failure> {
    let flags = &invocation.flags;
    if flags.step && !io::stdout().is_terminal() {
        return Err(Failure::Usage(
            "--step needs a terminal; leave it out to print every step".to_owned(),
        ));
    }
    let mut files = invocation.files();
    match &flags.html {
        Some(path) => files.write("--html", path)?,
        None => files.write_standard_output()?,
    }
    let (mut input, task) = OpenInput::read_task(invocation)?;
    let page = flags.html.as_deref().map(|path| Output::new(path, PAGE)).transpose()?;
    let puzzle = input.only_puzzle(task, "csp trace")?;
    let trace = record(&*puzzle, flags)?;
    let terminal = Terminal::new(&trace, flags.ascii, !flags.ascii && has_colour());
    match &page {
        Some(file) => save_page(&trace, &title(invocation), file)?,
        None if flags.json => print_events(&trace, puzzle.decimals()),
        None if flags.step => stepper::browse(&trace, &terminal)?,
        None => {
            output::print(&terminal.legend());
            (0..=trace.last_step())
                .for_each(|step| output::print(&format!("\n{}", terminal.step(step))));
            output::print("\n");
        }
    }
    match (trace.status(), &trace.cut) {
        (Status::Stopped, None) => {
            return Err(Failure::Stopped(format!("stopped by the time limit: {}", trace.ending())));
        }
        (_, None) if flags.json => {}
        _ if flags.json || flags.html.is_some() => output::note(&trace.ending()),
        _ => output::print(&format!("{}\n", trace.ending())),
    }
    Ok(())
}

fn record(puzzle: &dyn Puzzle, flags: &TraceFlags) -> Result<Trace, Failure> {
    let mut model = Model::new();
    let variables = puzzle.state_with_names(&mut model);
    let order = Order::new(&variables);
    let has_squares = matches!(
        puzzle.diagram(),
        Some(
            Diagram::Pieces { .. }
                | Diagram::Grid { .. }
                | Diagram::Shading { .. }
                | Diagram::Sheet(_)
        )
    );
    match flags.order.or(has_squares.then_some(OrderChoice::Fewest)) {
        Some(OrderChoice::Fewest) => model.branch(order.variable(VariableOrder::FirstFail)),
        Some(OrderChoice::Input) => model.branch(order),
        Some(OrderChoice::Solver) | None => {}
    }
    let limit = match flags.job.job(puzzle.job())? {
        Job::First => Some(1),
        _ => flags.job.most_solutions(),
    };
    let mut solver = model.solver()?;
    solver.seed(flags.seed).time_limit(flags.time_limit).limit(limit.map(u128::from));
    if limit != Some(1) && puzzle.job() != Job::Optimize {
        tell_apart_by(&variables, &model, &mut solver)?;
    }
    solver.assume(puzzle.givens().into_iter().map(|given| fact(&variables, given)))?;
    let refusal = |error| Failure::Usage(format!("--up-to-symmetry: {error}"));
    solver.up_to_symmetry(flags.job.up_to_symmetry).map_err(refusal)?;
    let is_printed = !flags.step && !flags.json && flags.html.is_none();
    let steps =
        flags.max_steps.unwrap_or(if is_printed { STEPS_TO_PRINT } else { STEPS_TO_BROWSE });
    let (most_steps, is_learning) = (steps.try_into().unwrap_or(usize::MAX), flags.learning);
    let request = Request { puzzle, model: &model, views: &variables, most_steps, is_learning };
    let trace = trace::record(request, &mut solver)?;
    trace.ok_or(Failure::Stopped("stopped by the time limit: the search had not begun".to_owned()))
}

fn has_colour() -> bool {
    let is = |name, test: fn(&str) -> bool| std::env::var(name).is_ok_and(|value| test(&value));
    io::stdout().is_terminal()
        && !is("NO_COLOR", |value| !value.is_empty())
        && !is("TERM", |value| value == "dumb")
}

/// The problem and its input. A page may be passed around, so a file's folder is left out.
fn title(invocation: &Invocation<TraceFlags>) -> String {
    let input = invocation.input().into_iter().map(|word| match invocation.entry.source {
        Source::File { .. } => Path::new(word).file_name().unwrap_or(word).to_string_lossy(),
        Source::Text { .. } => word.to_string_lossy(),
    });
    printable(format!("{} {}", invocation.entry.name, joined(input, " ")).trim_end()).into_owned()
}

fn save_page(trace: &Trace, title: &str, file: &Output) -> Result<(), Failure> {
    file.write(&trace::page(trace, title))?;
    let steps = plural(trace.last_step(), "step");
    output::note(&format!("saved {steps} in {}", file.path().display()));
    Ok(())
}

fn print_events(trace: &Trace, decimals: u32) {
    trace::json_lines(trace).for_each(|line| output::print(&line));
    let (status, count) = (trace.status(), (trace.solutions() as u64).into());
    let summary = &Summary {
        status,
        count,
        objective: trace.objective(),
        decimals,
        ..Summary::from(&trace.outcome)
    };
    output::print(&Record::Result { summary, line: None, explanation: None }.line());
}
