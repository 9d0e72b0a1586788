//! The `circuit` family.
