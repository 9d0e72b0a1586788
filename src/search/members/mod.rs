//! The members of portfolios, one kind of search to a file.

/// The methods that report a member's work, for one that does all of it in the tree at this field.
macro_rules! measured_by {
    ($($field:ident).+) => {
        fn work(&self) -> u64 {
            self.$($field).+.work()
        }

        fn nodes(&self) -> u64 {
            self.$($field).+.nodes
        }

        fn add_statistics(&self, total: &mut crate::search::Statistics) {
            total.add_tree(&self.$($field).+);
        }
    };
}

mod branch_and_bound;
mod conflict_driven;
mod cores;
mod deferred;
mod destructive;
mod dispatch;
mod guided;
mod hint;
mod large_neighbourhood;
mod learning;
mod packed;
mod proposals;
mod relaxed;
mod restart;
mod runs;
mod stride;
#[cfg(test)]
mod tests;

pub(crate) use branch_and_bound::{BranchAndBound, StaticOrderSearch};
pub(crate) use conflict_driven::{ConflictDrivenSearch, LearningTask};
pub(crate) use cores::CoreSearch;
pub(crate) use deferred::Deferred;
pub(crate) use destructive::DestructiveSearch;
pub(crate) use dispatch::DispatchSearch;
pub(crate) use guided::GuidedSearch;
pub(crate) use hint::{HintSearch, follow_hint};
pub(crate) use large_neighbourhood::NeighbourhoodSearch;
pub(crate) use learning::Start;
pub(crate) use packed::PackedSearch;
pub(crate) use proposals::ProposalSearch;
pub(crate) use relaxed::RelaxedSearch;
pub(crate) use restart::{RestartSearch, Strategy};
