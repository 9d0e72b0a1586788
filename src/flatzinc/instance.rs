//! A FlatZinc file that has been read and translated, and the solver for it.

use std::fmt::{self, Display};

use csp::{CancelToken, Model, Solution, Solver, Status};

use super::overflow::Overflow;
use super::read::read;
use super::translate::{Sense, Translation, translate, with_names};
use super::unbounded::is_unbounded;
use crate::files::read_text;

/// Why a search that has ended may have proved nothing.
pub(crate) const OUT_OF_BITS: &str = "the search covers integers of up to 64 bits, and this model may have solutions with \
    larger ones: give bounds to the variables that have none, and keep products small";
const UNBOUNDED: &str = "the objective is unbounded";

/// Reads FlatZinc, and gives its best solution or, without an objective, any one. `None` is a proof
/// that there is none. It is refused if the answer may need integers of more than 64 bits.
///
/// ```
/// let source = "var 1..9: x :: output_var; constraint int_lt(x, 4); solve maximize x;";
/// assert_eq!(csp::flatzinc::solve(source)?.unwrap(), "x = 3;\n");
/// # Ok::<(), csp::flatzinc::Refusal>(())
/// ```
pub fn solve(source: impl Into<Vec<u8>>) -> Result<Option<String>, Refusal> {
    let instance = Instance::load(&text_of(source.into())?, false, &CancelToken::new(), &|_| {})?;
    if instance.is_unbounded {
        return Err(Refusal(UNBOUNDED.to_owned()));
    }
    let mut solver = instance.build_solver(false)?;
    let outcome = if instance.has_objective() { solver.optimize()? } else { solver.first()? };
    if outcome.status() != Status::Satisfiable && !instance.is_proof(outcome.solution(), None) {
        return Err(Refusal(OUT_OF_BITS.to_owned()));
    }
    Ok(outcome.solution().map(|solution| instance.output(solution)))
}

/// A FlatZinc model, to which a [`Solver`] can put any question under any limit.
///
/// ```
/// use csp::flatzinc::Instance;
///
/// let instance = Instance::read("var 1..3: x :: output_var; var 1..3: y; solve satisfy;")?;
/// let mut solver = instance.solver()?;
/// assert_eq!(solver.threads(2).count()?.exact(), Some(3));
/// for solution in solver.solutions() {
///     print!("{}", instance.output(&solution));
/// }
/// # Ok::<(), csp::flatzinc::Refusal>(())
/// ```
pub struct Instance {
    pub(crate) translation: Translation,
    pub(crate) overflow: Option<Overflow>,
    pub(crate) is_unbounded: bool,
    /// What the solver's objective is divided by, if the file's is a float.
    pub(crate) objective_denominator: Option<i64>,
}

fn text_of(bytes: Vec<u8>) -> Result<String, Refusal> {
    read_text(&bytes[..], bytes.len()).map_err(|error| Refusal(error.to_string()))
}

impl Instance {
    /// Reads FlatZinc as text or as JSON, in UTF-8 or UTF-16.
    pub fn read(source: impl Into<Vec<u8>>) -> Result<Self, Refusal> {
        Self::load(&text_of(source.into())?, true, &CancelToken::new(), &|_| {})
    }

    /// `is_listing` says that more than one solution may be wanted. `log` is told of each step.
    pub(crate) fn load(
        source: &str,
        is_listing: bool,
        stop: &CancelToken,
        log: &dyn Fn(String),
    ) -> Result<Self, Refusal> {
        let size = |variables, rules| format!("{variables} variables and {rules} constraints");
        let program = read(source).map_err(|error| Refusal(error.describe(source)))?;
        log(format!("read {}", size(program.domains.len(), program.constraints.len())));
        let overflow = Overflow::of(&program);
        let is_unbounded = overflow.is_some() && is_unbounded(&program, stop);
        let objective_denominator = program.objective_denominator;
        let translation =
            translate(program, is_listing).map_err(|error| Refusal(error.describe(source)))?;
        log(format!("simplified to {}", size(translation.variables, translation.constraints)));
        Ok(Self { translation, overflow, is_unbounded, objective_denominator })
    }

    /// Whether the model minimises or maximises a variable.
    pub fn has_objective(&self) -> bool {
        !self.translation.goals.is_empty()
    }

    /// A solver that follows the search annotations, and takes solutions with the same
    /// [output](Self::output) as one. A float objective reaches it as a whole multiple of itself.
    ///
    /// It is refused unless the constraints keep every variable within 64 bits, since the solver could
    /// then miss solutions. [`solve`] accepts such a model, and checks the answer.
    pub fn solver(&self) -> Result<Solver, Refusal> {
        match self.margin(None, true) {
            _ if self.is_unbounded => Err(Refusal(UNBOUNDED.to_owned())),
            u64::MAX => Ok(self.build_solver(false)?),
            _ => Err(Refusal(OUT_OF_BITS.to_owned())),
        }
    }

    /// The [margin](Overflow::margin) among the solutions that beat a value of the first objective,
    /// or that tie with it.
    pub(crate) fn margin(&self, objective: Option<i64>, has_ties: bool) -> u64 {
        let goal = self.translation.goals.first().zip(objective).map(|(&(view, sense), value)| {
            let sign = if let Sense::Minimize = sense { 1 } else { -1 };
            (view * sign, i128::from(value * sign) - i128::from(!has_ties))
        });
        self.overflow.as_ref().map_or(u64::MAX, |overflow| overflow.margin(goal))
    }

    /// Whether what a complete search has proved is true of all the integers. A listing gives the
    /// largest magnitude that it has printed.
    pub(crate) fn is_proof(&self, best: Option<&Solution>, printed: Option<u64>) -> bool {
        let objectives = best.map(Solution::objectives).unwrap_or_default();
        let margin =
            self.margin(objectives.first().copied(), printed.is_some() || objectives.len() > 1);
        objectives.iter().map(|value| value.unsigned_abs()).chain(printed).fold(0, u64::max)
            < margin
    }

    /// With `is_free`, the search annotations are only hints.
    pub(crate) fn build_solver(&self, is_free: bool) -> Result<Solver, csp::Error> {
        let translation = &self.translation;
        let mut solver = translation.model.solver()?;
        solver.free_search(is_free);
        if let Some(restarts) = translation.restarts.filter(|_| !is_free) {
            solver.restarts(restarts);
        }
        if translation.may_repeat {
            solver.project(translation.template.vars())?;
        }
        Ok(solver)
    }

    /// A solution of this instance's solver, as a line `name = value;` for each output variable.
    pub fn output(&self, solution: &Solution) -> String {
        let mut text = String::new();
        self.translation.template.fill(solution, &mut text);
        text.trim_end_matches("----------\n").to_owned()
    }
}

/// A file as a model whose rules have the names of its constraints, to be explained.
pub(crate) struct Named {
    pub(crate) model: Model,
    /// Without some constraints, such a variable may need more than 64 bits.
    pub(crate) has_unbounded_variable: bool,
    pub(crate) has_domain_changes: bool,
}

impl Named {
    pub(crate) fn read(source: &str) -> Result<Self, Refusal> {
        let refusal = |error: super::error::Error| Refusal(error.describe(source));
        let program = read(source).map_err(refusal)?;
        Ok(Self {
            model: with_names(&program).map_err(refusal)?,
            has_unbounded_variable: program.domains.iter().any(|it| it.is_open.contains(&true)),
            has_domain_changes: program.has_domain_changes,
        })
    }
}

/// Why a FlatZinc model cannot be solved. A fault in the file is named with its line and column.
#[derive(Clone, Debug)]
pub struct Refusal(String);

impl Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

impl From<csp::Error> for Refusal {
    fn from(error: csp::Error) -> Self {
        Self(error.to_string())
    }
}
