//! A first schedule by *list scheduling*, where tasks have a choice of machines.
//!
//! The task that can start first goes to the machine that suits it best, as early as it can. A
//! search that knows nothing of time starts several times too long, and improves a unit at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::constraints::Rule;
use crate::fact::Fact;
use crate::model::{Brancher, Node, Statement};
use crate::propagation::Stopped;
use crate::search::{Incumbent, Member, Reached, Readout, Terms, Tree, Turn};
use crate::store::Store;
use crate::var::IntVar;

/// One place where a task may run.
struct Choice {
    machine: usize,
    duration: IntVar,
    presence: IntVar,
}

/// The intervals that share a start.
struct Task {
    start: IntVar,
    choices: Vec<Choice>,
}

#[derive(Clone)]
struct Dispatcher {
    tasks: Arc<[Task]>,
    machines: usize,
    /// The task in hand. It keeps its turn when its machine delays it, or others would crowd in there.
    current: Option<usize>,
}

impl Dispatcher {
    /// A machine's merit is the task's start there and this many times its duration. With 1, the
    /// earliest end, slow machines use up time that others need: a large shop is a tenth longer.
    const DURATION_WEIGHT: i128 = 2;

    /// There is none unless some task of a disjunctive rule is optional.
    fn new(statement: &Statement) -> Option<Self> {
        let (mut tasks, mut machines) = (BTreeMap::new(), 0);
        for required in &statement.rules {
            let Rule::Disjunctive(rule) = &required.rule else { continue };
            for &[start, duration, presence] in &rule.tasks {
                let task = tasks.entry((start.id, start.scale, start.offset));
                let task = task.or_insert(Task { start, choices: Vec::new() });
                task.choices.push(Choice { machine: machines, duration, presence });
            }
            machines += 1;
        }
        let mut choices = tasks.values().flat_map(|task| &task.choices);
        choices.any(|choice| choice.presence.constant().is_none()).then(|| Self {
            tasks: tasks.into_values().collect(),
            machines,
            current: None,
        })
    }

    /// When each machine has done the tasks that have been given to it.
    fn ready_times(&self, store: &Store) -> Vec<i64> {
        let mut ready = vec![i64::MIN; self.machines];
        for task in self.tasks.iter().filter(|task| store.is_fixed(task.start)) {
            for choice in task.choices.iter().filter(|choice| store.min(choice.presence) == 1) {
                let end = store.min(task.start).saturating_add(store.min(choice.duration));
                ready[choice.machine] = ready[choice.machine].max(end);
            }
        }
        ready
    }
}

impl Brancher for Dispatcher {
    fn branch(&mut self, node: &mut Node) -> Option<Fact> {
        let is_open = |&task: &usize| !node.is_fixed(self.tasks[task].start);
        // Of those that can start first, the one with the most work after it has the least slack.
        let first = || {
            let open = (0..self.tasks.len()).filter(is_open);
            open.min_by_key(|&task| node.bounds(self.tasks[task].start))
        };
        self.current = self.current.filter(is_open).or_else(first);
        let task = &self.tasks[self.current?];
        let (earliest, ready) = (node.min(task.start), self.ready_times(node));
        let merit = |choice: &&Choice| {
            i128::from(earliest.max(ready[choice.machine]))
                + Self::DURATION_WEIGHT * i128::from(node.min(choice.duration))
        };
        let undecided = task.choices.iter().filter(|choice| !node.is_fixed(choice.presence));
        let placing = undecided.min_by_key(merit).map(|choice| Fact::equal(choice.presence, 1));
        placing.or(Some(Fact::at_most(task.start, earliest)))
    }
}

/// One descent with a [`Dispatcher`]. It runs alone, until its first solution or a few failures.
pub(crate) struct DispatchSearch {
    tree: Tree,
    readout: Readout,
    failures: u64,
    is_retired: bool,
}

impl DispatchSearch {
    /// Under deadlines or other rules that it cannot see it gives up, after this many for each task.
    const FAILURES_PER_TASK: u64 = 4;

    /// The search from a tree's root and its terms in a portfolio, if it suits the model.
    pub(crate) fn new(
        statement: &Statement,
        tree: &Tree,
        readout: Readout,
        turn: u64,
    ) -> Option<(Self, Terms)> {
        let dispatcher = Dispatcher::new(statement)?;
        let failures = tree.failures + Self::FAILURES_PER_TASK * dispatcher.tasks.len() as u64;
        let mut tree = tree.clone();
        tree.chooser.branchers = vec![Box::new(dispatcher)];
        let terms = Terms { head_start: u64::MAX, ..Terms::turns_of(turn) };
        Some((Self { tree, readout, failures, is_retired: false }, terms))
    }
}

impl Member for DispatchSearch {
    fn run(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        let failures = self.failures - self.tree.failures;
        let reached = self.tree.advance(0, work.div_ceil(Tree::WORK_PER_NODE), failures)?;
        self.is_retired = reached != Reached::Paused || self.tree.failures >= self.failures;
        // The incumbent's bound would only make the descent fail, so it is looked at afterwards.
        let is_wanted = self.tree.space.store.entails(self.readout.bound(incumbent));
        Ok(match reached {
            Reached::Solution if !is_wanted => Turn::Paused,
            _ => self.readout.turn(&self.tree, reached),
        })
    }

    measured_by!(tree);

    fn is_retired(&self) -> bool {
        self.is_retired
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::search::testing::root;
    use crate::{Model, disjunctive};

    /// Ten jobs of six steps, each with a choice of three among five machines, and a bound from their work.
    fn shop(seed: u64, horizon: i64) -> (Model, i64) {
        let (mut model, mut random) = (Model::new(), Random::new(seed));
        let (makespan, mut machines, mut work) = (model.int(0..=horizon), vec![Vec::new(); 5], 0);
        for _ in 0..10 {
            let mut ready = IntVar::from(0);
            for _ in 0..6 {
                let step = model.interval(0..=horizon, 0..);
                model.require(ready.at_most(step.start()));
                ready = step.end();
                let (lengths, first) = ([(); 3].map(|()| random.between(1, 20)), random.index(5));
                work += lengths.iter().min().unwrap();
                for (option, machine) in model.alternatives(step, lengths).into_iter().zip(first..)
                {
                    machines[machine % 5].push(option);
                }
            }
            model.require(ready.at_most(makespan));
        }
        machines.iter().for_each(|options| model.require(disjunctive(options)));
        model.minimize(makespan);
        (model, work / 5)
    }

    /// The cost of the solution with which the search retires, if it has one.
    fn dispatch(model: &Model, incumbent: &Incumbent) -> Option<i64> {
        let (tree, readout) = root(&model.statement, 0);
        let (mut search, _) = DispatchSearch::new(&model.statement, &tree, readout, 100).unwrap();
        while !search.is_retired() {
            if let Turn::Solution(solution) = search.run(100, incumbent).unwrap() {
                let cost = solution.cost;
                assert!(incumbent.offer(solution));
                return Some(cost);
            }
        }
        None
    }

    #[test]
    fn the_first_schedule_is_near_the_bound_and_is_given_only_if_it_is_better() {
        for seed in 0..10 {
            let ((model, bound), incumbent) = (shop(seed, 1200), Incumbent::default());
            let makespan = dispatch(&model, &incumbent).unwrap();
            assert!((bound..2 * bound).contains(&makespan), "seed {seed}: {makespan} over {bound}");
            assert_eq!(dispatch(&model, &incumbent), None);
        }
    }

    #[test]
    fn it_gives_up_under_a_deadline_that_it_cannot_meet() {
        let (_, bound) = shop(0, 1200);
        assert_eq!(dispatch(&shop(0, bound - 1).0, &Incumbent::default()), None);
    }
}
