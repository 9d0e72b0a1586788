//! The `no_overlap` family.
