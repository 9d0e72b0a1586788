//! The vector kernel for small domains.
