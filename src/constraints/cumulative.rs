//! The `cumulative` family.
