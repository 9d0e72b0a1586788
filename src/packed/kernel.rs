//! The kernel: loads domains, and counts or lists the solutions within them.

use std::sync::Arc;

use super::counts::{Counts, MOST_ORBITS, Mark};
use super::descent::{Arrival, Descent, Node};
use super::lanes::Processor;
use super::network::Network;
use super::setting::{Setting, Step};
use super::subtree::Subtree;
use crate::store::ones;

/// How the kernel would begin to search a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstMove {
    /// It sees at once that there is no solution.
    Fail,
    /// This variable must have this value.
    Force(usize, usize),
    /// It tries this value for this variable, and then others.
    Try(usize, usize),
}

/// One thread's search of a network, reused for many loads.
pub struct Kernel {
    network: Arc<Network>,
    processor: Processor,
    marks: Vec<Mark>,
    counts: Counts,
    descent: Descent,
    pub(super) subtree: Subtree,
}

impl Kernel {
    /// With `simd` off, the kernel uses the portable lanes whatever the processor has.
    pub fn new(network: Arc<Network>, simd: bool) -> Kernel {
        Kernel {
            processor: Processor::new(simd),
            marks: Vec::new(),
            counts: Counts::default(),
            descent: Descent::default(),
            subtree: Subtree::new(&network),
            network,
        }
    }

    /// Drops any earlier search and starts one in which variable `x` takes the values in the mask
    /// `live[x]`, which need not be propagated. Each orbit is a set of facts, as a mask for each
    /// variable. Returns false, to decline, if there are more orbits than the kernel can tally.
    pub fn load(&mut self, live: &[u64], orbits: &[Vec<u64>]) -> bool {
        debug_assert_eq!(live.len(), self.network.variables());
        if orbits.len() > MOST_ORBITS {
            return false;
        }
        if self.marks.is_empty() || self.counts.orbits > 0 || !orbits.is_empty() {
            self.mark_facts(orbits);
        }
        self.counts.reset(orbits.len());
        self.subtree.abandon();
        self.descent.load(Setting::new(self.processor, &self.network, &self.marks, 0), live);
        true
    }

    fn mark_facts(&mut self, orbits: &[Vec<u64>]) {
        let lanes = self.network.table().positions.iter().map(|positions| positions.len() as u16);
        self.marks.clear();
        self.marks.extend(lanes.map(|lanes| Mark::default().with_empty_lanes(lanes)));
        for (orbit, masks) in orbits.iter().enumerate() {
            for (variable, (mask, allowed)) in masks.iter().zip(&self.network.allowed).enumerate() {
                for value in ones(mask & allowed) {
                    let mark = &mut self.marks[usize::from(self.network.fact((variable, value)))];
                    *mark = *mark + Mark::in_orbit(orbit);
                }
            }
        }
    }

    /// What a search of the given domains would do first, unless they are a solution. This drops
    /// any earlier search.
    pub fn first_move(&mut self, live: &[u64]) -> Option<FirstMove> {
        self.load(live, &[]);
        let setting = Setting::new(self.processor, &self.network, &self.marks, u64::MAX);
        let node = match self.descent.advance(setting, usize::MAX, &mut self.counts) {
            Arrival::Reached(Node { open: 0, .. }) => return None,
            Arrival::Reached(node) => node,
            Arrival::Paused | Arrival::Done => return Some(FirstMove::Fail),
        };
        let fact = setting.table.facts[node.next_position(setting.table.geometry.width)];
        let (variable, value) = self.network.meanings[usize::from(fact)];
        let kind = if node.untried.is_power_of_two() { FirstMove::Force } else { FirstMove::Try };
        Some(kind(variable.into(), value.into()))
    }

    /// Counts solutions for about `budget` more nodes. A load is either counted or listed.
    pub fn count(&mut self, budget: u64) -> Step {
        let node_limit = self.counts.limit_after(budget);
        let setting = Setting::new(self.processor, &self.network, &self.marks, node_limit);
        loop {
            if self.subtree.count(setting, &mut self.counts) == Step::Paused {
                return Step::Paused;
            }
            match self.descent.advance(setting, self.subtree.pace.floor, &mut self.counts) {
                Arrival::Reached(Node { open: 0, mark, .. }) => self.counts.record(mark, 1),
                Arrival::Reached(node) => {
                    let state = self.descent.state(node, setting.table.geometry.blocks);
                    self.subtree.start(setting, state, node, self.counts.nodes);
                }
                Arrival::Paused => return Step::Paused,
                Arrival::Done => return Step::Done,
            }
        }
    }

    /// The solutions counted since the load, as pairs of a divisor and how many solutions have it.
    /// A solution's divisor is the product, over the orbits, of how many of their facts it holds.
    pub fn tally(&self) -> impl Iterator<Item = (u32, u128)> + '_ {
        self.counts.solutions()
    }

    /// Searches for about `budget` more nodes, and writes the next solution to `values`.
    pub fn next(&mut self, budget: u64, values: &mut [u8]) -> Step {
        let node_limit = self.counts.limit_after(budget);
        let setting = Setting::new(self.processor, &self.network, &self.marks, node_limit);
        match self.descent.advance(setting, 0, &mut self.counts) {
            Arrival::Reached(_) => {
                values[..self.descent.values.len()].copy_from_slice(&self.descent.values);
                Step::Solution
            }
            Arrival::Paused => Step::Paused,
            Arrival::Done => Step::Done,
        }
    }

    /// The facts chosen since the load, forced ones included.
    pub fn nodes(&self) -> u64 {
        self.counts.nodes
    }

    /// The states since the load that had a variable with no value or a cover with no place.
    pub fn failures(&self) -> u64 {
        self.counts.failures
    }
}
