//! Clauses over facts, with two watched literals each.
//!
//! A clause is looked at only when one of its first two facts becomes false, and undo never has
//! to touch the watches. Since the literals are facts, `x = 3 or y <= 5` needs no Boolean variable.

use super::{Hook, Lists, RuleId};
use crate::fact::{Fact, Relation};
use crate::store::{Events, Store};
use crate::var::VarId;

/// A clause's interest in one fact, whose variable and relation are those of the list it is in.
#[derive(Clone, Copy, Debug)]
struct Watch {
    value: i64,
    clause: u32,
    /// Another fact of the clause. While it is true the clause need not be read, and in a
    /// clause of two it is all that there is to read.
    other: Literal,
    binary: bool,
}

/// A fact without its model, packed small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(4))]
pub(crate) struct Literal {
    value: i64,
    pub(crate) id: VarId,
    relation: Relation,
}

impl Literal {
    #[inline]
    pub(crate) fn fact(self) -> Fact {
        Fact::raw(self.id, self.relation, self.value)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Clauses {
    pub(crate) literals: Lists<Literal>,
    rules: Vec<RuleId>,
    /// Where each variable's four lists begin, one for each relation; 0 if it is in no clause.
    first_list: Vec<u32>,
    watches: Vec<Vec<Watch>>,
}

/// The event without which a fact of this relation cannot become false.
fn threat(relation: Relation) -> Events {
    match relation {
        Relation::Equal => Events::ANY,
        Relation::NotEqual => Events::FIXED,
        Relation::AtMost => Events::MIN,
        Relation::AtLeast => Events::MAX,
    }
}

impl Clauses {
    pub(super) fn new() -> Self {
        let (rules, first_list) = (Vec::new(), Vec::new());
        Self { literals: Lists::new(), rules, first_list, watches: vec![Vec::new()] }
    }

    /// Adds a clause on level 0. It has at least two facts, and none is decided.
    pub(super) fn add(&mut self, store: &mut Store, facts: &[Fact], rule: RuleId) {
        self.first_list.resize(store.len(), 0);
        let clause = self.literals.len();
        self.rules.push(rule);
        self.literals.push(facts.iter().map(|&fact| {
            let Fact { id, relation, value, .. } = store.as_bound(fact);
            Literal { value, id, relation }
        }));
        for literal in &self.literals[clause] {
            store.listen(literal.id, threat(literal.relation));
            if self.first_list[literal.id.index()] == 0 {
                self.first_list[literal.id.index()] = self.watches.len() as u32;
                self.watches.extend([const { Vec::new() }; 4]);
            }
        }
        let (first, second) = (self.literals[clause][0], self.literals[clause][1]);
        for (watched, other) in [(first, second), (second, first)] {
            let (value, clause, binary) = (watched.value, clause as u32, facts.len() == 2);
            self.list(watched.id, watched.relation).push(Watch { value, clause, other, binary });
        }
    }

    pub(crate) fn rule(&self, clause: usize) -> RuleId {
        self.rules[clause]
    }

    #[inline]
    pub(super) fn mention(&self, id: VarId) -> bool {
        self.first_list.get(id.index()).is_some_and(|&first| first != 0)
    }

    #[inline]
    fn list(&mut self, id: VarId, relation: Relation) -> &mut Vec<Watch> {
        &mut self.watches[self.first_list[id.index()] as usize + relation as usize]
    }

    /// Visits the clauses whose watched fact these events made false. The error is a broken one.
    #[inline]
    pub(super) fn propagate(
        &mut self,
        store: &mut Store,
        id: VarId,
        events: Events,
        hook: &mut impl Hook,
    ) -> Result<(), usize> {
        self.visit(store, id, Relation::AtMost, events, hook)?;
        self.visit(store, id, Relation::AtLeast, events, hook)?;
        self.visit(store, id, Relation::Equal, events, hook)?;
        self.visit(store, id, Relation::NotEqual, events, hook)
    }

    // Inlined so that each of the four loops tests its own relation without asking which it is.
    #[inline(always)]
    fn visit(
        &mut self,
        store: &mut Store,
        id: VarId,
        relation: Relation,
        events: Events,
        hook: &mut impl Hook,
    ) -> Result<(), usize> {
        if !events.meets(threat(relation)) {
            return Ok(());
        }
        let list = self.first_list[id.index()] as usize + relation as usize;
        let mut next = 0;
        while let Some(&watch) = self.watches[list].get(next) {
            next += 1;
            let watched = Literal { value: watch.value, id, relation };
            if !store.refutes(watched.fact()) || store.entails(watch.other.fact()) {
                continue;
            }
            let mut last = watch.other;
            if !watch.binary {
                let moved;
                (last, moved) = self.rewatch(store, watch.clause, watched);
                if moved {
                    next -= 1;
                    self.watches[list].swap_remove(next);
                    continue;
                }
                self.watches[list][next - 1].other = last;
            }
            let clause = watch.clause as usize;
            store.enforce(last.fact()).map_err(|_| clause)?;
            hook.pruned(store, || self.rules[clause]);
        }
        Ok(())
    }

    /// Looks for a fact to watch instead of a false one, unless the clause's other watched fact is
    /// true. Returns that other fact, and whether one was found.
    #[inline]
    fn rewatch(&mut self, store: &Store, clause: u32, fallen: Literal) -> (Literal, bool) {
        let [first, second, rest @ ..] = self.literals.get_mut(clause as usize) else {
            unreachable!("a clause has two facts")
        };
        if *first == fallen {
            std::mem::swap(first, second);
        }
        let other = *first;
        if store.entails(other.fact()) {
            return (other, false);
        }
        let Some(spare) = rest.iter_mut().find(|literal| !store.refutes(literal.fact())) else {
            return (other, false);
        };
        std::mem::swap(second, spare);
        let Literal { value, id, relation } = *second;
        self.list(id, relation).push(Watch { value, clause, other, binary: false });
        (other, true)
    }
}
