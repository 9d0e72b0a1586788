//! The clauses of a space, the rules' own and the learnt ones, with two watched literals each.
//!
//! A clause is looked at only when one of its first two literals becomes false, and undo never has
//! to touch the watches. Since literals are facts, `x = 3 or y <= 5` needs no Boolean variable.
//! Learnt clauses are ranked by their *LBD*, the number of levels that their literals span, and by
//! how lately a conflict has needed them.

#[cfg(test)]
mod tests;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{Hook, NO_RULE, RuleId};
use crate::fact::Fact;
use crate::store::{Cause, Conflict, Lit, Literals, Store, Truth};

/// Where a clause begins in the arena.
pub(crate) type ClauseId = u32;

/// Where a clause came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// It is never deleted.
    Rule(RuleId),
    /// It was learnt after so many conflicts.
    Conflict(u32),
}

impl Source {
    /// What the search itself has proved or asked for, and needs for good.
    pub(crate) const SEARCH: Self = Self::Rule(NO_RULE);
}

/// A clause's interest in a literal becoming false.
#[derive(Clone, Copy, Debug)]
struct Watch {
    /// Another of its literals. While that is true the clause need not be read.
    blocker: Lit,
    /// Its id, with [`BINARY`] set if the blocker is all that there is to read.
    clause: u32,
}

const BINARY: u32 = 1 << 31;

/// The words of a clause before its literals, by offset. The first is the number in its [`Source`].
const SOURCE: usize = 0;
/// Zero, unless it is learnt.
const LBD: usize = 1;
/// The number of conflicts when it was last part of one.
const USED: usize = 2;
/// Where the last search for a literal to watch ended, so that a long clause is not read from the
/// start each time.
const RESUME: usize = 3;
const LENGTH: usize = 4;
const HEADER: usize = 5;

#[derive(Clone, Debug, Default)]
pub(crate) struct Clauses {
    /// The headers' numbers are kept as literals, so that a clause can be read as a slice.
    arena: Vec<Lit>,
    /// No clause before this place is learnt.
    first_learnt: usize,
    learnt_words: usize,
    /// Indexed by literal: the clauses to visit when it becomes true.
    watches: Vec<Vec<Watch>>,
    /// The watches looked at so far, as a measure of work.
    pub(super) visits: u64,
}

impl Clauses {
    /// Clauses with an LBD up to this are kept for as long as memory allows.
    const CORE_LBD: u32 = 2;
    /// Those up to this are kept while conflicts have used them within the last `RECENT`.
    const MIDDLE_LBD: u32 = 6;
    const RECENT: u32 = 20_000;
    /// The words that learnt clauses may take: 64 MB.
    const MOST_WORDS: usize = 1 << 24;

    pub(crate) fn ids(&self) -> impl Iterator<Item = ClauseId> + Clone {
        self.ids_from(0)
    }

    fn ids_from(&self, start: usize) -> impl Iterator<Item = ClauseId> + Clone {
        let within = |at: usize| (at < self.arena.len()).then_some(at as ClauseId);
        let next = move |&id: &ClauseId| within(id as usize + HEADER + self.lits(id).len());
        std::iter::successors(within(start), next)
    }

    /// The words that they take, which is more than any id.
    pub(crate) fn size(&self) -> usize {
        self.arena.len()
    }

    /// A number that no other clause has, for sets of clauses: ids would make those sparse.
    #[inline]
    pub(crate) fn rank(id: ClauseId) -> usize {
        id as usize / (HEADER + 2)
    }

    #[inline]
    fn word(&self, id: ClauseId, offset: usize) -> u32 {
        self.arena[id as usize + offset].0
    }

    /// While a clause of more than two is a reason, the literal that it forced is the first.
    #[inline]
    pub(super) fn lits(&self, id: ClauseId) -> &[Lit] {
        &self.arena[id as usize + HEADER..][..self.word(id, LENGTH) as usize]
    }

    pub(crate) fn source(&self, id: ClauseId) -> Source {
        match self.word(id, LBD) {
            0 => Source::Rule(self.word(id, SOURCE)),
            _ => Source::Conflict(self.word(id, SOURCE)),
        }
    }

    /// The same clauses, only to be read.
    pub(super) fn unwatched(self) -> Self {
        Self { watches: Vec::new(), ..self }
    }

    /// Adds a clause on level 0, less the facts that are already false, without propagating it.
    pub(super) fn add(
        &mut self,
        store: &mut Store,
        facts: impl IntoIterator<Item = Fact>,
        source: Source,
    ) -> Result<(), Conflict> {
        let mut open = SmallVec::<[Fact; 8]>::new();
        for fact in facts {
            if store.entails(fact) {
                return Ok(());
            }
            open.extend((!store.refutes(fact)).then_some(fact));
        }
        self.add_open(store, &open, source)
    }

    fn add_open(
        &mut self,
        store: &mut Store,
        facts: &[Fact],
        source: Source,
    ) -> Result<(), Conflict> {
        let mut lits = SmallVec::<[Lit; 8]>::new();
        if facts.len() > 1 {
            lits.extend(facts.iter().map(|&fact| store.intern(fact)));
            lits.sort_unstable();
            lits.dedup();
        }
        if lits.len() < 2 {
            return store.enforce(*facts.first().ok_or(Conflict(()))?);
        }
        if !lits.windows(2).any(|pair| pair[0] == !pair[1]) {
            if !store.is_recording() {
                lits.iter().for_each(|&lit| store.listen_for(lit));
            }
            self.attach(&store.literals, &lits, source, lits.len() as u32);
        }
        Ok(())
    }

    /// Stores a clause and watches its first two literals. Returns the cause that it is of the first.
    pub(super) fn attach(
        &mut self,
        literals: &Literals,
        lits: &[Lit],
        source: Source,
        lbd: u32,
    ) -> Cause {
        let id = self.arena.len() as ClauseId;
        let (number, lbd) = match source {
            Source::Rule(rule) => (rule, 0),
            Source::Conflict(number) => (number, lbd),
        };
        self.arena.extend([number, lbd, number, 2, lits.len() as u32].map(Lit));
        self.arena.extend(lits);
        if lbd > 0 {
            self.learnt_words += HEADER + lits.len();
        } else if self.first_learnt == id as usize {
            self.first_learnt = self.arena.len();
        }
        let clause = if lits.len() == 2 { id | BINARY } else { id };
        self.watches.resize_with(2 * literals.len(), Vec::new);
        self.watches[(!lits[0]).index()].push(Watch { blocker: lits[1], clause });
        self.watches[(!lits[1]).index()].push(Watch { blocker: lits[0], clause });
        if lits.len() == 2 { Cause::Binary(lits[1]) } else { Cause::Clause(id) }
    }

    /// Visits the clauses of each literal that has become false, until there is none left. The error
    /// is a clause that is broken.
    pub(super) fn propagate<const RECORDS: bool>(
        &mut self,
        store: &mut Store,
        hook: &mut impl Hook,
    ) -> Result<(), ClauseId> {
        while let Some(lit) = store.literals.take() {
            if let Some(list) = self.watches.get_mut(lit.index()).filter(|list| !list.is_empty()) {
                let mut watches = std::mem::take(list);
                self.visits += watches.len() as u64;
                let result = self.visit::<RECORDS>(store, !lit, &mut watches, hook);
                self.watches[lit.index()] = watches;
                result?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn visit<const RECORDS: bool>(
        &mut self,
        store: &mut Store,
        fallen: Lit,
        watches: &mut Vec<Watch>,
        hook: &mut impl Hook,
    ) -> Result<(), ClauseId> {
        let (list, mut kept) = (&mut watches[..], 0);
        for next in 0..list.len() {
            let Watch { mut blocker, clause } = list[next];
            let mut is_satisfied = store.literals.truth(blocker) == Truth::True;
            if !is_satisfied && clause & BINARY == 0 {
                let Some(other) = self.rewatch(&store.literals, clause, fallen) else { continue };
                (blocker, is_satisfied) = (other, store.literals.truth(other) == Truth::True);
            }
            list[kept] = Watch { blocker, clause };
            kept += 1;
            if !is_satisfied {
                let id = clause & !BINARY;
                let cause = if id == clause { Cause::Clause(id) } else { Cause::Binary(fallen) };
                if store.force::<RECORDS>(blocker, cause).is_err() {
                    watches.drain(kept..=next);
                    return Err(id);
                }
                hook.forced(store, || self.source(id));
            }
        }
        watches.truncate(kept);
        Ok(())
    }

    /// Watches another literal in place of one that has become false. If it need not or cannot,
    /// it returns a literal that is true, or is the last that may be.
    #[inline(always)]
    fn rewatch(&mut self, literals: &Literals, clause: ClauseId, fallen: Lit) -> Option<Lit> {
        let (header, lits) = self.arena[clause as usize..].split_at_mut(HEADER);
        let lits = &mut lits[..header[LENGTH].index()];
        let other = Lit(lits[0].0 ^ lits[1].0 ^ fallen.0);
        if literals.truth(other) == Truth::True {
            return Some(other);
        }
        let resume = header[RESUME].index();
        let is_spare = |lit: &Lit| literals.truth(*lit) != Truth::False;
        let found = match lits[resume..].iter().position(is_spare) {
            Some(offset) => Some(resume + offset),
            None => lits[2..resume].iter().position(is_spare).map(|offset| 2 + offset),
        };
        (lits[0], lits[1]) = (other, fallen);
        let Some(at) = found else { return Some(other) };
        header[RESUME] = Lit(at as u32);
        if literals.truth(lits[at]) == Truth::True {
            // It stays true for as long as the watch is false, and moving that would miss the cache.
            return Some(lits[at]);
        }
        lits.swap(1, at);
        self.watches[(!lits[1]).index()].push(Watch { blocker: other, clause });
        None
    }

    /// Notes that a conflict has used a clause, whose LBD `measure` may now find to be lower.
    #[inline]
    pub(crate) fn note_use(
        &mut self,
        id: ClauseId,
        conflicts: u32,
        measure: impl FnOnce(&[Lit]) -> u32,
    ) {
        let lbd = self.word(id, LBD);
        self.arena[id as usize + USED] = Lit(conflicts);
        if lbd > Self::CORE_LBD {
            self.arena[id as usize + LBD] = Lit(lbd.min(measure(self.lits(id))));
        }
    }

    /// Whether the learnt clauses have outgrown their memory.
    pub(crate) fn is_full(&self) -> bool {
        self.learnt_words > Self::MOST_WORDS
    }

    /// Deletes the learnt clauses that hold at the root, and the longer unused half of those that
    /// their LBD does not protect. Reasons stay, and the store is told where they have moved.
    pub(crate) fn reduce(&mut self, store: &mut Store, conflicts: u32) {
        let (mut doomed, mut ranked) = (FixedBitSet::with_capacity(self.size()), Vec::new());
        let literals = &store.literals;
        let holds = |&lit: &Lit| literals.truth(lit) == Truth::True && literals.position(lit) == 0;
        for id in self.ids_from(self.first_learnt).filter(|&id| self.word(id, LBD) > 0) {
            let (lbd, age) = (self.word(id, LBD), conflicts.wrapping_sub(self.word(id, USED)));
            let is_valued =
                lbd <= Self::CORE_LBD || (lbd <= Self::MIDDLE_LBD && age < Self::RECENT);
            if self.lits(id).iter().any(holds) {
                doomed.insert(id as usize);
            } else if !is_valued || self.is_full() {
                ranked.push((age, id as usize));
            }
        }
        ranked.sort_unstable();
        doomed.extend(ranked[ranked.len() / 2..].iter().map(|entry| entry.1));
        for change in &store.history.changes {
            if let Cause::Clause(id) = change.cause {
                doomed.remove(id as usize);
            }
        }
        self.compact(store, &doomed);
        let mut used = FixedBitSet::with_capacity(store.literals.len());
        used.extend(self.ids().flat_map(|id| self.lits(id)).map(|lit| lit.atom()));
        store.collect_atoms(&used);
    }

    fn compact(&mut self, store: &mut Store, doomed: &FixedBitSet) {
        let first = self.first_learnt;
        let survivors: Vec<_> = self.ids_from(first).filter(|&id| !doomed[id as usize]).collect();
        let mut old = self.arena.split_off(first);
        self.learnt_words = 0;
        for id in survivors {
            let (clause, new) = (&mut old[id as usize - first..], self.arena.len());
            self.arena.extend(&clause[..HEADER + clause[LENGTH].index()]);
            self.learnt_words += if clause[LBD].0 > 0 { self.arena.len() - new } else { 0 };
            // The old copy's length is no longer needed, so it holds the new place.
            clause[LENGTH] = Lit(new as u32);
        }
        let relocate = |clause: &mut u32| {
            let at = (*clause & !BINARY) as usize;
            if at >= first {
                *clause = old[at - first + LENGTH].0 | *clause & BINARY;
            }
            !doomed[at]
        };
        for list in &mut self.watches {
            list.retain_mut(|watch| relocate(&mut watch.clause));
        }
        for change in &mut store.history.changes {
            if let Cause::Clause(id) = &mut change.cause {
                relocate(id);
            }
        }
    }
}
