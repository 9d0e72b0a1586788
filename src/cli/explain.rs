//! Why a puzzle has no solution, in the puzzle's own words.

use csp::Verdict;
use serde::Serialize;

use super::compiled::{Compiled, fact};
use super::failure::Failure;
use super::session::Session;
use crate::puzzle::Puzzle;

/// Statements that cannot all hold.
#[derive(Serialize)]
pub struct Reason {
    /// The givens and then the rules, or one sentence that names a plain clash.
    pub conflict: Vec<String>,
    /// Whether it is proved that none of them can be left out.
    pub minimal: bool,
}

impl Reason {
    /// The reason as lines of text.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = match &self.conflict[..] {
            [] => vec!["the puzzle's rules allow no solution, whatever is given".to_owned()],
            [only] => vec![only.clone()],
            several => std::iter::once("these cannot all hold:".to_owned())
                .chain(several.iter().map(|statement| format!("  {statement}")))
                .collect(),
        };
        if !self.minimal {
            lines.push("(the search was stopped, so fewer of these may conflict)".to_owned());
        }
        lines
    }
}

/// Why `puzzle` has no solution. Without `--explain`, only a clash that needs no search is looked for.
pub fn reason(session: &Session, puzzle: &dyn Puzzle) -> Result<Option<Reason>, Failure> {
    match puzzle.clash() {
        Some(clash) => Ok(Some(Reason { conflict: vec![clash], minimal: true })),
        None if session.flags.explain => search_for_reason(session, puzzle),
        None => Ok(None),
    }
}

fn search_for_reason(session: &Session, puzzle: &dyn Puzzle) -> Result<Option<Reason>, Failure> {
    let mut compiled =
        Compiled::new(|model| puzzle.state_with_names(model), &session.flags, &session.stop)?;
    let givens = puzzle.givens();
    compiled.assume(&givens)?;
    let Verdict::Unsolvable(explanation) = compiled.solver.explain()? else { return Ok(None) };
    let given = |wanted| givens.iter().find(|&&given| fact(&compiled.variables, given) == wanted);
    let givens = explanation
        .givens()
        .iter()
        .filter_map(|&fact| given(fact))
        .map(|&given| puzzle.describe(given));
    let rules = explanation.rules().iter().cloned();
    let mut conflict: Vec<_> = givens.chain(rules).collect();
    if let [only] = &mut conflict[..] {
        *only = format!("this cannot hold: {only}");
    }
    Ok(Some(Reason { conflict, minimal: explanation.is_minimal() }))
}
