//! An ordered partition of a graph's vertices into cells, which can be refined and undone.
//!
//! Refining splits cells until the vertices of each have the same edges to every cell. What it does
//! depends on the cells' places and never on the vertices' numbers, so an automorphism that takes one
//! partition to another also takes the one's refinement to the other's. As in Hopcroft's algorithm,
//! the largest piece of a cell need not split others, so the work is O(edges × log vertices).

use std::collections::VecDeque;

use super::{Allowance, Graph, Spent};
use crate::random::mix;
use crate::sorting::Arrange;

/// A cell is known by its first place in the order.
#[derive(Clone)]
pub(super) struct Partition {
    order: Vec<u32>,
    /// For each vertex.
    places: Vec<u32>,
    cells: Vec<u32>,
    /// For each cell.
    lengths: Vec<u32>,
    /// The cells that have been split off the ends of others, the latest last.
    pub(super) splits: Vec<u32>,
    /// The cells that have yet to split others.
    waiting: VecDeque<u32>,
    is_waiting: Vec<bool>,
    /// For each vertex that the present splitter touches, an odd hash of the labels between them.
    keys: Vec<u64>,
    /// Each of those with its cell and its key.
    touched: Vec<(u32, u64, u32)>,
}

impl Partition {
    /// The coarsest equitable partition that keeps the colours apart.
    pub(super) fn new(
        graph: &Graph,
        colours: &[u32],
        allowance: &mut Allowance,
    ) -> Result<Self, Spent> {
        let count = colours.len();
        allowance.spend(16 * count)?;
        let mut order: Vec<u32> = (0..count as u32).collect();
        order.arrange_by_key(|&vertex| colours[vertex as usize]);
        let [mut places, mut cells, mut lengths] = [(); 3].map(|()| vec![0; count]);
        let (mut waiting, mut is_waiting, mut cell) = (VecDeque::new(), vec![false; count], 0);
        for members in order.chunk_by(|&a, &b| colours[a as usize] == colours[b as usize]) {
            for (&vertex, place) in members.iter().zip(cell..) {
                (places[vertex as usize], cells[vertex as usize]) = (place, cell);
            }
            (lengths[cell as usize], is_waiting[cell as usize]) = (members.len() as u32, true);
            waiting.push_back(cell);
            cell += members.len() as u32;
        }
        let (splits, keys, touched) = (Vec::new(), vec![0; count], Vec::new());
        let mut partition =
            Self { order, places, cells, lengths, splits, waiting, is_waiting, keys, touched };
        partition.refine(graph, allowance)?;
        Ok(partition)
    }

    #[inline]
    pub(super) fn cell(&self, vertex: u32) -> u32 {
        self.cells[vertex as usize]
    }

    #[inline]
    pub(super) fn members(&self, cell: u32) -> &[u32] {
        &self.order[cell as usize..][..self.lengths[cell as usize] as usize]
    }

    #[inline]
    pub(super) fn is_alone(&self, vertex: u32) -> bool {
        self.lengths[self.cell(vertex) as usize] == 1
    }

    /// Gives a vertex that is not alone a cell of its own, and refines. Returns a hash of the course
    /// that this has taken.
    pub(super) fn pin(
        &mut self,
        graph: &Graph,
        vertex: u32,
        allowance: &mut Allowance,
    ) -> Result<u64, Spent> {
        self.split(self.cell(vertex), &[(0, 0, vertex)]);
        self.refine(graph, allowance)
    }

    /// Goes back to when it had so many splits.
    pub(super) fn undo_to(&mut self, splits: usize) {
        while self.splits.len() > splits
            && let Some(piece) = self.splits.pop()
        {
            let (cell, length) =
                (self.cell(self.order[piece as usize - 1]), self.lengths[piece as usize]);
            self.assign(piece, length, cell);
            self.lengths[cell as usize] += length;
        }
    }

    fn assign(&mut self, place: u32, length: u32, cell: u32) {
        let members = &self.order[place as usize..][..length as usize];
        members.iter().for_each(|&vertex| self.cells[vertex as usize] = cell);
    }

    fn refine(&mut self, graph: &Graph, allowance: &mut Allowance) -> Result<u64, Spent> {
        let (mut course, mut touched) = (0, std::mem::take(&mut self.touched));
        while let Some(splitter) = self.waiting.pop_front() {
            self.is_waiting[splitter as usize] = false;
            let mut steps = 8;
            for place in splitter..splitter + self.lengths[splitter as usize] {
                let links = &graph.links[self.order[place as usize] as usize];
                steps += links.len();
                for link in links {
                    if !self.is_alone(link.to) {
                        let key = &mut self.keys[link.to as usize];
                        touched.extend((*key == 0).then_some((
                            self.cells[link.to as usize],
                            0,
                            link.to,
                        )));
                        *key = (*key | 1).wrapping_add(mix(u64::from(link.label) + 1) << 1);
                    }
                }
            }
            allowance.spend(steps + 8 * touched.len())?;
            touched.iter_mut().for_each(|it| it.1 = std::mem::take(&mut self.keys[it.2 as usize]));
            touched.sort_unstable_by_key(|&(cell, key, _)| (cell, key));
            for in_cell in touched.chunk_by(|a, b| a.0 == b.0) {
                let (cell, key, _) = in_cell[0];
                course = mix(course ^ key).wrapping_add(cell.into());
                self.split(cell, in_cell);
            }
            touched.clear();
        }
        self.touched = touched;
        Ok(course)
    }

    /// Splits some vertices off the end of their cell, in a piece for each key.
    fn split(&mut self, cell: u32, touched: &[(u32, u64, u32)]) {
        let before = self.splits.len();
        for piece in touched.chunk_by(|a, b| a.1 == b.1) {
            let length = piece.len() as u32;
            if length == self.lengths[cell as usize] {
                break;
            }
            self.lengths[cell as usize] -= length;
            let start = cell + self.lengths[cell as usize];
            for (&(_, _, vertex), place) in piece.iter().zip(start..) {
                let (from, other) = (self.places[vertex as usize], self.order[place as usize]);
                self.order.swap(from as usize, place as usize);
                self.places.swap(vertex as usize, other as usize);
            }
            self.assign(start, length, start);
            self.lengths[start as usize] = length;
            self.splits.push(start);
        }
        let pieces = self.splits[before..].iter().copied().chain([cell]);
        let spared = match self.is_waiting[cell as usize] {
            true => Some(cell),
            false => pieces.clone().max_by_key(|&piece| self.lengths[piece as usize]),
        };
        for piece in pieces.filter(|&piece| Some(piece) != spared) {
            self.is_waiting[piece as usize] = true;
            self.waiting.push_back(piece);
        }
    }
}
