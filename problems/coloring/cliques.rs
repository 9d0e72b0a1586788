//! Large cliques of a graph, grown greedily, for stating its edges as fewer and stronger rules.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::graph::Graph;

/// No clique is begun once this many edges have been looked at.
const WORK: usize = 40_000_000;

/// The largest of the cliques that grow from each vertex. There is at least one.
pub fn large(graph: &Graph) -> Vec<Vec<usize>> {
    let neighbours = &graph.neighbours;
    let mut seeds: Vec<usize> = (0..neighbours.len()).collect();
    seeds.sort_by_key(|&vertex| Reverse(neighbours[vertex].len()));
    let mut garden = Garden { neighbours, links: vec![0; seeds.len()], work: 0 };
    let (mut seen, mut cliques) = (BTreeSet::new(), Vec::<Vec<usize>>::new());
    for seed in seeds {
        let size = cliques.first().map_or(0, Vec::len);
        if garden.work > WORK || neighbours[seed].len() + 1 < size {
            break;
        }
        let clique = garden.grow(seed);
        if clique.len() > size {
            cliques.clear();
        }
        if clique.len() >= size && seen.insert(clique.clone()) {
            cliques.push(clique);
        }
    }
    cliques
}

struct Garden<'a> {
    neighbours: &'a [Vec<usize>],
    /// For each vertex, how many of its neighbours could still join the clique.
    links: Vec<i32>,
    work: usize,
}

impl Garden<'_> {
    /// Keeps adding the vertex that leaves the most others able to join.
    fn grow(&mut self, seed: usize) -> Vec<usize> {
        let neighbours = self.neighbours;
        let (mut clique, mut candidates) = (vec![seed], neighbours[seed].clone());
        candidates.iter().for_each(|&candidate| self.count(candidate, 1));
        let rating =
            |garden: &Self, vertex: usize| (garden.links[vertex], neighbours[vertex].len());
        while let Some(&best) = candidates.iter().max_by_key(|&&vertex| rating(self, vertex)) {
            clique.push(best);
            let parted = |candidate: &mut usize| neighbours[best].binary_search(candidate).is_err();
            candidates.extract_if(.., parted).for_each(|candidate| self.count(candidate, -1));
        }
        clique.sort_unstable();
        clique
    }

    fn count(&mut self, candidate: usize, change: i32) {
        self.work += self.neighbours[candidate].len();
        self.neighbours[candidate].iter().for_each(|&vertex| self.links[vertex] += change);
    }
}
