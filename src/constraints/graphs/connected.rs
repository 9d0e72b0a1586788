//! The chosen nodes of a network are in one piece.
//!
//! From one chosen node, the anchor, a depth-first search finds the nodes that cannot be reached,
//! which go, and the cut nodes that lie between chosen ones, which stay. That is domain consistent,
//! in linear time. If the piece has a size, nodes that are too far go too, and those stay without
//! which it would have too little room. In a directed network some chosen node must reach the
//! others, and dominators take the place of cut nodes.

use std::sync::Arc;

use super::cuts::Cuts;
use super::dominators::Dominators;
use super::network::{Choice, Flood, NONE, Network, Node};
use super::reasons::{Inference, explain};
use crate::constraints::toolkit::Throttle;
use crate::fact::Fact;
use crate::propagation::{
    Context, Event, Priority, Propagated, Propagator, Reason, Remainder, Setup,
};
use crate::store::{Cell, Conflict, Past, Store};
use crate::var::IntVar;

#[derive(Clone)]
pub(super) struct Connected {
    network: Arc<Network>,
    /// How many nodes are chosen. A sum enforces that, and this only draws conclusions from it.
    size: Option<IntVar>,
    /// The node that was chosen first, which makes reasons hold the longest.
    anchor: Cell,
    choices: Vec<Choice>,
    flood: Flood,
    cuts: Cuts,
    dominators: Dominators,
    throttle: Throttle,
    /// The node that was last seen to be open.
    open: usize,
}

impl Connected {
    pub(super) fn new(network: Network, size: Option<IntVar>) -> Self {
        let (anchor, choices, flood, cuts, dominators, throttle, open) = Default::default();
        Self {
            network: Arc::new(network),
            size,
            anchor,
            choices,
            flood,
            cuts,
            dominators,
            throttle,
            open,
        }
    }

    fn nodes(&self, choice: Choice) -> impl Iterator<Item = Node> {
        self.choices.iter().zip(0..).filter(move |(own, _)| **own == choice).map(|(_, node)| node)
    }

    /// Whether another run is sure to come before the search can end in a solution.
    fn has_open_node(&mut self, store: &Store) -> bool {
        let is_open = |&at: &usize| Choice::of(store, self.network.literals[at]) == Choice::Open;
        let found = (self.open..self.network.len()).chain(0..self.open).find(is_open);
        self.open = found.unwrap_or(0);
        found.is_some()
    }

    fn search(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        context.check_limits(self.network.len())?;
        self.choices.clear();
        self.choices.extend(self.network.literals.iter().map(|&node| Choice::of(context, node)));
        if context.get(self.anchor) == u64::from(NONE) {
            let Some(first) = self.nodes(Choice::In).next() else {
                return Ok(Propagated::Fixpoint);
            };
            context.set(self.anchor, first.into());
        }
        let anchor = context.get(self.anchor) as Node;
        if self.network.is_directed() {
            return self.keep_reachable(context).map(|()| Propagated::Partly);
        }
        if let Some(size) = self.size {
            self.keep_near(context, anchor, context.max(size))?;
        }
        let before = context.prunings();
        self.keep_joined(context, anchor)?;
        Ok(if !self.choices.contains(&Choice::Open) {
            Propagated::Entailed
        } else if self.size.is_some() && context.prunings() > before {
            Propagated::Partly
        } else {
            Propagated::Fixpoint
        })
    }

    fn enforce(&self, context: &mut Context, node: Node, why: Inference) -> Result<(), Conflict> {
        context.hint(why.hint());
        context.enforce(self.network.literals[node as usize])
    }

    /// Rules out the nodes that a search from the anchor has not reached. A conflict comes first.
    fn keep_only(
        &self,
        context: &mut Context,
        anchor: Node,
        is_reached: impl Fn(Node) -> bool,
    ) -> Result<(), Conflict> {
        let candidates = self.nodes(Choice::In).chain(self.nodes(Choice::Open));
        candidates.filter(|&node| !is_reached(node)).try_for_each(|node| {
            context.hint(Inference::Apart(anchor, node).hint());
            context.enforce(!self.network.literals[node as usize])
        })
    }

    fn keep_near(
        &mut self,
        context: &mut Context,
        anchor: Node,
        most: i64,
    ) -> Result<(), Conflict> {
        let spare = most.saturating_sub(self.nodes(Choice::In).count() as i64);
        let choice = |node: Node| self.choices[node as usize];
        let cost = |node| u32::from(choice(node) != Choice::In);
        let passes = |node, _| choice(node) != Choice::Out;
        self.flood.run(&self.network.successors, &[anchor], spare, cost, passes);
        self.keep_only(context, anchor, |node| self.flood.has(node))?;
        for (choice, &cost) in self.choices.iter_mut().zip(&self.flood.costs) {
            *choice = if cost == NONE { Choice::Out } else { *choice };
        }
        Ok(())
    }

    fn keep_joined(&mut self, context: &mut Context, anchor: Node) -> Result<(), Conflict> {
        self.cuts.search(&self.network.successors, &self.choices, anchor);
        if self.cuts.reached() + self.nodes(Choice::Out).count() < self.choices.len() {
            self.keep_only(context, anchor, |node| self.cuts.has(node))?;
        }
        let least = self.size.map_or(0, |size| context.min(size));
        for cut in &self.cuts.found {
            if let Some(beyond) = cut.chosen {
                self.enforce(context, cut.node, Inference::Apart(anchor, beyond))?;
            } else if (cut.room as i64) < least {
                self.enforce(context, cut.node, Inference::Cramped(anchor))?;
            }
        }
        Ok(())
    }

    fn keep_reachable(&mut self, context: &mut Context) -> Result<(), Conflict> {
        let anchor = self.dominators.search(&self.network, &self.choices, context)?;
        self.keep_only(context, anchor, |node| self.dominators.has(node))?;
        self.dominators.found.iter().try_for_each(|&(node, beyond)| {
            self.enforce(context, node, Inference::Apart(anchor, beyond))
        })
    }
}

impl Propagator for Connected {
    fn setup(&mut self, setup: &mut Setup) {
        self.network.literals.iter().for_each(|literal| setup.watch(literal.var(), Event::Fixed));
        self.size.iter().for_each(|&size| setup.watch(size, Event::Bounds));
        self.anchor = setup.cell(NONE.into());
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if self.size.is_none() && self.has_open_node(context) && self.throttle.skips(context) {
            return Ok(Propagated::Fixpoint);
        }
        let before = context.prunings();
        let result = self.search(context);
        if result.is_err() || context.prunings() > before {
            self.throttle.reward();
        }
        result
    }

    /// The partition of the frontier: the chosen pieces that each open node touches, numbered as
    /// they are met.
    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        let Network { literals, successors, .. } = &*self.network;
        if self.network.is_directed() {
            return false;
        }
        let choices: Vec<_> = literals.iter().map(|&node| Choice::of(store, node)).collect();
        let (mut pieces, mut count) = (vec![0; choices.len()], 0_u32);
        let (mut touched, mut stack) = (Vec::new(), Vec::new());
        for node in (0..choices.len()).filter(|&node| choices[node] == Choice::Open) {
            let around = successors[node].iter().map(|&next| next as usize);
            if around.clone().all(|next| choices[next] == Choice::Open) {
                continue;
            }
            for first in around.filter(|&next| choices[next] == Choice::In) {
                if pieces[first] == 0 {
                    count += 1;
                    stack.push(first);
                }
                while let Some(node) = stack.pop() {
                    if choices[node] == Choice::In && pieces[node] == 0 {
                        pieces[node] = count;
                        stack.extend(successors[node].iter().map(|&next| next as usize));
                    }
                }
                touched.push(pieces[first]);
            }
            touched.sort_unstable();
            touched.dedup();
            touched.drain(..).for_each(|piece| remainder.push(piece));
            remainder.push(0);
        }
        true
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        let inference = Inference::of_hint(hint);
        fact.is_some_and(|fact| explain(&self.network, self.size, fact, inference, past, why))
    }
}
