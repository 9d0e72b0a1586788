//! The `linear` family.
