//! Puts questions to a solver. Each goes to a clone, so a question that fails or is abandoned leaves
//! the solver as it was, and several may run at once.

use std::time::Duration;

use csp::{
    Engine, Error, Fact, Goal, Guess, IntVar, Reasoning, Restarts, Solutions, Uniqueness, Verdict,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::answers::{Answer, Solution, Work};
use crate::errors::{exception, guarded, unknown};
use crate::job::{Event, Job, Line};
use crate::term::{self, Object, Value, each};

#[pyclass(frozen, module = "csp_engine._native")]
pub struct Solver(csp::Solver);

/// Every option is given with every question.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options<'py> {
    threads: usize,
    time_limit: Option<f64>,
    limit: Option<u128>,
    gap: f64,
    seed: u64,
    engine: String,
    symmetry: bool,
    up_to_symmetry: bool,
    cache_size: usize,
    learning: bool,
    simd: bool,
    free_search: bool,
    restarts: Option<(String, u64, f64)>,
    code_name: Option<String>,
    assume: Object<'py>,
    project: Option<Object<'py>>,
}

type Question = Box<dyn FnOnce(&mut csp::Solver, &Line) -> Result<Answer, Error> + Send>;

impl Solver {
    /// Takes off the options that a rule which is added later would heed.
    pub fn at_rest(mut solver: csp::Solver) -> Result<Self, Error> {
        solver.cancel_token(None).up_to_symmetry(false)?;
        Ok(Self(solver))
    }

    fn with(&self, options: &Options, givens: &[Fact]) -> PyResult<csp::Solver> {
        let mut solver = self.0.clone();
        solver
            .threads(options.threads)
            .time_limit(options.time_limit.map(duration))
            .limit(options.limit)
            .gap(options.gap)
            .seed(options.seed)
            .symmetry(options.symmetry)
            .cache_size(options.cache_size)
            .learning(options.learning)
            .simd(options.simd)
            .free_search(options.free_search)
            .restarts(options.restarts.as_ref().map(restarts).transpose()?)
            .engine(match options.engine.as_str() {
                "auto" => Engine::Auto,
                "general" => Engine::General,
                other => return Err(unknown("engine", other)),
            });
        if let Some(name) = &options.code_name {
            solver.name_code(name);
        }
        match &options.project {
            Some(vars) => solver.project(each(vars, term::var)?).map_err(exception)?,
            None => solver.unproject(),
        };
        solver.up_to_symmetry(options.up_to_symmetry).map_err(exception)?;
        solver.assume(givens.iter().copied()).map_err(exception)?;
        Ok(solver)
    }
}

#[pymethods]
impl Solver {
    /// A solver that has these rules too.
    fn with_rules(&self, py: Python<'_>, rules: &Object<'_>, name: Option<&str>) -> PyResult<Self> {
        let (rules, mut solver) = (each(rules, term::constraint)?, self.0.clone());
        let add = |rule| match name {
            Some(name) => solver.require_named(name, rule).map(drop),
            None => solver.require(rule).map(drop),
        };
        py.detach(|| guarded(|| rules.into_iter().try_for_each(add)))?;
        Ok(Self(solver))
    }

    /// Raises what a question with these options would.
    fn check(&self, options: Options<'_>) -> PyResult<()> {
        self.with(&options, &each(&options.assume, given)?).map(drop)
    }

    fn ask(&self, name: &str, argument: &Object<'_>, options: Options<'_>) -> PyResult<Job> {
        let givens = each(&options.assume, given)?;
        let mut solver = self.with(&options, &givens)?;
        let question = question(name, argument, givens)?;
        Job::start(move |line| {
            let events = line.events.clone();
            solver.cancel_token(line.token.clone()).on_progress(move |now| {
                let seconds = now.elapsed.as_secs_f64();
                let progress = (seconds, now.fraction, now.nodes, now.objective, now.bound);
                _ = events.send(Ok(Event::Progress(progress)));
            });
            let answer = question(&mut solver, line)?;
            Ok(Answer { solver: Some(Self::at_rest(solver)?), ..answer })
        })
    }
}

fn question(name: &str, argument: &Object<'_>, givens: Vec<Fact>) -> PyResult<Question> {
    Ok(match name {
        "count" => Box::new(|solver, _| Ok(solver.count()?.into())),
        "first" => Box::new(|solver, _| Ok(solver.first()?.into())),
        "random" => {
            let seed = argument.extract()?;
            Box::new(move |solver, _| Ok(solver.random(seed)?.into()))
        }
        "unique" => Box::new(|solver, _| Ok(uniqueness(solver.unique()?))),
        "solutions" => Box::new(|solver, line| list(solver.solutions(), line)),
        "optimal_solutions" => Box::new(|solver, line| list(solver.optimal_solutions(), line)),
        "optimize" => Box::new(|solver, line| {
            Ok(solver.optimize_with(|better| line.send(better.clone()))?.into())
        }),
        "sample" => {
            let draws = argument.extract()?;
            Box::new(move |solver, _| {
                let (drawn, outcome) = solver.sample(draws)?;
                Ok(Answer {
                    solutions: drawn.into_iter().map(Solution).collect(),
                    ..outcome.into()
                })
            })
        }
        "explain" => Box::new(move |solver, _| Ok(verdict(solver.explain()?, &givens))),
        "possible" => {
            let vars = each(argument, term::var)?;
            Box::new(move |solver, _| possible(solver, &vars))
        }
        "values_left" => {
            let (vars, looks_ahead): (Object<'_>, bool) = argument.extract()?;
            let vars = each(&vars, term::var)?;
            let reasoning = if looks_ahead { Reasoning::Lookahead } else { Reasoning::Propagation };
            Box::new(move |solver, _| {
                let sizes = solver.values_left(vars, reasoning)?;
                let (is_stopped, sizes) = (sizes.is_none(), sizes.unwrap_or_default());
                Ok(Answer { is_stopped, sizes, ..Answer::default() })
            })
        }
        "estimate" => {
            let effort = duration(argument.extract()?);
            Box::new(move |solver, _| estimate(solver, effort))
        }
        "split" => {
            let (optimizes, parts) = argument.extract()?;
            let goal = if optimizes { Goal::Optimize } else { Goal::Count };
            Box::new(move |solver, _| {
                let works = solver.split(goal, parts)?;
                let is_stopped = works.is_none();
                let works = works.into_iter().flatten().map(Work).collect();
                Ok(Answer { works, is_stopped, ..Answer::default() })
            })
        }
        "resume" => {
            let mut work = argument.cast::<Work>()?.get().0.clone();
            Box::new(move |solver, _| {
                let outcome = solver.resume(&mut work)?;
                Ok(Answer { works: vec![Work(work)], ..outcome.into() })
            })
        }
        _ => return Err(unknown("question", name)),
    })
}

/// Finds solutions only as they are ordered.
fn list(mut solutions: Solutions, line: &Line) -> Result<Answer, Error> {
    for wanted in &line.orders {
        if solutions.by_ref().take(wanted).map(|found| line.send(found)).count() < wanted {
            break;
        }
    }
    Ok(solutions.finish()?.into())
}

fn uniqueness(uniqueness: Uniqueness) -> Answer {
    let solutions = match uniqueness {
        Uniqueness::None => Vec::new(),
        Uniqueness::One(only) => vec![Solution(only)],
        Uniqueness::Many(first, second) => vec![Solution(first), Solution(second)],
        _ => return Answer { is_stopped: true, ..Answer::default() },
    };
    Answer { solutions, ..Answer::default() }
}

fn verdict(verdict: Verdict, givens: &[Fact]) -> Answer {
    match verdict {
        Verdict::Solvable(_) => Answer::default(),
        Verdict::Unsolvable(why) => {
            let position = |fact| givens.iter().position(|given| given == fact);
            let positions = why.givens().iter().filter_map(position).collect();
            let explanation = (why.rules().to_vec(), positions, why.is_minimal(), why.to_string());
            Answer { explanation: Some(explanation), ..Answer::default() }
        }
        _ => Answer { is_stopped: true, ..Answer::default() },
    }
}

fn possible(solver: &mut csp::Solver, vars: &[IntVar]) -> Result<Answer, Error> {
    let known = solver.possible(vars)?;
    let values = vars.iter().map(|var| known.values(var)).collect();
    Ok(Answer { values, is_stopped: !known.is_complete(), ..Answer::default() })
}

fn estimate(solver: &mut csp::Solver, effort: Duration) -> Result<Answer, Error> {
    let figures = |guess: Guess| [guess.low, guess.likely, guess.high];
    let estimate = solver.estimate(effort)?;
    let estimate =
        estimate.map(|it| (figures(it.nodes), figures(it.seconds), it.threads, it.samples));
    Ok(Answer { is_stopped: estimate.is_none(), estimate, ..Answer::default() })
}

fn given(object: &Object<'_>) -> PyResult<Fact> {
    Value::of(object)?.fact().ok_or_else(|| {
        PyTypeError::new_err(format!(
            "assume: {object:?} is neither a Boolean nor a variable compared with a constant; \
             assume its `Model.reify`, or give it to `Solver.require`"
        ))
    })
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

fn restarts(&(ref kind, scale, base): &(String, u64, f64)) -> PyResult<Restarts> {
    Ok(match kind.as_str() {
        "never" => Restarts::Never,
        "constant" => Restarts::Constant(scale),
        "linear" => Restarts::Linear(scale),
        "geometric" => Restarts::Geometric { base, scale },
        "luby" => Restarts::Luby(scale),
        _ => return Err(unknown("kind of restarts", kind)),
    })
}
