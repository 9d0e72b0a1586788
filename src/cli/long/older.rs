//! What is needed only to open the checkpoints of earlier releases.

use csp::{Model, Solver, Work};

use super::subject::Subject;
use crate::cli::compiled::Compiled;
use crate::cli::failure::Failure;
use crate::cli::output;
use crate::cli::report::Report;

/// Takes the digest of an older checkpoint's input for this one's, where the model's fingerprint is
/// check enough. The same file may have another digest now, since Latin-1 is no longer guessed, or
/// may have needed an option or an edit to say what was assumed then.
pub fn adopt_input(saved: &Subject, subject: &mut Subject, solver: &mut Solver) {
    let may_be_same = saved.decimals.is_none() && subject.decimals() == 0;
    let has_no_code = |parts: Vec<Work>| !parts[0].to_string().contains("\ncode ");
    if may_be_same
        && (saved.problem == subject.problem && saved.input != subject.input)
        && solver.split(subject.goal(), 1).ok().flatten().is_some_and(has_no_code)
    {
        (subject.input, subject.decimals) = (saved.input.clone(), None);
    }
}

/// A solver that starts from the best solution of work whose objective was rounded. What that work
/// has ruled out is not ruled out by the true values, so nothing else of it can be kept.
pub fn start_again(rounded: &Work, report: &Report<'_>) -> Result<Compiled, Failure> {
    output::note(
        "the checkpoint was made with rounded distances; the search starts again from its best tour",
    );
    let text = rounded.to_string();
    let best = text.lines().find_map(|line| line.strip_prefix("best ")).unwrap_or_default();
    // After the cost and the objective come the variables, of which the puzzle's own are the first.
    let values = best.split(' ').skip(2).filter_map(|word| word.parse().ok()).enumerate();
    let (flags, stop) = (&report.session.flags, &report.session.stop);
    let start = || Compiled::with_hint(report.puzzle, values.collect(), flags, stop);
    let mut compiled = stop.preparing(start)?;
    compiled.solver.threads(flags.threads());
    Ok(compiled)
}

/// A solver for the model that the puzzle used to have, if it had another.
pub fn as_stated_before(report: &Report<'_>) -> Result<Option<Compiled>, Failure> {
    let (mut model, flags, stop) = (Model::new(), &report.session.flags, &report.session.stop);
    let Some(variables) = report.puzzle.earlier_state(&mut model) else { return Ok(None) };
    let state = |new: &mut Model| {
        *new = model;
        variables
    };
    let mut compiled = Compiled::new(state, flags, stop)?.for_job(report.puzzle, flags)?;
    compiled.solver.threads(flags.threads());
    Ok(Some(compiled))
}

/// A shard result holds nothing of its input, so whether its distances were rounded cannot be seen.
pub fn remark_on_merging(problem: &str, decimals: Option<u32>) {
    if problem == "tsp" && decimals.is_none() {
        output::note(
            "these shards are of a release that rounded the distances between plain points, and took \
             a 0 in a plain matrix for no road; if the input is of that kind, run them again",
        );
    }
}
