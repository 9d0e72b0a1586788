//! Long runs: `--checkpoint`, `--shard` and `csp merge`, on the library's [`Work`].

mod checkpoint;
mod document;
mod lock;
mod merge;
mod older;
mod subject;

use csp::{Outcome, Solution, Status, Work};

pub use self::checkpoint::checkpoint_files;
pub use self::merge::MergeArgs;
pub use self::subject::Origin;

use self::checkpoint::{Checkpoint, Saved};
use self::document::{BestSolution, Document, DocumentKind};
use self::subject::Subject;
use super::answer::conclude;
use super::compiled::{Compiled, values};
use super::failure::Failure;
use super::record::{Stats, Summary};
use super::report::Report;
use super::{output, progress};
use crate::puzzle::{Decimal, plural};

/// Does the job that `report` is about as a long run.
pub fn answer(
    compiled: &mut Compiled,
    report: &mut Report<'_>,
    origin: Origin,
) -> Result<(), Failure> {
    let flags = &report.session.flags.long;
    let mut subject = Subject::new(origin, report)?;
    let (mut checkpoint, saved) = match &flags.checkpoint {
        Some(path) => Checkpoint::open(path).map(|(file, saved)| (Some(file), saved))?,
        None => (None, None),
    };
    if let (Some(checkpoint), Some((saved, _))) = (&checkpoint, &saved) {
        older::adopt_input(&saved.subject, &mut subject, &mut compiled.solver);
        saved.subject.check_same_shard(&subject).map_err(|why| checkpoint.refusal(why))?;
    }
    let Some((mut work, earlier)) = begin(compiled, report, &subject, checkpoint.as_ref(), saved)?
    else {
        return report.result(&Summary::not_started(), None);
    };
    let Compiled { solver, variables, .. } = compiled;
    progress::attach(solver, earlier.seconds, subject.decimals());
    let save = |work: &Work, statistics: &_| {
        if let Some(checkpoint) = &mut checkpoint {
            let stats = earlier + Stats::from(statistics);
            checkpoint.save_or_warn(&Document::new(
                DocumentKind::Checkpoint,
                &subject,
                work,
                stats,
                None,
            ));
        }
    };
    let show = |solution: &Solution| {
        if flags.shard.is_none() {
            report.solution(values(variables, solution), solution.objective());
        }
    };
    let outcome = solver.resume_with(&mut work, flags.interval(), save, show);
    let outcome = outcome.map_err(|error| match (&checkpoint, error) {
        (Some(checkpoint), error @ csp::Error::InvalidWork(_)) => checkpoint.refusal(error),
        (_, error) => error.into(),
    })?;
    let result = match flags.shard {
        None => conclude(report, &outcome),
        Some(_) => {
            let best =
                outcome.solution().map(|best| BestSolution::new(report, values(variables, best)));
            let stats = earlier + Stats::from(outcome.statistics());
            end_shard(
                report,
                &outcome,
                &Document::new(DocumentKind::Shard, &subject, &work, stats, best),
            )
        }
    };
    checkpoint.map_or(Ok(()), |checkpoint| checkpoint.close(&work)).and(result)
}

/// The work to do and what it has taken so far, or `None` if the run is stopped first.
fn begin(
    compiled: &mut Compiled,
    report: &Report<'_>,
    subject: &Subject,
    checkpoint: Option<&Checkpoint>,
    saved: Option<Saved>,
) -> Result<Option<(Work, Stats)>, Failure> {
    let rounded = match saved {
        Some((saved, work)) if saved.subject.decimals() == subject.decimals() => {
            if !compiled.solver.is_question_of(&work)?
                && let Some(earlier) = older::as_stated_before(report)?
            {
                *compiled = earlier;
            }
            return Ok(Some((work, saved.stats)));
        }
        saved => saved.map(|(_, work)| work),
    };
    let Some(mut parts) = compiled.solver.split(subject.goal(), subject.shards)? else {
        return Ok(None);
    };
    let (work, stats) = (parts.swap_remove(subject.shard), Summary::not_started().stats);
    if let Some(rounded) = rounded {
        // It is replaced by the first save, which has its solution or a better one.
        *compiled = older::start_again(&rounded, report)?;
    } else if let Some(checkpoint) = checkpoint {
        checkpoint.save(&Document::new(DocumentKind::Checkpoint, subject, &work, stats, None))?;
    }
    Ok(Some((work, stats)))
}

/// Prints a shard's result, which is never to be taken for the answer.
fn end_shard(report: &mut Report<'_>, outcome: &Outcome, result: &Document) -> Result<(), Failure> {
    report.add_to_totals(&outcome.into());
    let found = match outcome.objective() {
        Some(best) => format!("its best is {}", Decimal::new(best, result.subject.decimals())),
        None if result.subject.optimizes => "it has no solution".to_owned(),
        None => format!("it stands for about {}", plural(outcome.total(), "solution")),
    };
    let Subject { shard, shards, .. } = result.subject;
    if report.session.flags.json {
        output::print(&result.line());
    }
    if outcome.status() == Status::Stopped {
        return Err(report.session.stop.failure(&format!("shard {shard}/{shards} is unfinished")));
    }
    if !report.session.flags.json {
        output::print(&format!("shard {shard}/{shards}, only a part of the search: {found}\n"));
        output::note(
            "for the answer, run every shard with --json and give the results to csp merge",
        );
    }
    Ok(())
}
