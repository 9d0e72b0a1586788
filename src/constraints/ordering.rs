//! The `ordering` family.
