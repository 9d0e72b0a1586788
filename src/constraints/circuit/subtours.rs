//! Circuit and subcircuit for a search that learns, and for a vast graph, beside an all-different
//! on the successors.
//!
//! [`Subtours`] keeps a chain of fixed arcs from closing early, with those arcs as the reason.
//! [`Reachability`] follows the open arcs from one node, and blames the arcs that are missing.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::members::words;
use crate::constraints::toolkit::{Throttle, has_bit, set_bit};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Conflict, Store, ones};
use crate::var::IntVar;

pub(super) fn post_subtours(builder: &mut Builder, successors: &[IntVar], spans: bool) {
    let (successors, nodes): (Arc<[IntVar]>, _) =
        (successors.into(), FixedBitSet::with_capacity(successors.len()));
    let (entered, seen) = (nodes.clone(), nodes);
    builder.propagator(Subtours { successors, spans, entered, seen, chain: Vec::new() });
}

pub(super) fn post_reachability(builder: &mut Builder, successors: &[IntVar]) {
    let (reached, stack, throttle) = Default::default();
    builder.implied(Reachability { successors: successors.into(), reached, stack, throttle });
}

/// That a node is on the circuit. It is always so of a circuit that spans them all.
fn visited(successors: &[IntVar], node: usize) -> Fact {
    Fact::not_equal(successors[node], node as i64)
}

#[derive(Clone)]
struct Subtours {
    successors: Arc<[IntVar]>,
    spans: bool,
    /// The heads of the fixed arcs, and the nodes of the chains that have been walked.
    entered: FixedBitSet,
    seen: FixedBitSet,
    chain: Vec<usize>,
}

impl Subtours {
    fn next(&self, store: &Store, node: usize) -> Option<usize> {
        store.value(self.successors[node]).map(|head| head as usize)
    }

    /// Walks the fixed arcs from a node, and acts on the chain or the cycle that they make.
    fn follow(&mut self, context: &mut Context, first: usize) -> Result<(), Conflict> {
        self.chain.clear();
        let mut next = Some(first);
        while let Some(node) = next.filter(|&node| !self.seen.put(node)) {
            self.chain.push(node);
            next = self.next(context, node);
        }
        let Self { successors, chain, .. } = &*self;
        // Two arcs into one node are for the all-different to refute.
        if chain.len() < 2
            || chain.len() == successors.len()
            || next.is_some_and(|node| node != first)
        {
            return Ok(());
        }
        let closing = Fact::equal(successors[chain[chain.len() - 1]], first as i64);
        if context.refutes(closing) {
            return Ok(());
        }
        let arcs = chain.windows(2).map(|arc| Fact::equal(successors[arc[0]], arc[1] as i64));
        let mut outside = FixedBitSet::with_capacity(if self.spans { 0 } else { successors.len() });
        if !self.spans {
            outside.extend(chain.iter().copied());
            outside.toggle_range(..);
        }
        let mut others = outside.ones().map(|node| visited(successors, node));
        let witness =
            others.find(|&fact| context.entails(fact)).or(self.spans.then_some(Fact::TRUE));
        if let Some(witness) = witness {
            context.because(arcs.chain([witness]));
            context.enforce(!closing)
        } else if next.is_some() {
            context.because(arcs.chain([closing]));
            outside.ones().try_for_each(|node| context.enforce(!visited(successors, node)))
        } else {
            Ok(())
        }
    }
}

impl Propagator for Subtours {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.successors, if self.spans { Event::Fixed } else { Event::Any });
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.entered.clear();
        self.seen.clear();
        for node in 0..self.successors.len() {
            self.entered.extend(self.next(context, node));
        }
        // Whatever the chains have not reached lies on a cycle.
        for is_entered in [false, true] {
            for node in 0..self.successors.len() {
                if self.entered[node] == is_entered
                    && !self.seen[node]
                    && self.next(context, node).is_some()
                {
                    self.follow(context, node)?;
                }
            }
        }
        Ok(Propagated::Partly)
    }
}

#[derive(Clone)]
struct Reachability {
    successors: Arc<[IntVar]>,
    reached: Vec<u64>,
    stack: Vec<usize>,
    throttle: Throttle,
}

impl Propagator for Reachability {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.successors, Event::Any);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Self { successors, reached, stack, throttle } = self;
        let (count, turn) = (successors.len(), context.prunings() as usize);
        // A different root in each run finds the closed sets that do not hold the last one.
        let mut roots = (0..count).map(|node| (node + turn) % count);
        let root = roots.find(|&node| context.entails(visited(successors, node)));
        let Some(root) = root.filter(|_| !throttle.skips(context)) else {
            return Ok(Propagated::Fixpoint);
        };
        reached.clear();
        reached.resize(count.div_ceil(64), 0);
        set_bit(reached, root);
        stack.push(root);
        while let Some(node) = stack.pop() {
            for (word, heads) in words(context, successors[node]) {
                stack.extend(ones(heads & !reached[word]).map(|bit| 64 * word + bit));
                reached[word] |= heads;
            }
        }
        context.check_limits(count * reached.len())?;
        let outside = || (0..count).filter(|&node| !has_bit(reached, node));
        if outside().any(|node| !context.refutes(visited(successors, node))) {
            throttle.reward();
            let inside =
                (0..count).filter(|&node| has_bit(reached, node)).map(|node| successors[node]);
            let missing = inside
                .flat_map(|tail| outside().map(move |head| Fact::not_equal(tail, head as i64)));
            context.because(missing.chain([visited(successors, root)]));
            outside().try_for_each(|node| context.enforce(!visited(successors, node)))?;
        }
        Ok(Propagated::Fixpoint)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}
