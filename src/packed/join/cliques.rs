//! Finds a family of cliques among a side's clashes, and names the clashes that it leaves.
//!
//! On a chessboard the cliques are the diagonals, and the family is those of one direction. Any
//! cliques would give the right count. Large ones that share no cell give it soonest.

use super::cube::{CLASS_SIZE, SIEVED, SORTED};
use super::grid::{CODES, Cells, Grid, codes, count, without};
use crate::sorting::Arrange;

/// The most cliques in a family. The rest of a word numbers a sieved placement's lane.
pub(super) const MOST_CLIQUES: usize = 24;
/// The marks in a word.
pub(super) const WORD: usize = u32::BITS as usize;
/// A family is chosen among so many of the largest cliques: all the diagonals of any board.
const MOST_CANDIDATES: usize = 4 * WORD;

/// For each class of rows, some cells of one side. All of them clash with each other.
pub(super) type Clique = [Cells; 2];

/// The largest first.
pub(super) fn family(grid: &Grid, side: usize) -> Vec<Clique> {
    let mut cliques = cover(grid, side);
    cliques.arrange_by_key(|clique| std::cmp::Reverse(count(&clique[0]) * count(&clique[1])));
    cliques.truncate(MOST_CANDIDATES);
    let meet = |a: &Clique, b: &Clique| {
        a.as_flattened().iter().zip(b.as_flattened()).any(|(a, b)| a & b != 0)
    };
    // Cliques that meet go to opposite families, breadth first from the largest.
    let mut is_kept = vec![None; cliques.len()];
    while let Some(first) = is_kept.iter().position(Option::is_none) {
        is_kept[first] = Some(true);
        let mut waiting = std::collections::VecDeque::from([first]);
        while let Some(at) = waiting.pop_front() {
            for other in 0..cliques.len() {
                if is_kept[other].is_none() && meet(&cliques[at], &cliques[other]) {
                    is_kept[other] = is_kept[at].map(|is_kept| !is_kept);
                    waiting.push_back(other);
                }
            }
        }
    }
    let mut family: Vec<Clique> = Vec::new();
    for (clique, _) in cliques.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept == Some(true)) {
        if family.len() < MOST_CLIQUES && !family.iter().any(|other| meet(clique, other)) {
            family.push(*clique);
        }
    }
    family
}

/// The sign for which a sorted cell's row, plus its column times that, is the same throughout more
/// of the cliques.
pub(super) fn slant(family: &[Clique]) -> i32 {
    let is_straight = |sign: i32, clique: &Clique| {
        let place = |cell: usize| (cell / CLASS_SIZE) as i32 + sign * (cell % CLASS_SIZE) as i32;
        codes(&clique[SORTED]).map(place).min() == codes(&clique[SORTED]).map(place).max()
    };
    let straight = |sign| family.iter().filter(|clique| is_straight(sign, clique)).count();
    if straight(1) >= straight(-1) { 1 } else { -1 }
}

/// Maximal cliques that hold every clash between the side's two quadrants.
fn cover(grid: &Grid, side: usize) -> Vec<Clique> {
    let clashes = |class: usize, cell: usize| &grid.quadrants[class][side].clashes[cell];
    let mut uncovered: Vec<Cells> = (0..CODES).map(|cell| clashes(SORTED, cell)[SIEVED]).collect();
    let mut cliques = Vec::new();
    for cell in 0..CODES {
        loop {
            let Some(other) = codes(&uncovered[cell]).next() else { break };
            let (mut clique, mut open) = (Clique::default(), [[u16::MAX; CLASS_SIZE]; 2]);
            let mut seeds = [(SORTED, cell), (SIEVED, other)].into_iter();
            let first = |open: &Clique| (0..2).find_map(|it| Some((it, codes(&open[it]).next()?)));
            while let Some((class, member)) = seeds.next().or_else(|| first(&open)) {
                clique[class][member / CLASS_SIZE] |= 1 << (member % CLASS_SIZE);
                let pairs = open.as_flattened_mut().iter_mut();
                pairs.zip(clashes(class, member).as_flattened()).for_each(|(open, it)| *open &= it);
            }
            for member in codes(&clique[SORTED]) {
                uncovered[member] = without(&uncovered[member], &clique[SIEVED]);
            }
            cliques.push(clique);
        }
    }
    cliques
}

/// The clashes between a side's two quadrants, as bits.
///
/// Sorted cells that clash with the same sieved cells, apart from those in their clique, have the
/// same *mark*. With all the diagonals of one direction as cliques, the marks are those of the other.
pub(super) struct Marks {
    /// For each class of rows and each cell, the bit of its clique or 0. Larger ones are higher.
    pub cliques: [[u32; CODES]; 2],
    /// The mark of each sorted cell.
    pub of_sorted: [u8; CODES],
    /// For each word of marks and each sieved cell, those that it clashes with.
    pub of_sieved: Vec<[u32; CODES]>,
    pub count: usize,
}

impl Marks {
    pub fn new(grid: &Grid, side: usize, family: &[Clique]) -> Marks {
        let sorted = &grid.quadrants[SORTED][side];
        let mut left: Vec<Cells> = sorted.clashes.iter().map(|clashes| clashes[SIEVED]).collect();
        let mut cliques = [[0; CODES]; 2];
        for (bit, clique) in family.iter().rev().enumerate() {
            for (cells, cliques) in clique.iter().zip(&mut cliques) {
                codes(cells).for_each(|cell| cliques[cell] = 1 << bit);
            }
            codes(&clique[SORTED]).for_each(|it| left[it] = without(&left[it], &clique[SIEVED]));
        }
        let (mut marks, mut of_sorted) = (Vec::new(), [0; CODES]);
        for cell in codes(&sorted.cells) {
            let mark = marks.iter().position(|&mark| mark == left[cell]).unwrap_or(marks.len());
            marks.extend((mark == marks.len()).then_some(left[cell]));
            of_sorted[cell] = mark as u8;
        }
        let count = marks.len().max(1);
        let mut of_sieved = vec![[0; CODES]; count.div_ceil(WORD)];
        for (mark, cells) in marks.iter().enumerate() {
            codes(cells).for_each(|cell| of_sieved[mark / WORD][cell] |= 1 << (mark % WORD));
        }
        Marks { cliques, of_sorted, of_sieved, count }
    }
}

/// The union of the bits that a table has for some cells.
#[inline]
pub(super) fn union(bits: &[u32; CODES], cells: &[u8]) -> u32 {
    cells.iter().fold(0, |union, &cell| union | bits[usize::from(cell)])
}
