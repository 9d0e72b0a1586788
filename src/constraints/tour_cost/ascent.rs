//! The search for penalties that raise the Held-Karp bound: subgradient steps of Polyak's length.

use super::one_tree::{COST_LIMIT, OneTree};
use crate::propagation::Context;
use crate::store::Conflict;

/// How hard to try.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    /// The most steps.
    steps: usize,
    /// After this many steps without gain, their length is halved.
    patience: usize,
}

impl Schedule {
    /// The most edges that one ascent looks at, counting each once a step.
    const WORK: usize = 50_000_000;

    /// From penalties that suited a graph much like this one.
    pub(super) fn brief(edges: usize) -> Self {
        Self { steps: (Self::WORK / 100 / edges).clamp(1, 30), patience: 4 }
    }

    /// From nothing.
    pub(super) fn thorough(nodes: usize, edges: usize) -> Self {
        let steps = (Self::WORK / edges).clamp(1, 20 * nodes);
        Self { steps, patience: steps / 40 + 2 }
    }
}

/// How high an ascent may go.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    /// The most that a tour may cost.
    pub(super) ceiling: i64,
    /// What a cheap tour costs.
    pub(super) hope: i64,
    /// The least difference between two tours' costs.
    pub(super) unit: i64,
}

/// The space for an ascent.
#[derive(Clone, Default)]
pub(super) struct Ascent {
    best: Vec<i64>,
    direction: Vec<f64>,
}

impl Ascent {
    /// Leaves the tree with the best penalties found, and returns their bound. Fails as soon as a
    /// bound passes the ceiling.
    pub(super) fn climb(
        &mut self,
        context: &mut Context,
        tree: &mut OneTree,
        schedule: Schedule,
        Goal { ceiling, hope, unit }: Goal,
    ) -> Result<i64, Conflict> {
        let (mut best, mut pace, mut stalled) = (i64::MIN, 1.0, 0);
        self.direction.clear();
        self.direction.resize(tree.penalties.len(), 0.0);
        for _ in 0..schedule.steps {
            let bound = tree.span(context)?;
            if bound > ceiling {
                return context.fail();
            }
            if tree.excess.iter().all(|&excess| excess == 0) {
                return Ok(bound);
            }
            stalled += 1;
            if bound > best {
                (best, stalled) = (bound, 0);
                self.best.clone_from(&tree.penalties);
            } else if stalled == schedule.patience {
                (pace, stalled) = (pace / 2.0, 0);
            }
            // A ceiling that is far off says nothing about where the bound will end.
            let target = ceiling.min(hope.max(best + best.abs() / 20)) + unit;
            self.step(tree, pace * (target - bound) as f64);
        }
        tree.penalties.clone_from(&self.best);
        tree.span(context)
    }

    /// Moves the penalties by as much as would add `gain` to the bound if the tree stayed as it is.
    /// Keeping some of the last direction damps zigzags.
    fn step(&mut self, tree: &mut OneTree, gain: f64) {
        let keep = 0.3;
        for (direction, &excess) in self.direction.iter_mut().zip(&tree.excess) {
            *direction = keep * *direction + (1.0 - keep) * excess as f64;
        }
        let length = gain / tree.excess.iter().map(|excess| excess * excess).sum::<i64>() as f64;
        let limit = 8 * (COST_LIMIT / tree.penalties.len() as i64);
        for (penalty, direction) in tree.penalties.iter_mut().zip(&self.direction) {
            *penalty = penalty.saturating_add((length * direction) as i64).clamp(-limit, limit);
        }
    }
}
