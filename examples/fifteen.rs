//! The 15-puzzle, in the fewest moves. A move is the square whose tile slides into the gap.

use csp::Error;
use csp::moves::{Game, Search, State};

/// After the tile on each square come these cells.
const GAP: usize = 16;
const LAST_GAP: usize = 17;
const DISTANCE: usize = 18;

/// Tile `n` belongs on square `n`, and 0 is the gap.
pub(crate) struct Fifteen(pub(crate) [usize; 16]);

fn distance(tile: usize, square: usize) -> usize {
    (tile / 4).abs_diff(square / 4) + (tile % 4).abs_diff(square % 4)
}

impl Game for Fifteen {
    type Cell = usize;
    type Move = usize;

    fn start(&self) -> Vec<usize> {
        let gap = self.0.iter().take_while(|&&tile| tile != 0).count();
        let total = (0..16).filter(|&at| at != gap).map(|at| distance(self.0[at], at)).sum();
        [&self.0[..], &[gap, gap, total]].concat()
    }

    fn moves(&self, state: &State<usize>) -> impl Iterator<Item = usize> {
        let (gap, last) = (state[GAP], state[LAST_GAP]);
        let sides = [(gap > 3, -4), (!gap.is_multiple_of(4), -1), (gap % 4 < 3, 1), (gap < 12, 4)];
        let near = sides.into_iter().filter(|side| side.0);
        near.map(move |side| gap.wrapping_add_signed(side.1)).filter(move |&from| from != last)
    }

    fn play(&self, state: &mut State<usize>, from: usize) {
        let (gap, tile) = (state[GAP], state[from]);
        (state[gap], state[GAP], state[LAST_GAP]) = (tile, from, gap);
        state[DISTANCE] = state[DISTANCE] + distance(tile, gap) - distance(tile, from);
    }

    fn is_goal(&self, state: &State<usize>) -> bool {
        state[DISTANCE] == 0
    }

    fn least_moves(&self, state: &State<usize>) -> usize {
        state[DISTANCE]
    }
}

fn main() -> Result<(), Error> {
    let board = Fifteen([4, 2, 7, 6, 9, 1, 3, 11, 12, 5, 0, 15, 13, 8, 14, 10]);
    println!("{:?}", Search::new(board).shortest()?.moves());
    Ok(())
}
