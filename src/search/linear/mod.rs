//! A model's rules as linear inequalities, as far as they can be written so.
//!
//! The columns are variables, and facts as 0 or 1. Every solution keeps every inequality, but the
//! inequalities may allow more: a rule that has no good linear form is left out. So is a row with a
//! coefficient above 2^28, or a variable beyond 2^31.
//!
//! | rule | as inequalities |
//! |---|---|
//! | sums, clauses, membership, parities of up to three facts | exactly; under a condition, with a *big M* |
//! | `all_different` and its kin, `inverse`, `circuit` | an assignment; a circuit's costs too, and its subtours as cuts |
//! | Booleans for `x = y` | transitivity, for the relaxation |
//! | `count`, `global_cardinality`, `bin_packing`, `exact_cover`, alternatives | sums of facts |
//! | `element`, tables of up to 4,096 entries | the values' supports, or the rows that are forbidden |
//! | extrema, `abs`, products, division by a constant | their envelopes |

mod column;
mod equalities;
mod expression;
mod links;
mod objective;
mod rules;
mod system;

pub(crate) use column::Column;
pub(crate) use expression::Expression;
pub(crate) use objective::Objective;
pub(crate) use system::{Arcs, Inequality, System};
