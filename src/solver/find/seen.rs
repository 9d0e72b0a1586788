//! The solutions that have been given out, by the values that tell them apart.

use std::collections::HashSet;

use smallvec::SmallVec;

use crate::solver::Query;

#[derive(Default)]
pub(in crate::solver) struct Seen {
    /// Hashing these two would be a twentieth of a test for uniqueness.
    first: SmallVec<[Vec<i64>; 2]>,
    rest: HashSet<Vec<i64>>,
}

impl Seen {
    fn key(query: &Query, values: &[i64]) -> Vec<i64> {
        match &query.options.projection {
            Some(vars) => vars.iter().map(|id| values[id.index()]).collect(),
            None => values.to_vec(),
        }
    }

    /// Returns whether a solution is new.
    pub(in crate::solver) fn insert(&mut self, query: &Query, values: &[i64]) -> bool {
        let key = Self::key(query, values);
        if self.first.contains(&key) {
            return false;
        } else if self.first.len() == self.first.inline_size() || !self.rest.is_empty() {
            return self.rest.insert(key);
        }
        self.first.push(key);
        true
    }

    /// Returns whether a solution was here. It must not come again.
    pub(in crate::solver) fn remove(&mut self, query: &Query, values: &[i64]) -> bool {
        if self.first.is_empty() && self.rest.is_empty() {
            return false;
        }
        let key = Self::key(query, values);
        let early = self.first.iter().position(|first| *first == key);
        early.map(|at| self.first.swap_remove(at)).is_some() || self.rest.remove(&key)
    }
}
