//! Ends propagation that creeps.
//!
//! Under `x < y` and `y < x` the bounds move towards each other a step at a time, which takes for
//! ever on wide domains. When one propagation has run for long, the inequalities that are in force
//! are read as the edges of a graph, and a maximum as an edge with several tails. Bellman-Ford gives
//! each term the edge that bounds it best, and every cycle of those edges is negative. So in a
//! solution, the tails that decide lead from a term to one that has no edge. The longest such path
//! is the bound at which the creeping would end, and with no such path there is no solution.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use smallvec::SmallVec;

use super::Lists;
use crate::fact::{Fact, Relation};
use crate::sorting::Arrange;
use crate::store::Store;
use crate::var::{IntVar, VarId};

/// A factor and its variable.
type Term = (i64, VarId);

/// What rules imply among variables that are wide enough to creep.
#[derive(Clone, Debug)]
pub(crate) struct Inequalities {
    /// The left sides of `sum of terms <= bound`.
    terms: Lists<Term>,
    /// Each one's bound, and the fact under which it holds.
    bounds: Vec<(i128, Fact)>,
    /// In each list, the first view is at most the largest of the others.
    maxima: Lists<IntVar>,
}

/// The term `head` is at most the largest of some terms, each with a weight added.
struct Edge {
    head: usize,
    tails: Range<usize>,
    /// The inequality that says so, if one does, and the ranks by width of the two terms in it.
    source: Option<(usize, [usize; 2])>,
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Term>,
    numbers: HashMap<Term, usize>,
    edges: Vec<Edge>,
    /// A node and a weight each.
    tails: Vec<(usize, i128)>,
}

impl Inequalities {
    /// Bounds cross a narrower range sooner than a search for cycles would begin.
    const LEAST_WIDTH: u64 = 1 << 12;
    /// Longer sums are seldom part of a cycle, and would take much memory.
    const MOST_TERMS: usize = 32;
    /// The largest term or bound. It keeps every sum of weights within 128 bits.
    const LARGEST: u128 = 1 << 90;

    pub(super) fn new() -> Self {
        Self { terms: Lists::new(), bounds: Vec::new(), maxima: Lists::new() }
    }

    /// About how many steps it takes to read them all.
    pub(super) fn size(&self) -> usize {
        (self.terms.total() + self.maxima.total()) / 2
    }

    pub(super) fn is_wide(store: &Store, id: VarId) -> bool {
        width(store, id) >= Self::LEAST_WIDTH
    }

    pub(super) fn add(&mut self, store: &Store, terms: &[(i128, VarId)], bound: i128, guard: Fact) {
        let wide = terms.iter().filter(|term| Self::is_wide(store, term.1));
        let fits = |&(factor, id): &(i128, VarId)| {
            let (factor, domain) = (factor.unsigned_abs(), store.domain(id));
            let reach = domain.min.unsigned_abs().max(domain.max.unsigned_abs());
            factor <= i64::MAX as u128 && factor * u128::from(reach) <= Self::LARGEST
        };
        if (2..=Self::MOST_TERMS).contains(&terms.len())
            && wide.count() >= 2
            && terms.iter().all(fits)
            && bound.unsigned_abs() <= Self::LARGEST
        {
            self.terms.push(terms.iter().map(|&(factor, id)| (factor as i64, id)));
            self.bounds.push((bound, guard));
        }
    }

    /// Notes that `var` is at most the largest of `options`.
    pub(super) fn add_maximum(&mut self, store: &Store, var: IntVar, options: &[IntVar]) {
        let is_wide = |view: &IntVar| Self::is_wide(store, view.id);
        if is_wide(&var) && options.iter().any(is_wide) {
            self.maxima.push([var].into_iter().chain(options.iter().copied()));
        }
    }

    /// An inequality's terms, the widest first.
    fn ranked(&self, store: &Store, inequality: usize) -> SmallVec<[Term; 8]> {
        let mut terms = SmallVec::from_slice(&self.terms[inequality]);
        terms.arrange_by_key(|term: &Term| Reverse(width(store, term.1)));
        terms
    }

    fn graph(&self, store: &Store) -> Graph {
        let mut graph = Graph::default();
        for (inequality, &(bound, guard)) in self.bounds.iter().enumerate() {
            if !store.entails(guard) {
                continue;
            }
            let terms = self.ranked(store, inequality);
            let total: i128 = terms.iter().map(|&term| least(store, term)).sum();
            // A third wide term, such as a waiting time, may be as wide as the two that creep.
            let has_third = terms.get(2).is_some_and(|term| Self::is_wide(store, term.1));
            for pair in [[0, 1], [0, 2], [1, 2]].into_iter().take(if has_third { 3 } else { 1 }) {
                let [(a, x), (b, y)] = pair.map(|rank| terms[rank]);
                let weight = bound - total + least(store, (a, x)) + least(store, (b, y));
                let unit = if a.abs() == b.abs() { a.abs() } else { 1 };
                let (a, b, weight) = (a / unit, b / unit, weight.div_euclid(unit.into()));
                graph.add((a, x), &[((-b, y), weight)], Some((inequality, pair)));
                graph.add((b, y), &[((-a, x), weight)], Some((inequality, pair)));
            }
        }
        for views in self.maxima.iter() {
            let (head, options) = (views[0], views[1..].iter());
            let weight = |tail: &IntVar| i128::from(tail.offset) - i128::from(head.offset);
            let tails: Vec<_> = options.map(|tail| ((tail.scale, tail.id), weight(tail))).collect();
            graph.add((head.scale, head.id), &tails, None);
        }
        graph
    }

    /// A bound that is far off at the present pace, or [`Fact::FALSE`], and the facts that imply it,
    /// if about `steps` steps find one.
    pub(super) fn shortcut(&self, store: &Store, steps: usize) -> Option<(Fact, Vec<Fact>)> {
        let graph = self.graph(store);
        let rounds = steps.checked_div(graph.tails.len())?.min(graph.nodes.len() + 1);
        let mut bounds: Vec<_> =
            graph.nodes.iter().map(|&term| -least(store, negated(term))).collect();
        let parents = graph.relax(&mut bounds, rounds)?;
        let limits = graph.limits(&bounds, &parents, 2 * rounds)?;
        let gain = |&node: &usize| bounds[node].saturating_sub(limits[node]);
        let mut node = (0..bounds.len()).max_by_key(gain).filter(|node| gain(node) > 0)?;
        if limits[node] == ENDLESS {
            // What only leads to the cycle need not be in the reason.
            let before = |&node: &usize| Some(graph.tails[parents[node]?.tails.start].0);
            node = std::iter::successors(Some(node), before).nth(bounds.len())?;
        }
        let mut premises = self.premises(store, &graph, &parents, node);
        let (term @ (factor, id), limit) = (graph.nodes[node], limits[node]);
        if limit < least(store, term) {
            premises.extend((limit != ENDLESS).then(|| floor(store, term)));
            return Some((Fact::FALSE, premises));
        }
        let most = limit.div_euclid(factor.abs().into()) as i64;
        Some((Fact::at_most(IntVar::from(id) * factor.signum(), most), premises))
    }

    /// The facts behind every path of parents that leaves from `start`.
    fn premises(
        &self,
        store: &Store,
        graph: &Graph,
        parents: &[Option<&Edge>],
        start: usize,
    ) -> Vec<Fact> {
        let (mut premises, mut pending) = (Vec::new(), vec![start]);
        let mut is_seen = vec![false; parents.len()];
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut is_seen[node], true) {
                continue;
            }
            let Some(edge) = parents[node] else {
                premises.push(floor(store, negated(graph.nodes[node])));
                continue;
            };
            pending.extend(graph.tails[edge.tails.clone()].iter().map(|tail| tail.0));
            if let Some((inequality, pair)) = edge.source {
                let terms = self.ranked(store, inequality).into_iter().enumerate();
                let others = terms.filter(|(rank, _)| !pair.contains(rank));
                premises.extend(others.map(|(_, term)| floor(store, term)));
                premises.push(self.bounds[inequality].1);
            }
        }
        premises
    }
}

/// The limit of a term that falls for ever.
const ENDLESS: i128 = i128::MIN;

impl Graph {
    fn node(&mut self, term: Term) -> usize {
        *self.numbers.entry(term).or_insert_with(|| {
            self.nodes.push(term);
            self.nodes.len() - 1
        })
    }

    fn add(&mut self, head: Term, tails: &[(Term, i128)], source: Option<(usize, [usize; 2])>) {
        let (head, start) = (self.node(head), self.tails.len());
        for &(tail, weight) in tails {
            let tail = self.node(tail);
            self.tails.push((tail, weight));
        }
        self.edges.push(Edge { head, tails: start..self.tails.len(), source });
    }

    /// What an edge makes of its tails' upper bounds.
    fn bound(&self, edge: &Edge, bounds: &[i128]) -> i128 {
        let tails = self.tails[edge.tails.clone()].iter().filter(|tail| bounds[tail.0] != ENDLESS);
        tails.map(|&(tail, weight)| bounds[tail] + weight).max().unwrap_or(ENDLESS)
    }

    /// Lowers the upper bounds, and returns the edge that lowered each last, unless they have settled.
    fn relax(&self, bounds: &mut [i128], rounds: usize) -> Option<Vec<Option<&Edge>>> {
        let mut parents = vec![None; self.nodes.len()];
        for _ in 0..rounds {
            let mut has_changed = false;
            for edge in &self.edges {
                let bound = self.bound(edge, bounds);
                if bound < bounds[edge.head] {
                    (bounds[edge.head], parents[edge.head], has_changed) =
                        (bound, Some(edge), true);
                }
            }
            has_changed.then_some(())?;
        }
        Some(parents)
    }

    /// Each node's longest path of parents, with the bound at its end, if `rounds` are enough.
    fn limits(
        &self,
        bounds: &[i128],
        parents: &[Option<&Edge>],
        rounds: usize,
    ) -> Option<Vec<i128>> {
        let start = |(&bound, parent): (_, &Option<_>)| parent.map_or(bound, |_| ENDLESS);
        let mut limits: Vec<i128> = bounds.iter().zip(parents).map(start).collect();
        let is_parent = |edge: &&Edge| parents[edge.head].is_some_and(|it| it.tails == edge.tails);
        let chosen: Vec<_> = self.edges.iter().filter(is_parent).collect();
        for _ in 0..rounds {
            let mut has_changed = false;
            for edge in &chosen {
                let limit = self.bound(edge, &limits);
                has_changed |= std::mem::replace(&mut limits[edge.head], limit) != limit;
            }
            if !has_changed {
                return Some(limits);
            }
        }
        None
    }
}

fn width(store: &Store, id: VarId) -> u64 {
    store.domain(id).max.abs_diff(store.domain(id).min)
}

fn negated((factor, id): Term) -> Term {
    (-factor, id)
}

/// The bound that keeps a term from being any smaller.
fn floor(store: &Store, (factor, id): Term) -> Fact {
    match factor > 0 {
        true => Fact::raw(id, Relation::AtLeast, store.domain(id).min),
        false => Fact::raw(id, Relation::AtMost, store.domain(id).max),
    }
}

fn least(store: &Store, term: Term) -> i128 {
    i128::from(term.0) * i128::from(floor(store, term).value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::store::Ranges;

    #[test]
    fn a_shortcut_follows_from_its_premises() {
        let (mut bounds, mut failures) = (0, 0);
        for seed in 0..300 {
            let (mut random, mut store) = (Random::new(seed), Store::new());
            let ids = [0; 3].map(|_| store.add(&Ranges::between(-9999, 9999)));
            let flag = store.add(&Ranges::between(0, 1));
            let view = |random: &mut Random| {
                let var = IntVar::from(ids[random.index(3)]) * [1, 1, 1, -1, 2][random.index(5)];
                if random.one_in(6) {
                    random.between(-4, 0).into()
                } else {
                    var + random.between(-2, 1)
                }
            };
            let mut rules = Inequalities::new();
            for _ in 0..2 {
                let [x, y, z, low, high] = [0; 5].map(|_| view(&mut random));
                rules.add_maximum(&store, x, &[y, z]);
                let terms = [(low.scale, low.id), (-high.scale, high.id), (1 << 40, flag)];
                let terms = terms.map(|(factor, id)| (i128::from(factor), id));
                let guard = Fact::at_most(ids[0], 5 + random.between(0, 9999));
                rules.add(&store, &terms, (1 << 40) + i128::from(random.between(-2, 1)), guard);
            }
            for id in ids {
                store.raise_min(id, random.between(-40, -4)).unwrap();
                store.lower_max(id, 5).unwrap();
            }
            store.raise_min(flag, 1).unwrap();
            let Some((bound, premises)) = rules.shortcut(&store, 1000) else { continue };
            assert!(premises.iter().all(|&fact| store.entails(fact)) && !store.entails(bound));
            *(if bound == Fact::FALSE { &mut failures } else { &mut bounds }) += 1;
            for _ in 0..2000 {
                let [x, y, z] = [0; 3].map(|_| random.between(-9, 8));
                let values = [0, x, y, z, random.between(0, 1)];
                let holds = |fact: &Fact| fact.admits(values[fact.id.index()]);
                let value = |view: &IntVar| view.apply(values[view.id.index()]);
                let sum = |terms: &[Term]| {
                    terms.iter().map(|it| it.0 * values[it.1.index()]).sum::<i64>()
                };
                let is_solution = premises.iter().all(holds)
                    && rules
                        .maxima
                        .iter()
                        .all(|views| views[1..].iter().any(|it| value(it) >= value(&views[0])))
                    && (rules.terms.iter().zip(&rules.bounds)).all(|(terms, (most, guard))| {
                        !holds(guard) || i128::from(sum(terms)) <= *most
                    });
                assert!(!is_solution || holds(&bound), "seed {seed}, {values:?}");
            }
        }
        assert!(bounds >= 5 && failures >= 20, "{bounds} bounds and {failures} failures");
    }
}
