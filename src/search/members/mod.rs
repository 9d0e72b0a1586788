//! The members of portfolios, one kind of search to a file.

mod branch_and_bound;
mod deferred;
mod guided;
mod large_neighbourhood;
mod packed;
mod restart;

pub(crate) use branch_and_bound::{BranchAndBound, StaticOrderSearch};
pub(crate) use deferred::Deferred;
pub(crate) use guided::GuidedSearch;
pub(crate) use large_neighbourhood::NeighbourhoodSearch;
pub(crate) use packed::PackedSearch;
pub(crate) use restart::{RestartSearch, Strategy};
