//! The automaton unrolled into one layer of edges for each variable: domain consistent, and
//! incremental.
//!
//! A layer keeps the edges that lie on some accepted word. When it loses some, only their
//! states and symbols are looked at: a state left with no way out or no way in takes edges
//! from the layer before or after, and a symbol left with none leaves the variable. So along a
//! branch, the runs together cost about as much as the edges that go.

use std::collections::VecDeque;
use std::sync::Arc;

use super::automaton::{Automaton, End};
use crate::constraints::toolkit::{Column, distinct};
use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Remainder, Setup};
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
        suspects: vec![0; automaton.symbols.words()],
    });
}

/// The edges of each layer that lie on an accepted word. It narrows the variables to them.
fn unroll(
    context: &mut Context,
    vars: &[IntVar],
    automaton: &Automaton,
) -> Result<Vec<u64>, Conflict> {
    let words = automaton.words();
    let mut layers = vec![0; vars.len() * words];
    // Each state is marked with the last step that reached it, so that marks need no clearing.
    let (mut marks, mut states) = (vec![usize::MAX; automaton.states], vec![automaton.start]);
    for (at, &var) in vars.iter().enumerate() {
        for state in std::mem::take(&mut states) {
            for (word, bits) in automaton.by_state[End::From as usize].of(state) {
                context.check_limits(16)?;
                for bit in ones(bits) {
                    let edge = automaton.edges[64 * word + bit];
                    if automaton.symbols.present(context, var, edge.word, edge.symbols) == 0 {
                        continue;
                    }
                    layers[at * words + word] |= 1 << bit;
                    let to = edge.state(End::To);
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
            for bit in ones(*bits) {
                let edge = automaton.edges[64 * word + bit];
                if after[edge.state(End::To)] {
                    leads_on[edge.state(End::From)] = true;
                    values.extend(automaton.values(edge));
                } else {
                    *bits ^= 1 << bit;
                }
            }
        }
        let values = distinct(context, &values)?;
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
    /// The edges of each layer, end to end.
    live: Cells,
    /// Those of them that are to go. Until set-up it holds the live ones instead.
    doomed: Vec<u64>,
    /// The layers with doomed edges.
    waiting: VecDeque<usize>,
    is_waiting: Vec<bool>,
    /// Scratch: what one layer has just lost, and the groups that have been looked at.
    lost: Vec<u64>,
    seen: Vec<u64>,
    /// Scratch: the symbols of the edges that were lost.
    suspects: Vec<u64>,
}

impl Layers {
    #[inline]
    fn live(&self, store: &Store, layer: usize, word: usize) -> u64 {
        store.get(self.live.at(layer * self.words + word))
    }

    #[inline]
    fn wait(&mut self, layer: usize) {
        if !std::mem::replace(&mut self.is_waiting[layer], true) {
            self.waiting.push_back(layer);
        }
    }

    /// Dooms the edges of a layer that have the state at one end.
    #[inline]
    fn doom(&mut self, store: &Store, layer: usize, end: End, state: usize) {
        let mut any = 0;
        for (word, bits) in self.automaton.by_state[end as usize].of(state) {
            let doomed = bits & self.live(store, layer, word);
            self.doomed[layer * self.words + word] |= doomed;
            any |= doomed;
        }
        if any != 0 {
            self.wait(layer);
        }
    }

    /// Dooms the edges of a layer whose variable has lost the last of their symbols.
    fn follow_variable(&mut self, context: &mut Context, layer: usize) {
        let (automaton, column) = (&*self.automaton, &self.columns[layer]);
        self.lost.fill(0);
        for word in 0..automaton.symbols.words() {
            for bit in ones(column.refresh_word(context, word)) {
                automaton
                    .by_symbol
                    .of(64 * word + bit)
                    .for_each(|(at, bits)| self.lost[at] |= bits);
            }
        }
        let mut any = 0;
        for word in 0..self.words {
            let mut doomed = self.lost[word] & self.live(context, layer, word);
            for bit in ones(doomed & automaton.merged[word]) {
                let edge = automaton.edges[64 * word + bit];
                doomed ^= u64::from(edge.symbols & column.live(context, edge.word) != 0) << bit;
            }
            self.doomed[layer * self.words + word] |= doomed;
            any |= doomed;
        }
        if any != 0 {
            self.wait(layer);
        }
    }

    /// Removes the symbols that a layer has just lost its last edge with.
    fn narrow_variable(&mut self, context: &mut Context, layer: usize) -> Result<(), Conflict> {
        let (automaton, column) = (&*self.automaton, &self.columns[layer]);
        self.suspects.fill(0);
        for (word, &lost) in self.lost.iter().enumerate() {
            for edge in ones(lost).map(|bit| automaton.edges[64 * word + bit]) {
                self.suspects[edge.word] |= edge.symbols;
            }
        }
        for (word, &suspects) in self.suspects.iter().enumerate() {
            let (mut unseen, mut bare) = (suspects & column.live(context, word), 0);
            while unseen != 0 {
                let bit = unseen.trailing_zeros() as usize;
                let support = automaton.by_symbol.of(64 * word + bit).find_map(|(at, bits)| {
                    ones(bits & self.live(context, layer, at)).next().map(|bit| 64 * at + bit)
                });
                bare |= u64::from(support.is_none()) << bit;
                unseen &= !support.map_or(1 << bit, |edge| automaton.edges[edge].symbols);
            }
            column.remove(context, word, bare)?;
        }
        Ok(())
    }

    /// Dooms, in a neighbour, the edges of each state that a layer has just lost its last edge at.
    #[inline(always)]
    fn pass_on(
        &mut self,
        store: &Store,
        layer: usize,
        [end, opposite]: [End; 2],
        neighbour: usize,
    ) {
        for word in 0..self.words {
            let mut unseen = self.lost[word] & !std::mem::take(&mut self.seen[word]);
            while unseen != 0 {
                let state =
                    self.automaton.edges[64 * word + unseen.trailing_zeros() as usize].state(end);
                let mut left = 0;
                for (other, bits) in self.automaton.by_state[end as usize].of(state) {
                    left |= bits & self.live(store, layer, other);
                    if other == word {
                        unseen &= !bits;
                    } else if other > word {
                        self.seen[other] |= bits;
                    }
                }
                if left == 0 {
                    self.doom(store, neighbour, opposite, state);
                }
            }
        }
    }

    /// Removes a layer's doomed edges, and whatever depended on them alone.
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
            self.narrow_variable(context, layer)?;
        }
        if layer > 0 {
            self.pass_on(context, layer, [End::From, End::To], layer - 1);
        }
        if layer + 1 < self.columns.len() {
            self.pass_on(context, layer, [End::To, End::From], layer + 1);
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
        for layer in self.waiting.drain(..) {
            self.is_waiting[layer] = false;
            self.doomed[layer * self.words..][..self.words].fill(0);
        }
        while let Some(layer) = context.next_tag() {
            self.follow_variable(context, layer);
            context.check_limits(self.words)?;
        }
        while let Some(layer) = self.waiting.pop_front() {
            self.revise(context, layer)?;
        }
        Ok(Propagated::Fixpoint)
    }

    /// From the first open layer to the last, the edges of those that are fixed or beside a fixed
    /// one. The edges of the others follow from these and the domains.
    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        let is_fixed =
            |layer: usize| self.columns.get(layer).is_some_and(|column| store.is_fixed(column.var));
        let mut open = (0..self.columns.len()).filter(|&layer| !is_fixed(layer));
        let first = open.next().unwrap_or(0);
        for layer in first..=open.next_back().unwrap_or(first) {
            if is_fixed(layer.wrapping_sub(1)) || is_fixed(layer) || is_fixed(layer + 1) {
                for word in (0..self.words).filter(|&word| self.live(store, layer, word) != 0) {
                    remainder.push(word as u64);
                    remainder.push(self.live(store, layer, word));
                }
                remainder.push(-1);
            }
        }
        true
    }
}
