//! What an observer is told.

use std::fmt;

use super::auxiliary::{Auxiliary, Makers};
use super::differences::Differences;
use super::removal::{Removal, RuleLabel};
use crate::fact::Fact;
use crate::model::{Solution, Statement};
use crate::store::Store;
use crate::var::IntVar;

/// One thing that an [observed](crate::Solver::observe) search has just done.
///
/// To follow the domains, save them before each [`Action::Decision`], go back to the copy saved
/// at [`depth`](Self::depth) on an [`Action::Undo`], an [`Action::Backjump`] or an
/// [`Action::Restart`], and then take out what is [`removed`](Self::removed).
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Observation<'a> {
    /// What it did.
    pub action: Action<'a>,
    /// The values that this took from the model's variables.
    pub removed: &'a [Removal<'a>],
    /// How many decisions are now in force.
    pub depth: usize,
    /// The domains as they now are.
    pub domains: &'a Store,
    /// What is being optimised. One that is not a single variable is there once the rules are posted.
    pub objective: Option<Objective>,
    pub(super) differences: &'a Differences<'a>,
    pub(super) makers: &'a Makers,
    pub(super) statement: &'a Statement,
}

impl<'a> Observation<'a> {
    /// The values that other variables still have, though an all-different rule forbids them now
    /// that `var` is fixed. Propagation has yet to come to them, or has stopped at a failure.
    pub fn clashes(&self, var: IntVar) -> Vec<Removal<'a>> {
        self.differences.clashes(self.domains, var.id)
    }

    /// What a variable is for, if the solver has made it. Decisions and lessons can be about these.
    pub fn auxiliary(&self, var: IntVar) -> Option<Auxiliary<'a>> {
        self.makers.purpose(self.statement, var.id)
    }
}

impl fmt::Debug for Observation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observation")
            .field("action", &self.action)
            .field("removed", &self.removed)
            .field("depth", &self.depth)
            .field("domains", &self.domains)
            .field("objective", &self.objective)
            .finish()
    }
}

/// What an observed search optimises.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Objective {
    /// Its value, with the soft rules. The [domains](Observation::domains) give its bounds.
    pub var: IntVar,
    /// Whether more is better.
    pub is_maximized: bool,
}

/// What a search does.
///
/// A fact may be about a variable that a rule has made for itself, and not one of the model's.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Action<'a> {
    /// It begins, with the domains as they were declared.
    Start,
    /// It takes one of the [givens](crate::Solver::assume) as true.
    Given(Fact),
    /// It tries a fact, which it will undo later.
    Decision(Fact),
    /// It takes the opposite of a decision that it has undone.
    Refutation(Fact),
    /// It requires a better objective than this, which is the best so far.
    Bound(i64),
    /// A rule removes values.
    Pruning,
    /// A variable has one value left, and the rules that keep others different from it remove
    /// what clashes, which may be nothing. Large all-differents report a `Pruning` instead.
    Fixed(IntVar),
    /// It finds that there is no solution here.
    #[non_exhaustive]
    Failure {
        /// The rule that cannot hold, unless a fact or a declared domain is at fault.
        rule: Option<RuleLabel<'a>>,
        /// The last values of the variable that is left with none, where that is known. The
        /// domains still show them.
        emptied: &'a [Removal<'a>],
        /// In a search that [learns](crate::Solver::observe_learning): facts that are true here,
        /// and that the rule does not allow together, or that leave the emptied variable no
        /// value. Those that hold at depth 0 are left out, and none gives that variable a value.
        causes: &'a [Fact],
    },
    /// It takes back one decision or more, with all that followed from them.
    Undo,
    /// It has found a solution.
    Solution(&'a Solution),
    /// It has found a solution that does not count, since an equal or a symmetric one does.
    Duplicate,
    /// It takes back every decision, and removes the values that it has refuted for good.
    Restart,
    /// It has learnt a nogood from the last failure. Wherever it uses this, it reports a pruning
    /// or a failure whose rule has the [lesson's number](RuleLabel::lesson).
    #[non_exhaustive]
    Lesson {
        /// It counts from 1.
        number: usize,
        /// They are all true here, and are not all true in any solution that is still to be found.
        /// The latest comes first.
        facts: &'a [Fact],
        /// The depth to which it will jump back: the least at which all but the first are true.
        backjump: usize,
    },
    /// It takes back every decision that the last lesson does not need, which it uses next.
    Backjump,
}
