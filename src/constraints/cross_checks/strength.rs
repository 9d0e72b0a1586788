//! For each documented rule, a case that the cheaper rules leave alone.

use std::sync::{Arc, OnceLock};

use crate::*;

/// Notes a variable's bounds where the search begins.
#[derive(Clone)]
struct Lookout(IntVar, Arc<OnceLock<(i64, i64)>>);

impl Brancher for Lookout {
    fn branch(&mut self, node: &mut Node) -> Option<Fact> {
        self.1.get_or_init(|| node.bounds(self.0));
        None
    }
}

/// The bounds that propagation leaves, or `None` if it fails.
fn propagated(mut model: Model, var: IntVar) -> Option<(i64, i64)> {
    let seen = Arc::new(OnceLock::new());
    model.branch(Lookout(var, seen.clone()));
    let _ = model.solver().unwrap().first().unwrap();
    seen.get().copied()
}

/// What is left of the first task's start. Each task is a release, a deadline and a duration.
fn first_start(windows: &[(i64, i64, i64)]) -> Option<(i64, i64)> {
    let mut model = Model::new();
    let task =
        |&(release, deadline, duration)| (model.int(release..=deadline - duration), duration);
    let tasks: Vec<(IntVar, i64)> = windows.iter().map(task).collect();
    model.require(disjunctive(tasks.clone()));
    propagated(model, tasks[0].0)
}

#[test]
fn edge_finding_puts_a_task_after_or_before_a_set() {
    assert_eq!(first_start(&[(0, 30, 3), (1, 10, 3), (1, 10, 3), (1, 10, 2)]), Some((9, 27)));
    assert_eq!(first_start(&[(0, 30, 3), (20, 29, 3), (20, 29, 3), (20, 29, 2)]), Some((0, 18)));
}

#[test]
fn a_task_that_cannot_be_first_or_last_waits_for_one_other() {
    assert_eq!(first_start(&[(3, 20, 2), (0, 10, 4), (0, 10, 4)]), Some((4, 18)));
    assert_eq!(first_start(&[(0, 17, 2), (10, 20, 4), (10, 20, 4)]), Some((0, 14)));
}

#[test]
fn time_tabling_moves_a_task_past_what_is_surely_used() {
    let mut model = Model::new();
    let (long, short) = (model.int(0..=1), model.int(0..=9));
    model.require(cumulative([(long, 5, 2), (short, 2, 2), (0.into(), 9, 1)], 4));
    assert_eq!(propagated(model, short), Some((5, 9)));
}

#[test]
fn an_overload_fails_though_nothing_is_surely_used() {
    let mut model = Model::new();
    let starts = model.ints(7, 0..=4);
    model.require(cumulative(starts.iter().map(|&start| (start, 2, 1)), 2));
    assert_eq!(propagated(model, starts[0]), None);
}

#[test]
fn a_load_skips_the_sums_that_no_items_make() {
    let mut model = Model::new();
    let loads = [model.int(11..=25), model.int(0..=40)];
    let bins = model.ints(4, 0..2);
    model.require(bin_packing(loads, bins.iter().zip([10, 10, 9, 9])));
    assert_eq!(propagated(model, loads[0]), Some((18, 20)));
}

#[test]
fn the_held_karp_bound_pays_for_the_way_between_clusters() {
    let mut model = Model::new();
    let (successors, total) = (model.ints(8, 0..8), model.int(..));
    let costs = (0..8).map(|from| (0..8).map(move |to| if from / 4 == to / 4 { 1 } else { 50 }));
    model.require(circuit_with_costs(successors, costs, total));
    assert_eq!(propagated(model, total).map(|(least, _)| least), Some(2 * 50 + 6));
}
