//! A scheduling problem as a *temporal network*: events, least delays between them, and resources.

use crate::propagation::Lists;

/// No time in a network is further from zero, so that no path's length overflows.
pub(super) const HORIZON: i64 = 1 << 36;
/// Earlier than any time, even after all the delays of a network.
pub(super) const NEVER: i64 = i64::MIN / 4;

/// Its events are numbered so that every arc leads to a later one.
#[derive(Clone)]
pub(super) struct Network {
    /// The earliest and the latest time of each event.
    pub(super) windows: Vec<(i64, i64)>,
    /// For each event, the earlier ones with the least delay from each; and the same for the later.
    pub(super) before: Lists<(u32, i64)>,
    pub(super) after: Lists<(u32, i64)>,
    /// For each event, what it takes of the resources.
    pub(super) uses: Lists<Use>,
    pub(super) capacities: Vec<i64>,
    /// The event whose time is to be least, if that is the objective.
    pub(super) goal: Option<usize>,
}

/// A task on one resource. It begins `offset` after its event, and takes some time and some room.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub(super) resource: usize,
    pub(super) offset: i64,
    pub(super) duration: i64,
    pub(super) demand: i64,
}

impl Network {
    pub(super) fn len(&self) -> usize {
        self.windows.len()
    }

    /// The events, arcs and uses together.
    pub(super) fn size(&self) -> u64 {
        (self.len() + self.before.total() + self.uses.total()) as u64
    }

    pub(super) fn is_pinned(&self, event: usize) -> bool {
        self.windows[event].0 == self.windows[event].1
    }

    /// Whether no event is too late.
    pub(super) fn admits(&self, times: &[i64]) -> bool {
        times.iter().zip(&self.windows).all(|(&time, window)| time <= window.1)
    }

    /// Whether no two tasks fit on a resource together.
    pub(super) fn is_disjunctive(&self) -> bool {
        self.uses.iter().flatten().all(|it| it.demand > self.capacities[it.resource] / 2)
    }

    /// The same problem with time running backwards from zero, and no windows. The events keep their
    /// numbers, so its arcs lead to earlier ones.
    pub(super) fn mirrored(&self) -> Self {
        let mut uses = Lists::new();
        for own in self.uses.iter() {
            uses.push(own.iter().map(|&it| Use { offset: -it.offset - it.duration, ..it }));
        }
        Self {
            windows: vec![(0, HORIZON); self.len()],
            before: self.after.clone(),
            after: self.before.clone(),
            uses,
            capacities: self.capacities.clone(),
            goal: None,
        }
    }
}
