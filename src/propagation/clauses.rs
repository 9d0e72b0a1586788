//! Clauses over facts, with two watched literals each.
//!
//! A clause is looked at only when one of its first two facts becomes false, and undo never has
//! to touch the watches. Since the literals are facts, `x = 3 or y <= 5` needs no Boolean variable.

use super::{Hook, Lists, RuleId};
use crate::fact::{Fact, Relation};
use crate::store::{Cell, Events, Store, ones};
use crate::var::{IntVar, ModelId, VarId};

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

/// Where a variable's watches are. Zero stands for none.
#[derive(Clone, Copy, Debug, Default)]
struct Index {
    /// The first of four lists, one for each relation.
    lists: u32,
    /// Its [`ByValue`], which then takes the place of the lists for `=` and `!=`.
    by_value: u32,
}

/// A list for `=` and one for `!=` for each value of a narrow variable, so that a change costs only
/// the watches on the values that it removes.
#[derive(Clone, Copy, Debug, Default)]
struct ByValue {
    base: i64,
    lists: u32,
    /// As bits, the values whose removal has not been dealt with.
    live: Cell,
}

impl ByValue {
    #[inline]
    fn list(self, position: usize, relation: Relation) -> usize {
        self.lists as usize + 2 * position + relation as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Clauses {
    pub(crate) literals: Lists<Literal>,
    rules: Vec<RuleId>,
    index: Vec<Index>,
    by_value: Vec<ByValue>,
    watches: Vec<Vec<Watch>>,
    /// Where the last search of a long clause ended.
    resume: usize,
    /// Off in a posting for learning, whose clauses are only listed here and run elsewhere.
    is_watching: bool,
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

fn is_on_one_value(relation: Relation) -> bool {
    matches!(relation, Relation::Equal | Relation::NotEqual)
}

impl Clauses {
    /// A longer clause is searched round from where the last search ended, as its front fills with
    /// false facts.
    const LONGEST_RESTARTED: usize = 64;

    pub(super) fn new(is_watching: bool) -> Self {
        let (rules, index) = Default::default();
        Self {
            literals: Lists::new(),
            rules,
            index,
            by_value: vec![ByValue::default()],
            watches: vec![Vec::new()],
            resume: 0,
            is_watching,
        }
    }

    /// Adds a clause on level 0. It has at least two facts, and none is decided.
    pub(super) fn add(&mut self, store: &mut Store, facts: &[Fact], rule: RuleId) {
        self.index.resize(store.len(), Index::default());
        let clause = self.literals.len();
        self.rules.push(rule);
        self.literals.push(facts.iter().map(|&fact| {
            let Fact { id, relation, value, .. } = store.as_bound(fact);
            Literal { value, id, relation }
        }));
        if !self.is_watching {
            return;
        }
        for at in 0..facts.len() {
            self.make_lists(store, self.literals[clause][at]);
        }
        let (first, second) = (self.literals[clause][0], self.literals[clause][1]);
        for (watched, other) in [(first, second), (second, first)] {
            let (value, clause, binary) = (watched.value, clause as u32, facts.len() == 2);
            self.list(watched).push(Watch { value, clause, other, binary });
        }
    }

    fn make_lists(&mut self, store: &mut Store, Literal { id, relation, .. }: Literal) {
        let (index, domain) = (&mut self.index[id.index()], *store.domain(id));
        let mut new_lists = |count: usize| {
            self.watches.resize(self.watches.len() + count, Vec::new());
            (self.watches.len() - count) as u32
        };
        if index.lists == 0 {
            index.lists = new_lists(4);
        }
        // The first such fact settles where all of them are kept.
        let is_first = !domain.built_in.meets(Events::ANY);
        if is_on_one_value(relation) && is_first && domain.max.abs_diff(domain.min) < 64 {
            let live =
                store.add_cells([store.bits(IntVar::new(id, ModelId::ANY), domain.min)]).at(0);
            index.by_value = self.by_value.len() as u32;
            let lists = new_lists(2 * (domain.max - domain.min + 1) as usize);
            self.by_value.push(ByValue { base: domain.min, lists, live });
        }
        let events =
            if is_on_one_value(relation) { Events::ANY | Events::FIXED } else { threat(relation) };
        store.listen_built_in(id, events);
    }

    pub(crate) fn rule(&self, clause: usize) -> RuleId {
        self.rules[clause]
    }

    #[inline]
    pub(super) fn mention(&self, id: VarId) -> bool {
        self.index.get(id.index()).is_some_and(|index| index.lists != 0)
    }

    #[inline]
    fn list(&mut self, Literal { value, id, relation }: Literal) -> &mut Vec<Watch> {
        let index = self.index[id.index()];
        let list = if index.by_value != 0 && is_on_one_value(relation) {
            let by_value = self.by_value[index.by_value as usize];
            by_value.list((value - by_value.base) as usize, relation)
        } else {
            index.lists as usize + relation as usize
        };
        &mut self.watches[list]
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
        let index = self.index[id.index()];
        let list = |relation: Relation| index.lists as usize + relation as usize;
        if events.meets(threat(Relation::AtMost)) {
            self.visit(store, id, Relation::AtMost, list(Relation::AtMost), hook)?;
        }
        if events.meets(threat(Relation::AtLeast)) {
            self.visit(store, id, Relation::AtLeast, list(Relation::AtLeast), hook)?;
        }
        if !events.meets(threat(Relation::Equal)) {
            return Ok(());
        }
        let mut not_equal = list(Relation::NotEqual);
        if index.by_value == 0 {
            self.visit(store, id, Relation::Equal, list(Relation::Equal), hook)?;
        } else {
            let by_value = self.by_value[index.by_value as usize];
            let (before, live) = (
                store.get(by_value.live),
                store.bits(IntVar::new(id, ModelId::ANY), by_value.base),
            );
            store.set(by_value.live, live);
            for lost in ones(before & !live) {
                self.visit(store, id, Relation::Equal, by_value.list(lost, Relation::Equal), hook)?;
            }
            not_equal = by_value.list(live.ilog2() as usize, Relation::NotEqual);
        }
        if events.meets(threat(Relation::NotEqual)) {
            self.visit(store, id, Relation::NotEqual, not_equal, hook)?;
        }
        Ok(())
    }

    // Inlined so that each loop tests its own relation without asking which it is.
    #[inline(always)]
    fn visit(
        &mut self,
        store: &mut Store,
        id: VarId,
        relation: Relation,
        list: usize,
        hook: &mut impl Hook,
    ) -> Result<(), usize> {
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
        let is_open = |literal: &Literal| !store.refutes(literal.fact());
        let spare = if rest.len() <= Self::LONGEST_RESTARTED {
            rest.iter().position(is_open)
        } else {
            let start = self.resume % rest.len();
            let found = (start..rest.len()).chain(0..start).find(|&at| is_open(&rest[at]));
            found.inspect(|&at| self.resume = at)
        };
        let Some(spare) = spare else { return (other, false) };
        std::mem::swap(second, &mut rest[spare]);
        let watched = *second;
        self.list(watched).push(Watch { value: watched.value, clause, other, binary: false });
        (other, true)
    }
}
