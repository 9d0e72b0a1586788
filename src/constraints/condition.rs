//! The `condition` family.
