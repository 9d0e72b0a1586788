//! `csp fzn --explain`: why a model has no solution, as comments, which MiniZinc passes on.

use csp::{CancelToken, Verdict};

use super::FznArgs;
use crate::flatzinc::Named;
use crate::puzzle::printable;

pub fn explanation(source: &str, args: &FznArgs, stop: &CancelToken) -> Result<String, String> {
    let named = Named::read(source).map_err(|refusal| refusal.to_string())?;
    let solver = named.model.solver_until(stop);
    let verdict = solver.and_then(|mut solver| solver.learning(!args.no_learning).explain());
    let Verdict::Unsolvable(why) = verdict.map_err(|error| error.to_string())? else {
        return Ok("% The search for a reason was stopped.\n".into());
    };
    let (mut lines, names) = (Vec::new(), why.rules());
    let range = if named.has_unbounded_variable { " within 64 bits" } else { "" };
    if names.is_empty() {
        lines.push(format!("These have no name, and cannot all hold{range}:"));
        lines.extend(why.to_string().lines().map(|rule| format!("  {rule}")));
        lines.push("To name a constraint, write: constraint :: \"its name\" ...".into());
    } else {
        lines.push(format!("These constraints cannot all hold{range}:"));
        lines.extend(names.iter().map(|name| format!("  {name}")));
    }
    if !why.is_minimal() {
        lines.push("The search was stopped, so fewer of these may conflict.".into());
    }
    if args.for_minizinc && !named.has_domain_changes {
        lines.push("Unless minizinc is given -g, it turns simple constraints into domains, which have no name.".into());
    }
    Ok(lines.iter().map(|line| format!("% {}\n", printable(line))).collect())
}
