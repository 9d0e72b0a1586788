//! The examples of states and moves, against the plain recursion that each replaces.

#[allow(dead_code, reason = "its `main` is not run here")]
#[path = "../../examples/fifteen.rs"]
mod fifteen;
#[allow(dead_code, reason = "its `main` is not run here")]
#[path = "../../examples/peg_solitaire.rs"]
mod peg_solitaire;
#[allow(dead_code, reason = "its `main` is not run here")]
#[path = "../../examples/word_search.rs"]
mod word_search;

use std::collections::HashMap;
use std::hint::black_box;

use csp::moves::Search;

use crate::measure::{Work, race};
use crate::{Result, report};

pub fn run() -> Result {
    let tiles = black_box([14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3]);
    let shortest = || Search::new(fifteen::Fifteen(tiles)).shortest();
    compare(
        "a 15-puzzle in the fewest moves",
        &mut || Ok(shortest()?.moves().ok_or("no solution")?.len().to_string()),
        &mut || Ok(Board::solve(tiles).len().to_string()),
    )?;
    let mut board = peg_solitaire::triangle(7, 0);
    board.pegs &= (1 << 19) - 1;
    let (pegs, jumps) = (board.pegs, board.jumps.clone());
    let search = Search::new(board);
    compare(
        "the ways to clear a triangle of pegs",
        &mut || Ok(search.count()?.total().to_string()),
        &mut || Ok(clearings(pegs, &jumps, &mut HashMap::new()).to_string()),
    )?;
    let spelling = || word_search::spelling(black_box(&[b'A'; 49]), black_box(&[b'A'; 19]));
    compare(
        "the ways to spell a word",
        &mut || Ok(Search::new(spelling()).count()?.total().to_string()),
        &mut || Ok(spellings(&spelling(), &mut [false; 49], 49, 0).to_string()),
    )
}

fn compare(work: &str, ours: &mut dyn Work, plain: &mut dyn Work) -> Result {
    let [ours, plain] = race(2, [ours, plain])?;
    report::cost(&format!("{work} : plain recursion"), ours.cpu, plain.cpu, 2.0);
    Ok(())
}

struct Board {
    tiles: [usize; 16],
    moves: Vec<usize>,
    limit: usize,
    next_limit: usize,
}

fn distance(tile: usize, square: usize) -> usize {
    (tile / 4).abs_diff(square / 4) + (tile % 4).abs_diff(square % 4)
}

impl Board {
    fn solve(tiles: [usize; 16]) -> Vec<usize> {
        let gap = tiles.iter().take_while(|&&tile| tile != 0).count();
        let total = (0..16).filter(|&at| at != gap).map(|at| distance(tiles[at], at)).sum();
        let mut board = Board { tiles, moves: Vec::new(), limit: total, next_limit: usize::MAX };
        while !board.search(gap, gap, total) {
            board.limit = std::mem::replace(&mut board.next_limit, usize::MAX);
        }
        board.moves
    }

    fn search(&mut self, gap: usize, last: usize, left: usize) -> bool {
        if self.moves.len() + left > self.limit {
            self.next_limit = self.next_limit.min(self.moves.len() + left);
            return false;
        } else if left == 0 {
            return true;
        }
        for (is_inside, step) in
            [(gap > 3, -4), (!gap.is_multiple_of(4), -1), (gap % 4 < 3, 1), (gap < 12, 4)]
        {
            let from = gap.wrapping_add_signed(step);
            if !is_inside || from == last {
                continue;
            }
            let tile = self.tiles[from];
            self.tiles[gap] = tile;
            self.moves.push(from);
            if self.search(from, gap, left + distance(tile, gap) - distance(tile, from)) {
                return true;
            }
            self.moves.pop();
            self.tiles[from] = tile;
        }
        false
    }
}

fn clearings(pegs: u64, jumps: &[(u64, u64)], known: &mut HashMap<u64, u128>) -> u128 {
    if let Some(&count) = known.get(&pegs) {
        return count;
    }
    let mut count = u128::from(pegs.is_power_of_two());
    for &(full, empty) in jumps {
        if pegs & (full | empty) == full {
            count += clearings(pegs ^ full ^ empty, jumps, known);
        }
    }
    known.insert(pegs, count);
    count
}

fn spellings(
    grid: &word_search::Spelling,
    is_used: &mut [bool],
    last: usize,
    length: usize,
) -> u64 {
    let Some(&letter) = grid.word.get(length) else { return 1 };
    let mut count = 0;
    for &to in &grid.near[last] {
        if !is_used[to] && grid.letters[to] == letter {
            is_used[to] = true;
            count += spellings(grid, is_used, to, length + 1);
            is_used[to] = false;
        }
    }
    count
}
