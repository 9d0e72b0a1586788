//! Ends propagation that creeps.
//!
//! Under `x < y` and `y < x` the bounds move towards each other a step at a time, which takes for
//! ever on wide domains. When one propagation has run for long, the inequalities that are in force
//! are read as the edges of a graph, and Bellman-Ford looks for a cycle that adds up to `0 < 0`.

use std::cmp::Reverse;
use std::collections::HashMap;

use smallvec::SmallVec;

use super::Lists;
use crate::fact::{Fact, Relation};
use crate::store::Store;
use crate::var::VarId;

/// A factor and its variable.
type Term = (i64, VarId);

/// The inequalities `sum of terms <= bound` that rules imply, among variables wide enough to creep.
#[derive(Clone, Debug)]
pub(crate) struct Inequalities {
    terms: Lists<Term>,
    /// Each one's bound, and the fact under which it holds.
    bounds: Vec<(i128, Fact)>,
}

/// `to <= from + weight`, by an inequality in which these are two of the widest terms.
struct Edge {
    from: usize,
    to: usize,
    weight: i128,
    inequality: usize,
    /// The two terms' ranks by width.
    pair: [usize; 2],
}

impl Inequalities {
    /// Bounds cross a narrower range sooner than a search for cycles would begin.
    const LEAST_WIDTH: u64 = 1 << 12;
    /// Longer sums are seldom part of a cycle, and would take much memory.
    const MOST_TERMS: usize = 8;
    /// Keeps every sum of weights within 128 bits.
    const MOST_FACTOR: i128 = 1 << 24;
    const MOST_BOUND: i128 = 1 << 90;

    pub(super) fn new() -> Self {
        Self { terms: Lists::new(), bounds: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.bounds.len()
    }

    pub(super) fn is_wide(store: &Store, id: VarId) -> bool {
        width(store, id) >= Self::LEAST_WIDTH
    }

    pub(super) fn add(&mut self, store: &Store, terms: &[(i128, VarId)], bound: i128, guard: Fact) {
        let wide = terms.iter().filter(|term| Self::is_wide(store, term.1));
        if (2..=Self::MOST_TERMS).contains(&terms.len())
            && wide.count() >= 2
            && terms.iter().all(|term| term.0.abs() <= Self::MOST_FACTOR)
            && bound.abs() <= Self::MOST_BOUND
        {
            self.terms.push(terms.iter().map(|&(factor, id)| (factor as i64, id)));
            self.bounds.push((bound, guard));
        }
    }

    /// An inequality's terms, the widest first.
    fn ranked(&self, store: &Store, inequality: usize) -> SmallVec<[Term; 8]> {
        let mut terms = SmallVec::from_slice(&self.terms[inequality]);
        terms.sort_by_key(|term: &Term| Reverse(width(store, term.1)));
        terms
    }

    /// The edges between terms, and how many terms there are.
    fn graph(&self, store: &Store) -> (Vec<Edge>, usize) {
        let (mut edges, mut nodes) = (Vec::new(), HashMap::new());
        let mut node = |factor: i64, id: VarId| {
            let next = nodes.len();
            *nodes.entry((factor, id)).or_insert(next)
        };
        for (inequality, &(bound, guard)) in self.bounds.iter().enumerate() {
            if !store.entails(guard) {
                continue;
            }
            let terms = self.ranked(store, inequality);
            let least = |term: &Term| i128::from(term.0) * i128::from(floor(store, *term).value);
            let total: i128 = terms.iter().map(least).sum();
            // A third wide term, such as a waiting time, may be as wide as the two that creep.
            let has_third = terms.get(2).is_some_and(|term| Self::is_wide(store, term.1));
            for pair in [[0, 1], [0, 2], [1, 2]].into_iter().take(if has_third { 3 } else { 1 }) {
                let [(a, x), (b, y)] = pair.map(|rank| terms[rank]);
                let weight = bound - total + least(&(a, x)) + least(&(b, y));
                let unit = if a.abs() == b.abs() { a.abs() } else { 1 };
                let (a, b, weight) = (a / unit, b / unit, weight.div_euclid(unit.into()));
                edges.push(Edge { from: node(-b, y), to: node(a, x), weight, inequality, pair });
                edges.push(Edge { from: node(-a, x), to: node(b, y), weight, inequality, pair });
            }
        }
        (edges, nodes.len())
    }

    /// The facts that put a cycle of negative weight in force, if about `steps` steps find one.
    pub(super) fn refutation(&self, store: &Store, steps: usize) -> Option<Vec<Fact>> {
        let (edges, nodes) = self.graph(store);
        let (mut distances, mut parents) = (vec![0; nodes], vec![None; nodes]);
        for _ in 0..steps.checked_div(edges.len())?.min(nodes + 1) {
            let mut last = None;
            for edge in &edges {
                if distances[edge.from] + edge.weight < distances[edge.to] {
                    distances[edge.to] = distances[edge.from] + edge.weight;
                    (parents[edge.to], last) = (Some(edge), Some(edge));
                }
            }
            // Any cycle among the parents is negative, and a walk that does not end is on one.
            let ancestors =
                |edge| std::iter::successors(Some(edge), |edge: &&Edge| parents[edge.from]);
            if let Some(start) = ancestors(last?).nth(nodes) {
                let cycle = ancestors(start).skip(1).take_while(|edge| edge.to != start.to);
                let premises = |edge: &Edge| {
                    let (terms, pair) = (self.ranked(store, edge.inequality), edge.pair);
                    let others =
                        terms.into_iter().enumerate().filter(move |(rank, _)| !pair.contains(rank));
                    others
                        .map(|(_, term)| floor(store, term))
                        .chain([self.bounds[edge.inequality].1])
                };
                return Some(cycle.chain([start]).flat_map(premises).collect());
            }
        }
        None
    }
}

fn width(store: &Store, id: VarId) -> u64 {
    store.domain(id).max.abs_diff(store.domain(id).min)
}

/// The bound that keeps a term from being any smaller.
fn floor(store: &Store, (factor, id): Term) -> Fact {
    match factor > 0 {
        true => Fact::raw(id, Relation::AtLeast, store.domain(id).min),
        false => Fact::raw(id, Relation::AtMost, store.domain(id).max),
    }
}
