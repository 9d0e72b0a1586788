//! A list of variables to branch on, which forgets the fixed ones until the search backtracks.

use crate::store::{Cell, Store};
use crate::var::VarId;

#[derive(Clone)]
pub(super) struct Candidates {
    vars: Vec<VarId>,
    /// How many, kept at the front, are known to be fixed.
    fixed: Cell,
    /// How many open variables one choice compares.
    window: usize,
    /// The open variables that it has compared so far.
    pub(super) comparisons: u64,
}

impl Candidates {
    /// The most comparisons on the way to a leaf, so that a huge model is not searched in
    /// quadratic time. Up to 4,096 variables are all compared.
    const COMPARISONS: usize = 1 << 24;

    pub(super) fn new(store: &mut Store, vars: Vec<VarId>) -> Self {
        let window = (Self::COMPARISONS / vars.len().max(1)).max(16);
        Self { vars, fixed: store.add_cells([0]).at(0), window, comparisons: 0 }
    }

    /// Every open variable, among some fixed ones.
    #[inline]
    pub(super) fn remaining(&self, store: &Store) -> &[VarId] {
        &self.vars[store.get(self.fixed) as usize..]
    }

    /// The open variable with the lowest key, which is given a variable and its size.
    #[inline(always)]
    pub(super) fn best(
        &mut self,
        store: &mut Store,
        key: impl Fn(VarId, u64) -> u64,
    ) -> Option<VarId> {
        let start = store.get(self.fixed) as usize;
        let (mut fixed, mut best) = (start, (u64::MAX, VarId::ZERO));
        for at in start..self.vars.len() {
            let id = self.vars[at];
            let domain = store.domain(id);
            if domain.is_fixed() {
                self.vars.swap(at, fixed);
                fixed += 1;
            } else if at - fixed == self.window {
                break;
            } else {
                let key = key(id, domain.size());
                best = if key < best.0 { (key, id) } else { best };
            }
        }
        self.comparisons += (self.vars.len() - fixed).min(self.window) as u64;
        if fixed > start {
            store.set(self.fixed, fixed as u64);
        }
        (best.1 != VarId::ZERO).then_some(best.1)
    }

    /// On level 0, brings the variables with the lowest keys into the window.
    pub(super) fn sort(&mut self, store: &Store, key: impl Fn(VarId, u64) -> u64) {
        if self.vars.len() > self.window {
            let fixed = store.get(self.fixed) as usize;
            self.vars[fixed..].sort_by_cached_key(|&id| key(id, store.domain(id).size()));
        }
    }
}
