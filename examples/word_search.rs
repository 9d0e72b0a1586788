//! The ways to spell a word in a square of letters, by steps up, down, left and right. No letter is
//! used twice.

use csp::Error;
use csp::moves::{Game, Search, State};

/// This cell comes first, and then each square's place in the word, or 0.
const LAST: usize = 0;
const PLACE: usize = 1;

pub(crate) struct Spelling<'a> {
    pub(crate) letters: &'a [u8],
    pub(crate) word: &'a [u8],
    /// The squares beside each square, and last all of them, which is where a word may begin.
    pub(crate) near: Vec<Vec<usize>>,
}

pub(crate) fn spelling<'a>(letters: &'a [u8], word: &'a [u8]) -> Spelling<'a> {
    let (count, side) = (letters.len(), letters.len().isqrt());
    let apart = |a: usize, b: usize| (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side);
    let beside = |from| (0..count).filter(|&to| from == count || apart(from, to) == 1).collect();
    Spelling { letters, word, near: (0..=count).map(beside).collect() }
}

impl Game for Spelling<'_> {
    type Cell = usize;
    type Move = usize;

    fn start(&self) -> Vec<usize> {
        [vec![self.letters.len()], vec![0; self.near.len()]].concat()
    }

    fn moves(&self, state: &State<usize>) -> impl Iterator<Item = usize> {
        let letter = self.word.get(state[PLACE + state[LAST]]);
        let near = letter.map_or(&[][..], |_| &self.near[state[LAST]]).iter().copied();
        near.filter(move |&to| state[PLACE + to] == 0 && Some(&self.letters[to]) == letter)
    }

    fn play(&self, state: &mut State<usize>, to: usize) {
        (state[LAST], state[PLACE + to]) = (to, state[PLACE + state[LAST]] + 1);
    }

    fn is_goal(&self, state: &State<usize>) -> bool {
        state[PLACE + state[LAST]] == self.word.len()
    }
}

fn main() -> Result<(), Error> {
    let outcome =
        Search::new(spelling(b"BANXXNAXXANAXXXX", b"BANANA")).all(|path| println!("{path:?}"))?;
    println!("{} ways", outcome.total());
    Ok(())
}
