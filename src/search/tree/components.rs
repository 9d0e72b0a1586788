//! Finds the components of a node that no rule joins, whose counts can be multiplied.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::Tree;
use super::graph::{Graph, Link};
use crate::propagation::{ClauseId, Clauses, Space};
use crate::var::VarId;

/// The open variables of a node, in independent components. A component in which no variable tells
/// solutions apart is left out.
pub(crate) struct Components {
    /// The variables that may take any of their values, whatever the others do.
    pub(crate) free: Vec<VarId>,
    /// The other variables, component by component, each component in breadth-first order.
    vars: Vec<VarId>,
    components: Vec<Range<usize>>,
    /// The layers of the last component's breadth-first search.
    layers: Vec<Range<usize>>,
    graph: Graph,
    reached: FixedBitSet,
    /// The propagators and then the clauses that have been followed.
    crossed: FixedBitSet,
}

impl Components {
    pub(crate) fn new(space: &Space) -> Self {
        let (free, vars, components, layers) = Default::default();
        let reached = FixedBitSet::with_capacity(space.store.len());
        let clauses = Clauses::rank(space.clauses.size() as ClauseId);
        let crossed = FixedBitSet::with_capacity(space.wiring.about.len() + clauses);
        Self { free, vars, components, layers, graph: Graph::new(space), reached, crossed }
    }

    /// Analyses the current node, which is consistent.
    pub(crate) fn find(&mut self, tree: &Tree) {
        self.free.clear();
        self.vars.clear();
        self.components.clear();
        self.reached.clear();
        self.crossed.clear();
        let space = &tree.space;
        for &id in tree.chooser.remaining(&space.store).flatten() {
            if space.store.domain(id).is_fixed()
                || !tree.chooser.is_essential(id)
                || self.reached.put(id.index())
            {
                continue;
            }
            if self.graph.links(space, id).all(|link| link.is_satisfied(space)) {
                self.free.push(id);
            } else {
                self.spread_from(space, id);
            }
        }
    }

    fn spread_from(&mut self, space: &Space, origin: VarId) {
        let start = self.vars.len();
        self.vars.push(origin);
        self.layers.clear();
        let mut layer = start..start + 1;
        while !layer.is_empty() {
            for at in layer.clone() {
                for link in self.graph.links(space, self.vars[at]) {
                    let is_new = match link {
                        Link::Propagator(at) => !self.crossed.put(at),
                        Link::Clause(at) => {
                            !self.crossed.put(space.wiring.about.len() + Clauses::rank(at))
                        }
                        Link::Disequality(_) => true,
                    };
                    if is_new && !link.is_satisfied(space) {
                        link.follow(space, |id| {
                            self.vars.extend((!self.reached.put(id.index())).then_some(id))
                        });
                    }
                }
            }
            self.layers.push(layer.clone());
            layer = layer.end..self.vars.len();
        }
        self.components.push(start..self.vars.len());
    }

    /// If there are several components: the variables of some, which are half of all at most, and
    /// the rest.
    pub(crate) fn halves(&mut self) -> Option<[Vec<VarId>; 2]> {
        if self.components.len() < 2 {
            return None;
        }
        self.components.sort_by_key(Range::len);
        let mut halves = [Vec::new(), Vec::new()];
        for component in &self.components {
            let is_full = 2 * (halves[0].len() + component.len()) > self.vars.len();
            halves[usize::from(is_full)].extend(&self.vars[component.clone()]);
        }
        Some(halves)
    }

    /// If the one component is long and thin: a few variables near its middle that hold it together.
    pub(crate) fn separator(&self) -> Option<&[VarId]> {
        let (start, length) = (self.components.last()?.start, self.vars.len());
        let smaller_side = |layer: &Range<usize>| (layer.start - start).min(length - layer.end);
        let cuts = self
            .layers
            .iter()
            .filter(|layer| smaller_side(layer) >= (length / 5).max(2 * layer.len()));
        let best = cuts.min_by_key(|layer| (layer.len(), length - smaller_side(layer)))?;
        Some(&self.vars[best.clone()])
    }
}
