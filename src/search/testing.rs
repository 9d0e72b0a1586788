//! What the tests of the searches share.

use super::branching::Chooser;
use super::{Readout, Tree};
use crate::model::Statement;
use crate::propagation::Stop;

/// A plain search of a model that does not fail at its root, and how it is read.
pub(super) fn root(statement: &Statement, seed: u64) -> (Tree, Readout) {
    let posted = statement.post(Stop::default(), &mut ()).unwrap().unwrap();
    let mut space = posted.space.clone().unwrap();
    space.start(&mut ()).unwrap();
    let chooser = Chooser::new(&mut space, &posted, statement.domains.len(), None, seed);
    (Tree::new(space, chooser), Readout::new(statement.domains.len(), posted.cost))
}
