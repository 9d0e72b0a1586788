//! The `element` family.
