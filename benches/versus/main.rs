//! Measures csp against its peers.

fn main() {}
