//! Shortens a nogood by leaving out the facts that follow from its others.
//!
//! *Recursive* minimisation drops a fact whose reasons lead back to facts of the nogood alone.
//! *Semantic* minimisation drops one that a later fact about the same variable implies.

use super::analysis::{Analysis, Mark, Marking};
use crate::fact::Fact;
use crate::propagation::RecordingSpace;
use crate::store::{Cause, Lit, Position};

/// How far back reasons are followed. It also bounds the recursion.
const MOST_DEPTH: u32 = 24;

/// A propagator with a wider scope is not asked for a reason that may well come to nothing.
const MOST_REASON_COST: usize = 24;

impl Analysis {
    /// Shortens the nogood whose last fact is at `uip`.
    pub(super) fn minimize(&mut self, space: &RecordingSpace, uip: Position) {
        let mut nogood = std::mem::take(&mut self.nogood);
        self.levels.fill(nogood.iter().map(|&position| space.store.change(position).level));
        nogood.retain(|&position| {
            !self.follows(space, self.marks[position as usize].fact, position, 0)
        });
        // A fact that was dropped leans only on earlier ones, and these on later ones that stay.
        let fact = |position: Position| self.marks[position as usize].fact;
        nogood.push(uip);
        // A Boolean changes only once.
        let is_boolean = |position: &mut Position| space.store.change(*position).is_boolean;
        self.nogood.extend(nogood.extract_if(.., is_boolean));
        nogood.sort_unstable_by_key(|&position| (fact(position).id, !position));
        for group in nogood.chunk_by(|&a, &b| fact(a).id == fact(b).id) {
            let start = self.nogood.len();
            for &position in group {
                if !self.nogood[start..]
                    .iter()
                    .take(3)
                    .any(|&later| fact(later).subsumes(fact(position)))
                {
                    self.nogood.push(position);
                }
            }
        }
        self.nogood.retain(|&position| position != uip);
    }

    /// Whether the reason of a fact consists of facts that are covered.
    fn follows(
        &mut self,
        space: &RecordingSpace,
        fact: Fact,
        position: Position,
        depth: u32,
    ) -> bool {
        if space.store.change(position).cause == Cause::Decision
            || depth > MOST_DEPTH
            || space.cost_of_reason(position) > MOST_REASON_COST
        {
            return false;
        }
        // The premises of deeper calls are stacked on these.
        let start = self.reason.facts.len();
        let lits = space.premises(fact, position, &mut self.reason);
        let (mut facts, literals) = (start..self.reason.facts.len(), &space.store.literals);
        self.steps += 1 + facts.len() as u64;
        let follows = lits.iter().all(|&lit| {
            let position = literals.position(lit);
            let mark = &self.marks[position as usize];
            (mark.marking == Marking::Needed && mark.lit == !lit)
                || self.covers(space, literals.fact(!lit), position, depth)
        }) && facts.all(|at| {
            let fact = self.reason.facts[at];
            self.covers(space, fact, space.store.position_of(fact), depth)
        });
        self.reason.facts.truncate(start);
        follows
    }

    /// Whether a fact is true at the root, is implied by one of the nogood, or follows from those.
    #[inline]
    fn covers(
        &mut self,
        space: &RecordingSpace,
        fact: Fact,
        position: Position,
        depth: u32,
    ) -> bool {
        let mark = &self.marks[position as usize];
        match mark.marking {
            _ if position == 0 => true,
            Marking::Needed | Marking::Redundant => mark.fact.subsumes(fact),
            Marking::Essential => false,
            // A fact of another level goes back to that level's decision, which the nogood lacks.
            Marking::Unseen if !self.levels.contains(space.store.change(position).level) => false,
            Marking::Unseen => {
                let follows = self.follows(space, fact, position, depth + 1);
                let marking = if follows { Marking::Redundant } else { Marking::Essential };
                self.marks[position as usize] = Mark { fact, lit: Lit::NONE, marking };
                self.touched.push(position);
                follows
            }
        }
    }
}
