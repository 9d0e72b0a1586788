//! Subtour cuts: a circuit that visits a node of a set and a node outside it must leave that set.
//!
//! The sets are those of Stoer and Wagner's search for a least cut. A node that is its own successor
//! is not visited.

use super::programme::Programme;
use crate::search::linear::{Arcs, Expression};

/// A set that the fractional solution leaves by only this much too little is not worth a row.
const LEAST_LACK: f64 = 0.05;
/// The search takes cubic time, so a larger circuit gets no cuts.
const MOST_NODES: usize = 256;

impl Programme {
    /// Adds the subtour cuts that its solution breaks, and returns whether there were any. They hold
    /// in the whole tree.
    pub(super) fn cut_subtours(&mut self) -> bool {
        let circuits = self.system.circuits.iter().filter(|arcs| arcs.len() <= MOST_NODES);
        self.steps += circuits.clone().map(|arcs| arcs.len().pow(3) as u64 / 2).sum::<u64>();
        let found = circuits.flat_map(|arcs| self.subtours(arcs));
        let cuts: Vec<_> =
            found.filter_map(|cut| self.system.inequality(cut)).take(self.room()).collect();
        let has_cut = !cuts.is_empty();
        cuts.into_iter().for_each(|cut| self.add_cut(cut));
        has_cut
    }

    fn subtours(&self, arcs: &Arcs) -> Vec<Expression> {
        let nodes = arcs.len();
        let mut flows = vec![vec![0.0; nodes]; nodes];
        for (from, arcs) in arcs.iter().enumerate() {
            for (to, is_taken) in arcs {
                let parts = is_taken
                    .terms
                    .iter()
                    .map(|&(at, factor)| factor as f64 * self.value(at as usize));
                let flow = (parts.sum::<f64>() + is_taken.constant as f64) / 2.0;
                flows[from][*to] += flow;
                flows[*to][from] += flow;
            }
        }
        let loops: Vec<f64> = (0..nodes).map(|node| flows[node][node]).collect();
        let cut = |(set, leaving): (Vec<usize>, f64)| {
            let mut is_inside = vec![2 * set.len() > nodes; nodes];
            set.iter().for_each(|&node| is_inside[node] ^= true);
            let side = |wanted: bool| {
                (0..nodes).filter(|&node| is_inside[node] == wanted).collect::<Vec<_>>()
            };
            let (inside, outside) = (side(true), side(false));
            let most_visited = |side: &[usize]| {
                side.iter().copied().min_by(|&a, &b| loops[a].total_cmp(&loops[b]))
            };
            let ends = [most_visited(&inside)?, most_visited(&outside)?];
            if 1.0 - loops[ends[0]] - loops[ends[1]] - leaving < LEAST_LACK {
                return None;
            }
            let within = inside.iter().flat_map(|&from| &arcs[from]).filter(|arc| is_inside[arc.0]);
            let skipped = ends.iter().filter_map(|&end| arcs[end].iter().find(|arc| arc.0 == end));
            let [within, skipped]: [Expression; 2] =
                [within.map(|arc| arc.1.clone()).sum(), skipped.map(|arc| arc.1.clone()).sum()];
            Some(within - skipped - (inside.len() as i64 - 1))
        };
        phase_cuts(flows).into_iter().filter_map(cut).collect()
    }
}

/// Sets of nodes, each with the weight of the edges that leave it. The lightest of all is among them.
fn phase_cuts(mut weights: Vec<Vec<f64>>) -> Vec<(Vec<usize>, f64)> {
    let mut groups: Vec<_> = (0..weights.len()).map(|node| vec![node]).collect();
    let (mut left, mut cuts) = (Vec::from_iter(0..weights.len()), Vec::new());
    while left.len() > 1 {
        // Each node in turn is the one most tightly tied to those before it.
        let mut ties = vec![0.0_f64; weights.len()];
        for at in 1..left.len() {
            let added = &weights[left[at - 1]];
            left[at..].iter().for_each(|&node| ties[node] += added[node]);
            let next = (at..left.len()).max_by(|&a, &b| ties[left[a]].total_cmp(&ties[left[b]]));
            left.swap(at, next.unwrap_or(at));
        }
        let [.., kept, last] = left[..] else { break };
        left.pop();
        cuts.push((groups[last].clone(), ties[last]));
        let merged = std::mem::take(&mut groups[last]);
        groups[kept].extend(merged);
        for &node in &left {
            weights[kept][node] += weights[last][node];
            weights[node][kept] = weights[kept][node];
        }
    }
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn each_cut_has_its_weight_and_one_is_the_least() {
        const NODES: usize = 7;
        for seed in 0..100 {
            let (mut random, mut weights) = (Random::new(seed), vec![vec![0.0; NODES]; NODES]);
            for (a, b) in (0..NODES).flat_map(|a| (0..a).map(move |b| (a, b))) {
                weights[a][b] = random.between(-3, 5).max(0) as f64;
                weights[b][a] = weights[a][b];
            }
            let leaving = |set: usize| -> f64 {
                let side = |bit| (0..NODES).filter(move |node| set >> node & 1 == bit);
                side(1).flat_map(|a| side(0).map(move |b| (a, b))).map(|(a, b)| weights[a][b]).sum()
            };
            let cuts = phase_cuts(weights.clone());
            for (set, weight) in &cuts {
                assert_eq!(leaving(set.iter().map(|node| 1 << node).sum()), *weight, "seed {seed}");
            }
            let least = (1..(1 << NODES) - 1).map(leaving).min_by(f64::total_cmp);
            assert!(cuts.iter().any(|cut| Some(cut.1) == least), "seed {seed}");
        }
    }
}
