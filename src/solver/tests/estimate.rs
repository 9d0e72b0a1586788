//! Estimates of trees whose sizes are known. Only nodes are checked, since times vary.

use std::time::Duration;

use crate::{CancelToken, Engine, Model, all_different};

fn permutations(length: usize) -> Model {
    let mut model = Model::new();
    let places = model.ints(length, 0..length as i64);
    model.require(all_different(&places));
    model
}

#[test]
fn the_nodes_of_a_tree_with_no_failure_are_predicted() {
    // A binary tree whose leaves are the 16! solutions.
    let nodes = 2.0 * (1..=16).map(f64::from).product::<f64>();
    let mut solver = permutations(16).solver().unwrap();
    solver.engine(Engine::General).symmetry(false).threads(2);
    let estimate = solver.estimate(Duration::from_millis(600)).unwrap().unwrap();
    assert!(estimate.samples > 0);
    assert!((0.5..2.0).contains(&(estimate.nodes.likely / nodes)), "{estimate:?}");
    assert!(estimate.seconds.low < estimate.seconds.high, "{estimate:?}");
}

#[test]
fn a_short_search_is_measured() {
    let mut solver = permutations(4).solver().unwrap();
    let estimate = solver.estimate(Duration::MAX).unwrap().unwrap();
    let nodes = solver.count().unwrap().statistics().nodes as f64;
    assert_eq!((estimate.samples, estimate.nodes.low, estimate.nodes.high), (0, nodes, nodes));
}

#[test]
fn a_cancelled_estimate_predicts_nothing() {
    let token = CancelToken::new();
    token.cancel();
    let mut solver = permutations(16).solver().unwrap();
    assert_eq!(solver.cancel_token(token).estimate(Duration::from_secs(60)).unwrap(), None);
}
