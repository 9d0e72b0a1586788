//! The `exact_cover` family.
