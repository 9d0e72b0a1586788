//! Joins the counts of several values over the same variables into one global cardinality.
//!
//! That prunes more, and a change to a variable wakes one propagator, not one for each value.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::problem::{Entry, Problem};
use super::variables::Variables;
use crate::constraints::{CardinalityRule, CountRule, Rule};
use crate::propagation::Stop;
use crate::random::QuickHash;
use crate::sorting::Arrange;
use crate::var::{IntVar, VarId};

/// Fewer counts than this are quicker apart.
pub(super) const FEWEST_JOINED: usize = 3;
/// How many groups a count tries to join, and how much longer than its own their arrays may be.
const MOST_TRIED: usize = 4;

/// The position of a count of a constant, and the count.
type Placed<'a> = (usize, &'a CountRule);

pub(super) fn join(Problem { variables, entries, stop }: &mut Problem) {
    let joined = |group: Vec<Placed>| {
        let (positions, counts): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        let vars = counts[0].vars.clone();
        let (values, counts) = counts.iter().map(|count| (count.value.offset, count.total)).unzip();
        (positions, CardinalityRule { vars, values, counts })
    };
    let groups = group(counts(entries), variables, stop).into_iter();
    let groups: Vec<_> = groups.filter(|group| group.len() >= FEWEST_JOINED).map(joined).collect();
    for (positions, rule) in groups {
        positions.iter().for_each(|&position| _ = entries[position].take());
        entries[positions[0]].rule = rule.into();
    }
}

/// The counts of constants, longest first.
fn counts(entries: &[Entry]) -> Vec<Placed<'_>> {
    let placed = entries.iter().enumerate().filter_map(|(position, entry)| match &entry.rule {
        Rule::Count(count) if count.value.constant().is_some() => Some((position, count)),
        _ => None,
    });
    let mut counts: Vec<_> = placed.collect();
    counts.arrange_by_key(|(_, count)| Reverse(count.vars.len()));
    counts
}

/// In each group, every count could as well be over the array of the first.
fn group<'a>(
    counts: Vec<Placed<'a>>,
    variables: &mut Variables,
    stop: &mut Stop,
) -> Vec<Vec<Placed<'a>>> {
    let mut groups: Vec<Vec<Placed>> = Vec::new();
    let mut groups_with: HashMap<VarId, Vec<usize>, QuickHash> = HashMap::default();
    for placed @ (_, CountRule { vars, value, .. }) in counts {
        if stop.after(16 * vars.len()) {
            break;
        }
        let own = able(vars, value.offset, variables);
        let tried = own.iter().find_map(|view| groups_with.get(&view.id));
        let found = tried.into_iter().flatten().rev().take(MOST_TRIED).find(|&&group| {
            let views = &groups[group][0].1.vars;
            views.len() <= MOST_TRIED * vars.len() && able(views, value.offset, variables) == own
        });
        if let Some(&group) = found {
            groups[group].push(placed);
            continue;
        }
        for view in vars.iter().filter(|view| view.constant().is_none()) {
            groups_with.entry(view.id).or_default().push(groups.len());
        }
        groups.push(vec![placed]);
    }
    groups
}

/// The views that can take `value`, sorted.
fn able(views: &[IntVar], value: i64, variables: &mut Variables) -> Vec<IntVar> {
    let mut able: Vec<_> =
        views.iter().copied().filter(|&view| variables.can_be(view, value)).collect();
    able.arrange_by_key(|view| (view.id, view.scale, view.offset));
    able
}
