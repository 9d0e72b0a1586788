//! Backtracking without variables, for a problem that has a state and moves.
//!
//! You keep the state in cells, and say which moves there are and what a move does. Every write to a
//! cell is saved on a trail, so you write no undo. A [`Search`] then finds, counts or lists the
//! sequences of moves that reach a goal.
//!
//! With jugs of 3 and 5 litres, measure 4:
//!
//! ```
//! use csp::moves::{Game, Search, State};
//!
//! /// The third is the well.
//! const SIZES: [u32; 3] = [3, 5, 8];
//! struct Jugs;
//!
//! impl Game for Jugs {
//!     type Cell = u32;
//!     type Move = (usize, usize);
//!
//!     fn start(&self) -> Vec<u32> {
//!         vec![0, 0, 8]
//!     }
//!     fn moves(&self, _: &State<u32>) -> impl Iterator<Item = (usize, usize)> {
//!         [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)].into_iter()
//!     }
//!     fn play(&self, litres: &mut State<u32>, (from, to): (usize, usize)) {
//!         let poured = litres[from].min(SIZES[to] - litres[to]);
//!         litres[from] -= poured;
//!         litres[to] += poured;
//!     }
//!     fn is_goal(&self, litres: &State<u32>) -> bool {
//!         litres[1] == 4
//!     }
//!     fn key(&self, litres: &State<u32>) -> Option<u128> {
//!         Some((10 * litres[0] + litres[1]).into())
//!     }
//! }
//!
//! assert_eq!(Search::new(Jugs).shortest()?.moves().map(|moves| moves.len()), Some(6));
//! # Ok::<(), csp::Error>(())
//! ```

pub use crate::search::{Game, State};
pub use crate::solver::{Found, Search};
