//! The solutions that have been given out, by the values that tell them apart.

use std::collections::HashSet;

use crate::solver::Query;

#[derive(Default)]
pub(in crate::solver) struct Seen(HashSet<Vec<i64>>);

impl Seen {
    fn key(query: &Query, values: &[i64]) -> Vec<i64> {
        match &query.options.projection {
            Some(vars) => vars.iter().map(|id| values[id.index()]).collect(),
            None => values.to_vec(),
        }
    }

    /// Returns whether a solution is new.
    pub(in crate::solver) fn insert(&mut self, query: &Query, values: &[i64]) -> bool {
        self.0.insert(Self::key(query, values))
    }

    /// Returns whether a solution was here. It must not come again.
    pub(in crate::solver) fn remove(&mut self, query: &Query, values: &[i64]) -> bool {
        !self.0.is_empty() && self.0.remove(&Self::key(query, values))
    }
}
