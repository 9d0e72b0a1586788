//! Large-neighbourhood search: one neighbourhood in each turn, on a plain tree or with a learner.
//!
//! The learner is a fresh copy with the neighbourhood at its root, so its clauses are short.

use std::sync::Arc;

use super::runs::Runs;
use crate::model::Statement;
use crate::propagation::{LearningHalt, Source, Stopped};
use crate::search::branching::Phase;
use crate::search::learning::{Guidance, LearnerFactory};
use crate::search::member::Feedback;
use crate::search::neighbourhoods::{Neighbourhood, Neighbourhoods};
use crate::search::{
    Heuristic, Incumbent, Member, RawSolution, Reached, Readout, Restarts, Statistics, Tree, Turn,
};

pub(crate) struct NeighbourhoodSearch {
    tree: Tree,
    readout: Readout,
    factory: Option<Arc<LearnerFactory>>,
    neighbourhoods: Neighbourhoods,
    /// What its learners have done.
    learnt: (u64, Statistics),
    /// Its share however long it has found nothing.
    least_share: f64,
}

/// The solutions of a neighbourhood, each better than the last, and whether there may be more.
type Explored = (Vec<RawSolution>, bool);

impl NeighbourhoodSearch {
    /// A larger one would slow the proof more, and find a late improvement sooner.
    const IDLE_SHARE: f64 = 0.05;
    /// The part of a full share that it has after a success. The whole would double the time to a
    /// proof whose first solution comes late.
    const SHARE: f64 = 0.6;
    /// After this many solutions a neighbourhood is left, since it may yield them one unit at a time.
    const MOST_SOLUTIONS: usize = 8;
    /// A learner has few conflicts, so its runs are short. It looks at that budget after each stretch of work.
    const RESTARTS: Restarts = Restarts::Luby(30);
    const STRETCH: u64 = 1 << 12;

    /// It has learners if there is a factory for them. Unless it `is_free`, it keeps to the
    /// neighbourhoods that the model states.
    pub(crate) fn new(
        mut tree: Tree,
        readout: Readout,
        statement: &Arc<Statement>,
        factory: Option<Arc<LearnerFactory>>,
        is_free: bool,
    ) -> Self {
        tree.chooser.heuristic = Heuristic::FailureWeighted;
        let neighbourhoods = Neighbourhoods::new(statement, is_free);
        Self {
            tree,
            readout,
            factory,
            neighbourhoods,
            learnt: Default::default(),
            least_share: Self::IDLE_SHARE,
        }
    }

    /// Has it keep its full share of the work, whether or not it finds solutions.
    pub(crate) fn favoured(self) -> Self {
        Self { least_share: Feedback::FULL_SHARE, ..self }
    }

    /// Searches a neighbourhood on the tree, in an order drawn at random.
    fn explore(
        &mut self,
        Neighbourhood { centre, kept, is_sideways, failures, .. }: &Neighbourhood,
    ) -> Result<Explored, Stopped> {
        self.tree.bound = self.readout.gain_on(centre, u64::from(!is_sideways));
        self.tree.begin(kept);
        let chooser = &mut self.tree.chooser;
        chooser.follows_branchers = !is_sideways && chooser.random.one_in(2);
        chooser.phase = match chooser.random.one_in(2) {
            true => Phase::Cheapest(self.readout.cost),
            false if *is_sideways => Phase::Random,
            false => Phase::Guide(centre.values[..].into()),
        };
        let (cutoff, mut found) = (self.tree.failures + failures, Vec::new());
        while found.len() < Self::MOST_SOLUTIONS {
            let reached = self.tree.advance(
                kept.len(),
                u64::MAX,
                cutoff.saturating_sub(self.tree.failures),
            )?;
            let Turn::Solution(solution) = self.readout.turn(&self.tree, reached) else {
                return Ok((found, reached == Reached::Paused));
            };
            self.tree.bound = self.readout.gain_on(&solution, 1);
            found.push(solution);
        }
        Ok((found, false))
    }

    fn explore_learning(
        &mut self,
        factory: &LearnerFactory,
        neighbourhood: &Neighbourhood,
    ) -> Result<Explored, Stopped> {
        let random = &mut self.tree.chooser.random;
        let cycle: &[Guidance] = if random.one_in(2) {
            &[Guidance::Branchers, Guidance::Activity]
        } else {
            &[Guidance::Activity]
        };
        let Ok(learner) = factory.learner(random.next()) else { return Ok((Vec::new(), true)) };
        let (mut runs, mut found) = (Runs::new(learner, cycle, Self::RESTARTS), Vec::new());
        let ended = Self::descend(&mut runs, neighbourhood, &mut found);
        self.learnt.0 += runs.learner.work();
        runs.learner.add_statistics(&mut self.learnt.1);
        match ended {
            Err(LearningHalt::Stopped) if found.is_empty() => Err(Stopped),
            ended => Ok((found, ended != Err(LearningHalt::Conflict))),
        }
    }

    /// Finds better and better solutions. It ends in a conflict if the neighbourhood has no more.
    fn descend(
        runs: &mut Runs,
        neighbourhood: &Neighbourhood,
        found: &mut Vec<RawSolution>,
    ) -> Result<(), LearningHalt> {
        let Neighbourhood { centre, kept, precedences, is_sideways, failures, .. } = neighbourhood;
        runs.learner.at_root(|space| {
            Ok(kept.iter().try_for_each(|&fact| space.add_clause([fact], Source::SEARCH))?)
        })?;
        runs.learner.require_all(precedences)?;
        let own = Incumbent::default();
        if *is_sideways {
            // Without the centre's phases, an equally good solution is likely to be another.
            runs.learner.require_any(&[runs.readout.gain_on(centre, 0)])?;
        } else {
            own.offer(centre.clone());
        }
        while runs.learner.conflicts < *failures && found.len() < 4 * Self::MOST_SOLUTIONS {
            match runs.search(Self::STRETCH, &own)? {
                Turn::Solution(solution) => {
                    own.offer(solution.clone());
                    found.push(solution);
                }
                Turn::Paused => {}
                Turn::Exhausted | Turn::PathExhausted => return Err(LearningHalt::Conflict),
            }
        }
        Ok(())
    }
}

impl Member for NeighbourhoodSearch {
    fn run(&mut self, _: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        let Some(best) = incumbent.best() else { return Ok(Turn::Paused) };
        let (before, factory) =
            (self.work(), self.factory.clone().filter(|factory| factory.is_built()));
        let neighbourhood = self.neighbourhoods.choose(&mut self.tree, best, factory.is_some())?;
        let (found, was_too_large) = match factory.filter(|_| neighbourhood.learns) {
            Some(factory) => self.explore_learning(&factory, &neighbourhood)?,
            None => self.explore(&neighbourhood)?,
        };
        let mut turn = Turn::Paused;
        for solution in found.into_iter().map(Arc::new) {
            if incumbent.offer(solution.clone()) {
                turn = Turn::Solution(RawSolution::clone(&solution));
            }
            self.neighbourhoods.move_to(solution);
        }
        self.neighbourhoods.note(
            &neighbourhood,
            self.work() - before,
            was_too_large,
            matches!(turn, Turn::Solution(_)),
        );
        Ok(turn)
    }

    fn work(&self) -> u64 {
        self.tree.work() + self.learnt.0
    }

    fn nodes(&self) -> u64 {
        self.tree.nodes + self.learnt.1.nodes
    }

    fn add_statistics(&self, total: &mut Statistics) {
        total.add_tree(&self.tree);
        total.add(self.learnt.1.clone());
    }

    fn share(&mut self, feedback: Feedback) -> Result<f64, Stopped> {
        // Where most of the model can be searched at once, a complete search is near its end.
        let kept = 1.0 - self.neighbourhoods.mean_size();
        Ok(feedback
            .reward()
            .map_or(0.0, |share| (Self::SHARE * share * kept * kept).max(self.least_share)))
    }
}
