//! Shortens a schedule with a small population, as *path relinking* does.
//!
//! Times that lie between those of two schedules keep every arc, and so give an order of the tasks
//! that is between theirs. Each child starts there, is improved, and replaces a worse schedule. On
//! disjunctive resources it is improved by [tabu search](super::tabu). On others it is *justified*: its
//! tasks are scheduled again from the end, latest first, and then again from the start.

use super::list::schedule;
use super::network::Network;
use super::tabu::Tabu;
use crate::propagation::{Stop, Stopped};
use crate::random::Random;

pub(super) struct Evolution {
    network: Network,
    pub(super) goal: usize,
    method: Method,
    /// Each is the times of the events.
    population: Vec<Vec<i64>>,
    /// The best that the child in hand has been.
    child: Vec<i64>,
    /// The goal's time in the best schedule that is known.
    pub(super) record: i64,
    /// The effort of list scheduling.
    steps: u64,
}

enum Method {
    /// With the move that last improved the child.
    Tabu(Box<Tabu>, u64),
    /// With the mirrored network.
    Justification(Box<Network>),
}

impl Evolution {
    /// A child is grown up after this many moves without gain. With fewer it stays poor, and with
    /// more there are too few generations.
    const PATIENCE: u64 = 20_000;
    /// A larger population ends better and gets there later. A tabu search takes as long as thousands
    /// of justifications.
    const POPULATIONS: [usize; 2] = [6, 48];
    /// The steps of list scheduling that take as long as one in a graph.
    const LIST_STEPS: u64 = 2;

    /// Starts from a schedule.
    pub(super) fn new(network: Network, goal: usize, times: Vec<i64>) -> Self {
        // Tabu search knows of no deadline, and would push a task that has only one time away from it.
        let has_pinned = (0..network.len()).any(|event| network.is_pinned(event));
        let suits_tabu = network.is_disjunctive() && !has_pinned;
        let tabu = suits_tabu.then(|| Box::new(Tabu::new(&network, goal)));
        let method = match tabu.and_then(|mut tabu| tabu.graph.load(&times).then_some(tabu)) {
            Some(tabu) => Method::Tabu(tabu, 0),
            None => Method::Justification(network.mirrored().into()),
        };
        let record = if network.admits(&times) { times[goal] } else { i64::MAX };
        Self { network, goal, method, population: Vec::new(), child: times, record, steps: 0 }
    }

    /// Its effort so far, in steps of a few nanoseconds.
    pub(super) fn steps(&self) -> u64 {
        let in_graph = if let Method::Tabu(tabu, _) = &self.method { tabu.graph.steps } else { 0 };
        in_graph + self.steps / Self::LIST_STEPS
    }

    /// Goes on for about so many steps, and gives the best schedule if that has beaten the record.
    pub(super) fn advance(
        &mut self,
        steps: u64,
        random: &mut Random,
        stop: &mut Stop,
    ) -> Result<Option<Vec<i64>>, Stopped> {
        let (limit, mut better) = (self.steps() + steps, None);
        while self.steps() < limit {
            let is_growing = self.grow(random, stop)?;
            if self.child[self.goal] < self.record && self.network.admits(&self.child) {
                (self.record, better) = (self.child[self.goal], Some(self.child.clone()));
            }
            if !is_growing {
                self.admit();
                self.breed(random, stop)?;
            }
        }
        Ok(better)
    }

    /// Improves the child a little, and says whether to go on with it.
    fn grow(&mut self, random: &mut Random, stop: &mut Stop) -> Result<bool, Stopped> {
        let record = self.child[self.goal];
        match &mut self.method {
            _ if stop.after(self.network.len()) => Err(Stopped),
            Method::Tabu(tabu, improved_at) => {
                let has_moved = tabu.step(record, random);
                if tabu.graph.makespan() < record {
                    self.child.copy_from_slice(tabu.graph.times());
                    *improved_at = tabu.moves;
                }
                Ok(has_moved && tabu.moves < *improved_at + Self::PATIENCE)
            }
            Method::Justification(mirrored) => {
                let mut times = self.child.clone();
                for network in [&**mirrored, &self.network] {
                    let end = |event: usize| {
                        let ends = network.uses[event].iter().map(|task| -task.offset);
                        times[event] + ends.max().unwrap_or(0)
                    };
                    let latest_first: Vec<_> = (0..times.len()).map(|event| -end(event)).collect();
                    times = schedule(network, &latest_first, &mut self.steps, stop)?;
                }
                if times[self.goal] <= record {
                    self.child = times;
                }
                Ok(self.child[self.goal] < record)
            }
        }
    }

    fn size(&self) -> usize {
        Self::POPULATIONS[usize::from(matches!(self.method, Method::Justification(_)))]
    }

    /// The child replaces the nearest of those that it beats, which keeps the population spread out.
    fn admit(&mut self) {
        let (child, goal, is_full) = (&self.child, self.goal, self.population.len() >= self.size());
        if !is_full {
            return self.population.push(child.clone());
        }
        self.steps += (child.len() * self.population.len()) as u64;
        let distance = |other: &[i64]| -> u64 {
            other.iter().zip(child).map(|(&theirs, &ours)| theirs.abs_diff(ours)).sum()
        };
        let worse = self.population.iter_mut().filter(|other| other[goal] >= child[goal]);
        if let Some(nearest) = worse.min_by_key(|other| distance(other)) {
            nearest.clone_from(child);
        }
    }

    /// Begins a new child: between two schedules or, while there are too few, far from one.
    fn breed(&mut self, random: &mut Random, stop: &mut Stop) -> Result<(), Stopped> {
        /// Twice a time is shaken by up to so many mean durations, for a founder and otherwise.
        const SHAKES: [i64; 2] = [6, 1];
        let count = self.population.len();
        let mother = random.index(count);
        let father = (mother + 1 + random.index(count - 1)) % count;
        let (mother, father) = (&self.population[mother], &self.population[father]);
        let durations = self.network.uses.iter().flatten().map(|task| task.duration);
        let mean = 1 + durations.sum::<i64>() / self.network.uses.total().max(1) as i64;
        let shake = mean * SHAKES[usize::from(count >= self.size())];
        let between = |(a, b): (&i64, &i64)| a + b + random.between(-shake, shake);
        let priorities: Vec<_> = mother.iter().zip(father).map(between).collect();
        self.child = schedule(&self.network, &priorities, &mut self.steps, stop)?;
        if let Method::Tabu(tabu, improved_at) = &mut self.method {
            *improved_at = tabu.moves;
            if !tabu.graph.load(&self.child) {
                self.steps += Self::LIST_STEPS * tabu.graph.steps;
                self.method = Method::Justification(self.network.mirrored().into());
            }
        }
        Ok(())
    }
}
