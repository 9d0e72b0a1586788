//! Checks a constraint against brute force.
