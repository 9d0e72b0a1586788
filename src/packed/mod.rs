//! The packed kernel: searches a small network of binary rules with all its domains in vector
//! registers. A [`Packing`] compiles a space for it.
//!
//! A [`Network`] says which facts conflict. A [`Kernel`] is loaded with the domains that are left,
//! and then counts or lists the solutions within them. The solutions, their order and the search
//! tree depend only on the network and those domains: not on the processor, on pauses or on
//! earlier loads. `docs/packed-kernel.md` explains the design.

mod batch;
mod counts;
mod descent;
mod join;
mod kernel;
mod lanes;
mod network;
mod pace;
mod packing;
mod setting;
mod subtree;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use join::{Cube, Join, Joiner, Limits};
pub(crate) use kernel::{FirstMove, Kernel};
pub(crate) use packing::{Packing, Position};
pub(crate) use setting::Step;
