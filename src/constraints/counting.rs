//! The `counting` family.
