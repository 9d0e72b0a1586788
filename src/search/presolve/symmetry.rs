//! Finds variables that are interchangeable, and keeps one way of ordering them.
//!
//! If symmetries can take a variable to each of some others, it may as well be the largest of them. That
//! variable is then held still, and the next is taken in the same way. These are known as Schreier-Sims cuts.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::probing::suppose;
use crate::automorphisms::{Allowance, Finder, Orbits, Spent};
use crate::constraints::{Comparison, GuardedRule, Row, Rule, Sum, Test};
use crate::fact::Fact;
use crate::propagation::RecordingSpace;
use crate::random::QuickHash;
use crate::search::{Drawing, Freedom};
use crate::sorting::Arrange;
use crate::store::{Ranges, Store};
use crate::var::{IntVar, VarId};

/// The steps before the first cut, after each symmetry, and in all: from some milliseconds to a tenth of a second.
const FIRST_STEPS: u64 = 1 << 24;
const REWARD: u64 = 1 << 17;
const MOST_STEPS: u64 = 1 << 25;
/// A model must leave this many steps for each time that a rule mentions a variable.
const STEPS_PER_MENTION: u64 = 96;
/// The kinds of variable that are probed for their impact.
const MOST_PROBED: usize = 128;

/// Rules that leave at least one solution of each class of symmetric ones.
pub(crate) fn symmetry_cuts(
    rules: &[&Rule],
    cost: &Sum,
    variables: usize,
    root: &RecordingSpace,
) -> Vec<Rule> {
    let (mut mentions, mut cuts) = (0, Vec::new());
    rules.iter().for_each(|rule| rule.for_each_var(|_| mentions += 1));
    if STEPS_PER_MENTION * mentions <= FIRST_STEPS {
        // Those that are made before the allowance runs out hold without the rest.
        _ = add_cuts(rules, cost, variables, root, &mut cuts);
    }
    cuts
}

fn add_cuts(
    rules: &[&Rule],
    cost: &Sum,
    variables: usize,
    root: &RecordingSpace,
    cuts: &mut Vec<Rule>,
) -> Result<(), Spent> {
    let (store, mut allowance) = (&root.store, Allowance::new(FIRST_STEPS, root.stop.clone()));
    let domains: Vec<_> =
        store.ids().take(variables).map(|id| Ranges::new(store.runs(id))).collect();
    // So each variable is one vertex, of its own number.
    let freedoms = vec![Freedom::Upright; variables];
    let mut drawing = Drawing::new(&domains, &freedoms, &mut allowance)?;
    drawing.require(&mut rules.iter().copied(), &domains)?;
    drawing.keep(cost)?;
    let graph = drawing.finish()?;
    let mut finder = Finder::new(&graph, &mut allowance)?;
    let Some(mut bases) = Bases::new(&finder, variables, root) else { return Ok(()) };
    let mut rewards = 0..(MOST_STEPS - FIRST_STEPS) / REWARD;
    while let Some(base) = bases.next(&finder, store) {
        finder.allowance.spend(graph.colours.len())?;
        let mut orbits = Orbits::new(graph.colours.len());
        let completed = finder.complete_orbit(base.0, &mut orbits, &mut |_, allowance| {
            allowance.grant(rewards.next().map_or(0, |_| REWARD));
        });
        let leader = orbits.leader(base.0);
        let others =
            store.ids().take(variables).filter(|&id| id != base && orbits.leader(id.0) == leader);
        cuts.extend(others.filter_map(|other| ordered(store, base, other)));
        completed?;
        finder.pin(base.0)?;
    }
    Ok(())
}

/// The view of a variable that is to be the largest of its kind. Searches tend to set the first of
/// some Booleans, and to give the first integer the least value.
fn extreme(store: &Store, id: VarId) -> IntVar {
    IntVar::from(id) * if store.domain(id).size() == 2 { 1 } else { -1 }
}

fn at_extreme(store: &Store, id: VarId) -> Fact {
    Fact::at_least(extreme(store, id), store.max(extreme(store, id)))
}

fn ordered(store: &Store, first: VarId, other: VarId) -> Option<Rule> {
    let row =
        Row::new([(-1, extreme(store, first)), (1, extreme(store, other))], Comparison::AtMost, 0)?;
    Some(GuardedRule::always(Test::Linear(row)).into())
}

/// Chooses the variables to hold still. Each is imagined at its extreme, where its cuts push it. Those
/// from which most then follows go first, as the largest items do in a packing, and those that the
/// earlier ones would fix go last.
struct Bases {
    order: Vec<VarId>,
    imagined: RecordingSpace,
}

impl Bases {
    /// `None` if no two variables share a cell.
    fn new(finder: &Finder, variables: usize, root: &RecordingSpace) -> Option<Self> {
        let mut order: Vec<VarId> =
            root.store.ids().take(variables).filter(|id| !finder.is_alone(id.0)).collect();
        let (mut impacts, mut imagined) =
            (HashMap::<u32, u32, QuickHash>::default(), (!order.is_empty()).then(|| root.clone())?);
        for &id in &order {
            if impacts.len() < MOST_PROBED && !impacts.contains_key(&finder.cell(id.0)) {
                let changes =
                    suppose(&mut imagined, at_extreme(&root.store, id), Store::now).ok()?;
                impacts.insert(finder.cell(id.0), changes.unwrap_or(0));
            }
        }
        order.arrange_by_key(|id| Reverse(impacts.get(&finder.cell(id.0))));
        Some(Self { order, imagined })
    }

    fn next(&mut self, finder: &Finder, root: &Store) -> Option<VarId> {
        let (shared, space) =
            (self.order.iter().copied().filter(|id| !finder.is_alone(id.0)), &mut self.imagined);
        let base = shared.min_by_key(|&id| !space.store.is_undecided(at_extreme(root, id)))?;
        if space.store.is_undecided(at_extreme(root, base)) {
            space.suppose(at_extreme(root, base)).ok()?;
        }
        Some(base)
    }
}
