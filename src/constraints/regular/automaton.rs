//! An automaton whose transitions are numbered, so that sets of them are words of bits.

use crate::constraints::toolkit::Alphabet;
use crate::propagation::Lists;

/// A part of a transition.
#[derive(Clone, Copy)]
pub(super) enum Part {
    From,
    Symbol,
    To,
}

pub(super) struct Automaton {
    pub(super) symbols: Alphabet,
    pub(super) states: usize,
    pub(super) start: usize,
    pub(super) accepting: Vec<usize>,
    /// The rank of each [`Part`] of each transition.
    transitions: Vec<[u32; 3]>,
    /// For each part and rank, the transitions that have it: the number and bits of each word.
    groups: [Lists<(u32, u64)>; 3],
}

impl Automaton {
    pub(super) fn new(start: i64, mut transitions: Vec<[i64; 3]>, accepting: &[i64]) -> Self {
        transitions.sort_unstable();
        transitions.dedup();
        let ends = transitions.iter().flat_map(|&[from, _, to]| [from, to]);
        let states = Alphabet::new(ends.chain(accepting.iter().copied()).chain([start]));
        let symbols = Alphabet::new(transitions.iter().map(|transition| transition[1]));
        let alphabets = [&states, &symbols, &states];
        let ranked = |parts: &[i64; 3]| [0, 1, 2].map(|at| alphabets[at].rank(parts[at]) as u32);
        let transitions: Vec<[u32; 3]> = transitions.iter().map(ranked).collect();
        let groups = [0, 1, 2].map(|part| {
            let keyed =
                transitions.iter().zip(0_u32..).map(|(ranks, at)| (ranks[part] as usize, at));
            let mut groups = Lists::new();
            for members in Lists::grouped(alphabets[part].len(), keyed).iter() {
                groups.push(members.chunk_by(|a, b| a / 64 == b / 64).map(|word| {
                    (word[0] / 64, word.iter().fold(0, |bits, at| bits | 1 << (at % 64)))
                }));
            }
            groups
        });
        let accepting = accepting.iter().map(|&state| states.rank(state)).collect();
        Self {
            states: states.len(),
            start: states.rank(start),
            accepting,
            symbols,
            transitions,
            groups,
        }
    }

    /// How many words hold a bit for each transition.
    pub(super) fn words(&self) -> usize {
        self.transitions.len().div_ceil(64)
    }

    #[inline]
    pub(super) fn rank(&self, transition: usize, part: Part) -> usize {
        self.transitions[transition][part as usize] as usize
    }

    /// The transitions whose part has the rank.
    #[inline]
    pub(super) fn group(&self, part: Part, rank: usize) -> impl Iterator<Item = (usize, u64)> {
        self.groups[part as usize][rank].iter().map(|&(word, bits)| (word as usize, bits))
    }
}
