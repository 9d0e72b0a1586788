//! The FlatZinc solver.
