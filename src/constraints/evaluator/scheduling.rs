//! Tasks and rectangles, each by a sweep.

use std::collections::BTreeSet;

use super::{Evaluator, sorted};
use crate::constraints::{CumulativeRule, DisjunctiveRule, NoOverlapRule};
use crate::var::IntVar;

/// A start, an end, and the position of its task.
type Stretch = [i128; 3];

impl Evaluator<'_> {
    /// The first two values of each task that is present.
    pub(super) fn present(&self, tasks: &[[IntVar; 3]]) -> impl Iterator<Item = (i64, i64)> {
        let present = tasks.iter().filter(|task| self.int(task[2]) == 1);
        present.map(|task| (self.int(task[0]), self.int(task[1])))
    }

    /// That of a `[start, length, presence, ..]`, if it is present.
    fn stretch(&self, task: &[IntVar], at: usize) -> Option<Stretch> {
        let start = self.wide(task[0]);
        (self.int(task[2]) == 1).then(|| [start, start + self.wide(task[1]), at as i128])
    }

    pub(super) fn disjunctive(&self, rule: &DisjunctiveRule) -> bool {
        let tasks = rule.tasks.iter().enumerate().filter_map(|(at, task)| self.stretch(task, at));
        let tasks = sorted(tasks.filter(|[start, end, _]| rule.strict || start < end).collect());
        let keeps_setups = |setups: &Vec<Vec<i64>>| {
            let precedes = |a: &Stretch, b: &Stretch| {
                a[1] + i128::from(setups[a[2] as usize][b[2] as usize]) <= b[0]
            };
            let mut later = tasks.iter().enumerate();
            later.all(|(at, b)| tasks[..at].iter().all(|a| precedes(a, b) || precedes(b, a)))
        };
        rule.tasks.iter().all(|task| self.int(task[1]) >= 0)
            && tasks.is_sorted_by(|a, b| a[1] <= b[0])
            && rule.setups.as_deref().is_none_or(keeps_setups)
    }

    pub(super) fn cumulative(&self, rule: &CumulativeRule) -> bool {
        let mut changes = Vec::new();
        for task in &rule.tasks {
            let demand = self.wide(task[3]);
            if self.int(task[1]) < 0 || demand < 0 {
                return false;
            } else if let Some([start, end, _]) = self.stretch(task, 0) {
                changes.extend([[start, demand, 0], [end, -demand, 0]]);
            }
        }
        // What ends at some time is sorted before what starts then.
        let (capacity, mut used) = (self.wide(rule.capacity), 0);
        capacity >= 0
            && sorted(changes).into_iter().all(|[_, change, _]| {
                used += change;
                used <= capacity
            })
    }

    pub(super) fn no_overlap(&self, rule: &NoOverlapRule) -> bool {
        // At one place, rectangles leave, then those without width pass, and then others enter.
        const LEAVES: i128 = 0;
        const PASSES: i128 = 1;
        const ENTERS: i128 = 2;
        let (mut events, mut heights) = (Vec::new(), Vec::new());
        for rectangle in &rule.rectangles {
            if self.int(rectangle[1]) < 0 || self.int(rectangle[4]) < 0 {
                return false;
            }
            let sides = [0, 3].map(|side| self.stretch(&rectangle[side..], heights.len()));
            let [Some([left, right, at]), Some(height)] = sides else { continue };
            heights.push(height);
            if left < right && (rule.strict || height[0] < height[1]) {
                events.extend([[left, ENTERS, at], [right, LEAVES, at]]);
            } else if rule.strict {
                events.push([left, PASSES, at]);
            }
        }
        let mut crossed = BTreeSet::<Stretch>::new();
        sorted(events).into_iter().all(|[_, event, at]| {
            let height = heights[at as usize];
            crossed.remove(&height);
            let is_clear = crossed.range(..height).next_back().is_none_or(|it| it[1] <= height[0])
                && crossed.range(height..).next().is_none_or(|it| height[1] <= it[0]);
            crossed.extend((event == ENTERS).then_some(height));
            is_clear
        })
    }
}
