//! `csp fzn`: the standard FlatZinc flags, and the search that they ask for.

mod explain;
mod printer;

use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io, mem, thread};

use csp::{CancelToken, Fact, Outcome, Solution, Solver, Status, any_of};

use self::printer::{Ending, Printer, block};
use super::failure::Failure;
use super::output;
use super::stop::Stop;
use crate::files::read_text;
use crate::flatzinc::{Instance, LARGEST_FILE, OUT_OF_BITS, TOO_LARGE, quote, spell_float};

/// How long a stopped run has for ending by itself. Only that way can it give all its statistics,
/// or what it has of an explanation.
const GRACE: Duration = Duration::from_millis(10);
const GRACE_FOR_REPORTS: Duration = Duration::from_millis(100);
/// How many ignored annotations the warning names.
const MOST_NAMED: usize = 8;

/// The program's arguments, with `fzn` put in if they are only flags and a FlatZinc file.
///
/// That is how MiniZinc calls it. A configuration could name the command too, but Python's package
/// loads only those whose `executable` is a path alone.
pub fn with_implied_command(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_flatzinc = |word: &OsString| word.as_encoded_bytes().ends_with(b".fzn");
    let is_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
    if words.get(1).is_some_and(|word| is_flag(word) || is_flatzinc(word))
        && words.iter().any(is_flatzinc)
    {
        words.splice(1..1, ["fzn", "--for-minizinc"].map(OsString::from));
    }
    words
}

/// What to do instead, if the arguments give a MiniZinc model where FlatZinc or a command belongs.
pub fn advice_on_minizinc(words: &[OsString]) -> Option<String> {
    let is_model = |word: &&OsString| word.as_encoded_bytes().ends_with(b".mzn");
    let first = words.get(1)?;
    let is_misplaced =
        is_model(&first) || first == "fzn" || first.as_encoded_bytes().starts_with(b"-");
    let model = quote(&words.iter().find(is_model).filter(|_| is_misplaced)?.to_string_lossy());
    let program = super::help::program();
    Some(format!(
        "{model} is a MiniZinc model, which MiniZinc compiles for csp: run `{program} minizinc install` \
         once, and then `minizinc --solver csp MODEL.mzn [DATA.dzn]`"
    ))
}

/// Solve a FlatZinc model
#[derive(Debug, clap::Args)]
// MiniZinc repeats a flag that a user gives both to it and in `--fzn-flags`.
#[command(args_override_self = true)]
pub struct FznArgs {
    /// The model, as text or JSON; - is standard input
    file: PathBuf,
    /// Print every solution, or every improving one
    #[arg(short = 'a', long)]
    all_solutions: bool,
    /// Print at most this many solutions of a satisfaction problem; 0 is all
    #[arg(short = 'n', long, value_name = "K")]
    num_solutions: Option<u64>,
    /// Print every improving solution of an optimisation problem
    #[arg(short = 'i', long)]
    intermediate: bool,
    /// Print only how many solutions a satisfaction problem has
    #[arg(long, conflicts_with_all = ["num_solutions", "intermediate"])]
    count: bool,
    /// Print every optimal solution of an optimisation problem
    #[arg(long, conflicts_with_all = ["count", "gap", "intermediate"])]
    all_optimal: bool,
    /// Stop optimising when the best solution is proved to be this close: 1%, 0.01
    #[arg(long, value_name = "GAP", value_parser = gap)]
    gap: Option<f64>,
    /// If there is no solution, name a minimal set of constraints that clash
    #[arg(long)]
    explain: bool,
    /// When counting, do not remember what has been counted
    #[arg(long)]
    no_cache: bool,
    /// Do not use symmetries to count faster
    #[arg(long)]
    no_symmetry: bool,
    /// Count the classes of solutions under the symmetries that the constraints show
    #[arg(long, requires = "count")]
    up_to_symmetry: bool,
    /// Take the search annotations only as hints
    #[arg(short = 'f', long)]
    free_search: bool,
    /// Do not learn clauses from conflicts
    #[arg(long)]
    no_learning: bool,
    /// Print statistics after the search
    #[arg(short = 's', long)]
    statistics: bool,
    /// Report each step on standard error
    #[arg(short = 'v', long)]
    verbose: bool,
    /// Search on this many threads; 0 is every core
    #[arg(short = 'p', long, value_name = "THREADS", default_value_t = 1)]
    parallel: usize,
    /// Seed the random choices
    #[arg(short = 'r', long, value_name = "SEED", allow_negative_numbers = true)]
    random_seed: Option<i128>,
    /// Stop after this many milliseconds, reading included; 0 is never
    #[arg(short = 't', long, value_name = "MS")]
    time_limit: Option<u64>,
    /// Print a count in a form that MiniZinc passes on
    #[arg(long, hide = true)]
    for_minizinc: bool,
}

impl FznArgs {
    /// Solves the model and prints the answer.
    pub fn run(self) -> Result<(), Failure> {
        let started = Instant::now();
        let stop =
            Stop::watch(self.time_limit.filter(|&limit| limit > 0).map(Duration::from_millis))?;
        let printer = Arc::new(Printer::new(self.statistics.then_some(started)));
        let run = Run { args: &self, printer: printer.clone(), started };
        let end_early = move || {
            printer.end(Ending::Cut, None);
            0
        };
        output::keep_flushing();
        let grace = if self.statistics || self.explain { GRACE_FOR_REPORTS } else { GRACE };
        stop.or_end(grace, end_early, || run.solve(stop.token())).map_err(|message| {
            let name = if self.reads_standard_input() {
                "standard input".into()
            } else {
                self.file.to_string_lossy()
            };
            Failure::Usage(format!("{name}: {message}"))
        })
    }

    fn reads_standard_input(&self) -> bool {
        self.file.as_os_str() == "-"
    }

    fn source(&self) -> io::Result<String> {
        let too_large = || Err(io::Error::other(TOO_LARGE));
        let (input, length): (Box<dyn Read>, _) = if self.reads_standard_input() {
            (Box::new(io::stdin()), 0)
        } else {
            (Box::new(fs::File::open(&self.file)?), fs::metadata(&self.file)?.len())
        };
        if length > LARGEST_FILE {
            return too_large();
        }
        let text = read_text(input.take(LARGEST_FILE + 1), length as usize)?;
        if text.len() as u64 > LARGEST_FILE { too_large() } else { Ok(text) }
    }

    fn threads(&self) -> usize {
        match self.parallel {
            0 => thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        }
    }

    /// How many solutions of a satisfaction problem are wanted, unless all are.
    fn wanted(&self) -> Option<u64> {
        match self.num_solutions {
            None if !self.all_solutions && !self.count && !self.all_optimal => Some(1),
            limit => limit.filter(|&limit| limit > 0),
        }
    }
}

struct Run<'a> {
    args: &'a FznArgs,
    printer: Arc<Printer>,
    started: Instant,
}

impl Run<'_> {
    fn solve(&self, stop: CancelToken) -> Result<(), String> {
        let source = self.args.source().map_err(|error| error.to_string())?;
        let instance = self.load(&source, &stop)?;
        let source = self.args.explain.then_some(source);
        if self.args.count && instance.has_objective() {
            return Err(
                "--count needs a satisfaction problem, and this one has an objective".into()
            );
        }
        if instance.is_unbounded {
            self.printer.end(Ending::Unbounded, None);
            return Ok(());
        }
        let mut solver = self.solver(&instance, stop.clone()).map_err(|error| error.to_string())?;
        let ready = self.started.elapsed();
        self.log("searching");
        self.printer.begin_search();
        let (outcome, ending) =
            self.search(&mut solver, &instance).map_err(|error| error.to_string())?;
        self.log(format_args!("{:?} after {} solutions", outcome.status(), outcome.total()));
        let statistics = self.args.statistics.then(|| statistics(&instance, &outcome, ready));
        let is_refuted =
            outcome.status() == Status::Unsatisfiable && !matches!(ending, Ending::Cut);
        self.printer.end(ending, statistics);
        if let Some(source) = source.filter(|_| is_refuted) {
            self.log("explaining");
            output::print(&explain::explanation(&source, self.args, &stop)?);
            output::flush();
        }
        // The process is about to end, and freeing a large model takes a while.
        mem::forget((solver, instance));
        Ok(())
    }

    fn load(&self, source: &str, stop: &CancelToken) -> Result<Instance, String> {
        let is_listing = self.args.wanted() != Some(1);
        let instance = Instance::load(source, is_listing, stop, &|step| self.log(step));
        let instance = instance.map_err(|refusal| refusal.to_string())?;
        warn_of(&instance.translation.ignored);
        Ok(instance)
    }

    fn solver(&self, instance: &Instance, stop: CancelToken) -> Result<Solver, csp::Error> {
        let lists_all = !instance.has_objective() && self.args.wanted().is_none();
        let mut solver = instance.build_solver(lists_all || self.args.free_search)?;
        if self.args.no_cache {
            solver.cache_size(0);
        }
        solver.symmetry(!self.args.no_symmetry).up_to_symmetry(self.args.up_to_symmetry)?;
        solver.threads(self.args.threads()).cancel_token(stop);
        solver.learning(!self.args.no_learning).gap(self.args.gap.unwrap_or(0.0));
        if self.args.all_optimal {
            solver.project(instance.translation.template.vars())?;
        }
        if let Some(seed) = self.args.random_seed {
            solver.seed(seed as u64);
        }
        Ok(solver)
    }

    fn search(
        &self,
        solver: &mut Solver,
        instance: &Instance,
    ) -> Result<(Outcome, Ending), csp::Error> {
        let (has_objective, template) = (instance.has_objective(), &instance.translation.template);
        let optimizes = has_objective && !self.args.all_optimal;
        let is_last_only = optimizes && !self.args.all_solutions && !self.args.intermediate;
        let (mut text, mut largest, mut last) = (String::new(), 0, None);
        let mut report = |solution: &Solution| {
            template.fill(solution, &mut text);
            if instance.overflow.is_some() {
                let magnitudes = template.vars().map(|var| solution.value(var).unsigned_abs());
                (largest, last) = (magnitudes.fold(largest, u64::max), Some(solution.clone()));
            }
            if is_last_only { self.printer.hold(&text) } else { self.printer.print(&text) }
        };
        let outcome = match self.args.wanted() {
            _ if optimizes => solver.optimize_with(report),
            _ if self.args.count => solver.count(),
            Some(1) if !has_objective => {
                solver.first().inspect(|outcome| outcome.solution().into_iter().for_each(report))
            }
            limit => {
                solver.limit(limit.map(u128::from));
                let mut solutions =
                    if has_objective { solver.optimal_solutions() } else { solver.solutions() };
                solutions.by_ref().for_each(|solution| report(&solution));
                solutions.finish()
            }
        }?;
        let is_proof = match outcome.status() {
            Status::Complete if self.args.count => is_count_whole(solver, instance)?,
            Status::Complete | Status::Unsatisfiable | Status::Optimal => {
                instance.is_proof(last.as_ref(), (!optimizes).then_some(largest))
            }
            _ => return Ok((outcome, Ending::Cut)),
        };
        let ending = match (self.args.count, self.args.for_minizinc) {
            _ if !is_proof => {
                eprintln!("warning: nothing is proved, since {OUT_OF_BITS}");
                Ending::Cut
            }
            (false, _) => Ending::Exhausted,
            (true, false) => Ending::Counted(outcome.total().clone()),
            (true, true) => Ending::CountedForMinizinc(outcome.total().clone()),
        };
        Ok((outcome, ending))
    }

    fn log(&self, message: impl std::fmt::Display) {
        if self.args.verbose {
            eprintln!("% {:.3} s: {message}", self.started.elapsed().as_secs_f64());
        }
    }
}

/// Whether a count is true of all the integers. It has shown no solution, so this looks for a large one.
fn is_count_whole(solver: &mut Solver, instance: &Instance) -> Result<bool, csp::Error> {
    match i64::try_from(instance.margin(None, true)) {
        Err(_) => Ok(true),
        Ok(0) => Ok(false),
        Ok(margin) => {
            let views = instance.translation.template.vars().flat_map(|var| [var, -var]);
            solver
                .up_to_symmetry(false)?
                .require(any_of(views.map(|view| Fact::at_least(view, margin))))?;
            Ok(solver.first()?.status() == Status::Unsatisfiable)
        }
    }
}

fn warn_of(ignored: &[String]) {
    let names: Vec<_> = ignored.iter().take(MOST_NAMED).map(|name| quote(name)).collect();
    let more = if ignored.len() > MOST_NAMED { " and more" } else { "" };
    match ignored {
        [] => {}
        [_] => eprintln!("warning: ignoring the annotation {}", names[0]),
        _ => eprintln!("warning: ignoring the annotations {}{more}", names.join(", ")),
    }
}

fn statistics(instance: &Instance, outcome: &Outcome, ready: Duration) -> String {
    let (translation, figures) = (&instance.translation, outcome.statistics());
    let mut lines = vec![
        ("initTime", ready.as_secs_f64().to_string()),
        ("solveTime", figures.elapsed.as_secs_f64().to_string()),
        ("variables", translation.variables.to_string()),
        ("constraints", translation.constraints.to_string()),
        ("nodes", figures.nodes.to_string()),
        ("failures", figures.failures.to_string()),
        ("restarts", figures.restarts.to_string()),
        ("conflicts", figures.conflicts.to_string()),
        ("nogoods", figures.learnt_clauses.to_string()),
        ("backjumps", figures.backjumps.to_string()),
        ("propagations", figures.propagations.to_string()),
        ("nSolutions", outcome.total().to_string()),
        ("engine", format!("\"{}\"", figures.engine)),
    ];
    let spell = |value: i64| match instance.objective_denominator {
        Some(denominator) => spell_float(value, denominator),
        None => value.to_string(),
    };
    let bound = outcome.bound().filter(|&bound| instance.margin(Some(bound), false) > 0);
    lines.extend(outcome.objective().map(|value| ("objective", spell(value))));
    lines.extend(bound.map(|value| ("objectiveBound", spell(value))));
    block(&lines)
}

/// Reads a percentage, or a fraction below 1: a bare 5 is too easily meant as 5%.
pub fn gap(text: &str) -> Result<f64, &'static str> {
    let gap = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().ok().map(|percent: f64| percent / 100.0),
        None => text.trim().parse().ok().filter(|&fraction| fraction < 1.0),
    };
    gap.filter(|gap| gap.is_finite() && *gap >= 0.0).ok_or("expected a gap such as 1% or 0.01")
}
