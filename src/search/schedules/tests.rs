use super::*;
use crate::random::Random;
use crate::search::Reached;
use crate::search::testing::root;
use crate::{Model, cumulative, disjunctive, maximum};

/// Tasks with precedences and some releases, each on one or two resources, and stated in several ways.
fn project(seed: u64, tasks: usize, is_disjunctive: bool) -> Model {
    let (mut model, mut random) = (Model::new(), Random::new(seed));
    let (mut loads, mut ends) = (vec![Vec::new(); 3], Vec::<IntVar>::new());
    for _ in 0..tasks {
        let (release, duration) = (random.between(-2, 3), random.between(0, 6));
        let start = match random.index(3) {
            0 if ends.is_empty() && !is_disjunctive => IntVar::from(4),
            _ => model.int(release..=8 * tasks as i64) + random.between(-1, 1),
        };
        if !ends.is_empty() && random.one_in(2) {
            model.require((2 * ends[random.index(ends.len())] - 1).at_most(2 * start));
        }
        let first = random.index(3);
        for resource in (first..3).take(1 + random.index(2)) {
            loads[resource].push((start, duration, random.between(1, 3)));
        }
        ends.push(if random.one_in(2) { start + duration } else { model.int(..) });
        model.require((start + duration).equals(ends[ends.len() - 1]));
    }
    for tasks in loads {
        model.require(match is_disjunctive {
            true => disjunctive(tasks.iter().map(|&(start, duration, _)| (start, duration))),
            false => cumulative(tasks, 4),
        });
    }
    let makespan = model.int(-9..=9 * tasks as i64);
    model.require(maximum(ends, makespan));
    model.minimize(makespan);
    model
}

/// The costs of what it proposes in so many turns, each of which must be a solution.
fn proposals(model: &Model, turns: usize) -> Vec<i64> {
    let (mut tree, readout) = root(&model.statement, 0);
    let (mut search, mut costs) = (ScheduleSearch::new(&model.statement), Vec::new());
    for turn in 0..turns {
        if let Some(facts) = search.advance(&mut tree, 100).unwrap() {
            tree.begin(&facts);
            assert_eq!(tree.advance(facts.len(), u64::MAX, 1).unwrap(), Reached::Solution);
            let solution = readout.solution(tree.values());
            costs.push(solution.cost);
            assert!(turn % 2 == 0 || search.adopt(&mut tree, &solution).unwrap());
        }
    }
    costs
}

#[test]
fn each_proposal_is_a_better_solution_and_the_last_is_mostly_optimal() {
    let mut optimal = 0;
    for seed in 0..60 {
        let model = project(seed, 9, seed % 2 == 0);
        let (costs, best) = (proposals(&model, 30), model.solver().unwrap().optimize().unwrap());
        assert!(costs.is_sorted_by(|a, b| a > b), "seed {seed}: {costs:?}");
        optimal += usize::from(Some(costs[costs.len() - 1]) == best.objective());
    }
    assert!(optimal >= 55, "{optimal}");
}

#[test]
fn a_graph_keeps_its_paths_through_every_move() {
    for seed in 0..20 {
        let (model, mut random) = (project(seed, 40, true), Random::new(seed));
        let (mut tree, _) = root(&model.statement, 0);
        let resources = resources(&model.statement);
        let Reading { network, .. } =
            Reading::new(&model.statement, &resources, &tree.space.store).unwrap();
        let times = list::schedule(&network, &vec![0; network.len()], &mut 0, &mut tree.space.stop);
        let goal = network.goal.unwrap();
        let (mut tabu, mut fresh) =
            (tabu::Tabu::new(&network, goal), graph::Graph::new(&network, goal));
        assert!(tabu.graph.load(&times.unwrap()));
        for _ in 0..100 {
            tabu.step(0, &mut random);
            assert!(fresh.load(tabu.graph.times()));
            assert_eq!(fresh.heads.lengths, tabu.graph.heads.lengths, "seed {seed}");
            assert_eq!(fresh.tails.lengths, tabu.graph.tails.lengths, "seed {seed}");
        }
    }
}

#[test]
fn a_longest_wait_leaves_no_network() {
    let mut model = Model::new();
    let (a, b) = (model.int(0..20), model.int(0..20));
    model.require((a + 3).at_most(b) & b.at_most(a + 5));
    model.require(disjunctive([(a, 3), (b, 3)]));
    assert!(proposals(&model, 3).is_empty());
}
