//! Joins the counts of several values over the same variables into one global cardinality.
//!
//! That prunes more, and a change to a variable wakes one propagator, not one for each value.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Problem;
use super::rule::{Call, Rule};
use super::variables::{Variables, View};
use crate::flatzinc::predicate::Global;
use crate::flatzinc::program::VariableId;

/// Fewer counts than this are quicker apart.
const FEWEST_JOINED: usize = 3;
/// How many groups a count tries to join, and how much longer than its own their arrays may be.
const MOST_TRIED: usize = 4;

/// A count of a constant, and the position of its rule.
struct Count {
    position: usize,
    views: Rc<[View]>,
    value: i64,
    total: View,
}

pub fn join(Problem { variables, rules }: &mut Problem) {
    for group in group(counts(rules), variables) {
        if group.len() >= FEWEST_JOINED {
            group.iter().for_each(|count| _ = rules[count.position].take());
            let values = group.iter().map(|count| View::constant(count.value)).collect();
            let totals = group.iter().map(|count| count.total).collect();
            let arrays = vec![group[0].views.clone(), values, totals];
            rules[group[0].position] =
                Rule::Call(Call::new(Global::Cardinality, Vec::new(), arrays));
        }
    }
}

/// The counts of constants, longest first.
fn counts(rules: &[Rule]) -> Vec<Count> {
    let count = |(position, rule): (usize, &Rule)| {
        let Rule::Call(Call { global: Global::Count, scalars, arrays, .. }) = rule else {
            return None;
        };
        Some(Count {
            position,
            views: arrays[0].clone(),
            value: scalars[0].value()?,
            total: scalars[1],
        })
    };
    let mut counts: Vec<_> = rules.iter().enumerate().filter_map(count).collect();
    counts.sort_by_key(|count| Reverse(count.views.len()));
    counts
}

/// In each group, every count could as well be over the array of the first.
fn group(counts: Vec<Count>, variables: &mut Variables) -> Vec<Vec<Count>> {
    let mut groups: Vec<Vec<Count>> = Vec::new();
    let mut groups_with: FxHashMap<VariableId, Vec<usize>> = FxHashMap::default();
    for count in counts {
        let own = able(&count.views, count.value, variables);
        let tried = own.iter().find_map(|view| groups_with.get(&view.variable()?));
        let found = tried.into_iter().flatten().rev().take(MOST_TRIED).find(|&&group| {
            let views = &groups[group][0].views;
            views.len() <= MOST_TRIED * count.views.len()
                && able(views, count.value, variables) == own
        });
        if let Some(&group) = found {
            groups[group].push(count);
            continue;
        }
        for variable in count.views.iter().filter_map(|view| view.variable()) {
            groups_with.entry(variable).or_default().push(groups.len());
        }
        groups.push(vec![count]);
    }
    groups
}

/// The views that can take `value`, sorted.
fn able(views: &[View], value: i64, variables: &mut Variables) -> Vec<View> {
    let mut able: Vec<_> =
        views.iter().copied().filter(|&view| variables.can_be(view, value)).collect();
    able.sort_unstable();
    able
}
