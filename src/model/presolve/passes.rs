//! The passes, and the order in which they run.

use super::problem::Problem;
use super::{counts, distances, fold, settle, tabulate};
use crate::var::IntVar;

/// Which passes run. Any choice of them is sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Passes {
    /// Turns rules on one variable into domains, and equations of two into views.
    pub(crate) simplify: bool,
    /// Lets that add a variable `t`, so as to make both sides of `2x = 3y` views of it.
    pub(crate) add_parameters: bool,
    /// Gives equal tests one Boolean.
    pub(crate) merge_tests: bool,
    /// Folds a hidden Boolean into the one clause that uses it, and drops one that nothing uses.
    pub(crate) fold_clauses: bool,
    /// Turns a sum of hidden tests for one value into a count.
    pub(crate) make_counts: bool,
    /// Joins counts over the same variables into a global cardinality.
    pub(crate) join_counts: bool,
    /// Makes one rule of the absolute value of a hidden difference.
    pub(crate) fuse_distances: bool,
    /// Turns equations that ask for domain consistency into tables.
    pub(crate) tabulate: bool,
    /// Replaces a hidden Boolean for `x = 3` by that fact, as the problem is compacted.
    pub(crate) inline_facts: bool,
    /// Tells a weighted sum of Booleans what the open choices among them can add, in the flat model.
    pub(crate) price_choices: bool,
}

impl Passes {
    pub(crate) const ALL: Self = Self::every(true);
    pub(crate) const NONE: Self = Self::every(false);
    /// Those that need no hidden variable and add no variable.
    pub(crate) const KEEPING_VARIABLES: Self =
        Self { simplify: true, merge_tests: true, join_counts: true, ..Self::AFTER_COMPACTING };
    /// What is left to do for a model that was made of a presolved problem.
    pub(crate) const AFTER_COMPACTING: Self = Self { price_choices: true, ..Self::NONE };

    const fn every(is_on: bool) -> Self {
        Self {
            simplify: is_on,
            add_parameters: is_on,
            merge_tests: is_on,
            fold_clauses: is_on,
            make_counts: is_on,
            join_counts: is_on,
            fuse_distances: is_on,
            tabulate: is_on,
            inline_facts: is_on,
            price_choices: is_on,
        }
    }
}

impl Problem {
    /// Runs the passes. The variables beneath `visible` views remain, and the combinations of
    /// values that they take in solutions stay the same. Other variables may go.
    pub(crate) fn presolve(&mut self, passes: Passes, visible: &[IntVar]) {
        self.variables.may_add_roots = passes.add_parameters;
        settle::settle(self, passes.simplify, passes.merge_tests);
        if self.stop.is_due() {
            return;
        }
        let variables = self.variables.len();
        if passes.fold_clauses || passes.make_counts {
            fold::fold(self, visible, passes.fold_clauses, passes.make_counts);
        }
        // The totals of new counts are mostly other variables, or only bounded.
        if self.variables.len() > variables {
            settle::settle(self, passes.simplify, passes.merge_tests);
        }
        if passes.join_counts {
            counts::join(self);
        }
        if passes.fuse_distances {
            distances::fuse(self, visible);
        }
        if passes.tabulate {
            tabulate::tabulate(self, visible);
        }
        self.entries.retain(|entry| !entry.is_void());
    }
}
