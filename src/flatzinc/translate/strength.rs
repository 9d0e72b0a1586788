//! Chooses how hard to propagate all-different, where the model does not say.
//!
//! Where solutions are scarce, weak propagation can cost any factor in nodes, and strong propagation
//! only a small one in time. A listing must reach every solution anyway, so there strong
//! propagation pays only where at most one value can go without a place.

use crate::flatzinc::predicate::Global;
use crate::flatzinc::program::Strength;
use crate::flatzinc::simplify::{Call, Problem, Rule, Variables, View};

/// With more values for each variable than this, few sets of variables are ever short of values.
const SPARSEST_MATCHED: u64 = 2;

pub fn choose(Problem { variables, rules }: &mut Problem, is_listing: bool) {
    let implied: Vec<_> = rules.iter().filter_map(implied_matching).collect();
    rules.extend(implied);
    for rule in rules {
        let Rule::Call(Call {
            global: Global::AllDifferent,
            strength: strength @ None,
            arrays,
            ..
        }) = rule
        else {
            continue;
        };
        let (length, values) = (arrays[0].len() as u64, span(&arrays[0], variables));
        *strength = Some(match is_listing {
            true if values > length + 1 => Strength::Value,
            false if values > SPARSEST_MATCHED * length => Strength::Bounds,
            _ => Strength::Domain,
        });
    }
}

/// The all-different that gives a permutation the domain consistency for which it asks.
fn implied_matching(rule: &Rule) -> Option<Rule> {
    use Global::{AllDifferent, Circuit, Inverse, Subcircuit};
    let Rule::Call(call @ Call { global: Inverse | Circuit | Subcircuit, strength, .. }) = rule
    else {
        return None;
    };
    let matching = Call {
        strength: *strength,
        ..Call::new(AllDifferent, Vec::new(), call.arrays[..1].into())
    };
    (*strength == Some(Strength::Domain)).then_some(Rule::Call(matching))
}

/// How many integers lie within the bounds of all the views.
fn span(views: &[View], variables: &mut Variables) -> u64 {
    let bounds = views.iter().map(|&view| variables.bounds(view));
    let hull = bounds.reduce(|(low, high), (min, max)| (low.min(min), high.max(max)));
    hull.map_or(0, |(low, high)| high.abs_diff(low) + 1)
}
