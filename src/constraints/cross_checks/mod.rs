//! Checks of the scheduling, routing and packing constraints on cases too large for the harness,
//! where their dearer rules come into play.

mod decomposed;
mod scale;
mod strength;
