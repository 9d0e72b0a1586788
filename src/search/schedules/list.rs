//! *List scheduling*, by the serial scheme: of the events whose predecessors are placed, the most
//! urgent goes to the first time at which its resources have room.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::{Network, Use};
use crate::propagation::{Stop, Stopped};

/// The room that a resource has left: from each time on, until the next.
#[derive(Clone)]
struct Profile(Vec<(i64, i64)>);

impl Profile {
    fn step_at(&self, time: i64) -> usize {
        self.0.partition_point(|step| step.0 <= time) - 1
    }

    /// The first start from `start` on with room for a task. The last step has room for any.
    fn first_fit(&self, mut start: i64, task: &Use, steps: &mut u64) -> i64 {
        for pair in self.0[self.step_at(start)..].windows(2) {
            *steps += 1;
            if pair[0].0 >= start + task.duration {
                break;
            } else if pair[0].1 < task.demand {
                start = pair[1].0;
            }
        }
        start
    }

    fn take(&mut self, start: i64, task: &Use) {
        let [first, end] = [start, start + task.duration].map(|time| {
            let at = self.step_at(time);
            if self.0[at].0 == time {
                return at;
            }
            self.0.insert(at + 1, (time, self.0[at].1));
            at + 1
        });
        self.0[first..end].iter_mut().for_each(|step| step.1 -= task.demand);
        for at in [end, first] {
            if self.0[at].1 == self.0[at - 1].1 {
                self.0.remove(at);
            }
        }
    }
}

/// A time for each event, which keeps the arcs, the capacities and the starts of the windows. The
/// least priority goes first. A task with only one time has it, whatever its turn. It adds its effort
/// to `steps`.
pub(super) fn schedule(
    network: &Network,
    priorities: &[i64],
    steps: &mut u64,
    stop: &mut Stop,
) -> Result<Vec<i64>, Stopped> {
    /// A turn through the heap takes as long as passing this many steps of a profile.
    const STEPS_PER_EVENT: u64 = 48;
    let mut profiles: Vec<_> =
        network.capacities.iter().map(|&room| Profile(vec![(i64::MIN, room)])).collect();
    let take = |profiles: &mut [Profile], event: usize, time: i64| {
        network.uses[event].iter().for_each(|it| profiles[it.resource].take(time + it.offset, it));
    };
    let mut times: Vec<_> = network.windows.iter().map(|window| window.0).collect();
    let mut waiting: Vec<_> = network.before.iter().map(<[_]>::len).collect();
    let mut ready = BinaryHeap::new();
    for event in 0..network.len() {
        ready.extend((waiting[event] == 0).then_some(Reverse((priorities[event], event))));
        if network.is_pinned(event) {
            take(&mut profiles, event, times[event]);
        }
    }
    while let Some(Reverse((_, event))) = ready.pop() {
        let (before, mut time) = (*steps, times[event]);
        if !network.is_pinned(event) {
            let (mut tasks, mut unsettled) =
                (network.uses[event].iter().cycle(), network.uses[event].len());
            while let Some(task) = tasks.next().filter(|_| unsettled > 0) {
                let fit = profiles[task.resource].first_fit(time + task.offset, task, steps);
                unsettled =
                    if fit > time + task.offset { network.uses[event].len() } else { unsettled };
                (time, unsettled) = (fit - task.offset, unsettled - 1);
            }
            take(&mut profiles, event, time);
        }
        times[event] = time;
        for &(next, delay) in &network.after[event] {
            let next = next as usize;
            times[next] = times[next].max(time + delay);
            waiting[next] -= 1;
            ready.extend((waiting[next] == 0).then_some(Reverse((priorities[next], next))));
        }
        *steps += STEPS_PER_EVENT * (1 + network.uses[event].len() as u64);
        if stop.after((*steps - before) as usize) {
            return Err(Stopped);
        }
    }
    Ok(times)
}
