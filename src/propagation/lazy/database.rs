//! The clauses of a search that learns: the model's own and the learnt ones, over [literals](Lit).
//!
//! Each clause is watched by its first two literals. A clause of two lives in the watch lists
//! alone; longer ones lie one after another in an arena. Learnt clauses are ranked by their *LBD*,
//! the number of levels that their literals span, and by how lately a conflict has needed them.

use fixedbitset::FixedBitSet;

use super::literals::{Lit, Literals, Truth};
use crate::store::{Cause, Store};

/// A clause's interest in a literal becoming false.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// Another of its literals. While that is true the clause need not be read.
    pub(super) blocker: Lit,
    /// Its place in the arena, or [`BINARY`].
    pub(super) clause: u32,
}

pub(super) const BINARY: u32 = u32::MAX;

/// The words of a clause before its literals, by offset.
const LENGTH: usize = 0;
/// Where the last search for a literal to watch ended, so that a long clause is not read from the
/// start each time.
const RESUME: usize = 1;
const LBD: usize = 2;
/// The number of conflicts when it was last part of one.
const USED: usize = 3;
const HEADER: usize = 4;

/// What a visit to a clause has found.
pub(super) enum Visit {
    /// Its other watched literal, which is true, or is the only one that is not false.
    Stays(Lit),
    Moved,
}

#[derive(Clone)]
pub(crate) struct Database {
    /// The headers' numbers are kept as literals, so that a clause can be read as a slice.
    arena: Vec<Lit>,
    /// Where the learnt clauses begin.
    first_learnt: usize,
    /// Indexed by literal: the clauses to visit when it becomes true.
    pub(super) watches: Vec<Vec<Watch>>,
    /// How many learnt clauses are in the watch lists alone.
    learnt_binary: usize,
}

impl Database {
    /// Clauses with an LBD up to this are kept for as long as memory allows.
    const CORE_LBD: u32 = 2;
    /// Those up to this are kept while conflicts have used them within the last `RECENT`.
    const MIDDLE_LBD: u32 = 6;
    const RECENT: u32 = 20_000;
    /// The words that learnt clauses may take: 64 MB.
    const MOST_WORDS: usize = 1 << 24;
    /// Further learnt clauses of two go into the arena, where they can be deleted.
    const MOST_BINARY: usize = 1 << 20;

    pub(super) fn new() -> Self {
        let (arena, watches) = Default::default();
        Self { arena, first_learnt: 0, watches, learnt_binary: 0 }
    }

    /// Whether the learnt clauses have outgrown their memory.
    pub(crate) fn is_full(&self) -> bool {
        self.arena.len() - self.first_learnt > Self::MOST_WORDS
    }

    pub(super) fn make_room(&mut self, literals: &Literals) {
        self.watches.resize_with(2 * literals.len(), Vec::new);
    }

    /// Adds a clause that is never deleted. If it is longer than two, nor are those that were learnt before it.
    pub(super) fn add(&mut self, lits: &[Lit]) {
        self.attach(lits, lits.len() == 2, [0, 0]);
        if lits.len() > 2 {
            self.first_learnt = self.arena.len();
        }
    }

    /// Adds a learnt clause, and returns the cause that it is of its first literal.
    pub(super) fn learn(&mut self, lits: &[Lit], lbd: u32, conflicts: u32) -> Cause {
        let is_inline = lits.len() == 2 && self.learnt_binary < Self::MOST_BINARY;
        self.learnt_binary += usize::from(is_inline);
        self.attach(lits, is_inline, [lbd, conflicts])
    }

    fn attach(&mut self, lits: &[Lit], is_inline: bool, [lbd, used]: [u32; 2]) -> Cause {
        let clause = if is_inline { BINARY } else { self.arena.len() as u32 };
        self.watches[(!lits[0]).index()].push(Watch { blocker: lits[1], clause });
        self.watches[(!lits[1]).index()].push(Watch { blocker: lits[0], clause });
        if is_inline {
            return Cause::Binary(lits[1].0);
        }
        self.arena.extend([lits.len() as u32, 2, lbd, used].map(Lit));
        self.arena.extend(lits);
        Cause::Clause(clause)
    }

    #[inline]
    pub(super) fn lits(&self, clause: u32) -> &[Lit] {
        let clause = clause as usize;
        &self.arena[clause + HEADER..][..self.arena[clause + LENGTH].index()]
    }

    /// Notes that a conflict has used a clause, whose LBD `measure` may now find to be lower.
    #[inline]
    pub(crate) fn note_use(
        &mut self,
        clause: u32,
        conflicts: u32,
        measure: impl FnOnce(&[Lit]) -> u32,
    ) {
        let (at, lbd) = (clause as usize, self.arena[clause as usize + LBD].0);
        self.arena[at + USED] = Lit(conflicts);
        if lbd > Self::CORE_LBD {
            self.arena[at + LBD] = Lit(lbd.min(measure(self.lits(clause))));
        }
    }

    /// Looks for a literal to watch in place of one that has become false.
    #[inline(always)]
    pub(super) fn visit(&mut self, literals: &Literals, clause: u32, fallen: Lit) -> Visit {
        let (header, lits) = self.arena[clause as usize..].split_at_mut(HEADER);
        let lits = &mut lits[..header[LENGTH].index()];
        let other = Lit(lits[0].0 ^ lits[1].0 ^ fallen.0);
        if literals.truth(other) == Truth::True {
            return Visit::Stays(other);
        }
        let resume = header[RESUME].index();
        let is_spare = |lit: &Lit| literals.truth(*lit) != Truth::False;
        let found = match lits[resume..].iter().position(is_spare) {
            Some(offset) => Some(resume + offset),
            None => lits[2..resume].iter().position(is_spare).map(|offset| 2 + offset),
        };
        (lits[0], lits[1]) = (other, fallen);
        let Some(at) = found else { return Visit::Stays(other) };
        lits.swap(1, at);
        header[RESUME] = Lit(at as u32);
        self.watches[(!lits[1]).index()].push(Watch { blocker: other, clause });
        Visit::Moved
    }

    /// The places of the clauses from `start` on.
    fn clauses_from(&self, start: usize) -> impl Iterator<Item = usize> {
        let within = |at: usize| (at < self.arena.len()).then_some(at);
        let next = move |&at: &usize| within(at + HEADER + self.arena[at + LENGTH].index());
        std::iter::successors(within(start), next)
    }

    /// Deletes the learnt clauses that hold at the root, and the longer unused half of those that
    /// their LBD does not protect. Reasons stay, and the store is told where they have moved.
    pub(super) fn reduce(&mut self, store: &mut Store, literals: &mut Literals, conflicts: u32) {
        let (mut doomed, mut ranked) = (FixedBitSet::with_capacity(self.arena.len()), Vec::new());
        let holds = |&lit: &Lit| literals.truth(lit) == Truth::True && literals.position(lit) == 0;
        for at in self.clauses_from(self.first_learnt) {
            let (lbd, age) =
                (self.arena[at + LBD].0, conflicts.wrapping_sub(self.arena[at + USED].0));
            let is_valued =
                lbd <= Self::CORE_LBD || (lbd <= Self::MIDDLE_LBD && age < Self::RECENT);
            if self.lits(at as u32).iter().any(holds) {
                doomed.insert(at);
            } else if !is_valued || self.is_full() {
                ranked.push((age, at));
            }
        }
        ranked.sort_unstable();
        doomed.extend(ranked[ranked.len() / 2..].iter().map(|entry| entry.1));
        for change in &store.history.changes {
            if let Cause::Clause(clause) = change.cause {
                doomed.remove(clause as usize);
            }
        }
        self.compact(store, &doomed);
        literals.collect(&self.atoms_in_use(literals));
    }

    fn compact(&mut self, store: &mut Store, doomed: &FixedBitSet) {
        let (first, places) = (self.first_learnt, self.clauses_from(self.first_learnt));
        let survivors: Vec<usize> = places.filter(|&at| !doomed[at]).collect();
        let mut old = self.arena.split_off(first);
        for &at in &survivors {
            let (clause, new) = (&mut old[at - first..], self.arena.len());
            self.arena.extend(&clause[..HEADER + clause[LENGTH].index()]);
            // The old copy's length is no longer needed, so it holds the new place.
            clause[LENGTH] = Lit(new as u32);
        }
        let relocate = |clause: &mut u32| {
            let at = *clause as usize;
            let moves = *clause != BINARY && at >= first;
            if moves {
                *clause = old[at - first + LENGTH].0;
            }
            !(moves && doomed[at])
        };
        self.watches
            .iter_mut()
            .for_each(|list| list.retain_mut(|watch| relocate(&mut watch.clause)));
        for change in &mut store.history.changes {
            if let Cause::Clause(clause) = &mut change.cause {
                relocate(clause);
            }
        }
    }

    fn atoms_in_use(&self, literals: &Literals) -> FixedBitSet {
        let mut used = FixedBitSet::with_capacity(literals.len());
        let watched = self.watches.iter().enumerate().filter(|(_, list)| !list.is_empty());
        used.extend(watched.map(|(lit, _)| lit / 2));
        used.extend(self.clauses_from(0).flat_map(|at| self.lits(at as u32)).map(|lit| lit.atom()));
        used
    }
}
