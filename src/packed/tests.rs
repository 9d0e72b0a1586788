//! The kernel against plain backtracking, on seeded random networks of every geometry.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::network::Network;
use super::pace::Pace;
use super::{FirstMove, Kernel, Step};
use crate::store::ones;

type Pair = (usize, usize);

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    /// Up to `most` of the values below `size`, and at least one.
    fn mask(&mut self, size: usize, most: usize) -> u64 {
        (0..=self.below(most)).fold(0, |mask, _| mask | 1 << self.below(size))
    }
}

/// A network as plain data.
#[derive(Default)]
struct Rules {
    sizes: Vec<usize>,
    conflicts: HashSet<(Pair, Pair)>,
    covers: Vec<Vec<Pair>>,
}

impl Rules {
    fn new(sizes: Vec<usize>) -> Rules {
        Rules { sizes, ..Rules::default() }
    }

    fn forbid_where(&mut self, mut clash: impl FnMut(Pair, Pair) -> bool) {
        let sizes = self.sizes.iter().enumerate();
        let facts: Vec<Pair> =
            sizes.flat_map(|(x, &size)| (0..size).map(move |v| (x, v))).collect();
        for (index, &a) in facts.iter().enumerate() {
            self.conflicts.extend(facts[index..].iter().filter(|&&b| clash(a, b)).map(|&b| (a, b)));
        }
    }

    /// The members, in rising order, take each of the values below their number once.
    fn permutation(&mut self, members: &[usize]) {
        for value in 0..members.len() {
            let cover: Vec<Pair> = members.iter().map(|&member| (member, value)).collect();
            for (index, &a) in cover.iter().enumerate() {
                self.conflicts.extend(cover[index + 1..].iter().map(|&b| (a, b)));
            }
            self.covers.push(cover);
        }
    }

    fn network(&self) -> Arc<Network> {
        let mut network = Network::new(&self.sizes).unwrap();
        self.conflicts.iter().for_each(|&(a, b)| network.forbid(a, b));
        self.covers.iter().for_each(|cover| network.cover(cover));
        Arc::new(network)
    }

    fn full(&self) -> Vec<u64> {
        self.sizes.iter().map(|size| u64::MAX >> (64 - size)).collect()
    }

    /// Whether the last of `values` goes with itself and all before it.
    fn accepts_last(&self, values: &[u8]) -> bool {
        let fact = |variable: usize| (variable, usize::from(values[variable]));
        (0..values.len()).all(|x| !self.conflicts.contains(&(fact(x), fact(values.len() - 1))))
    }

    /// All solutions in rising order, found without the covers.
    fn solutions(&self, live: &[u64]) -> Vec<Vec<u8>> {
        live.iter().fold(vec![Vec::new()], |prefixes, &mask| {
            let extend =
                |prefix| ones(mask).map(move |value| [prefix, &[value as u8][..]].concat());
            let longer = prefixes.iter().map(Vec::as_slice).flat_map(extend);
            longer.filter(|values| self.accepts_last(values)).collect()
        })
    }
}

fn queens(size: usize) -> Rules {
    let mut rules = Rules::new(vec![size; size]);
    rules.permutation(&Vec::from_iter(0..size));
    rules.forbid_where(|a, b| a.0 != b.0 && a.0.abs_diff(b.0) == a.1.abs_diff(b.1));
    rules
}

fn list(kernel: &mut Kernel, live: &[u64], budget: u64) -> Vec<Vec<u8>> {
    assert!(kernel.load(live, &[]));
    let (mut solutions, mut values) = (Vec::new(), vec![0; live.len()]);
    loop {
        match kernel.next(budget, &mut values) {
            Step::Solution => solutions.push(values.clone()),
            Step::Paused => {}
            Step::Done => return solutions,
        }
    }
}

fn count(kernel: &mut Kernel, live: &[u64], orbits: &[Vec<u64>], budget: u64) -> Vec<(u32, u128)> {
    assert!(kernel.load(live, orbits));
    while kernel.count(budget) == Step::Paused {}
    kernel.tally().collect()
}

fn expected_tally(solutions: &[Vec<u8>], orbits: &[Vec<u64>]) -> Vec<(u32, u128)> {
    let mut counts = BTreeMap::new();
    for values in solutions {
        let held = |orbit: &Vec<u64>| -> u32 {
            orbit.iter().zip(values).map(|(mask, value)| (mask >> value & 1) as u32).sum()
        };
        *counts.entry(orbits.iter().map(held).product()).or_insert(0) += 1;
    }
    counts.into_iter().collect()
}

/// Checks listing and counting on both kinds of lanes, with pauses, abandoned loads, and batches
/// from any depth with and without a layout of their own. Returns the number of solutions.
fn check(rules: &Rules, kernels: &mut [Kernel; 2], live: &[u64], random: &mut Random) -> usize {
    let expected = rules.solutions(live);
    let orbits: Vec<Vec<u64>> = (0..random.below(5))
        .map(|_| rules.sizes.iter().take(8).map(|&size| random.mask(size, size)).collect())
        .collect();
    let listed = list(&mut kernels[0], live, u64::MAX);
    let work = (kernels[0].nodes(), kernels[0].failures());
    let mut sorted = listed.clone();
    sorted.sort();
    assert_eq!(sorted, expected);
    for kernel in kernels {
        match kernel.first_move(live) {
            None => assert!(live.iter().all(|mask| mask.is_power_of_two()) && listed.len() == 1),
            Some(FirstMove::Fail) => assert_eq!(work.0, 0),
            Some(FirstMove::Force(x, value)) => {
                assert!(listed.iter().all(|values| usize::from(values[x]) == value));
            }
            Some(FirstMove::Try(x, value)) => {
                assert!(listed.is_sorted_by_key(|values| usize::from(values[x]) != value));
            }
        }
        let budget = [0, 7, 300, u64::MAX][random.below(4)];
        kernel.load(&rules.full(), &orbits);
        kernel.count(20);
        assert_eq!(list(kernel, live, budget), listed);
        kernel.subtree.pace = Pace::new(1 + random.below(live.len() + 1));
        kernel.subtree.pace.lay_out = random.below(2) == 0;
        assert_eq!(count(kernel, live, &orbits, budget), expected_tally(&expected, &orbits));
        assert_eq!((kernel.nodes(), kernel.failures()), work);
    }
    expected.len()
}

fn kernels(rules: &Rules) -> [Kernel; 2] {
    let network = rules.network();
    [true, false].map(|simd| Kernel::new(network.clone(), simd))
}

#[test]
fn random_networks_of_every_width() {
    let (mut random, mut solutions) = (Random(1), 0);
    for round in 0..150 {
        let largest = [3, 16, 17, 32, 33, 64][round % 6];
        let mut sizes: Vec<_> = (0..random.below(7)).map(|_| 1 + random.below(largest)).collect();
        sizes.insert(random.below(sizes.len() + 1), largest);
        let mut rules = Rules::new(sizes);
        let rarity = 3 + random.below(20);
        rules.forbid_where(|_, _| random.below(rarity) == 0);
        let mut kernels = kernels(&rules);
        for _ in 0..4 {
            let live: Vec<_> = rules.sizes.iter().map(|&size| random.mask(size, 6)).collect();
            solutions += check(&rules, &mut kernels, &live, &mut random);
        }
    }
    assert!(solutions > 5_000, "only {solutions} solutions were compared");
}

#[test]
fn long_networks_with_covers_around_a_planted_solution() {
    let mut random = Random(2);
    for (size, groups) in [(3, 2), (4, 5), (5, 12), (9, 4), (16, 2), (20, 2), (40, 1), (4, 40)] {
        let mut rules = Rules::new(vec![size; size * groups]);
        for group in 0..groups {
            rules.permutation(&Vec::from_iter(group * size..(group + 1) * size));
        }
        let planted = |(variable, value): Pair| variable % size == value;
        rules.forbid_where(|a, b| !(planted(a) && planted(b)) && random.below(size * groups) == 0);
        let mut kernels = kernels(&rules);
        for _ in 0..10 {
            let mut live: Vec<u64> = (0..size * groups).map(|x| 1 << (x % size)).collect();
            for _ in 0..12 {
                let first = random.below(groups) * size;
                let (a, b) = (random.below(size), random.below(size));
                live[first + a] |= 1 << b;
                live[first + b] |= 1 << a;
            }
            assert!(check(&rules, &mut kernels, &live, &mut random) > 0);
        }
    }
}

#[test]
fn full_lanes_beside_empty_ones() {
    for size in [16, 32, 64] {
        let rules = Rules::new(vec![1, size, size]);
        assert_eq!(check(&rules, &mut kernels(&rules), &rules.full(), &mut Random(3)), size * size);
    }
}

#[test]
fn covers_that_name_a_variable_twice() {
    // Langford pairs: variable x is the first place of the pair that stands x + 2 apart.
    for (pairs, arrangements) in [(3, 2), (4, 2), (5, 0), (7, 52), (8, 300), (11, 35_584)] {
        let mut rules = Rules::new((0..pairs).map(|x| 2 * pairs - x - 2).collect());
        let places = |(x, first): Pair| [first, first + x + 2];
        rules
            .forbid_where(|a, b| a != b && places(a).iter().any(|place| places(b).contains(place)));
        for place in 0..2 * pairs {
            let facts = (0..pairs).flat_map(|x| (0..rules.sizes[x]).map(move |first| (x, first)));
            rules.covers.push(facts.filter(|&fact| places(fact).contains(&place)).collect());
        }
        for kernel in &mut kernels(&rules) {
            let counts = count(kernel, &rules.full(), &[], 10_000);
            assert_eq!(counts.iter().map(|entry| entry.1).sum::<u128>(), arrangements);
        }
    }
}

#[test]
fn queens_have_their_known_counts() {
    for (size, solutions) in [(1, 1), (4, 2), (6, 4), (8, 92), (11, 2680)] {
        let rules = queens(size);
        for kernel in &mut kernels(&rules) {
            assert_eq!(count(kernel, &rules.full(), &[], 1000), [(1, solutions)]);
        }
    }
}

#[test]
fn the_largest_state_is_solved_lazily() {
    let mut rules = Rules::new(vec![16; 256]);
    for line in 0..16 {
        rules.permutation(&Vec::from_iter((0..16).map(|at| line * 16 + at)));
        rules.permutation(&Vec::from_iter((0..16).map(|at| at * 16 + line)));
        let corner = line / 4 * 64 + line % 4 * 4;
        rules.permutation(&Vec::from_iter((0..16).map(|at| corner + at / 4 * 16 + at % 4)));
    }
    for kernel in &mut kernels(&rules) {
        let mut values = [0; 256];
        assert!(kernel.load(&rules.full(), &[]));
        assert_eq!(kernel.next(10_000, &mut values), Step::Solution);
        assert!((1..=256).all(|length| rules.accepts_last(&values[..length])));
    }
}

#[test]
fn a_network_without_variables_has_one_solution() {
    let rules = Rules::default();
    assert_eq!(check(&rules, &mut kernels(&rules), &[], &mut Random(4)), 1);
}

#[test]
fn what_does_not_fit_is_declined() {
    for sizes in [vec![65], vec![0], vec![25; 625], vec![2; 1025]] {
        assert!(Network::new(&sizes).is_none());
    }
    assert!(!kernels(&queens(4))[0].load(&[15; 4], &vec![vec![1; 4]; 5]));
}
