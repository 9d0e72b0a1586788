//! The `table` family.
