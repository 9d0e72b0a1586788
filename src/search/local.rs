//! What a local search must do to serve a portfolio.

use super::incumbent::RawSolution;
use super::tree::Tree;
use crate::fact::Fact;
use crate::propagation::Stopped;

/// It sees only some of a model's rules, so it only proposes. A tree completes and checks.
pub(crate) trait LocalSearch: Send {
    /// Goes on from another member's solution. The tree lends its rules, its limits and its random
    /// numbers. Returns false if this search has nothing more to offer.
    fn adopt(&mut self, tree: &mut Tree, best: &RawSolution) -> Result<bool, Stopped>;

    /// Searches for about so much work, and gives the facts of a better solution if it has found one.
    fn advance(&mut self, tree: &mut Tree, work: u64) -> Result<Option<Vec<Fact>>, Stopped>;

    /// As [`Member::work`](super::Member::work).
    fn work(&self) -> u64;

    /// From 0 to 1: how far the instance is beyond a complete search, and in this one's hands.
    fn promise(&self) -> f64;
}
