//! The `bin_packing` family.
