//! The one form in which the propagator sees every rule: a graph whose nodes alone are chosen.
//!
//! An edge that is chosen for itself is a node between its two ends, so a bridge is a cut node.

use crate::fact::{Fact, Relation};
use crate::propagation::{Builder, Lists};
use crate::store::Store;
use crate::var::VarId;

pub(super) type Node = u32;

/// No node, or no number for one.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Out,
    Open,
    In,
}

impl Choice {
    /// That of a [`literal`].
    #[inline]
    pub(super) fn of(store: &Store, literal: Fact) -> Self {
        let domain = store.domain(literal.id);
        // This is done for every node in every run, and a branch here would be unpredictable.
        let is_reversed = literal.relation == Relation::AtMost;
        let holds = |value: i64| (value > literal.value - i64::from(!is_reversed)) != is_reversed;
        let count = usize::from(holds(domain.min)) + usize::from(holds(domain.max));
        [Self::Out, Self::Open, Self::In][count]
    }
}

/// The [`literal`] of a node that is always chosen.
pub(super) const ALWAYS: Fact = Fact::raw(VarId::ZERO, Relation::AtLeast, 0);

/// The same fact, as a bound on a variable that has no more than two values.
pub(super) fn literal(builder: &mut Builder, fact: Fact) -> Fact {
    match builder.is_undecided(fact) {
        true => Fact::at_least(builder.indicator(fact), 1),
        false if builder.entails(fact) => ALWAYS,
        false => !ALWAYS,
    }
}

pub(super) struct Network {
    /// The [`literal`] that each node is chosen.
    pub(super) literals: Vec<Fact>,
    pub(super) successors: Lists<Node>,
    /// `None` if they are the successors.
    predecessors: Option<Lists<Node>>,
}

impl Network {
    /// Links to nodes that can never be chosen are left out.
    pub(super) fn new(literals: Vec<Fact>, links: &[(usize, usize)], is_directed: bool) -> Self {
        let exists = |node: usize| literals[node] != !ALWAYS;
        let links = links.iter().filter(|&&(from, to)| exists(from) && exists(to));
        let forward = links.clone().map(|&(from, to)| (from, to as Node));
        let backward = links.map(|&(from, to)| (to, from as Node));
        let count = literals.len();
        let (successors, predecessors) = match is_directed {
            true => (Lists::grouped(count, forward), Some(Lists::grouped(count, backward))),
            false => (Lists::grouped(count, forward.chain(backward)), None),
        };
        Self { literals, successors, predecessors }
    }

    pub(super) fn len(&self) -> usize {
        self.literals.len()
    }

    pub(super) fn is_directed(&self) -> bool {
        self.predecessors.is_some()
    }

    pub(super) fn predecessors(&self) -> &Lists<Node> {
        self.predecessors.as_ref().unwrap_or(&self.successors)
    }
}

/// A breadth-first search in which each node costs 0 or 1.
#[derive(Clone, Default)]
pub(super) struct Flood {
    /// The cost of the cheapest path to each node, both ends included, or [`NONE`].
    pub(super) costs: Vec<u32>,
    /// Those that have a cost.
    pub(super) reached: Vec<Node>,
    waiting: std::collections::VecDeque<Node>,
}

impl Flood {
    /// Reaches all that costs at most `budget`, and goes on from a node only if it `passes`, which
    /// is told its cost. The `sources` must cost the same.
    #[inline]
    pub(super) fn run(
        &mut self,
        links: &Lists<Node>,
        sources: &[Node],
        budget: i64,
        cost: impl Fn(Node) -> u32,
        mut passes: impl FnMut(Node, u32) -> bool,
    ) {
        self.costs.clear();
        self.costs.resize(links.len(), NONE);
        self.reached.clear();
        let (mut so_far, mut next) = (0, sources);
        loop {
            for &node in next {
                if self.costs[node as usize] == NONE && i64::from(so_far + cost(node)) <= budget {
                    self.costs[node as usize] = so_far + cost(node);
                    self.reached.push(node);
                    match cost(node) {
                        0 => self.waiting.push_front(node),
                        _ => self.waiting.push_back(node),
                    }
                }
            }
            let Some(node) = self.waiting.pop_front() else { return };
            so_far = self.costs[node as usize];
            next = if passes(node, so_far) { &links[node as usize] } else { &[] };
        }
    }

    #[inline]
    pub(super) fn has(&self, node: Node) -> bool {
        self.costs[node as usize] != NONE
    }
}
