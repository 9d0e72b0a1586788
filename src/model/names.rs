//! What the user calls variables, and facts in those words.

use std::collections::HashMap;
use std::sync::Arc;

use crate::fact::{Fact, Relation};
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// A view's name, and the text of each of its values.
pub(super) struct Name {
    pub(super) text: String,
    pub(super) view: IntVar,
    /// It may be given only a value that the view was declared with.
    pub(super) spell: Box<dyn Fn(i64) -> String + Send + Sync>,
}

/// A variable has one name at most, which is that of one of its views.
#[derive(Clone, Default)]
pub(super) struct Names(HashMap<VarId, Arc<Name>>);

impl Names {
    pub(super) fn insert(&mut self, name: Name) {
        self.0.insert(name.view.id, Arc::new(name));
    }

    /// The name of exactly this view.
    pub(super) fn of(&self, view: IntVar) -> Option<&Name> {
        self.0.get(&view.id).map(|name| &**name).filter(|name| name.view == view)
    }

    /// The name of whichever view of this variable has one.
    pub(super) fn beneath(&self, id: VarId) -> Option<&Name> {
        self.0.get(&id).map(|name| &**name)
    }

    /// The named views, in the order of their variables.
    pub(super) fn views(&self) -> Vec<IntVar> {
        let mut views: Vec<_> = self.0.values().map(|name| name.view).collect();
        views.arrange_by_key(|view| view.id);
        views
    }

    /// A fact in words, given the `domain` that its variable was declared with.
    pub(super) fn describe(&self, fact: Fact, domain: &Ranges) -> String {
        let Some(name) = self.0.get(&fact.id) else { return format!("{fact:?}") };
        let fact = as_equation(fact, domain).unwrap_or(fact);
        let relation = match (fact.relation, name.view.scale > 0) {
            (Relation::Equal, _) => "=",
            (Relation::NotEqual, _) => "!=",
            (Relation::AtMost, true) | (Relation::AtLeast, false) => "<=",
            (Relation::AtLeast, true) | (Relation::AtMost, false) => ">=",
        };
        let value = match domain.contains(fact.value) {
            true => (name.spell)(name.view.apply(fact.value)),
            false => name.view.apply_wide(fact.value).to_string(),
        };
        format!("{} {relation} {value}", name.text)
    }
}

/// A bound that leaves one value, as the fact that the variable takes it. Booleans are so stated.
pub(super) fn as_equation(fact: Fact, domain: &Ranges) -> Option<Fact> {
    let kept = match fact.relation {
        Relation::AtMost => Ranges::between(i64::MIN, fact.value),
        Relation::AtLeast => Ranges::between(fact.value, i64::MAX),
        Relation::Equal | Relation::NotEqual => return None,
    };
    Some(Fact::equal(fact.var(), domain.intersection(&kept).value()?))
}
