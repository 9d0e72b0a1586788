//! What the author of a search over states and moves writes.

use std::ops::{Index, IndexMut};

use super::stack::Stack;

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
    cells: Box<[T]>,
    /// Each write's cell, and what that held before.
    trail: Stack<(usize, T)>,
}

impl<T: Copy> State<T> {
    pub(super) fn new(cells: Vec<T>) -> Self {
        Self { cells: cells.into(), trail: Stack::default() }
    }

    /// What each cell holds.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + Clone {
        self.cells.iter().copied()
    }

    #[inline(always)]
    pub(super) fn trail_length(&self) -> usize {
        self.trail.len()
    }

    #[inline(always)]
    pub(super) fn undo_to(&mut self, trail_length: usize) {
        for at in (trail_length..self.trail.len()).rev() {
            let (cell, value) = self.trail.get(at);
            self.cells[cell] = value;
        }
        self.trail.truncate(trail_length);
    }
}

impl<T: Copy> Index<usize> for State<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: usize) -> &T {
        &self.cells[cell]
    }
}

impl<T: Copy> IndexMut<usize> for State<T> {
    #[inline(always)]
    fn index_mut(&mut self, cell: usize) -> &mut T {
        let value = &mut self.cells[cell];
        self.trail.push((cell, *value));
        value
    }
}
