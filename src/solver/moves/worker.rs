//! One thread's search of a game. A unit's path has a fact for each move: that the choice at that
//! depth is the one in this place.

use std::sync::Mutex;

use super::{Pass, Show};
use crate::count::Count;
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::propagation::Stop;
use crate::search::{Game, Reached, Statistics, Stopped, Unit, Walk};
use crate::solver::pool::{Place, Stretch, Worker};
use crate::solver::query::lock;
use crate::var::VarId;

/// The most moves that are followed where the user has set no limit: some hundreds of megabytes.
pub(super) const DEEPEST: usize = 1 << 22;

/// What the threads have handed in.
pub(super) struct Findings<M> {
    pub(super) count: Count,
    pub(super) solution: Option<Vec<M>>,
    /// As [`Walk::cutoff`].
    pub(super) cutoff: usize,
    pub(super) is_exhausted: bool,
}

impl<M> Default for Findings<M> {
    fn default() -> Self {
        Self { count: Count::ZERO, solution: None, cutoff: usize::MAX, is_exhausted: false }
    }
}

pub(super) struct Walker<'a, G: Game> {
    pass: &'a Pass<'a, G>,
    findings: &'a Mutex<Findings<G::Move>>,
    walk: Walk<'a, G>,
    stop: Stop,
    /// Whether the unit's own moves are a solution that has yet to be taken.
    begins_at_goal: bool,
    handed_in: Count,
}

impl<'a, G: Game> Walker<'a, G> {
    /// The nodes between two looks at the limits, and the looks in a stretch.
    const NODES: u64 = 512;
    const LOOKS: u64 = 32;

    pub(super) fn new(pass: &'a Pass<'a, G>, findings: &'a Mutex<Findings<G::Move>>) -> Self {
        let walk = Walk::new(pass.game, pass.cache, pass.most_moves);
        Self {
            pass,
            findings,
            walk,
            stop: pass.query.stop(),
            begins_at_goal: false,
            handed_in: Count::ZERO,
        }
    }

    /// Searches the whole game alone, and says whether it has got to the end.
    pub(super) fn list(&mut self, show: &mut Show<G>) -> bool {
        let (mut moves, mut stretch) =
            (Vec::new(), self.begin(&Unit::whole()).map(|()| Stretch::Unfinished));
        while let Ok(Stretch::Unfinished) = stretch {
            stretch = self.search(true, |walk| {
                moves.clear();
                moves.extend(walk.solution());
                show(&moves);
            });
        }
        matches!(stretch, Ok(Stretch::UnitDone))
    }

    /// Searches for a stretch, and hands in what it has found. Unless it `stops_at_goals`, it only counts them.
    fn search(
        &mut self,
        stops_at_goals: bool,
        mut on_solution: impl FnMut(&Walk<G>),
    ) -> Result<Stretch, Stopped> {
        let (mut looks, mut next_look) = (0, self.walk.nodes + Self::NODES);
        let mut reached = if std::mem::take(&mut self.begins_at_goal) {
            Reached::Solution
        } else {
            Reached::Paused
        };
        while reached != Reached::Exhausted {
            if reached == Reached::Solution {
                on_solution(&self.walk);
                if self.walk.found.reaches(self.pass.wanted) {
                    lock(self.findings)
                        .solution
                        .get_or_insert_with(|| self.walk.solution().collect());
                    break;
                }
            } else if self.walk.nodes >= next_look {
                (looks, next_look) = (looks + 1, self.walk.nodes + Self::NODES);
                if self.must_stop() || looks == Self::LOOKS {
                    break;
                }
            }
            reached = self.walk.advance(next_look - self.walk.nodes, stops_at_goals);
        }
        let mut findings = lock(self.findings);
        findings.count += &self.walk.found.saturating_sub(&self.handed_in);
        (findings.cutoff, self.handed_in) =
            (findings.cutoff.min(self.walk.cutoff), self.walk.found.clone());
        match reached {
            _ if findings.count.reaches(self.pass.wanted) => Ok(Stretch::Enough),
            Reached::Exhausted => Ok(Stretch::UnitDone),
            _ if self.stop.is_due() => Err(Stopped),
            _ => Ok(Stretch::Unfinished),
        }
    }

    fn must_stop(&mut self) -> bool {
        if !self.pass.is_limited && self.walk.depth() > DEEPEST {
            let why = format!(
                "a sequence has passed {DEEPEST} moves; if that is no circle, set `most_moves`"
            );
            self.stop.raise(Error::InvalidRequest(why));
        }
        self.stop.is_due()
    }
}

impl<G: Game> Worker for Walker<'_, G> {
    type Place = Self;

    fn tree(&mut self) -> &mut Self {
        self
    }

    fn begin(&mut self, unit: &Unit) -> Result<(), Stopped> {
        if self.stop.is_due() || self.pass.wanted == 0 {
            return Err(Stopped);
        }
        self.begins_at_goal = self.walk.begin(unit.path.iter().map(|fact| fact.value as usize));
        Ok(())
    }

    fn advance(&mut self) -> Result<Stretch, Stopped> {
        self.search(self.pass.wanted < u128::MAX, |_| {})
    }

    fn donate(&mut self, unit: &Unit) -> Option<Unit> {
        let choices = self.walk.donate()?.into_iter().zip(0..);
        let fact = |(choice, depth)| Fact::raw(VarId(depth), Relation::Equal, choice as i64);
        Some(unit.piece(choices.map(fact), 0.0))
    }

    /// A game's search is never paused.
    fn rest(&self, unit: &Unit) -> Vec<Unit> {
        vec![unit.clone()]
    }

    fn statistics(&self) -> Statistics {
        Statistics {
            nodes: self.walk.nodes,
            cache_hits: self.walk.cache_hits,
            ..Statistics::default()
        }
    }

    fn nodes(&self) -> u64 {
        self.walk.nodes
    }
}

impl<G: Game> Place for Walker<'_, G> {
    fn is_savable(&self) -> bool {
        true
    }

    /// It makes no guess.
    fn share_left(&self) -> f64 {
        0.0
    }

    fn work(&self) -> u64 {
        self.walk.nodes
    }
}
