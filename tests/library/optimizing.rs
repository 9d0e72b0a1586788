//! Models that each need one member of the portfolio, or one pass of presolve, to be proved at all.

use csp::{Condition, Model, Order, Status, element, sum, weighted_sum};

use crate::common::random::Random;

/// Optimises on one thread, and gives the proved optimum with the nodes that it took.
fn prove(model: &Model) -> (i64, u64) {
    let outcome = model.solver().unwrap().optimize().unwrap();
    assert_eq!((outcome.status(), outcome.bound()), (Status::Optimal, outcome.objective()));
    (outcome.objective().unwrap(), outcome.statistics().nodes)
}

#[test]
fn the_relaxation_proves_a_knapsack_that_a_dynamic_programme_solves() {
    let mut random = Random(5);
    let mut number = || 10 + random.below(90) as i64;
    let items: Vec<(i64, i64)> = (0..70).map(|_| (number(), number())).collect();
    let mut best = vec![0; 1201];
    for &(weight, worth) in &items {
        for room in (weight as usize..best.len()).rev() {
            best[room] = best[room].max(best[room - weight as usize] + worth);
        }
    }
    let mut model = Model::new();
    let taken = model.bools(items.len());
    model.require(weighted_sum(items.iter().map(|item| item.0).zip(&taken)).at_most(1200));
    model.maximize(weighted_sum(items.iter().map(|item| item.1).zip(&taken)));
    let (worth, nodes) = prove(&model);
    assert_eq!(worth, best[1200]);
    assert_eq!(prove(&model).1, nodes, "one thread is reproducible");
}

#[test]
fn cores_add_up_the_costs_of_many_small_parts() {
    let mut model = Model::new();
    let mut clashes: Vec<Condition> = Vec::new();
    for _ in 0..40 {
        let corners = model.ints(3, 0..2);
        clashes.extend((0..3).map(|at| corners[at].equals(corners[(at + 1) % 3])));
    }
    model.minimize(sum(clashes));
    assert_eq!(prove(&model).0, 40);
}

#[test]
fn interchangeable_bins_are_tried_in_one_order() {
    // The eleven large items need a bin each, and have no room for the three others, which need two.
    let sizes = [45, 61, 62, 63, 46, 64, 65, 66, 67, 47, 68, 69, 70, 71];
    let mut model = Model::new();
    let (put, open): (Vec<_>, _) = (sizes.map(|_| model.bools(14)).into(), model.bools(14));
    put.iter().for_each(|bins| model.require(sum(bins).equals(1)));
    for (bin, &is_open) in open.iter().enumerate() {
        model.require(
            weighted_sum(sizes.into_iter().zip(put.iter().map(|bins| bins[bin])))
                .at_most(100 * is_open),
        );
    }
    model.minimize(sum(&open));
    assert_eq!(prove(&model).0, 13);
}

#[test]
fn parities_are_added_up() {
    // Each edge of a torus is at two nodes, so the nodes' parities cannot have an odd sum.
    const SIDE: usize = 9;
    let mut model = Model::new();
    let (across, down) = (model.bools(SIDE * SIDE), model.bools(SIDE * SIDE));
    for node in 0..SIDE * SIDE {
        let (left, above) = (node / SIDE * SIDE + (node + 1) % SIDE, (node + SIDE) % (SIDE * SIDE));
        model.require(Condition::from(across[node]) ^ across[left] ^ down[node] ^ down[above]);
    }
    assert_eq!(model.solver().unwrap().first().unwrap().status(), Status::Unsatisfiable);
}

#[test]
fn times_that_creep_along_a_route_are_refuted_at_once() {
    let mut model = Model::new();
    // Stop 2 is the depot. The first choice is a round between the other two, which no times fit.
    let next = [model.int(1..=2), model.int(0..=2)];
    let times = model.ints(3, 0..1 << 40);
    for stop in 0..2 {
        let (wait, arrival) = (model.int(0..1 << 40), model.int(0..1 << 40));
        model.require(element(next[stop], &times, arrival));
        model.require((times[stop] + wait + 1).equals(arrival));
    }
    model.branch(Order::new(next));
    let outcome = model.solver().unwrap().first().unwrap();
    assert_eq!(outcome.solution().map(|found| next.map(|next| found.value(next))), Some([1, 2]));
}
