//! Numbers afresh the variables that are still needed, and restates the rules over them.
//!
//! A hidden Boolean that stands for a fact such as `x = 3`, and is used only as a literal, mostly
//! gets no variable: the fact itself takes its place.

use super::guarded::{is_positive, shorten};
use super::problem::{Entry, Problem};
use super::rows;
use super::usage::Usage;
use super::variables::Variables;
use crate::constraints::{Rule, Test};
use crate::fact::Fact;
use crate::store::Ranges;
use crate::var::{IntVar, ModelId, VarId};

/// Each change to a variable is shown to every clause that watches a fact about it, so a fact that
/// is used more often than this is cheaper behind a Boolean.
const MOST_MENTIONS_OF_A_FACT: u32 = 8;

/// What a variable has become.
#[derive(Clone, Copy)]
enum Slot {
    Unused,
    Variable(VarId),
    Fact(Fact),
}

/// Finds a problem's visible variables in the model that was made of it.
pub(crate) struct Renaming {
    model: ModelId,
    variables: Variables,
    usage: Vec<Usage>,
    slots: Vec<Slot>,
}

/// The new variables' domains, from that of [`VarId::ZERO`] on, and the rules over them.
pub(crate) struct Compacted {
    pub(crate) domains: Vec<Ranges>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) renaming: Renaming,
}

impl Problem {
    /// Makes the contents of a new `model`. The problem must have no user's propagator.
    pub(crate) fn compact(
        mut self,
        model: ModelId,
        visible: &[IntVar],
        inlines_facts: bool,
    ) -> Compacted {
        let usage = Usage::of(&mut self, visible);
        let Self { variables, entries, .. } = self;
        let may_be_fact = |id: &VarId| {
            let Usage { is_visible, is_number, mentions, .. } = usage[id.index()];
            inlines_facts && !is_visible && !is_number && mentions <= MOST_MENTIONS_OF_A_FACT
        };
        let needed = variables.ids().filter(|id| usage[id.index()].is_needed());
        let (literals, numbers): (Vec<_>, Vec<_>) = needed.partition(may_be_fact);
        let slots = vec![Slot::Unused; variables.len()];
        let renaming = Renaming { model, variables, usage, slots };
        let mut compacted = Compacted { domains: Vec::new(), entries, renaming };
        for root in [VarId::ZERO].into_iter().chain(numbers) {
            compacted.create(root);
        }
        for root in literals {
            match compacted.take_fact(root) {
                Some(fact) => compacted.renaming.slots[root.index()] = Slot::Fact(fact),
                None => _ = compacted.create(root),
            }
        }
        compacted.entries.retain(|entry| !entry.is_void());
        // Renaming a rule may add one, which is renamed in its turn.
        let mut position = 0;
        while let Some(entry) = compacted.entries.get_mut(position) {
            let mut rule = entry.take();
            compacted.rename(&mut rule);
            compacted.entries[position].rule = rule;
            position += 1;
        }
        compacted
    }
}

impl Compacted {
    /// Gives a variable its number. One that is a view also gets the rule that says so.
    fn create(&mut self, id: VarId) -> VarId {
        let Renaming { variables, slots, .. } = &mut self.renaming;
        let new = VarId(self.domains.len() as u32);
        let (domain, tie) = rows::restore(id, variables);
        self.domains.push(domain);
        self.entries.extend(tie);
        slots[id.index()] = Slot::Variable(new);
        new
    }

    /// If a Boolean stands for one fact, removes its definition and returns that fact.
    fn take_fact(&mut self, root: VarId) -> Option<Fact> {
        let entry = &mut self.entries[self.renaming.usage[root.index()].definition? as usize];
        let (guard, Test::Member(id, set)) = entry.definition()? else { return None };
        let fact = self.renaming.literal(self.renaming.variables.membership(*id, set)?);
        entry.take();
        Some(if is_positive(guard) { fact } else { !fact })
    }

    fn rename(&mut self, rule: &mut Rule) {
        let Rule::Guarded(rule) = rule else {
            return rule.for_each_view_mut(&mut |view| *view = self.renaming.var(*view));
        };
        shorten(&mut rule.test, &self.renaming.variables);
        rule.for_each_literal_mut(|literal| *literal = self.renaming.literal(*literal));
        rule.for_each_number_mut(|id| {
            *id = match self.renaming.slots[id.index()] {
                Slot::Variable(new) => new,
                // It stands in a row that would have overflowed with its meaning put in.
                Slot::Unused | Slot::Fact(_) => self.create(*id),
            }
        });
    }
}

impl Renaming {
    /// The model's view, or the constant, that a visible view has become.
    pub(crate) fn var(&mut self, view: IntVar) -> IntVar {
        let view = self.variables.resolve(view);
        match self.slots[view.id.index()] {
            Slot::Variable(VarId::ZERO) => view,
            Slot::Variable(id) => IntVar { id, model: self.model, ..view },
            Slot::Unused | Slot::Fact(_) => unreachable!("every number has a variable"),
        }
    }

    /// How often the presolved rules mention the variable beneath a view.
    pub(crate) fn mentions(&mut self, view: IntVar) -> u32 {
        self.usage[self.variables.resolve(view).id.index()].mentions
    }

    fn literal(&self, literal: Fact) -> Fact {
        match self.slots[literal.id.index()] {
            Slot::Variable(id) => Fact { id, ..literal },
            Slot::Fact(fact) if is_positive(literal) => fact,
            Slot::Fact(fact) => !fact,
            Slot::Unused => unreachable!("every literal has a variable or a fact"),
        }
    }
}
