//! The *disjunctive graph* of a schedule: a network's arcs, and one from each task to the next on its
//! resource. An event's *head* is its earliest time, and its *tail* the longest path to the goal.

use std::ops::Range;

use super::network::{NEVER, Network, Use};
use crate::sorting::Arrange;

/// In place of a task.
pub(super) const NONE: u32 = u32::MAX;

/// The far end of an arc.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub(super) event: u32,
    /// The task there, if the arc is a resource's.
    pub(super) task: u32,
    pub(super) delay: i64,
}

/// The arcs of one direction, and the longest paths that they give.
pub(super) struct Side {
    ends: Vec<End>,
    starts: Vec<u32>,
    /// What each event's path is with no arc.
    floors: Vec<i64>,
    /// One more than the events: the last is where the arcs to no task lead.
    pub(super) lengths: Vec<i64>,
}

impl Side {
    /// Each event has an arc for each of its tasks, and then the network's.
    fn new<'a>(
        network: &Network,
        arcs: impl Iterator<Item = &'a [(u32, i64)]>,
        floors: Vec<i64>,
    ) -> Self {
        let (mut ends, mut starts) = (Vec::new(), vec![0]);
        for (arcs, uses) in arcs.zip(network.uses.iter()) {
            ends.extend(uses.iter().map(|_| End { event: 0, task: NONE, delay: 0 }));
            ends.extend(arcs.iter().map(|&(event, delay)| End { event, task: NONE, delay }));
            starts.push(ends.len() as u32);
        }
        Self { ends, starts, floors, lengths: vec![NEVER; network.len() + 1] }
    }

    #[inline]
    pub(super) fn of(&self, event: u32) -> &[End] {
        &self.ends[self.starts[event as usize] as usize..self.starts[event as usize + 1] as usize]
    }

    /// The longest path by this arc.
    #[inline]
    pub(super) fn through(&self, end: &End) -> i64 {
        self.lengths[end.event as usize] + end.delay
    }

    #[inline]
    fn update(&mut self, event: u32) {
        let floor = self.floors[event as usize];
        self.lengths[event as usize] = match self.of(event) {
            [one, other] => floor.max(self.through(one)).max(self.through(other)),
            ends => ends.iter().fold(floor, |most, end| most.max(self.through(end))),
        };
    }

    /// The arc to a task's neighbour on its resource.
    #[inline]
    pub(super) fn neighbour(&self, task: &Task) -> &End {
        &self.of(task.event)[task.rank as usize]
    }

    /// The longest path of a task's event by any other arc.
    #[inline]
    pub(super) fn elsewhere(&self, task: &Task) -> i64 {
        let others = self.of(task.event).iter().zip(0..).filter(|&(_, rank)| rank != task.rank);
        others.fold(self.floors[task.event as usize], |most, (end, _)| most.max(self.through(end)))
    }

    fn set(&mut self, task: &Task, end: End) {
        self.ends[(self.starts[task.event as usize] + task.rank) as usize] = end;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Task {
    pub(super) event: u32,
    /// Its place among its event's tasks.
    pub(super) rank: u32,
    pub(super) on: Use,
}

pub(super) struct Graph {
    pub(super) tasks: Vec<Task>,
    pub(super) heads: Side,
    pub(super) tails: Side,
    pub(super) goal: u32,
    /// A topological order of the events, and each one's place in it.
    order: Vec<u32>,
    places: Vec<u32>,
    is_displaced: Vec<bool>,
    displaced: Vec<u32>,
    /// The events whose paths it has measured.
    pub(super) steps: u64,
}

impl Graph {
    /// It has no sequences until it is [loaded](Self::load).
    pub(super) fn new(network: &Network, goal: usize) -> Self {
        let tasks = network.uses.iter().zip(0..).flat_map(|(uses, event)| {
            uses.iter().zip(0..).map(move |(&on, rank)| Task { event, rank, on })
        });
        let mut ends = vec![NEVER; network.len()];
        ends[goal] = 0;
        let releases = network.windows.iter().map(|window| window.0).collect();
        Self {
            tasks: tasks.collect(),
            heads: Side::new(network, network.before.iter(), releases),
            tails: Side::new(network, network.after.iter(), ends),
            goal: goal as u32,
            order: Vec::new(),
            places: vec![0; network.len()],
            is_displaced: vec![false; network.len() + 1],
            displaced: Vec::new(),
            steps: 0,
        }
    }

    /// The earliest time of each event.
    pub(super) fn times(&self) -> &[i64] {
        &self.heads.lengths[..self.places.len()]
    }

    pub(super) fn makespan(&self) -> i64 {
        self.heads.lengths[self.goal as usize]
    }

    /// Puts each resource's tasks in the order of these times, and says whether that has no cycle.
    pub(super) fn load(&mut self, times: &[i64]) -> bool {
        let mut sorted: Vec<_> = self.tasks.iter().copied().zip(0..).collect();
        sorted.arrange_by_key(|(it, _)| (it.on.resource, times[it.event as usize] + it.on.offset));
        for sequence in sorted.chunk_by(|a, b| a.0.on.resource == b.0.on.resource) {
            let tasks = sequence.iter().map(|task| task.1).chain([NONE]);
            tasks.fold(NONE, |last, next| (self.link(last, next), next).1);
        }
        let events = self.places.len() as u32;
        let arcs = |event| self.heads.of(event).iter().filter(|end| end.event < events).count();
        let mut waiting: Vec<_> = (0..events).map(arcs).chain([usize::MAX]).collect();
        self.order = (0..events).filter(|&event| waiting[event as usize] == 0).collect();
        for place in 0..events {
            let Some(&event) = self.order.get(place as usize) else { return false };
            self.places[event as usize] = place;
            for end in self.tails.of(event) {
                waiting[end.event as usize] -= 1;
                self.order.extend((waiting[end.event as usize] == 0).then_some(end.event));
            }
        }
        self.steps += 32 * u64::from(events);
        self.measure(0..self.order.len());
        true
    }

    fn link(&mut self, first: u32, second: u32) {
        let nowhere = End { event: self.places.len() as u32, task: NONE, delay: 0 };
        match [first, second].map(|task| self.tasks.get(task as usize).copied()) {
            [Some(a), Some(b)] => {
                let delay = a.on.offset + a.on.duration - b.on.offset;
                self.tails.set(&a, End { event: b.event, task: second, delay });
                self.heads.set(&b, End { event: a.event, task: first, delay });
            }
            [Some(last), None] => self.tails.set(&last, nowhere),
            [None, Some(first)] => self.heads.set(&first, nowhere),
            [None, None] => {}
        }
    }

    fn neighbours(&self, task: u32) -> [u32; 2] {
        [&self.heads, &self.tails].map(|side| side.neighbour(&self.tasks[task as usize]).task)
    }

    /// Takes a task out of its sequence, and puts it between two others. Returns where it was.
    fn relink(&mut self, task: u32, [previous, next]: [u32; 2]) -> [u32; 2] {
        let old = self.neighbours(task);
        self.link(old[0], old[1]);
        self.link(previous, task);
        self.link(task, next);
        old
    }

    /// Moves the first of two tasks of a resource to just after the second, or else the second to just
    /// before the first. If that would make a cycle, it changes nothing and returns false.
    pub(super) fn shift(&mut self, first: u32, second: u32, moves_first: bool) -> bool {
        let (task, between) = match moves_first {
            true => (first, [second, self.neighbours(second)[1]]),
            false => (second, [self.neighbours(first)[0], first]),
        };
        let old = self.relink(task, between);
        let [from, to] = [first, second].map(|task| self.tasks[task as usize].event);
        let span = self.places[from as usize] as usize..self.places[to as usize] as usize + 1;
        // Only the arc from the second to the first goes against the order. So the first, and all in
        // between that follows it, goes after the rest.
        self.displaced.clear();
        for &event in &self.order[span.clone()] {
            if event == from
                || self.heads.of(event).iter().any(|it| self.is_displaced[it.event as usize])
            {
                self.is_displaced[event as usize] = true;
                self.displaced.push(event);
            }
        }
        let is_acyclic = !self.is_displaced[to as usize];
        if is_acyclic {
            let mut kept = span.start;
            for place in span.clone() {
                self.order[kept] = self.order[place];
                kept += usize::from(!self.is_displaced[self.order[place] as usize]);
            }
            self.order[kept..span.end].copy_from_slice(&self.displaced);
            span.clone().for_each(|place| self.places[self.order[place] as usize] = place as u32);
            self.measure(span);
        } else {
            self.relink(task, old);
        }
        self.displaced.iter().for_each(|&event| self.is_displaced[event as usize] = false);
        is_acyclic
    }

    /// Brings the paths up to date, after a change of arcs among these places of the order.
    fn measure(&mut self, changed: Range<usize>) {
        self.order[changed.start..].iter().for_each(|&event| self.heads.update(event));
        self.order[..changed.end].iter().rev().for_each(|&event| self.tails.update(event));
        self.steps += (self.order.len() + 2 * changed.len()) as u64;
    }
}
