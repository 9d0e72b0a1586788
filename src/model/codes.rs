//! Gives each value of a typed variable the integer that the engine knows it by.
//!
//! An integer is its own code. Any other value's is its position among the values of its type that
//! the model has seen. An integer too large for the engine gets a *stand-in*, which is good for
//! telling it from others and for nothing else, so a rule that computes with it is refused.

use std::any::{Any, TypeId};
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::constraints::{Comparison, Condition, Form, Rule};
use crate::fact::Relation;
use crate::store::Ranges;
use crate::typed::{Integer, hash_of, integer_of};
use crate::var::{IntVar, VarId};

/// The codes of stand-ins: a stretch far from every round number, so that hardly any real value
/// lies in it. One that does gets a stand-in itself.
const STAND_INS: RangeInclusive<i64> = -0x6a09_e668_0000_0000..=-0x6a09_e667_0000_0001;

#[derive(Clone, Default)]
pub(super) struct Codes {
    /// For each type that is no integer, a [`Seen`] of it. Clones of a model share them.
    seen: HashMap<TypeId, Arc<dyn Any + Send + Sync>>,
    stand_ins: HashMap<Integer, i64>,
    /// The variables that can take a stand-in.
    oversized: HashSet<VarId>,
}

/// The values of one type, in the order in which they came.
#[derive(Clone)]
struct Seen<T> {
    values: Vec<T>,
    /// Their positions by their hashes, if the type is one that [`hash_of`] knows.
    positions: HashMap<u64, SmallVec<[usize; 1]>>,
    /// The position after the last one found.
    next: usize,
}

impl<T: Clone + Eq + 'static> Seen<T> {
    fn position(&mut self, value: &T) -> usize {
        let Self { values, positions, next } = self;
        let is_equal = |&at: &usize| values[at] == *value;
        let alike =
            hash_of(value, positions.hasher()).map(|hash| positions.entry(hash).or_default());
        let found = match &alike {
            Some(alike) => alike.iter().copied().find(is_equal),
            // These can only be compared, so search on from the last one found: lists often repeat.
            None => (*next..values.len()).chain(0..*next).find(is_equal),
        };
        let position = found.unwrap_or(values.len());
        if found.is_none() {
            alike.into_iter().for_each(|alike| alike.push(position));
            values.push(value.clone());
        }
        *next = position + 1;
        position
    }
}

impl Codes {
    pub(super) fn code<T: Clone + Eq + Send + Sync + 'static>(&mut self, value: &T) -> i64 {
        if let Some(integer) = integer_of(value) {
            return self.code_of_integer(integer);
        }
        const FILED: &str = "each list is filed under its type";
        let empty = || Seen::<T> { values: Vec::new(), positions: HashMap::new(), next: 0 };
        let seen = self.seen.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(empty()));
        if Arc::get_mut(seen).is_none() {
            *seen = Arc::new(seen.downcast_ref::<Seen<T>>().expect(FILED).clone());
        }
        let seen = Arc::get_mut(seen).and_then(|seen| seen.downcast_mut::<Seen<T>>());
        seen.expect(FILED).position(value) as i64
    }

    fn code_of_integer(&mut self, integer @ (is_negative, bits): Integer) -> i64 {
        let fitting = i64::try_from(bits as i128).ok().filter(|&value| (value < 0) == is_negative);
        fitting.filter(|value| *value != i64::MIN && !STAND_INS.contains(value)).unwrap_or_else(
            || {
                let next = STAND_INS.start() + self.stand_ins.len() as i64;
                *self.stand_ins.entry(integer).or_insert(next)
            },
        )
    }

    /// Notes a new typed variable, whose domain holds codes.
    pub(super) fn declare(&mut self, id: VarId, domain: &Ranges) {
        if !self.stand_ins.is_empty() && meets_stand_ins(id.into(), domain) {
            self.oversized.insert(id);
        }
    }

    pub(super) fn is_oversized(&self, view: IntVar) -> bool {
        self.oversized.contains(&view.id)
    }

    /// Whether the rule would take a stand-in for a number. Its variables have been checked.
    pub(super) fn is_misread_by(&self, rule: &Rule, domains: &[Ranges]) -> bool {
        match rule {
            _ if self.oversized.is_empty() => false,
            Rule::Closure(_) => false,
            Rule::Reified(reified) => {
                self.is_misread_in(&reified.guard.into(), domains)
                    || self.is_misread_by(&reified.rule, domains)
            }
            Rule::Condition(condition) => self.is_misread_in(condition, domains),
            Rule::AllDifferent(_) | Rule::Count(_) | Rule::Element(_) => {
                !self.can_compare(&rule.vars(), domains)
            }
            _ => rule.vars().into_iter().any(|view| self.is_oversized(view)),
        }
    }

    fn is_misread_in(&self, condition: &Condition, domains: &[Ranges]) -> bool {
        match &condition.form {
            Form::Fact(fact) => {
                self.is_oversized(fact.var())
                    && matches!(fact.relation, Relation::AtMost | Relation::AtLeast)
            }
            Form::Linear(sum, comparison) => match (comparison, &sum.terms[..]) {
                (Comparison::Equal, &[(1, x), (-1, y)]) => !self.can_compare(&[x, y], domains),
                (_, terms) => terms.iter().any(|&(_, view)| self.is_oversized(view)),
            },
            Form::Within(within) => self.is_oversized(within.0),
            Form::Any(parts) | Form::Odd(parts) => {
                parts.iter().any(|part| self.is_misread_in(part, domains))
            }
        }
    }

    /// Whether any two of the views have equal codes exactly where they have equal values.
    fn can_compare(&self, views: &[IntVar], domains: &[Ranges]) -> bool {
        let is_faithful = |&view: &IntVar| match self.is_oversized(view) {
            true => view == view.plain(),
            false => !meets_stand_ins(view, &domains[view.id.index()]),
        };
        !views.iter().any(|&view| self.is_oversized(view)) || views.iter().all(is_faithful)
    }
}

fn meets_stand_ins(view: IntVar, domain: &Ranges) -> bool {
    let codes = Ranges::between(*STAND_INS.start(), *STAND_INS.end());
    !domain.intersection(&codes.preimage(view.scale, view.offset)).is_empty()
}
