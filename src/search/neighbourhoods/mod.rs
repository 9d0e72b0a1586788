//! Chooses the neighbourhoods of large-neighbourhood search: which part of a good solution to keep
//! while the rest is searched for a better one.
//!
//! A neighbourhood is stated on the model's own variables, so any search can explore it. An *arm* is
//! a shape of neighbourhood and a kind of search for it. Each arm has its own size, which grows when
//! such a neighbourhood is exhausted and shrinks when it runs out of failures, and its own share of
//! the work, which grows when it finds a better solution.

mod choices;
mod routes;
mod schedules;

use std::sync::Arc;

use choices::{Choices, Pattern};
use routes::Routes;
use schedules::Schedule;

use super::incumbent::RawSolution;
use super::schedules::resources;
use super::tree::Tree;
use crate::constraints::Rule;
use crate::fact::{Fact, Relation};
use crate::model::Statement;
use crate::propagation::Stopped;
use crate::var::VarId;

/// The solutions near one that is as good as the best.
pub(crate) struct Neighbourhood {
    pub(crate) centre: Arc<RawSolution>,
    /// The facts of the centre that stay.
    pub(crate) kept: Vec<Fact>,
    /// The orders between its tasks that stay. There are some only if it `learns`.
    pub(crate) precedences: Vec<Rule>,
    /// Whether it is for a search that learns.
    pub(crate) learns: bool,
    /// Whether a solution that is only as good as the centre is wanted too, to get off a plateau.
    pub(crate) is_sideways: bool,
    /// The failures that its search is worth.
    pub(crate) failures: u64,
    arm: usize,
}

/// A way of choosing what to set free.
#[derive(Clone, Copy)]
enum Shape {
    Choices(Pattern),
    Route,
    Schedule,
    /// One of the model's own, by its position.
    Stated(usize),
}

#[derive(Clone, Copy)]
struct Arm {
    shape: Shape,
    learns: bool,
    /// The part that it sets free.
    size: f64,
    /// Its share of the work, where an arm without a recent success has 1.
    weight: f64,
    /// Its work, each piece divided by its weight at the time. The arm with the least goes next.
    clock: f64,
}

pub(crate) struct Neighbourhoods {
    statement: Arc<Statement>,
    /// The solution being varied. It is as good as the best, and may be another.
    centre: Option<Arc<RawSolution>>,
    choices: Choices,
    routes: Routes,
    schedule: Schedule,
    arms: Vec<Arm>,
    /// The work of all the tries.
    work: u64,
    /// The tries since the last improvement.
    stale: u64,
}

impl Neighbourhoods {
    const FIRST_SIZE: f64 = 0.1;
    /// With these two factors, sizes settle where about two neighbourhoods in three are exhausted.
    /// A search that learns has few and long tries, so it takes each step three times.
    const GROWTH: f64 = 1.05;
    const SHRINKAGE: f64 = 1.1;
    const LEARNING_STEPS: usize = 3;
    /// Few failures make for many small neighbourhoods, which improve a poor solution fastest. A
    /// good one needs larger ones, so every so many fruitless tries add a failure.
    const FAILURES: u64 = 30;
    const TRIES_PER_FAILURE: u64 = 16;
    /// A search that learns pays more to begin, and gets this many times as many.
    const LEARNING_FAILURES: u64 = 8;
    /// One try in this many accepts an equally good solution.
    const SIDEWAYS_RARITY: u64 = 3;
    /// A success adds this to an arm's weight, up to the most. The gain halves as the arm does this
    /// part of all the work so far.
    const REWARD: f64 = 3.0;
    const MOST_WEIGHT: f64 = 16.0;
    const MEMORY_PART: f64 = 16.0;

    /// Every shape that suits the model or, unless the search `is_free`, only those that it states.
    pub(crate) fn new(statement: &Arc<Statement>, is_free: bool) -> Self {
        let rules = statement.rules.iter().map(|required| &required.rule);
        let (routes, schedule) = (Routes::new(rules), Schedule(resources(statement)));
        let stated = statement.neighbourhoods.iter().enumerate();
        let mut shapes: Vec<_> = stated
            .map(|(at, (_, kept))| (Shape::Stated(at), f64::from(100 - kept).max(1.0) / 100.0))
            .collect();
        let known = [
            (!routes.is_empty()).then_some(Shape::Route),
            (!schedule.is_empty()).then_some(Shape::Schedule),
        ];
        let own = Pattern::ALL.map(Shape::Choices).into_iter().chain(known.into_iter().flatten());
        shapes.extend(own.filter(|_| is_free).map(|shape| (shape, Self::FIRST_SIZE)));
        let arms = shapes.into_iter().flat_map(|(shape, size)| {
            [false, true].map(|learns| Arm { shape, learns, size, weight: 1.0, clock: 0.0 })
        });
        let arms = arms.filter(|arm| arm.learns || !matches!(arm.shape, Shape::Schedule)).collect();
        Self {
            statement: statement.clone(),
            centre: None,
            choices: Choices::default(),
            routes,
            schedule,
            arms,
            work: 0,
            stale: 0,
        }
    }

    /// The next neighbourhood to search. The tree, which is the same in every call, lends its rules
    /// and its random numbers, and is left at its root.
    pub(crate) fn choose(
        &mut self,
        tree: &mut Tree,
        best: Arc<RawSolution>,
        may_learn: bool,
    ) -> Result<Neighbourhood, Stopped> {
        let centre = self.centre.take().filter(|centre| centre.cost <= best.cost).unwrap_or(best);
        self.centre = Some(centre.clone());
        self.stale += 1;
        let arm = self.next_arm(may_learn);
        let (Arm { shape, learns, size, .. }, values) = (self.arms[arm], &centre.values[..]);
        let keep = |id: &VarId| Fact::raw(*id, Relation::Equal, values[id.index()]);
        let (kept, precedences) = match shape {
            Shape::Choices(pattern) => (
                self.choices.kept(tree, pattern, size, values)?.iter().map(keep).collect(),
                Vec::new(),
            ),
            Shape::Route => (
                self.routes.kept(size, values, &mut tree.chooser.random).iter().map(keep).collect(),
                Vec::new(),
            ),
            Shape::Schedule => self.schedule.kept(size, values, &mut tree.chooser.random),
            Shape::Stated(at) => {
                let mut vars = self.statement.neighbourhoods[at].0.clone();
                tree.chooser.random.shuffle(&mut vars);
                (vars.iter().skip(choices::part(size, vars.len())).map(keep).collect(), Vec::new())
            }
        };
        tree.rewind();
        let is_sideways = tree.chooser.random.one_in(Self::SIDEWAYS_RARITY);
        let failures = (Self::FAILURES + self.stale / Self::TRIES_PER_FAILURE)
            * if learns { Self::LEARNING_FAILURES } else { 1 };
        Ok(Neighbourhood { centre, kept, precedences, learns, is_sideways, failures, arm })
    }

    fn next_arm(&mut self, may_learn: bool) -> usize {
        let allowed = (0..self.arms.len()).filter(|&at| may_learn || !self.arms[at].learns);
        let next =
            allowed.min_by(|&a, &b| self.arms[a].clock.total_cmp(&self.arms[b].clock)).unwrap_or(0);
        // An arm that could not be used has nothing to catch up on.
        let now = self.arms[next].clock;
        self.arms.iter_mut().for_each(|arm| arm.clock = arm.clock.max(now));
        next
    }

    /// The part that a neighbourhood sets free, on average.
    pub(crate) fn mean_size(&self) -> f64 {
        self.arms.iter().map(|arm| arm.size).sum::<f64>() / self.arms.len() as f64
    }

    /// Takes a solution that was found in a neighbourhood as the centre of the next.
    pub(crate) fn move_to(&mut self, solution: Arc<RawSolution>) {
        self.centre = Some(solution);
    }

    /// Learns from how the search of a neighbourhood has gone.
    pub(crate) fn note(
        &mut self,
        searched: &Neighbourhood,
        work: u64,
        was_too_large: bool,
        has_improved: bool,
    ) {
        let arm = &mut self.arms[searched.arm];
        for _ in 0..if arm.learns { Self::LEARNING_STEPS } else { 1 } {
            arm.size =
                if was_too_large { arm.size / Self::SHRINKAGE } else { arm.size * Self::GROWTH };
        }
        arm.size = arm.size.clamp(1.0 / self.statement.domains.len() as f64, 1.0);
        self.work += work + 1;
        arm.weight =
            1.0 + (arm.weight - 1.0) / (1.0 + Self::MEMORY_PART * work as f64 / self.work as f64);
        if has_improved {
            (arm.weight, self.stale) = ((arm.weight + Self::REWARD).min(Self::MOST_WEIGHT), 0);
        }
        arm.clock += (work + 1) as f64 / arm.weight;
    }
}
