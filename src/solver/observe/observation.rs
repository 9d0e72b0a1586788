//! What an observer is told.

use std::fmt;
use std::ops::RangeInclusive;

use crate::fact::Fact;
use crate::model::{Solution, Statement};
use crate::propagation::{COST_RULE, RuleId};
use crate::store::Store;
use crate::var::IntVar;

/// One thing that an [observed](crate::Solver::observe) search has just done.
///
/// To follow the domains, save them before each [`Action::Decision`], go back to the copy saved
/// at [`depth`](Self::depth) on an [`Action::Undo`] or an [`Action::Restart`], and then take out
/// what is [`removed`](Self::removed).
#[derive(Clone, Copy, Debug)]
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
    },
    /// It takes back one decision or more, with all that followed from them.
    Undo,
    /// It has found a solution.
    Solution(&'a Solution),
    /// It has found a solution that does not count, since an equal or a symmetric one does.
    Duplicate,
    /// It takes back every decision, and removes the values that it has refuted for good.
    Restart,
}

/// A run of consecutive values that a variable has lost.
#[derive(Clone, Copy, Debug)]
pub struct Removal<'a> {
    pub(super) var: IntVar,
    pub(super) run: (i64, i64),
    pub(super) rule: Option<RuleLabel<'a>>,
}

impl<'a> Removal<'a> {
    /// The variable, with no view on it.
    pub fn var(&self) -> IntVar {
        self.var
    }

    /// The values that a variable or a view has lost by this, as increasing ranges. There are none
    /// unless it is [`var`](Self::var) or a view of it.
    pub fn ranges(&self, view: IntVar) -> Vec<RangeInclusive<i64>> {
        let is_same = (view.id, view.model) == (self.var.id, self.var.model);
        view.apply_to_ranges(is_same.then_some(self.run))
    }

    /// The rule that removed them, unless the search itself did.
    pub fn rule(&self) -> Option<RuleLabel<'a>> {
        self.rule
    }
}

/// Says which rule. It displays as the rule's name, or else as its kind and position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RuleLabel<'a> {
    /// How many rules the model had before this one. The solver's own rules have none.
    pub position: Option<usize>,
    /// The name that was [given](crate::Model::require_named) to it.
    pub name: Option<&'a str>,
    /// The name of the constraint or the propagator. The solver's own are `"objective"`, and
    /// `"nogood"` for what it remembers at a restart.
    pub kind: &'static str,
}

impl<'a> RuleLabel<'a> {
    pub(super) fn new(statement: &'a Statement, id: RuleId) -> Self {
        let rule = statement.rules.get(id as usize);
        let own = if id == COST_RULE { "objective" } else { "nogood" };
        Self {
            position: rule.map(|_| id as usize),
            name: rule.and_then(|rule| rule.name.as_deref()),
            kind: rule.map_or(own, |required| required.rule.kind()),
        }
    }
}

impl fmt::Display for RuleLabel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name, self.position) {
            (Some(name), _) => f.write_str(name),
            (None, Some(position)) => write!(f, "{} #{position}", self.kind),
            (None, None) => f.write_str(self.kind),
        }
    }
}
