//! The `regular` family.
