//! The automaton unrolled into one layer of transitions for each variable: domain consistent, and
//! incremental.
//!
//! A layer keeps the transitions that lie on some accepted word. When it loses some, only their
//! states and symbols are looked at: a state left with no way out or no way in takes transitions
//! from the layer before or after, and a symbol left with none leaves the variable. So along a
//! branch, the runs together cost about as much as the transitions that go.

use std::collections::VecDeque;
use std::sync::Arc;

use super::automaton::{Automaton, Part};
use crate::constraints::toolkit::Column;
use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Setup};
use crate::store::{Cells, Conflict, Ranges, Store, ones};
use crate::var::IntVar;

pub(super) fn post_layers(builder: &mut Builder, vars: &[IntVar], automaton: &Arc<Automaton>) {
    let Some(initial) = builder.prepare(|context| unroll(context, vars, automaton)) else { return };
    let words = automaton.words();
    builder.propagator(Layers {
        columns: vars.iter().map(|&var| Column::new(var, automaton.symbols.clone())).collect(),
        automaton: automaton.clone(),
        words,
        live: Cells::default(),
        doomed: initial,
        waiting: VecDeque::new(),
        is_waiting: vec![false; vars.len()],
        lost: vec![0; words],
        seen: vec![0; words],
    });
}

/// The transitions of each layer that lie on an accepted word. It narrows the variables to them.
fn unroll(
    context: &mut Context,
    vars: &[IntVar],
    automaton: &Automaton,
) -> Result<Vec<u64>, Conflict> {
    let words = automaton.words();
    let mut layers = vec![0; vars.len() * words];
    let symbol = |transition| automaton.symbols.value(automaton.rank(transition, Part::Symbol));
    // Each state is marked with the last step that reached it, so that marks need no clearing.
    let (mut marks, mut states) = (vec![usize::MAX; automaton.states], vec![automaton.start]);
    for (at, &var) in vars.iter().enumerate() {
        for state in std::mem::take(&mut states) {
            for (word, bits) in automaton.group(Part::From, state) {
                context.check_limits(16)?;
                for bit in ones(bits).filter(|bit| context.contains(var, symbol(64 * word + bit))) {
                    layers[at * words + word] |= 1 << bit;
                    let to = automaton.rank(64 * word + bit, Part::To);
                    states.extend((std::mem::replace(&mut marks[to], at) != at).then_some(to));
                }
            }
        }
    }
    let mut leads_on = vec![false; automaton.states];
    automaton.accepting.iter().for_each(|&state| leads_on[state] = true);
    if !states.iter().any(|&state| leads_on[state]) {
        return context.fail();
    }
    for (at, &var) in vars.iter().enumerate().rev() {
        context.check_limits(64 * words)?;
        let (after, mut values) =
            (std::mem::replace(&mut leads_on, vec![false; automaton.states]), Vec::new());
        for (word, bits) in layers[at * words..][..words].iter_mut().enumerate() {
            for transition in ones(*bits).map(|bit| 64 * word + bit) {
                if after[automaton.rank(transition, Part::To)] {
                    leads_on[automaton.rank(transition, Part::From)] = true;
                    values.push(symbol(transition));
                } else {
                    *bits ^= 1 << (transition % 64);
                }
            }
        }
        context.keep_ranges(var, &Ranges::of_values(values))?;
    }
    Ok(layers)
}

#[derive(Clone)]
struct Layers {
    columns: Arc<[Column]>,
    automaton: Arc<Automaton>,
    /// The length of a layer.
    words: usize,
    /// The transitions of each layer, end to end.
    live: Cells,
    /// Those of them that are to go. Until set-up it holds the live ones instead.
    doomed: Vec<u64>,
    /// The layers with doomed transitions.
    waiting: VecDeque<usize>,
    is_waiting: Vec<bool>,
    /// Scratch: what one layer has just lost, and the groups that have been looked at.
    lost: Vec<u64>,
    seen: Vec<u64>,
}

impl Layers {
    /// Dooms the transitions of a layer whose part has the rank.
    #[inline]
    fn doom(&mut self, store: &Store, layer: usize, part: Part, rank: usize) {
        let mut any = 0;
        for (word, bits) in self.automaton.group(part, rank) {
            let at = layer * self.words + word;
            let doomed = bits & store.get(self.live.at(at));
            self.doomed[at] |= doomed;
            any |= doomed;
        }
        if any != 0 && !std::mem::replace(&mut self.is_waiting[layer], true) {
            self.waiting.push_back(layer);
        }
    }

    /// Visits each rank of a part that a layer has just lost its last transition with.
    #[inline(always)]
    fn for_each_bare(
        &mut self,
        context: &mut Context,
        layer: usize,
        part: Part,
        mut visit: impl FnMut(&mut Self, &mut Context, usize) -> Result<(), Conflict>,
    ) -> Result<(), Conflict> {
        for word in 0..self.words {
            let mut unseen = self.lost[word] & !std::mem::take(&mut self.seen[word]);
            while unseen != 0 {
                let rank = self.automaton.rank(64 * word + unseen.trailing_zeros() as usize, part);
                let mut left = 0;
                for (other, bits) in self.automaton.group(part, rank) {
                    left |= bits & context.get(self.live.at(layer * self.words + other));
                    if other == word {
                        unseen &= !bits;
                    } else if other > word {
                        self.seen[other] |= bits;
                    }
                }
                if left == 0 {
                    visit(self, context, rank)?;
                }
            }
        }
        Ok(())
    }

    /// Removes a layer's doomed transitions, and whatever depended on them alone.
    fn revise(&mut self, context: &mut Context, layer: usize) -> Result<(), Conflict> {
        self.is_waiting[layer] = false;
        let mut left = 0;
        for (lost, at) in self.lost.iter_mut().zip(layer * self.words..) {
            *lost = std::mem::take(&mut self.doomed[at]);
            let live = context.get(self.live.at(at)) & !*lost;
            if *lost != 0 {
                context.set(self.live.at(at), live);
            }
            left |= live;
        }
        if left == 0 {
            return context.fail();
        }
        if !context.is_fixed(self.columns[layer].var) {
            self.for_each_bare(context, layer, Part::Symbol, |layers, context, symbol| {
                layers.columns[layer].remove_rank(context, symbol)
            })?;
        }
        if layer > 0 {
            self.for_each_bare(context, layer, Part::From, |layers, context, state| {
                layers.doom(context, layer - 1, Part::To, state);
                Ok(())
            })?;
        }
        if layer + 1 < self.columns.len() {
            self.for_each_bare(context, layer, Part::To, |layers, context, state| {
                layers.doom(context, layer + 1, Part::From, state);
                Ok(())
            })?;
        }
        context.check_limits(16 * self.words)
    }
}

impl Propagator for Layers {
    fn setup(&mut self, setup: &mut Setup) {
        self.live = setup.cells(self.doomed.iter_mut().map(std::mem::take));
        for (column, tag) in Arc::make_mut(&mut self.columns).iter_mut().zip(0..) {
            column.setup(setup);
            setup.watch_tagged(column.var, Event::Any, tag);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        // A conflict leaves its work behind.
        self.seen.fill(0);
        for layer in self.waiting.drain(..) {
            self.is_waiting[layer] = false;
            self.doomed[layer * self.words..][..self.words].fill(0);
        }
        while let Some(layer) = context.next_tag() {
            for word in 0..self.automaton.symbols.words() {
                for bit in ones(self.columns[layer].refresh_word(context, word)) {
                    self.doom(context, layer, Part::Symbol, 64 * word + bit);
                }
            }
            context.check_limits(self.words)?;
        }
        while let Some(layer) = self.waiting.pop_front() {
            self.revise(context, layer)?;
        }
        Ok(Propagated::Fixpoint)
    }
}
