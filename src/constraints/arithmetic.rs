//! The `arithmetic` family.
