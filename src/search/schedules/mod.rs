//! Builds and shortens schedules without propagation, from the model's resources and precedences.
//!
//! `reading` finds a [`Network`] in the rules, `list` gives it a first schedule, and `evolution` makes
//! that shorter if the objective is the time of one event, such as a makespan. Choices of machines
//! and of durations stay as they are in the solution that it starts from.

mod evolution;
mod graph;
mod list;
mod network;
mod reading;
mod tabu;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use evolution::Evolution;
use network::Network;
use reading::Reading;
pub(crate) use reading::{Resource, resources};

use super::incumbent::RawSolution;
use super::local::LocalSearch;
use super::tree::Tree;
use crate::fact::Fact;
use crate::model::Statement;
use crate::propagation::Stopped;
use crate::var::IntVar;

pub(crate) struct ScheduleSearch {
    statement: Arc<Statement>,
    resources: Vec<Resource>,
    /// The presences, durations and demands that it holds fixed, though they are open.
    choices: Vec<Fact>,
    /// Each task's start, with its event and how long after that it is.
    starts: Vec<(IntVar, usize, i64)>,
    evolution: Option<Evolution>,
    has_begun: bool,
    /// The steps of all but the present evolution.
    steps: u64,
}

impl ScheduleSearch {
    /// About this many steps take as long as a unit of work.
    const STEPS_PER_WORK: u64 = 16;
    /// Reading a network takes this many for each of its parts.
    const STEPS_OF_READING: u64 = 64;
    /// A complete search seldom finishes a schedule of so many tasks.
    const MANY_TASKS: f64 = 500.0;

    pub(crate) fn new(statement: &Arc<Statement>) -> Self {
        let (choices, starts, evolution, has_begun, steps) = Default::default();
        let (statement, resources) = (statement.clone(), resources(statement));
        Self { statement, resources, choices, starts, evolution, has_begun, steps }
    }

    /// Fixes each open choice at the value that it is given, and reads the network that is left.
    fn read(
        &mut self,
        tree: &mut Tree,
        value: &dyn Fn(IntVar, &Tree) -> i64,
    ) -> Result<Option<Reading>, Stopped> {
        self.has_begun = true;
        self.steps += self.evolution.take().map_or(0, |evolution| evolution.steps());
        tree.bound = Fact::TRUE;
        tree.begin(&[]);
        let views = self.resources.iter().flat_map(|it| &it.tasks).flat_map(|task| &task[1..]);
        let open = views.filter(|&&view| !tree.space.store.is_fixed(view));
        self.choices = open.map(|&view| Fact::equal(view, value(view, tree))).collect();
        tree.impose(self.choices.iter().copied());
        if !tree.visit(&mut ())? {
            return Ok(None);
        }
        let reading = Reading::new(&self.statement, &self.resources, &tree.space.store);
        if let Some(Reading { network, starts, .. }) = &reading {
            self.steps += Self::STEPS_OF_READING * network.size();
            self.starts.clone_from(starts);
        }
        Ok(reading)
    }

    /// The least slack goes first, with each task as short and as small as it can be.
    fn build(&mut self, tree: &mut Tree) -> Result<Option<Vec<Fact>>, Stopped> {
        let Some(Reading { network, .. }) =
            self.read(tree, &|view, tree| tree.space.store.min(view))?
        else {
            return Ok(None);
        };
        let latest: Vec<_> = network.windows.iter().map(|window| window.1).collect();
        let times = list::schedule(&network, &latest, &mut self.steps, &mut tree.space.stop)?;
        let facts = self.facts(&times);
        self.evolve(network, times);
        Ok(Some(facts))
    }

    fn evolve(&mut self, network: Network, times: Vec<i64>) {
        self.evolution = network.goal.map(|goal| Evolution::new(network, goal, times));
    }

    fn facts(&self, times: &[i64]) -> Vec<Fact> {
        let start =
            |&(var, event, offset): &(IntVar, usize, i64)| Fact::equal(var, times[event] + offset);
        self.starts.iter().map(start).chain(self.choices.iter().copied()).collect()
    }
}

impl LocalSearch for ScheduleSearch {
    fn adopt(&mut self, tree: &mut Tree, best: &RawSolution) -> Result<bool, Stopped> {
        let value = |view: IntVar| view.apply(best.values[view.id.index()]);
        let Some(Reading { network, anchors, .. }) = self.read(tree, &|view, _| value(view))?
        else {
            return Ok(false);
        };
        // Scheduling the tasks again in their order moves each to the left, and within the horizon.
        let order: Vec<_> = anchors.into_iter().map(value).collect();
        let times = list::schedule(&network, &order, &mut self.steps, &mut tree.space.stop)?;
        self.evolve(network, times);
        self.evolution.iter_mut().for_each(|it| it.record = order[it.goal]);
        Ok(self.evolution.is_some())
    }

    fn advance(&mut self, tree: &mut Tree, work: u64) -> Result<Option<Vec<Fact>>, Stopped> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let mut tasks = self.resources.iter().flat_map(|it| &it.tasks);
            let is_settled = tasks.all(|task| tree.space.store.is_fixed(task[2]));
            return if is_settled { self.build(tree) } else { Ok(None) };
        }
        let Some(evolution) = &mut self.evolution else { return Ok(None) };
        let (random, stop) = (&mut tree.chooser.random, &mut tree.space.stop);
        let better = evolution.advance(work * Self::STEPS_PER_WORK, random, stop)?;
        Ok(better.map(|times| self.facts(&times)))
    }

    fn work(&self) -> u64 {
        (self.steps + self.evolution.as_ref().map_or(0, Evolution::steps)) / Self::STEPS_PER_WORK
    }

    fn promise(&self) -> f64 {
        let size = (self.starts.len() as f64 / Self::MANY_TASKS).min(1.0);
        if self.choices.is_empty() { size * size * size } else { 0.0 }
    }
}
