//! Puts one puzzle's job to its solver.

use csp::{IntVar, Outcome, Solver, Status};

use super::compiled::{Compiled, values};
use super::explain;
use super::failure::Failure;
use super::record::Summary;
use super::report::Report;
use crate::puzzle::Job;

/// Does the job that `report` is about, reporting each solution as it comes, and then the result.
pub fn answer(
    Compiled { solver, variables, .. }: &mut Compiled,
    report: &mut Report<'_>,
) -> Result<(), Failure> {
    if let Some(draws) = report.session.flags.sample {
        let (solutions, outcome) = solver.sample(draws)?;
        solutions.iter().for_each(|solution| report.solution(values(variables, solution), None));
        return conclude(report, &outcome);
    }
    if report.session.flags.all_optimal {
        return list_optimal(solver, variables, report);
    }
    let outcome = match report.job {
        Job::Count => solver.count()?,
        Job::First => {
            let outcome = solver.first()?;
            if let Some(solution) = outcome.solution() {
                report.solution(values(variables, solution), None);
            }
            outcome
        }
        Job::All => {
            let mut solutions = solver.solutions();
            for solution in &mut solutions {
                report.solution(values(variables, &solution), None);
            }
            solutions.finish()?
        }
        Job::Optimize => solver.optimize_with(|solution| {
            report.solution(values(variables, solution), solution.objective())
        })?,
    };
    conclude(report, &outcome)
}

/// Of the solutions that a puzzle shows alike, such as schedules that differ only in idle time, it
/// lists the one that is shown.
fn list_optimal(
    solver: &mut Solver,
    variables: &[IntVar],
    report: &mut Report<'_>,
) -> Result<(), Failure> {
    let (puzzle, limit) = (report.puzzle, report.session.flags.job.limit);
    let is_shown = |values: &[i64]| {
        let shown: Vec<_> = puzzle.json_values(values.to_vec()).into_iter().map(Some).collect();
        puzzle.hint(&shown).into_iter().all(|(index, value)| values.get(index) == Some(&value))
    };
    let mut solutions = solver.limit(None).project(variables)?.optimal_solutions();
    let (mut count, mut objective) = (0, None);
    while limit != Some(count)
        && let Some(solution) = solutions.next()
    {
        let values = values(variables, &solution);
        if is_shown(&values) {
            (count, objective) = (count + 1, solution.objective());
            report.solution(values, objective);
        }
    }
    let outcome = solutions.finish()?;
    if count == 0 {
        return conclude(report, &outcome);
    }
    report.result(
        &Summary {
            count: u128::from(count).into(),
            objective,
            bound: objective,
            ..(&outcome).into()
        },
        None,
    )
}

/// Reports the result of a search, with the reason if it has no solution.
pub fn conclude(report: &mut Report<'_>, outcome: &Outcome) -> Result<(), Failure> {
    report.add_rules(&outcome.statistics().rules);
    let reason = match outcome.status() {
        Status::Unsatisfiable => explain::reason(report.session, report.puzzle)?,
        _ => None,
    };
    report.result(&outcome.into(), reason)
}
