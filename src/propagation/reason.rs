//! Reasons: the facts from which a rule drew a conclusion.

use crate::fact::{Fact, Relation};
use crate::store::Past;
use crate::var::{IntVar, VarId};

/// The facts that a propagator gives as the cause of a change or a conflict, in
/// [`Propagator::explain`](crate::Propagator::explain).
///
/// The fewer and the weaker they are, the more widely the clause learnt from them applies.
#[derive(Clone, Debug, Default)]
pub struct Reason {
    pub(crate) facts: Vec<Fact>,
}

impl Reason {
    /// Adds a fact that was true.
    #[inline]
    pub fn add(&mut self, fact: Fact) {
        self.facts.push(fact);
    }

    /// Adds all that was known of a variable: its bounds and its holes.
    pub fn add_domain(&mut self, past: &Past, var: IntVar) {
        self.describe(past, var.id);
    }

    pub(super) fn describe(&mut self, past: &Past, id: VarId) {
        let (min, max) = past.raw_bounds(id);
        if (min, max) != past.raw_root_bounds(id) {
            if min == max {
                return self.add(Fact::raw(id, Relation::Equal, min));
            }
            self.add(Fact::raw(id, Relation::AtLeast, min));
            self.add(Fact::raw(id, Relation::AtMost, max));
        }
        self.facts.extend(past.holes(id, min, max));
    }

    /// Adds `var >= value`, for a value of any size.
    #[inline]
    pub(crate) fn at_least(&mut self, var: IntVar, value: impl Into<i128>) {
        self.add(Fact::reaches(var, value.into()));
    }

    /// Adds `var <= value`, for a value of any size.
    #[inline]
    pub(crate) fn at_most(&mut self, var: IntVar, value: impl Into<i128>) {
        self.add(!Fact::reaches(var, value.into() + 1));
    }
}
