//! Conflict-driven search: decide, propagate, and at a conflict learn a clause and jump back.
//!
//! This is *lazy clause generation*; docs/architecture.md follows one conflict through it.
//! [`Learner`] is the loop; when to restart it and what to assume is up to the members of a portfolio
//! that use it. It decides by the model's branchers, or takes the atom most active in recent conflicts
//! (VSIDS), with its phase from the best solution or else as it last was.
//!
//! # How each rule explains itself
//!
//! Decompositions stop at about 8 million literals in all. A rule that finds no room keeps its plain
//! propagator, with the domains of its scope as its reason. Matching, edge finding and reachability
//! skip more and more of their runs while they remove nothing.
//!
//! | rule | under learning |
//! |---|---|
//! | sums | the other terms' bounds, weakened by the slack |
//! | `x = y`, `element` of variables, extrema, `abs`, products of what is not negative | bounds; an equation also mirrors holes in a range of up to 512 |
//! | `place = 6 * slot + room`, up to 1,024 pairs | also clauses, which are domain consistent |
//! | `div` and `modulo` by a positive constant, of what is not negative | a sum |
//! | other arithmetic, and closures too large for a table | the domains of the scope |
//! | all-different | the value that was taken; Hall sets, or Hall intervals past 4,096 values; in a permutation, a clause for each value |
//! | `element` of constants, tables, `regular`, `inverse`, membership, parity | clauses |
//! | lexicographic order, value precedence | chains of Booleans |
//! | `count`, `global_cardinality`, `bin_packing`, `exact_cover` | sums of Booleans |
//! | `cumulative` | the few tasks that fill the resource at one time |
//! | `disjunctive` | an order literal for a pair, with edge finding and detectable precedences |
//! | `no_overlap_2d` | four Booleans for each pair, and a `cumulative` along each axis |
//! | circuits and routes | the arcs of a chain, or those missing out of a set of nodes; the Held-Karp bound stays with the plain search |

mod activity;
mod analysis;
mod decisions;
mod factory;
mod hook;
mod learner;
mod minimization;
mod races;
mod sharing;
#[cfg(test)]
mod tests;

pub(crate) use decisions::Guidance;
pub(crate) use factory::{LearnerFactory, Presolve};
pub(crate) use hook::LearnerHook;
pub(crate) use learner::{Answer, Budget, Learner};
pub(crate) use races::Races;
pub(crate) use sharing::ClauseSharing;
