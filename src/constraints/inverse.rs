//! The `inverse` family.
