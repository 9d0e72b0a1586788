use super::*;
use crate::Model;
use crate::random::Random;
use crate::search::Reached;
use crate::search::testing::root;

/// Six stops with loads, windows and a missing road. Every other model may leave stops out.
fn deliveries(seed: u64) -> Model {
    let (mut model, mut random) = (Model::new(), Random::new(seed));
    let mut draw = |most| Vec::from_iter((0..49).map(|_| random.between(1, most)));
    let (costs, loads, opens, prizes) = (draw(20), draw(5), draw(30), draw(25));
    let vehicles = seed as i64 % 3..=4;
    let routes = if seed.is_multiple_of(2) {
        model.routes(7, vehicles)
    } else {
        model.optional_routes(7, vehicles)
    };
    let window = |place: usize| if place == 0 { 0..=200 } else { opens[place]..=opens[place] + 40 };
    model.accumulate(&routes, |_| 0..=12, |_, to| if to == 0 { 0 } else { loads[to] });
    model.accumulate(&routes, window, |from, to| costs[7 * from + to]);
    let distance = model.travel(&routes, |from, to| costs[7 * from + to]);
    model.require(routes.next(1).differs_from(2));
    (1..7).for_each(|stop| model.prefer("served", prizes[stop] as u32, routes.is_visited(stop)));
    model.minimize(distance + 5 * routes.vehicles());
    model
}

#[test]
fn each_proposal_is_a_better_solution_and_the_last_is_mostly_optimal() {
    let mut optimal = 0;
    for seed in 0..30 {
        let model = deliveries(seed);
        let (mut tree, readout) = root(&model.statement, seed);
        let mut search = RouteSearch::new(&model.statement, &mut tree.space).unwrap().unwrap();
        let mut cost = i64::MAX;
        assert!(search.knows_cost);
        for _ in 0..40 {
            let Some(facts) = search.advance(&mut tree, 200).unwrap() else { continue };
            tree.begin(&facts);
            assert_eq!(
                tree.advance(facts.len(), u64::MAX, 1).unwrap(),
                Reached::Solution,
                "seed {seed}"
            );
            let (solution, own) = (readout.solution(tree.values()), search.annealing.best.cost);
            assert!(std::mem::replace(&mut cost, solution.cost) > solution.cost, "seed {seed}");
            search.adopt(&mut tree, &solution).unwrap();
            assert_eq!(search.annealing.best.cost, own, "seed {seed}");
        }
        optimal +=
            usize::from(Some(cost) == model.solver().unwrap().optimize().unwrap().objective());
    }
    assert!(optimal >= 27, "{optimal}");
}
