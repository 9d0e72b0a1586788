//! The `disjunctive` family.
