//! Circuit and subcircuit.
//!
//! The fixed arcs form chains, and a chain may not close early. Each chain is then one node of a
//! graph, in which a node with one way in must be entered that way, and a depth-first search rules
//! out what would cut the circuit in two. A round costs time linear in the open arcs. Deciding a
//! circuit is NP-complete, so no consistency is claimed.

mod graph;
mod members;
mod subtours;

pub(super) use members::{Members, indices};

use super::all_different::{is_vast, post_adaptive};
use super::{Arguments, Family};
use crate::constraints::toolkit::Workspace;
use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Remainder, Setup};
use crate::store::{Cell, Cells, Conflict, Store, ones};
use crate::var::IntVar;
use graph::{Finding, Graph};
use members::words;

/// The successors form one cycle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CircuitRule {
    pub(crate) successors: Vec<IntVar>,
    /// Whether it visits every node. If not, the others are their own successors.
    pub(crate) spans: bool,
}

impl Family for CircuitRule {
    fn kind(&self) -> &'static str {
        if self.spans { "circuit" } else { "subcircuit" }
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.successors);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.successors.iter_mut().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        post_circuit(builder, &self.successors, self.spans);
    }
}

/// Posts a circuit that `spans` all the nodes, or else a subcircuit.
pub(super) fn post_circuit(builder: &mut Builder, successors: &[IntVar], spans: bool) {
    let count = successors.len();
    for (node, &successor) in successors.iter().enumerate() {
        builder.narrow(|context| {
            context.set_min(successor, 0)?;
            context.set_max(successor, count as i64 - 1)?;
            if spans { context.remove(successor, node as i64) } else { Ok(()) }
        });
    }
    // A graph of all the arcs would not fit.
    let is_vast = is_vast(builder, successors);
    if builder.learns() || is_vast {
        post_adaptive(builder, successors);
        subtours::post_subtours(builder, successors, spans);
        if !is_vast {
            subtours::post_reachability(builder, successors);
        }
        return;
    }
    builder.propagator(Circuit {
        successors: successors.to_vec(),
        spans,
        ends: Members::default(),
        chains: Cell::default(),
        other_end: Cells::default(),
        entered: vec![[0; 2]; count.div_ceil(64)],
        graph: Workspace::new(Graph::new(count), builder, successors),
    });
}

#[derive(Clone)]
struct Circuit {
    successors: Vec<IntVar>,
    spans: bool,
    /// The last node of each chain. A node without fixed arcs is a chain by itself.
    ends: Members,
    chains: Cell,
    /// For a chain's first node its last, and the other way round.
    other_end: Cells,
    /// As bits, the nodes with at least one open arc into them, and those with at least two.
    entered: Vec<[u64; 2]>,
    /// The chains, each known by its first node.
    graph: Workspace<Graph>,
}

impl Propagator for Circuit {
    fn setup(&mut self, setup: &mut Setup) {
        let count = self.successors.len();
        setup.watch_all(&self.successors, Event::Any);
        self.ends = Members::all(setup, count);
        self.chains = setup.cell(count as u64);
        self.other_end = setup.cells(0..count as u64);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        loop {
            while self.link_fixed_arcs(context)? {}
            if context.get(self.chains) == 0 {
                return Ok(Propagated::Entailed);
            }
            let before = context.prunings();
            self.take_only_entries(context)?;
            if context.prunings() == before {
                self.keep_connected(context)?;
            }
            if context.prunings() == before {
                return Ok(Propagated::Fixpoint);
            }
        }
    }

    /// Where each chain begins, whichever nodes it passes through.
    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        self.ends
            .iter(store)
            .for_each(|end| remainder.push(self.other_end(store, end) as i64 - end as i64));
        true
    }
}

impl Circuit {
    #[inline]
    fn other_end(&self, store: &Store, node: usize) -> usize {
        store.get(self.other_end.at(node)) as usize
    }

    /// Whether any arc had become fixed.
    fn link_fixed_arcs(&self, context: &mut Context) -> Result<bool, Conflict> {
        let chains = context.get(self.chains);
        self.ends.try_for_each(context, |context, end| {
            match context.value(self.successors[end]) {
                Some(head) => self.link(context, end, head as usize),
                None => Ok(()),
            }
        })?;
        Ok(context.get(self.chains) < chains)
    }

    fn link(&self, context: &mut Context, tail: usize, head: usize) -> Result<(), Conflict> {
        let chains = context.get(self.chains) - 1;
        context.set(self.chains, chains);
        context.check_limits(chains as usize)?;
        self.ends.remove(context, tail);
        self.ends.try_for_each(context, |context, end| {
            context.remove(self.successors[end], head as i64)
        })?;
        let (first, last) = (self.other_end(context, tail), self.other_end(context, head));
        if first != head {
            context.set(self.other_end.at(first), last as u64);
            context.set(self.other_end.at(last), first as u64);
            if self.spans && chains > 1 {
                context.remove(self.successors[last], first as i64)?;
            }
        } else if tail != head {
            self.ends.try_for_each(context, |context, end| self.leave_out(context, end))?;
        }
        Ok(())
    }

    fn leave_out(&self, context: &mut Context, node: usize) -> Result<(), Conflict> {
        context.fix(self.successors[node], node as i64)
    }

    /// Every chain needs an arc into it.
    fn take_only_entries(&mut self, context: &mut Context) -> Result<(), Conflict> {
        self.entered.fill([0; 2]);
        for end in self.ends.iter(context) {
            for (index, heads) in words(context, self.successors[end]) {
                let [once, twice] = &mut self.entered[index];
                *twice |= *once & heads;
                *once |= heads;
            }
        }
        let entered: u32 = self.entered.iter().map(|[once, _]| once.count_ones()).sum();
        if u64::from(entered) < context.get(self.chains) {
            return context.fail();
        }
        for (index, [once, twice]) in self.entered.iter().enumerate() {
            for head in ones(once & !twice).map(|bit| (64 * index + bit) as i64) {
                let mut tails = self.ends.iter(context).map(|end| self.successors[end]);
                let tail = tails.find(|&successor| context.contains(successor, head));
                drop(tails);
                tail.map_or(context.fail(), |successor| context.fix(successor, head))?;
            }
        }
        Ok(())
    }

    fn keep_connected(&mut self, context: &mut Context) -> Result<(), Conflict> {
        let Some(root) = self.visited_chain(context)? else { return Ok(()) };
        let Self { ref successors, spans, ends, other_end, .. } = *self;
        let other_end = |store: &Store, node: usize| store.get(other_end.at(node)) as usize;
        self.graph.lend(context, successors, |context, graph| {
            graph.clear();
            for end in ends.iter(context) {
                graph.add(other_end(context, end), indices(context, successors[end]));
            }
            context.check_limits(graph.arc_count())?;
            graph.search(other_end(context, root) as u32, spans);
            graph.findings.iter().try_for_each(|&finding| {
                let successor = |first: u32| successors[other_end(context, first as usize)];
                match finding {
                    Finding::Stranded(first) => context.fix(successors[first as usize], first),
                    Finding::Forbidden(first, head) => context.remove(successor(first), head),
                    Finding::Required(first, head) => context.fix(successor(first), head),
                }
            })
        })
    }

    /// The end of a chain that the circuit must visit. If there are two, neither may close.
    fn visited_chain(&self, context: &mut Context) -> Result<Option<usize>, Conflict> {
        if self.spans {
            return Ok(self.ends.iter(context).next());
        }
        let must_visit = |&end: &usize| !context.contains(self.successors[end], end as i64);
        let mut visited = self.ends.iter(context).filter(must_visit);
        let (root, other) = (visited.next(), visited.next());
        drop(visited);
        if other.is_some() {
            self.ends.try_for_each(context, |context, end| match self.other_end(context, end) {
                first if first == end => Ok(()),
                first => context.remove(self.successors[end], first as i64),
            })?;
        }
        Ok(root)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::testing::{Assignment, Claim, Rule, check_seeds};
    use crate::{circuit, subcircuit};

    /// Whether the nodes that lead elsewhere lie on one cycle, and are all the nodes if it `spans`.
    pub(crate) fn is_cycle(at: &Assignment, successors: &[IntVar], spans: bool) -> bool {
        let next: Vec<usize> = successors.iter().map(|&var| at.int(var) as usize).collect();
        let moving: Vec<usize> = (0..next.len()).filter(|&node| next[node] != node).collect();
        let Some(&first) = moving.first() else { return !spans || next.is_empty() };
        let walk = std::iter::successors(Some(first), |&node| next.get(node).copied());
        walk.skip(1).take(next.len()).position(|node| node == first) == Some(moving.len() - 1)
            && (!spans || moving.len() == next.len())
    }

    #[test]
    fn agrees_with_brute_force() {
        check_seeds(0..2000, |case| {
            let (count, spans) = (case.length(6), case.length(2) < 2);
            let next = case.ints_near(count, 0..=count as i64 - 1);
            let constraint = if spans { circuit(&next) } else { subcircuit(&next) };
            Rule::new(constraint, Claim::Value, move |at| is_cycle(at, &next, spans))
        });
    }
}
