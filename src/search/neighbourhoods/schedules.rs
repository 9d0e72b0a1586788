//! Neighbourhoods of schedules: some tasks are set free, and the others keep their order on each
//! resource but not their times. That is a *partial-order schedule*, which can shift to make room.

use std::collections::HashSet;

use super::choices::part;
use crate::constraints::{Comparison, GuardedRule, Row, Rule, Test};
use crate::fact::Fact;
use crate::random::Random;
use crate::search::schedules::Resource;
use crate::sorting::Arrange;
use crate::var::{IntVar, VarId};

pub(super) struct Schedule(pub(super) Vec<Resource>);

impl Schedule {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The facts and the precedences that stay.
    pub(super) fn kept(
        &self,
        size: f64,
        values: &[i64],
        random: &mut Random,
    ) -> (Vec<Fact>, Vec<Rule>) {
        let value = |view: IntVar| view.apply(values[view.id.index()]);
        let running = |resource: &Resource| -> Vec<[IntVar; 4]> {
            resource
                .tasks
                .iter()
                .copied()
                .filter(|task| task[1..].iter().all(|&view| value(view) > 0))
                .collect()
        };
        let mut resources: Vec<_> =
            self.0.iter().map(|resource| (running(resource), value(resource.capacity))).collect();
        random.shuffle(&mut resources);
        let free = freed(
            resources.iter().flat_map(|(tasks, _)| tasks).map(|task| (value(task[0]), task[0].id)),
            size,
            random,
        );
        let (mut facts, mut precedences) = (Vec::new(), Vec::new());
        for (mut tasks, capacity) in resources {
            tasks.retain(|task| !free.contains(&task[0].id));
            tasks.arrange_by_key(|task| value(task[0]));
            facts.extend(
                tasks
                    .iter()
                    .flat_map(|task| &task[1..])
                    .map(|&view| Fact::equal(view, value(view))),
            );
            precedences.extend(chained(&tasks, capacity, &value));
        }
        facts.retain(|fact| fact.id != VarId::ZERO);
        (facts, precedences)
    }
}

/// The starts of the tasks to set free: those on a few resources, in a window of time, or at random.
/// They come resource by resource, each with its time.
fn freed(
    starts: impl Iterator<Item = (i64, VarId)>,
    size: f64,
    random: &mut Random,
) -> HashSet<VarId> {
    let mut seen = HashSet::new();
    let mut starts: Vec<_> = starts.filter(|&(_, id)| seen.insert(id)).collect();
    let count = part(size, starts.len());
    match random.index(4) {
        0 => {}
        1 => random.shuffle(&mut starts),
        _ => {
            starts.arrange();
            let first =
                random.index(starts.len() + count).saturating_sub(count).min(starts.len() - count);
            starts.drain(..first);
        }
    }
    starts[..count].iter().map(|&(_, id)| id).collect()
}

/// Has each task, in order of time, take over its share of a resource from tasks that have ended,
/// the latest first, and follow those.
fn chained(tasks: &[[IntVar; 4]], capacity: i64, value: &dyn Fn(IntVar) -> i64) -> Vec<Rule> {
    // Each share, with when it is given back, and the start and the duration of its last holder.
    let mut shares = vec![(i128::MIN, capacity, None::<(IntVar, i64)>)];
    let mut precedences = Vec::new();
    for &[start, duration, _, demand] in tasks {
        let (time, mut wanted) = (i128::from(value(start)), value(demand));
        let mut ended = shares.partition_point(|share| share.0 <= time);
        while wanted > 0 && ended > 0 {
            ended -= 1;
            let (_, amount, holder) = &mut shares[ended];
            let row = holder.and_then(|(before, length)| {
                Row::new([(1, before), (-1, start)], Comparison::AtMost, (-length).into())
            });
            precedences.extend(row.map(|row| GuardedRule::always(Test::Linear(row)).into()));
            (*amount, wanted) = ((*amount - wanted).max(0), wanted - *amount);
            if *amount == 0 {
                shares.remove(ended);
            }
        }
        let end = time + i128::from(value(duration));
        shares.insert(
            shares.partition_point(|share| share.0 <= end),
            (end, value(demand), Some((start, value(duration)))),
        );
    }
    precedences
}
