//! The finder and the chain against every permutation of a few points.

use std::collections::BTreeSet;

use super::*;
use crate::count::Count;
use crate::random::Random;

fn ample() -> Allowance {
    Allowance::new(u64::MAX, Stop::default())
}

fn permutations(length: u32) -> Vec<Vec<u32>> {
    let inserted = |all: Vec<Vec<u32>>, point: u32| {
        let places = |it: &Vec<u32>| {
            Vec::from_iter((0..=it.len()).map(|at| [&it[..at], &[point], &it[at..]].concat()))
        };
        all.iter().flat_map(places).collect()
    };
    (0..length).fold(vec![Vec::new()], inserted)
}

fn members(chain: &Chain) -> BTreeSet<Vec<u32>> {
    let members: BTreeSet<_> = chain.members().iter().map(|images| images.to_vec()).collect();
    assert_eq!(chain.order(), members.len() as u128);
    members
}

#[test]
fn the_group_of_a_random_graph_is_that_of_brute_force() {
    let (all, mut symmetric) = (permutations(6), 0);
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let colours: Vec<u32> = (0..6).map(|at| u32::from(at >= 6 - seed % 3)).collect();
        let (rarity, labels) = (2 + random.below(4), 1 + random.below(3));
        let mut edges = Vec::new();
        for (a, b) in (0..6).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let (label, is_turned) = (random.below(labels) as u32, random.one_in(2));
            edges.extend(random.one_in(rarity).then_some(if is_turned {
                [b, a, label]
            } else {
                [a, b, label]
            }));
        }
        let has = |[a, b, label]: [u32; 3]| {
            edges.contains(&[a, b, label])
                || label == Graph::PLAIN && edges.contains(&[b, a, label])
        };
        let keeps = |images: &&Vec<u32>| {
            (0..6).all(|at| colours[at] == colours[images[at] as usize])
                && edges
                    .iter()
                    .all(|&[a, b, label]| has([images[a as usize], images[b as usize], label]))
        };
        let points = 6 - seed as usize % 3;
        let expected: BTreeSet<_> =
            all.iter().filter(keeps).map(|it| it[..points].to_vec()).collect();
        let graph = Graph::new(colours.clone(), &edges);
        let chain = Finder::new(&graph, &mut ample()).unwrap().group(points).unwrap();
        assert_eq!(members(&chain), expected, "seed {seed}");
        symmetric += u32::from(expected.len() > 2);
    }
    assert!(symmetric > 20, "{symmetric}");
}

/// Refinement alone tells no vertices of these apart.
#[test]
fn regular_graphs_have_their_known_groups() {
    let order = |vertices: u32, are_joined: &dyn Fn(u32, u32) -> bool| {
        let pairs = (0..vertices).flat_map(|b| (0..b).map(move |a| [a, b, Graph::PLAIN]));
        let edges: Vec<_> = pairs.filter(|&[a, b, _]| are_joined(a, b)).collect();
        let graph = Graph::new(vec![0; vertices as usize], &edges);
        Finder::new(&graph, &mut ample()).unwrap().group(vertices as usize).unwrap().order()
    };
    let apart = |a: u32, b: u32| ((4 + a / 4 % 4 - b / 4 % 4) % 4, (4 + a % 4 - b % 4) % 4);
    let rooks = |a, b| matches!(apart(a, b), (0, _) | (_, 0));
    let shrikhande = |a, b| matches!(apart(a, b), (0, 1 | 3) | (1 | 3, 0) | (1, 1) | (3, 3));
    let both = |a, b| if b < 16 { rooks(a, b) } else { a >= 16 && shrikhande(a, b) };
    assert_eq!(order(32, &both), 1152 * 192);
    assert_eq!(order(64, &|a, b| (a ^ b).is_power_of_two()), 64 * 720);
    assert_eq!(order(100, &|a, b| matches!(b - a, 1 | 99)), 200);
    assert_eq!(order(40, &|_, _| false), (1..=40).product::<Count>());
}

#[test]
fn a_chain_holds_the_products_of_its_generators_and_finds_stabilisers() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let generators: Vec<Permutation> = Vec::from_iter((0..1 + seed % 3).map(|_| {
            let (mut images, start) = (Vec::from_iter(0..7), random.index(5));
            random.shuffle(&mut images[start..7.min(start + 2 + seed as usize % 4)]);
            images.into()
        }));
        let (mut expected, mut waiting) = (BTreeSet::new(), vec![Vec::from_iter(0..7)]);
        while let Some(member) = waiting.pop() {
            let product = |then: &Permutation| member.iter().map(|&at| then[at as usize]).collect();
            waiting.extend(generators.iter().filter(|_| !expected.contains(&member)).map(product));
            expected.insert(member);
        }
        let mut chain = Chain::trivial(7);
        chain.generate(&generators, &mut ample()).unwrap();
        for point in [3, 5, 2] {
            assert_eq!(members(&chain), expected, "seed {seed}");
            assert_eq!(Some(chain.leaders()[point]), expected.iter().map(|it| it[point]).min());
            chain = chain.stabiliser(point as u32, &mut ample()).unwrap().1;
            expected.retain(|member| member[point] == point as u32);
        }
    }
}
