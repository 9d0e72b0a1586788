//! Turns a program into a [`Model`] with the same solutions.
//!
//! Its constraints become the library's rules, and the library presolves them, knowing which
//! variables are printed, searched on or optimised.

mod branchers;
mod explain;
mod globals;
mod lower;
mod output;
mod search;
mod strength;
mod values;

use csp::{IntVar, Model, Restarts};

pub use explain::with_names;
pub use lower::guarded;
pub use output::Template;
pub use search::Sense;
pub use values::view_of;

use super::error::{Error, Result};
use super::program::{Goal, Program};
use crate::model::Passes;
use search::Search;

/// A model, and what a run needs to know about it.
pub struct Translation {
    pub model: Model,
    pub template: Template,
    pub restarts: Option<Restarts>,
    /// The objectives in order of priority, as the program numbers its variables.
    pub goals: Vec<(IntVar, Sense)>,
    /// Whether two solutions might print alike. Only a listing looks into it.
    pub may_repeat: bool,
    /// The annotations that were ignored, in alphabetical order.
    pub ignored: Vec<String>,
    pub variables: usize,
    pub constraints: usize,
}

/// `is_listing` says that more than one solution of a satisfaction problem may be wanted.
pub fn translate(mut program: Program, is_listing: bool) -> Result<Translation> {
    let (mut problem, notes) = lower::lower(&mut program)?;
    let mut search = Search::read(&program);
    let objective = match program.goal {
        Goal::Satisfy => None,
        Goal::Minimize(value) => values::view_of(value).zip(Some(Sense::Minimize)),
        Goal::Maximize(value) => values::view_of(value).zip(Some(Sense::Maximize)),
    };
    search.goals.splice(..0, objective);
    let has_objective = !search.goals.is_empty();
    let printed = output::printed_views(&program);
    let visible: Vec<_> = printed.iter().copied().chain(search.views()).collect();
    let (passes, lists) = (Passes::ALL, is_listing && !has_objective);
    problem.presolve(passes, &visible);
    if let Some(origin) = problem.oversized_sum() {
        let offset = notes.offsets[origin as usize] as usize;
        return Err(Error::at(
            offset,
            "this sum is too large to be computed exactly: it may pass 125 bits",
        ));
    }
    strength::choose(&mut problem, &notes.unannotated, lists);
    drop(notes);
    let may_repeat = lists && !problem.is_determined_by(&printed, &visible);

    let (mut model, mut renaming) = Model::from_presolved(problem, passes, &visible);
    search.post(&mut model, &mut renaming);
    for &(view, sense) in &search.goals {
        match sense {
            Sense::Minimize => model.then_minimize(renaming.var(view)),
            Sense::Maximize => model.then_maximize(renaming.var(view)),
        }
    }
    search.ignored.extend(program.unknown_annotations.iter().map(|name| name.to_string()));
    Ok(Translation {
        template: Template::new(&program, |view| renaming.var(view)),
        restarts: search.restarts,
        goals: search.goals,
        may_repeat,
        ignored: search.ignored.into_iter().collect(),
        variables: model.statement.domains.len() - 1,
        constraints: model.statement.rules.len(),
        model,
    })
}
