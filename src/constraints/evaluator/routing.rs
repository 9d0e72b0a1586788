//! Circuits and routes, each by a walk.

use super::Evaluator;
use crate::constraints::{AccumulationRule, RoutesRule, TourRule, TravelRule};
use crate::var::IntVar;

impl Evaluator<'_> {
    /// The place to which each link leads, if all lead to one.
    fn places(&self, links: &[IntVar]) -> Option<Vec<usize>> {
        links.iter().map(|&link| self.index(link, links.len())).collect()
    }

    pub(super) fn circuit(&self, successors: &[IntVar], spans: bool) -> bool {
        let Some(next) = self.places(successors) else { return false };
        let visited: Vec<_> = (0..next.len()).filter(|&node| next[node] != node).collect();
        let closes_after_all = |&first: &usize| {
            let walk = std::iter::successors(Some(next[first]), |&node| Some(next[node]));
            walk.take(visited.len()).position(|node| node == first) == Some(visited.len() - 1)
        };
        (!spans || visited.len() == next.len()) && visited.first().is_none_or(closes_after_all)
    }

    pub(super) fn tour(&self, rule: &TourRule) -> bool {
        let arcs = rule.successors.iter().zip(rule.costs.iter());
        let costs = arcs.map(|(&next, costs)| i128::from(costs[self.int(next) as usize]));
        self.circuit(&rule.successors, true) && costs.sum::<i128>() == self.wide(rule.total)
    }

    pub(super) fn routes(&self, rule: &RoutesRule) -> bool {
        let (Some(next), Some(previous)) = (self.places(&rule.next), self.places(&rule.previous))
        else {
            return false;
        };
        let (mut routes, mut visited) = (0, 1);
        for first in (1..next.len()).filter(|&stop| previous[stop] == 0) {
            // No stop comes twice, as each is entered from its one previous place.
            let mut stop = first;
            while next[stop] != 0 && previous[next[stop]] == stop {
                (stop, visited) = (next[stop], visited + 1);
            }
            if next[stop] != 0 {
                return false;
            }
            (routes, visited) = (routes + 1, visited + 1);
        }
        for (stop, &is_visited) in rule.visited.iter().enumerate().skip(1) {
            if (self.int(is_visited) == 0) != (next[stop] == stop && previous[stop] == stop) {
                return false;
            }
            visited += usize::from(self.int(is_visited) == 0);
        }
        visited == next.len() && routes == self.int(rule.vehicles)
    }

    pub(super) fn accumulation(&self, rule: &AccumulationRule) -> bool {
        let Some(previous) = self.places(&rule.previous) else { return false };
        let arrival = |from: usize, to: usize| {
            self.wide(rule.levels[from]) + i128::from(rule.steps[from][to])
        };
        (1..previous.len()).all(|stop| {
            let ((low, high), level) = (rule.limits[stop], self.int(rule.levels[stop]));
            let reached =
                if previous[stop] == stop { low.into() } else { arrival(previous[stop], stop) };
            reached.max(low.into()) == level.into()
                && level <= high
                && (self.int(rule.next[stop]) != 0 || arrival(stop, 0) <= rule.limits[0].1.into())
        })
    }

    pub(super) fn travel(&self, rule: &TravelRule) -> bool {
        let Some(next) = self.places(&rule.next) else { return false };
        let onward = (1..next.len()).map(|stop| rule.costs[stop][next[stop]]);
        let firsts = (1..next.len()).filter(|&stop| self.int(rule.previous[stop]) == 0);
        let costs = onward.chain(firsts.map(|stop| rule.costs[0][stop]));
        costs.map(i128::from).sum::<i128>() == self.wide(rule.total)
    }
}
