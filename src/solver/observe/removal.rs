//! Lost values, and the rules that took them.

use std::fmt;
use std::ops::RangeInclusive;

use crate::model::Statement;
use crate::propagation::{COST_RULE, RuleId};
use crate::var::IntVar;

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
    /// The name of the constraint or the propagator. The solver's own are `"objective"`,
    /// `"lesson"`, and `"nogood"` for what it remembers at a restart.
    pub kind: &'static str,
    /// The number of the [lesson](crate::Action::Lesson) in which it was learnt.
    pub lesson: Option<usize>,
}

impl<'a> RuleLabel<'a> {
    pub(in crate::solver) fn new(statement: &'a Statement, id: RuleId) -> Self {
        let rule = statement.rules.get(id as usize);
        let own = if id == COST_RULE { "objective" } else { "nogood" };
        Self {
            position: rule.map(|_| id as usize),
            name: rule.and_then(|rule| rule.name.as_deref()),
            kind: rule.map_or(own, |required| required.rule.kind()),
            lesson: None,
        }
    }

    pub(super) fn of_lesson(number: usize) -> Self {
        Self { position: None, name: None, kind: "lesson", lesson: Some(number) }
    }
}

impl fmt::Display for RuleLabel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name, self.position, self.lesson) {
            (Some(name), ..) => f.write_str(name),
            (_, Some(position), _) => write!(f, "{} #{position}", self.kind),
            (.., Some(number)) => write!(f, "{} {number}", self.kind),
            _ => f.write_str(self.kind),
        }
    }
}
