//! Turns a program into a [`Model`] with the same solutions, through the library's public API.

mod branchers;
mod globals;
mod output;
mod rules;
mod search;
mod strength;

use csp::{Model, Restarts};

pub use output::Template;

use super::error::Result;
use super::program::{Goal, Program};
use super::simplify::{Problem, Usage, View, are_all_determined};
use rules::Poster;
use search::Search;

/// A model, and what a run needs to know about it.
pub struct Translation {
    pub model: Model,
    pub template: Template,
    pub restarts: Option<Restarts>,
    pub has_objective: bool,
    /// Whether two solutions might print alike. Only a listing looks into it.
    pub may_repeat: bool,
    /// The annotations that were ignored, in alphabetical order.
    pub ignored: Vec<String>,
    pub variables: usize,
    pub constraints: usize,
}

/// `is_listing` says that more than one solution of a satisfaction problem may be wanted.
pub fn translate(mut program: Program, is_listing: bool) -> Result<Translation> {
    let mut problem = Problem::new(&mut program)?;
    let mut search = Search::read(&program);
    let objective = match program.goal {
        Goal::Satisfy => None,
        Goal::Minimize(value) | Goal::Maximize(value) => View::of_value(value),
    };
    let printed = output::printed_views(&program);
    let visible: Vec<_> = printed.iter().copied().chain(search.views()).chain(objective).collect();
    problem.simplify(&visible);
    strength::choose(&mut problem, is_listing && objective.is_none());
    let usage = Usage::of(&mut problem, &visible);
    let may_repeat =
        is_listing && objective.is_none() && !are_all_determined(&mut problem, &usage, &printed);

    let mut poster = Poster::post(problem, &usage);
    search.post(&mut poster, &usage);
    match (program.goal, objective.map(|view| poster.int(view))) {
        (Goal::Maximize(_), Some(objective)) => poster.model.maximize(objective),
        (_, Some(objective)) => poster.model.minimize(objective),
        (_, None) => {}
    }
    search.ignored.extend(program.unknown_annotations.iter().map(|name| name.to_string()));
    Ok(Translation {
        template: Template::new(&program, |view| poster.int(view)),
        restarts: search.restarts,
        has_objective: objective.is_some(),
        may_repeat,
        ignored: search.ignored.into_iter().collect(),
        variables: poster.created().count(),
        constraints: poster.constraints,
        model: poster.model,
    })
}
