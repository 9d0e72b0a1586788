//! Neighbourhoods of routes: a few stretches of consecutive stops are set free, and can trade places.

use super::choices::part;
use crate::constraints::Rule;
use crate::random::Random;
use crate::var::{IntVar, VarId};

/// The successors of each circuit, and of each set of routes from a depot.
pub(super) struct Routes(Vec<Vec<IntVar>>);

impl Routes {
    /// More stretches allow more moves, and leave each shorter.
    const MOST_STRETCHES: usize = 4;

    pub(super) fn new<'a>(rules: impl Iterator<Item = &'a Rule>) -> Self {
        let successors = |rule: &Rule| match rule {
            Rule::Circuit(rule) => Some(rule.successors.clone()),
            Rule::Routes(rule) => Some(rule.next.clone()),
            Rule::Tour(rule) => Some(rule.successors.clone()),
            _ => None,
        };
        Self(rules.filter_map(successors).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The successors that stay. A stop that is not visited is as likely to be freed as any.
    pub(super) fn kept(&self, size: f64, values: &[i64], random: &mut Random) -> Vec<VarId> {
        let mut kept = Vec::new();
        for successors in self.0.iter().filter(|successors| !successors.is_empty()) {
            let next =
                |stop: usize| successors[stop].apply(values[successors[stop].id.index()]) as usize;
            let (stops, count) = (successors.len(), part(size, successors.len()));
            let mut is_free: Vec<bool> =
                (0..stops).map(|stop| next(stop) == stop && random.index(stops) < count).collect();
            let visited: Vec<usize> = (0..stops).filter(|&stop| next(stop) != stop).collect();
            let stretches = 1 + random.index(Self::MOST_STRETCHES);
            for _ in 0..stretches {
                let first = visited.get(random.index(visited.len())).copied();
                let stretch = std::iter::successors(first, |&stop| Some(next(stop)));
                stretch
                    .take(part(size, visited.len()).div_ceil(stretches))
                    .for_each(|stop| is_free[stop] = true);
            }
            kept.extend((0..stops).filter(|&stop| !is_free[stop]).map(|stop| successors[stop].id));
        }
        kept
    }
}
