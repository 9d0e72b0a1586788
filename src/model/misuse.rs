//! Refuses a rule that would take a [code](super::codes) for a number. Its variables are known to be
//! the model's.

use super::Statement;
use super::codes::{Meaning, STAND_INS};
use crate::constraints::{Operands, Rule};
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::store::Ranges;
use crate::var::IntVar;

impl Statement {
    pub(super) fn check_number(&self, view: IntVar) -> Result<(), Error> {
        match self.codes.meaning(view) {
            Meaning::Numbers => Ok(()),
            Meaning::Oversized => Err(Error::Overflow("a value of a typed variable".into())),
            Meaning::Labels(of, _) => {
                let name = self.names.of(view.plain()).map(|name| name.text.clone());
                let name = name.unwrap_or_else(|| format!("{:?}", view.plain()));
                Err(Error::InvalidRule(format!(
                    "{name} is over values of type {of}, and is used as a number or beside another \
                     type; order it with its own `below` or `rank`, or give its values numbers with `map`"
                )))
            }
        }
    }

    /// A puzzle's givens are checked at every question, so the usual case is spelt out.
    #[inline]
    pub(crate) fn check_fact(&self, fact: Fact) -> Result<(), Error> {
        let is_usual = fact.relation == Relation::Equal
            && self.owners.is_only(fact.model)
            && fact.id.index() < self.domains.len();
        if is_usual { Ok(()) } else { self.check_any_fact(fact) }
    }

    fn check_any_fact(&self, fact: Fact) -> Result<(), Error> {
        self.check(fact.var())?;
        match fact.relation {
            Relation::Equal | Relation::NotEqual => Ok(()),
            Relation::AtMost | Relation::AtLeast => self.check_number(fact.var()),
        }
    }

    /// Of a set of labels, only one that was made from values is no guess.
    pub(super) fn check_member(&self, view: IntVar, values: &Ranges) -> Result<(), Error> {
        let is_listed = |&(low, high): &(i64, i64)| {
            let domain = self.domains[view.id.index()].as_slice();
            let around = domain.get(domain.partition_point(|range| range.1 < low));
            around.is_some_and(|range| range.0 <= low && high <= range.1)
        };
        match view == view.plain() && values.as_slice().iter().all(is_listed) {
            true => Ok(()),
            false => self.check_number(view),
        }
    }

    /// Checks that any two of the views have equal codes exactly where they have equal values.
    pub(super) fn check_comparable<'a>(
        &self,
        views: impl Iterator<Item = &'a IntVar> + Clone,
    ) -> Result<(), Error> {
        let mut meanings = views.clone().map(|&view| (view, self.codes.meaning(view)));
        let Some((first, meaning)) = meanings.clone().find(|(_, own)| *own != Meaning::Numbers)
        else {
            return Ok(());
        };
        let stand_ins = Ranges::between(*STAND_INS.start(), *STAND_INS.end());
        let is_alike = |(view, own): (IntVar, Meaning)| match (own, meaning) {
            (Meaning::Numbers, Meaning::Oversized) if !Operands::is_placeholder(view) => {
                let mistaken = stand_ins.preimage(view.scale, view.offset);
                self.domains[view.id.index()].intersection(&mistaken).is_empty()
            }
            _ => own == meaning && view == view.plain(),
        };
        if meanings.all(is_alike) { Ok(()) } else { self.check_number(first) }
    }

    /// Checks a constraint as the user has stated it.
    pub(super) fn check_codes(&self, rule: &Rule) -> Result<(), Error> {
        match rule {
            _ if self.codes.lists.is_empty() => Ok(()),
            Rule::Closure(_) | Rule::Custom(_) => Ok(()),
            Rule::AllDifferent(rule) => self.check_comparable(rule.vars.iter()),
            Rule::Count(rule) => {
                self.check_number(rule.total)?;
                self.check_comparable(rule.vars.iter().chain([&rule.value]))
            }
            Rule::Element(rule) => {
                self.check_number(rule.index)?;
                self.check_comparable(rule.array.iter().chain([&rule.result]))
            }
            _ => rule.vars().into_iter().try_for_each(|view| self.check_number(view)),
        }
    }
}
