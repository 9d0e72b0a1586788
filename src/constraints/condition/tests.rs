//! Conditions against brute force.
