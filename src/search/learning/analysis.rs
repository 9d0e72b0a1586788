//! Conflict analysis: from the facts of a conflict to a nogood with one fact on its last level.
//!
//! The facts are marked by their positions on the trail. The latest is replaced by its reason until
//! it is alone on its level: it is then the *first unique implication point*, or first UIP. Each
//! mark keeps the weakest fact that is needed of its change, which makes the nogood more general.

use super::activity::Activity;
use crate::fact::{Fact, Relation};
use crate::propagation::{Reason, RecordingSpace, Stopped};
use crate::store::{Cause, Lit, Position, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Marking {
    Unseen,
    /// In the nogood, or waiting to be replaced by its reason.
    Needed,
    /// It follows from facts of the nogood.
    Redundant,
    /// It has been tried, and was not found to follow.
    Essential,
}

/// What is known of the change at one position.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) fact: Fact,
    /// The fact's literal if that is known, or else [`Lit::NONE`].
    pub(super) lit: Lit,
    pub(super) marking: Marking,
}

/// A learnt clause.
#[derive(Clone, Default)]
pub(super) struct Lesson {
    /// The opposite of the UIP first, and then a literal of the backjump level.
    pub(super) lits: Vec<Lit>,
    /// The number of levels that it spans.
    pub(super) lbd: u32,
    /// The highest level on which it forces its first literal.
    pub(super) backjump_level: usize,
}

/// Counts the different levels among some.
#[derive(Clone, Default)]
pub(super) struct LevelSet {
    stamps: Vec<u64>,
    stamp: u64,
}

impl LevelSet {
    pub(super) fn fill(&mut self, levels: impl Iterator<Item = u32>) -> u32 {
        self.stamp += 1;
        let is_new = |&level: &u32| {
            std::mem::replace(&mut self.stamps[level as usize], self.stamp) != self.stamp
        };
        levels.filter(is_new).count() as u32
    }

    pub(super) fn contains(&self, level: u32) -> bool {
        self.stamps[level as usize] == self.stamp
    }
}

/// The working memory of analysis.
#[derive(Clone, Default)]
pub(super) struct Analysis {
    /// Indexed by position. All are unseen between two conflicts.
    pub(super) marks: Vec<Mark>,
    /// The positions whose marks have been written.
    pub(super) touched: Vec<Position>,
    /// The positions of the nogood's facts below its last level.
    pub(super) nogood: Vec<Position>,
    /// The position at which the last level begins, and how many facts are needed from there on.
    floor: Position,
    pending: usize,
    /// The premises that are not a clause's.
    pub(super) reason: Reason,
    pub(super) levels: LevelSet,
    pub(super) lesson: Lesson,
    /// The facts looked at so far, as a measure of work.
    pub(super) steps: u64,
}

impl Analysis {
    /// Makes the [`lesson`](Self::lesson) of the conflict that has just been met. Returns false if
    /// the conflict holds at the root, so that there is no solution.
    pub(super) fn analyze(
        &mut self,
        space: &mut RecordingSpace,
        activity: &mut Activity,
        conflicts: u32,
    ) -> Result<bool, Stopped> {
        if space.store.level() == 0 {
            return Ok(false);
        }
        self.begin(space);
        let lits = space.conflict_premises(&mut self.reason);
        self.need_premises(&space.store, lits);
        // A rule may notice a conflict late, so its last level need not be the current one.
        let Some(&last) = self.nogood.iter().max() else { return Ok(false) };
        self.floor = space.store.start_of(space.store.change(last).level as usize);
        self.nogood.retain(|&position| position < self.floor);
        self.pending = self.touched.len() - self.nogood.len();
        let mut position = last;
        while self.pending > 1 {
            // Bounds that have crept leave a history that can take seconds to walk.
            if space.stop.after(32) {
                self.end();
                return Err(Stopped);
            }
            self.note_use(space, position, conflicts);
            self.pending -= 1;
            self.resolve(space, position);
            position = self.needed_before(position);
        }
        let involved = self.touched.len();
        self.minimize(space, position);
        self.write_lesson(space, position);
        for &position in &self.touched[..involved] {
            let Mark { fact, lit, .. } = self.marks[position as usize];
            let known = Some(lit).filter(|&lit| lit != Lit::NONE);
            activity.bump(fact.id, known.or_else(|| space.store.find_literal(fact)));
        }
        self.end();
        Ok(true)
    }

    /// The decisions from which a true fact follows.
    pub(super) fn decisions_behind(&mut self, space: &RecordingSpace, fact: Fact) -> Vec<Position> {
        self.begin(space);
        self.reason.add(fact);
        self.need_premises(&space.store, &[]);
        let mut decisions = Vec::new();
        for position in (1..space.store.now()).rev() {
            if self.marks[position as usize].marking == Marking::Needed {
                self.resolve(space, position);
                let is_decision = space.store.change(position).cause == Cause::Decision;
                decisions.extend(is_decision.then_some(position));
            }
        }
        self.end();
        decisions
    }

    fn begin(&mut self, space: &RecordingSpace) {
        let unseen = Mark { fact: Fact::TRUE, lit: Lit::NONE, marking: Marking::Unseen };
        self.marks.resize(self.marks.len().max(space.store.now() as usize), unseen);
        self.levels.stamps.resize(self.levels.stamps.len().max(space.store.level() + 1), 0);
        self.nogood.clear();
        self.floor = Position::MAX;
    }

    fn end(&mut self) {
        self.touched
            .drain(..)
            .for_each(|position| self.marks[position as usize].marking = Marking::Unseen);
    }

    fn needed_before(&self, position: Position) -> Position {
        let found = self.marks[..position as usize]
            .iter()
            .rposition(|mark| mark.marking == Marking::Needed);
        found.expect("a reason lies before its conclusion") as Position
    }

    fn note_use(&mut self, space: &mut RecordingSpace, position: Position, conflicts: u32) {
        let (store, clauses) = (&space.store, &mut space.clauses);
        if let Cause::Clause(id) = store.change(position).cause {
            let level = |&lit: &Lit| store.change(store.literals.position(lit)).level;
            clauses.note_use(id, conflicts, |lits| self.levels.fill(lits.iter().map(level)));
        }
    }

    /// Marks the premises of the fact that is needed at a position.
    #[inline]
    fn resolve(&mut self, space: &RecordingSpace, position: Position) {
        let lits = space.premises(self.marks[position as usize].fact, position, &mut self.reason);
        self.need_premises(&space.store, lits);
    }

    /// Marks the opposites of a clause's false literals, and the facts of the reason, which it empties.
    #[inline]
    fn need_premises(&mut self, store: &Store, false_lits: &[Lit]) {
        self.steps += (false_lits.len() + self.reason.facts.len()) as u64;
        for lit in false_lits.iter().map(|&lit| !lit) {
            let position = store.literals.position(lit);
            let mark = &self.marks[position as usize];
            if position != 0 && (mark.marking == Marking::Unseen || mark.lit != lit) {
                self.need(store, position, store.literals.fact(lit), lit);
            }
        }
        for at in 0..self.reason.facts.len() {
            let fact = self.reason.facts[at];
            match store.position_of(fact) {
                0 => {}
                position => self.need(store, position, fact, Lit::NONE),
            }
        }
        self.reason.facts.clear();
    }

    #[inline]
    fn need(&mut self, store: &Store, position: Position, fact: Fact, lit: Lit) {
        let mark = &mut self.marks[position as usize];
        if mark.marking == Marking::Unseen {
            *mark = Mark { fact, lit, marking: Marking::Needed };
            self.touched.push(position);
            if position < self.floor { self.nogood.push(position) } else { self.pending += 1 }
        } else if fact.subsumes(mark.fact) {
            (mark.fact, mark.lit) = (fact, lit);
        } else if !mark.fact.subsumes(fact) {
            (mark.fact, mark.lit) = (conjunction(store, position, [mark.fact, fact]), Lit::NONE);
        }
    }

    fn write_lesson(&mut self, space: &mut RecordingSpace, uip: Position) {
        // The latest facts are the first to be undone, so they make the best watches.
        self.nogood.sort_unstable_by_key(|&position| std::cmp::Reverse(position));
        self.lesson.lits.clear();
        for &position in [uip].iter().chain(&self.nogood) {
            let mark = &mut self.marks[position as usize];
            if mark.lit == Lit::NONE {
                mark.lit = space.store.intern(mark.fact);
            }
            self.lesson.lits.push(!mark.lit);
        }
        let mut levels =
            self.nogood.iter().map(|&position| space.store.change(position).level).peekable();
        self.lesson.backjump_level = levels.peek().map_or(0, |&level| level as usize);
        self.lesson.lbd = 1 + self.levels.fill(levels);
    }
}

/// One fact that implies two which the same change made true.
fn conjunction(store: &Store, position: Position, facts: [Fact; 2]) -> Fact {
    let change = store.change(position);
    let as_bound = |fact: Fact| match fact.relation {
        Relation::NotEqual if fact.value < change.min => {
            !Fact { relation: Relation::AtMost, ..fact }
        }
        Relation::NotEqual => !Fact { relation: Relation::AtLeast, ..fact },
        _ => fact,
    };
    match facts.map(as_bound) {
        [a, b] if a.subsumes(b) => a,
        [a, b] if b.subsumes(a) => b,
        // Only a change that fixes its variable moves both bounds.
        [a, _] => Fact::raw(a.id, Relation::Equal, change.min),
    }
}
