//! Typed variables over integers as the oldest stored work knows them: by the position of each
//! value among those of its type that the model has seen, as any other type still is.

use std::any::TypeId;
use std::collections::HashMap;

use crate::constraints::{Comparison, Condition, Form, Rule};
use crate::fact::{Fact, Relation};
use crate::model::{Meaning, Statement};
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// A model in which some position differs from its code, and how it reads by positions.
pub(in crate::solver::work) struct ByPosition<'a> {
    domains: &'a [Ranges],
    /// For each integer type that has such a position, the positions of its codes.
    of_types: HashMap<TypeId, HashMap<i64, i64>>,
    /// The variables over those types.
    types: HashMap<VarId, TypeId>,
}

impl<'a> ByPosition<'a> {
    /// `None` if the model reads by positions as it does anyway.
    pub(in crate::solver::work) fn of(statement: &'a Statement) -> Option<Self> {
        let lists = statement.codes.lists.iter();
        let lists = lists.filter(|list| !matches!(list.meaning, Meaning::Labels(..)));
        let mut of_types = HashMap::<_, HashMap<_, _>>::new();
        for list in lists.clone() {
            let positions = of_types.entry(list.of).or_default();
            for &code in list.codes.iter() {
                let next = positions.len() as i64;
                positions.entry(code).or_insert(next);
            }
        }
        of_types.retain(|_, positions| positions.iter().any(|(code, at)| code != at));
        let moved = lists.filter(|list| of_types.contains_key(&list.of));
        let types = moved.flat_map(|list| list.vars.clone().map(|id| (VarId(id as u32), list.of)));
        let types = types.collect();
        (!of_types.is_empty()).then_some(Self { domains: &statement.domains, of_types, types })
    }

    fn moved_type(&self, id: VarId) -> Option<TypeId> {
        self.types.get(&id).copied()
    }

    pub(super) fn moves(&self, id: VarId) -> bool {
        self.moved_type(id).is_some()
    }

    /// The position of a code in the domain of a variable that moves.
    fn position(&self, id: VarId, code: i64) -> i64 {
        self.of_types[&self.types[&id]][&code]
    }

    /// The codes of a variable that moves, in order, each with its position.
    pub(super) fn pairs(&self, id: VarId) -> impl Iterator<Item = (i64, i64)> {
        let codes = self.domains[id.index()].values();
        codes.map(move |code| (code, self.position(id, code)))
    }

    /// The fact in terms of positions, unless it orders values that move.
    pub(super) fn fact(&self, fact: Fact) -> Option<Fact> {
        /// What `Var::is` compares with for a value that is not in the list.
        const ABSENT: i64 = -1;
        let Fact { id, relation, value, .. } = fact;
        if !self.moves(id) {
            return Some(fact);
        }
        let is_listed = self.domains[id.index()].contains(value);
        let position = if is_listed { self.position(id, value) } else { ABSENT };
        matches!(relation, Relation::Equal | Relation::NotEqual)
            .then(|| Fact::raw(id, relation, position))
    }

    /// The rule in terms of positions, if it then means the same: of values that move, it may ask
    /// only which are equal, or hand them to a closure.
    pub(super) fn rule(&self, rule: &Rule) -> Option<Rule> {
        let is_same = match rule {
            Rule::Condition(condition) => return self.condition(condition).map(Rule::Condition),
            Rule::Closure(_) => true,
            Rule::AllDifferent(rule) => self.can_compare(&rule.vars, []),
            Rule::Count(rule) => {
                !self.moves(rule.total.id) && self.can_compare(&rule.vars, [rule.value])
            }
            Rule::Element(rule) => {
                !self.moves(rule.index.id) && self.can_compare(&rule.array, [rule.result])
            }
            _ => !rule.hides_variables() && !rule.vars().iter().any(|view| self.moves(view.id)),
        };
        is_same.then(|| rule.clone())
    }

    fn condition(&self, condition: &Condition) -> Option<Condition> {
        let mut restated = condition.clone();
        match &mut restated.form {
            Form::Fact(fact) => *fact = self.fact(*fact)?,
            Form::Linear(sum, comparison) => match (comparison, &sum.terms[..]) {
                (Comparison::Equal, &[(1, x), (-1, y)]) if self.can_compare(&[x], [y]) => {}
                (_, terms) if terms.iter().any(|(_, view)| self.moves(view.id)) => return None,
                _ => {}
            },
            Form::Within(within) if self.moves(within.0.id) => return None,
            Form::Within(_) => {}
            Form::Any(parts) | Form::Odd(parts) => {
                *parts = parts.iter().map(|part| self.condition(part)).collect::<Option<_>>()?;
            }
        }
        Some(restated)
    }

    /// Whether any two of the views have equal positions exactly where they have equal codes.
    fn can_compare<const MORE: usize>(&self, views: &[IntVar], more: [IntVar; MORE]) -> bool {
        let mut views = views.iter().chain(&more);
        views.clone().find_map(|view| self.moved_type(view.id)).is_none_or(|of| {
            views.all(|view| *view == view.plain() && self.moved_type(view.id) == Some(of))
        })
    }
}
