//! Checks a constraint against brute force, on seeded random cases.
//!
//! Draw the constraint's arguments from a [`Case`], and say what it means as a test on values:
//!
//! ```
//! use csp::all_different;
//! use csp::testing::{Claim, Rule, check};
//!
//! check(|case| {
//!     let (x, y) = (case.int(), case.int());
//!     Rule::new(all_different([x, y]), Claim::Domain, move |at| at.int(x) != at.int(y))
//! });
//! ```
//!
//! Each case is searched at random, jumping back any number of levels. At every node:
//!
//! - no solution has been lost, and no assignment that breaks the rule is accepted;
//! - the [`Claim`]ed consistency has been reached;
//! - no propagator has anything left to remove, and one that is entailed can no longer be broken;
//! - the domains are those of a copy of the search that has never backtracked;
//! - no propagator reads or narrows a variable that it does not watch.
//!
//! The constraint is also searched as a learning search would post it.
//! Each [reason](crate::Propagator::explain) that it gives, for a
//! change, a weaker fact or a conflict, must have been true at the time and rule out no solution.
//!
//! A constraint may refuse a case with [`Error::Overflow`](crate::Error::Overflow), but only if
//! the case holds a value beyond 2<sup>30</sup>.

mod case;
mod oracle;
mod reasons;
#[cfg(test)]
mod tests;
mod trial;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use case::Case;
pub use oracle::Assignment;

use crate::constraints::Constraint;

/// How much a constraint promises to remove.
///
/// Strength is not checked in cases that use one variable twice or that begin with domains too
/// large to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// Only right answers. What it removes may depend on its earlier runs, as when it improves an
    /// estimate a little each time, so fixpoints and undo are not checked.
    Sound,
    /// It rejects an assignment that breaks the rule once every variable is fixed.
    Checking,
    /// Forward checking: when one variable is open, each of its values is a solution.
    Value,
    /// Each bound is part of a solution in which the others take integers between their bounds.
    Bounds,
    /// Each value is part of a solution.
    Domain,
}

/// A constraint, with what it means and what it promises.
pub struct Rule {
    constraint: Constraint,
    claim: Claim,
    meaning: Box<dyn Fn(&Assignment) -> bool>,
}

impl Rule {
    /// `meaning` says whether an assignment satisfies the constraint. Values come close to the
    /// limits of `i64`, so let it compute with [`Assignment::wide`].
    pub fn new(
        constraint: impl Into<Constraint>,
        claim: Claim,
        meaning: impl Fn(&Assignment) -> bool + 'static,
    ) -> Self {
        Self { constraint: constraint.into(), claim, meaning: Box::new(meaning) }
    }
}

/// Checks the rules that `draw` makes from 400 cases.
///
/// # Panics
///
/// At the first fault, with the case, its seed and the decisions that led there.
#[track_caller]
pub fn check(draw: impl Fn(&mut Case) -> Rule) {
    check_seeds(0..400, draw);
}

/// As [`check`], on the cases with the given seeds: more of them, or the one that failed.
#[track_caller]
pub fn check_seeds(seeds: Range<u64>, draw: impl Fn(&mut Case) -> Rule) {
    if let Some(report) = first_fault(seeds, draw) {
        panic!("{report}");
    }
}

fn first_fault(mut seeds: Range<u64>, draw: impl Fn(&mut Case) -> Rule) -> Option<String> {
    seeds.find_map(|seed| {
        let mut case = Case::new(seed);
        let rule = draw(&mut case);
        let outcome = catch_unwind(AssertUnwindSafe(|| trial::run(&case, &rule, seed)));
        let fault = outcome.unwrap_or_else(|_| Err("it panicked".into())).err()?;
        Some(format!("seed {seed}: {fault}\n  constraint: {:?}\n{case}", rule.constraint))
    })
}
