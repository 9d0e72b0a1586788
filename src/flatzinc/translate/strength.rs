//! Chooses how hard to propagate all-different, where the model does not say.
//!
//! Where solutions are scarce, weak propagation can cost any factor in nodes, and strong propagation
//! only a small one in time. A listing must reach every solution anyway, so there strong
//! propagation pays only where at most one value can go without a place.

use crate::constraints::{AllDifferentRule, Consistency, Rule};
use crate::model::Problem;
use crate::propagation::RuleId;

/// With more values for each variable than this, few sets of variables are ever short of values.
const SPARSEST_MATCHED: u64 = 2;

/// `unannotated` holds the origins of the rules to choose for, in order.
pub fn choose(problem: &mut Problem, unannotated: &[RuleId], is_listing: bool) {
    for entry in &mut problem.entries {
        let rule = match &mut entry.rule {
            Rule::Reified(reified) => &mut *reified.rule,
            rule => rule,
        };
        if let Rule::AllDifferent(AllDifferentRule { vars, consistency }) = rule
            && unannotated.binary_search(&entry.origin).is_ok()
        {
            let bounds = vars.iter().map(|&view| problem.variables.bounds(view));
            let hull = bounds.reduce(|(low, high), (min, max)| (low.min(min), high.max(max)));
            let values = hull.map_or(0, |(low, high)| high.abs_diff(low) + 1);
            *consistency = match (is_listing, vars.len() as u64) {
                (true, length) if values > length + 1 => Consistency::Value,
                (false, length) if values > SPARSEST_MATCHED * length => Consistency::Bounds,
                _ => Consistency::Domain,
            };
        }
    }
}
