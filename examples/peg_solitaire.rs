//! Peg solitaire on a triangle: in how many ways can jumps leave one peg? Each bit is a hole.

use csp::Error;
use csp::moves::{Game, Search, State};

/// Each jump is the pegs that it needs, and the hole.
pub(crate) struct Triangle {
    pub(crate) pegs: u64,
    pub(crate) jumps: Vec<(u64, u64)>,
}

pub(crate) fn triangle(side: usize, empty: usize) -> Triangle {
    let hole = |row: usize, column: usize| 1 << (row * (row + 1) / 2 + column);
    let mut jumps = Vec::new();
    for (row, column) in (0..side - 2).flat_map(|row| (0..=row).map(move |column| (row, column))) {
        for (top, down, right) in [(row, 1, 0), (row, 1, 1), (row + 2, 0, 1)] {
            let [a, b, c] = [0, 1, 2].map(|step| hole(top + step * down, column + step * right));
            jumps.extend([(a | b, c), (c | b, a)]);
        }
    }
    Triangle { pegs: hole(side, 0) - 1 - (1 << empty), jumps }
}

impl Game for Triangle {
    type Cell = u64;
    type Move = u64;

    fn start(&self) -> Vec<u64> {
        vec![self.pegs]
    }

    fn moves(&self, pegs: &State<u64>) -> impl Iterator<Item = u64> {
        let open = self.jumps.iter().filter(|&&(full, empty)| pegs[0] & (full | empty) == full);
        open.map(|(full, empty)| full | empty)
    }

    fn play(&self, pegs: &mut State<u64>, jump: u64) {
        pegs[0] ^= jump;
    }

    fn is_goal(&self, pegs: &State<u64>) -> bool {
        pegs[0].is_power_of_two()
    }

    fn key(&self, pegs: &State<u64>) -> Option<u128> {
        Some(pegs[0].into())
    }
}

fn main() -> Result<(), Error> {
    println!("{} ways", Search::new(triangle(5, 0)).count()?.total());
    Ok(())
}
