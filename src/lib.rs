//! A generic constraint solver.

mod packed;
