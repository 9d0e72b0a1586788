//! Puts one puzzle's job to its solver.

use csp::{Outcome, Status};

use super::compiled::{Compiled, values};
use super::explain;
use super::failure::Failure;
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

/// Reports the result of a search, with the reason if it has no solution.
pub fn conclude(report: &mut Report<'_>, outcome: &Outcome) -> Result<(), Failure> {
    report.add_rules(&outcome.statistics().rules);
    let reason = match outcome.status() {
        Status::Unsatisfiable => explain::reason(report.session, report.puzzle)?,
        _ => None,
    };
    report.result(&outcome.into(), reason)
}
