//! The `closure` family.
