//! What the author of a search over states and moves writes.

use std::ops::{Index, IndexMut};

use crate::store::CellStore;

/// The rules of a game for one player: a state, the moves from it, and what a move does.
///
/// A *solution* is a sequence of moves from the start to a goal. It may pass through other goals.
pub trait Game: Sync {
    /// What each cell of the state holds.
    type Cell: Copy + Send;
    /// One move.
    type Move: Copy + Send;

    /// The cells at the start.
    fn start(&self) -> Vec<Self::Cell>;

    /// The moves that may be made, in the order in which to try them.
    fn moves(&self, state: &State<Self::Cell>) -> impl Iterator<Item = Self::Move>;

    /// Makes a move. The search takes it back.
    fn play(&self, state: &mut State<Self::Cell>, step: Self::Move);

    /// Whether the moves so far are a solution.
    fn is_goal(&self, state: &State<Self::Cell>) -> bool;

    /// A lower bound on the moves from here to a goal. The higher it is, the less is searched under a
    /// limit on the moves, and for a shortest solution. One that a solution refutes is an error.
    fn least_moves(&self, _state: &State<Self::Cell>) -> usize {
        0
    }

    /// A name for the state. States of one name are taken to be the same, and only one is searched
    /// while the cache has room, so mirror images may share theirs. A state without one is always
    /// searched.
    fn key(&self, _state: &State<Self::Cell>) -> Option<u128> {
        None
    }
}

/// The cells of a [`Game`], which are read and written as a vector's are. Each write is saved on a
/// trail, so nobody writes an undo.
#[derive(Debug)]
pub struct State<T> {
    pub(super) cells: CellStore<T>,
    /// The number of the move that is being made, from 1.
    pub(super) level: u32,
}

impl<T: Copy> State<T> {
    /// What each cell holds.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + Clone {
        self.cells.values()
    }
}

impl<T: Copy> Index<usize> for State<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: usize) -> &T {
        self.cells.get(cell)
    }
}

impl<T: Copy> IndexMut<usize> for State<T> {
    #[inline]
    fn index_mut(&mut self, cell: usize) -> &mut T {
        self.cells.get_mut(cell, self.level)
    }
}
