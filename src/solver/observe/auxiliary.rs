//! The variables that the solver makes for itself, and what each is for.

use super::removal::RuleLabel;
use crate::fact::Fact;
use crate::model::Statement;
use crate::propagation::{Builder, Hook, Meaning, RuleId};
use crate::var::VarId;

/// What a variable that the model did not make is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Auxiliary<'a> {
    /// It is a part of how this rule is enforced.
    Part(RuleLabel<'a>),
    /// It is 1 if the variables take the values that this rule suggests, such as a short tour.
    Suggestion(RuleLabel<'a>),
    /// It is 1 if either fact holds, as when a tour takes a road in either direction.
    Either([Fact; 2]),
    /// It is 1 if none of these facts holds, as when a loop takes no edge at a vertex.
    NoneOf(&'a [Fact]),
    /// It is 1 if the vertex that the first fact chooses is in the [region](crate::regions) of the second's.
    Joined([Fact; 2]),
    /// It is 1 if the variables take the values of the [hint](crate::Model::hint).
    Hint,
}

/// Sees which rules make variables as they are posted.
#[derive(Debug, Default)]
pub(super) struct Makers {
    /// How many variables the model has.
    declared: usize,
    /// Each rule that has made some, with how many there were after it.
    ends: Vec<(usize, RuleId)>,
    /// In the order of the variables.
    meanings: Vec<(VarId, Meaning)>,
}

impl Makers {
    /// The rules that have made variables.
    pub(super) fn rules(&self) -> impl Iterator<Item = RuleId> {
        self.ends.iter().map(|&(_, rule)| rule)
    }

    pub(super) fn purpose<'a>(
        &'a self,
        statement: &'a Statement,
        id: VarId,
    ) -> Option<Auxiliary<'a>> {
        let maker = self.ends.get(self.ends.partition_point(|&(end, _)| end <= id.index()));
        let meaning = self.meanings.binary_search_by_key(&id, |&(id, _)| id).ok();
        let rule = maker.map(|&(_, rule)| RuleLabel::new(statement, rule));
        (id.index() >= self.declared).then_some(
            match (rule, meaning.map(|at| &self.meanings[at].1)) {
                (_, Some(Meaning::Either(facts))) => Auxiliary::Either(*facts),
                (_, Some(Meaning::NoneOf(facts))) => Auxiliary::NoneOf(facts),
                (_, Some(Meaning::Joined(facts))) => Auxiliary::Joined(*facts),
                (Some(rule), Some(Meaning::Suggestion)) => Auxiliary::Suggestion(rule),
                (Some(rule), None) => Auxiliary::Part(rule),
                (None, _) => Auxiliary::Hint,
            },
        )
    }
}

impl Hook for Makers {
    fn declared(&mut self, builder: &mut Builder) {
        (self.declared, builder.meanings) = (builder.len(), Some(Vec::new()));
    }

    fn posted(&mut self, builder: &Builder, rule: RuleId) {
        if self.ends.last().map_or(self.declared, |&(end, _)| end) < builder.len() {
            self.ends.push((builder.len(), rule));
            self.meanings
                .extend(builder.meanings.iter().flatten().skip(self.meanings.len()).cloned());
        }
    }
}
