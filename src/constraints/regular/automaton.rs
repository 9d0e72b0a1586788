//! An automaton whose edges are numbered, so that sets of them are words of bits.
//!
//! An *edge* is all the transitions between two states whose symbols lie in one word.

use crate::constraints::toolkit::{Alphabet, set_bit};
use crate::propagation::Lists;
use crate::sorting::Arrange;
use crate::store::ones;

/// An end of an edge.
#[derive(Clone, Copy)]
pub(super) enum End {
    From,
    To,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    states: [u32; 2],
    /// Its symbols, as a word of their ranks and that word's number.
    pub(super) symbols: u64,
    pub(super) word: usize,
}

impl Edge {
    #[inline]
    pub(super) fn state(self, end: End) -> usize {
        self.states[end as usize] as usize
    }

    fn ranks(self) -> impl Iterator<Item = usize> {
        ones(self.symbols).map(move |bit| 64 * self.word + bit)
    }
}

/// Sets of edges, each as the number and the bits of its words that are not zero.
pub(super) struct Groups(Lists<(u32, u64)>);

impl Groups {
    /// Sorts edges, which come in order, into so many groups.
    fn new(count: usize, keyed: Vec<(usize, u32)>) -> Self {
        let mut groups = Lists::new();
        for members in Lists::grouped(count, keyed.iter().copied()).iter() {
            groups.push(
                members.chunk_by(|a, b| a / 64 == b / 64).map(|word| {
                    (word[0] / 64, word.iter().fold(0, |bits, at| bits | 1 << (at % 64)))
                }),
            );
        }
        Self(groups)
    }

    #[inline]
    pub(super) fn of(&self, key: usize) -> impl Iterator<Item = (usize, u64)> {
        self.0[key].iter().map(|&(word, bits)| (word as usize, bits))
    }
}

pub(super) struct Automaton {
    pub(super) symbols: Alphabet,
    pub(super) states: usize,
    pub(super) start: usize,
    pub(super) accepting: Vec<usize>,
    pub(super) edges: Vec<Edge>,
    /// The edges that have more than one symbol.
    pub(super) merged: Vec<u64>,
    /// The edges of each state, for each [`End`], and of each symbol.
    pub(super) by_state: [Groups; 2],
    pub(super) by_symbol: Groups,
}

impl Automaton {
    pub(super) fn new(start: i64, mut transitions: Vec<[i64; 3]>, accepting: &[i64]) -> Self {
        transitions.arrange_by_key(|&[from, symbol, to]| (from, to, symbol));
        let ends = transitions.iter().flat_map(|&[from, _, to]| [from, to]);
        let states = Alphabet::new(ends.chain(accepting.iter().copied()).chain([start]));
        let symbols = Alphabet::new(transitions.iter().map(|transition| transition[1]));
        let edge = |&[from, symbol, to]: &[i64; 3]| {
            let (states, rank) =
                ([from, to].map(|end| states.rank(end) as u32), symbols.rank(symbol));
            Edge { states, symbols: 1 << (rank % 64), word: rank / 64 }
        };
        let mut edges: Vec<Edge> = transitions.iter().map(edge).collect();
        edges.dedup_by(|next, kept| {
            let joins = (next.states, next.word) == (kept.states, kept.word);
            kept.symbols |= if joins { next.symbols } else { 0 };
            joins
        });
        let numbered = || edges.iter().zip(0_u32..);
        let mut merged = vec![0; edges.len().div_ceil(64)];
        for (_, at) in numbered().filter(|(edge, _)| !edge.symbols.is_power_of_two()) {
            set_bit(&mut merged, at as usize);
        }
        let by_state = [End::From, End::To].map(|end| {
            Groups::new(states.len(), numbered().map(|(edge, at)| (edge.state(end), at)).collect())
        });
        let labels = numbered().flat_map(|(edge, at)| edge.ranks().map(move |rank| (rank, at)));
        Self {
            states: states.len(),
            start: states.rank(start),
            accepting: accepting.iter().map(|&state| states.rank(state)).collect(),
            by_symbol: Groups::new(symbols.len(), labels.collect()),
            symbols,
            edges,
            merged,
            by_state,
        }
    }

    /// How many words hold a bit for each edge.
    pub(super) fn words(&self) -> usize {
        self.merged.len()
    }

    pub(super) fn values(&self, edge: Edge) -> impl Iterator<Item = i64> {
        edge.ranks().map(|rank| self.symbols.value(rank))
    }
}
