//! States each constraint of a program as one of the library's rules.
//!
//! The program's variable `i` is the problem's variable `i + 1`, since 0 is that of the constants.

use super::globals::Globals;
use super::values::{Fault, UNEQUAL_LENGTHS, number, scalar, scalars};
use crate::constraints::{self, GuardedRule, Row, Test};
use crate::fact::Fact;
use crate::flatzinc::error::{Error, Result};
use crate::flatzinc::predicate::{Comparison, Global, Predicate, Reification};
use crate::flatzinc::program::{Constraint, Program, Strength, Value};
use crate::model::{Entry, Problem};
use crate::propagation::{RuleId, Stop};
use crate::var::IntVar;

/// What the later steps need to know of a program's constraints. Each list is in order of position.
pub struct Notes {
    /// The all-different constraints that ask for no strength.
    pub unannotated: Vec<RuleId>,
    /// Where each constraint stands in the file.
    pub offsets: Vec<u32>,
}

/// Takes the domains and the constraints out of `program`.
pub fn lower(program: &mut Program) -> Result<(Problem, Notes)> {
    let domains = std::mem::take(&mut program.domains).into_iter().map(|it| it.values).collect();
    let constraints = std::mem::take(&mut program.constraints);
    let mut globals = Globals::new(program, domains, &constraints);
    let (mut entries, mut implied) = (Vec::with_capacity(constraints.len()), Vec::new());
    let mut unannotated = Vec::new();
    for (constraint, origin) in constraints.iter().zip(0..) {
        let rule = match constraint.predicate {
            Predicate::Global(global) => {
                if global == Global::AllDifferent && constraint.strength.is_none() {
                    unannotated.push(origin);
                }
                globals.rule(global, constraint).inspect(|rule| {
                    let matching = Globals::implied_matching(rule, constraint.strength);
                    implied.extend(matching.map(|rule| Entry { rule, origin }));
                })
            }
            _ => guarded(constraint, program).map(Into::into),
        };
        entries.push(Entry {
            rule: rule.map_err(|fault| Error::at(constraint.offset, fault))?,
            origin,
        });
    }
    let offsets = constraints.iter().map(|constraint| constraint.offset as u32).collect();
    drop(constraints);
    entries.reserve_exact(implied.len());
    entries.append(&mut implied);
    Ok((
        Problem::new(globals.domains.into_iter(), entries, Stop::default()),
        Notes { unannotated, offsets },
    ))
}

/// The rule for a constraint that is not a global one.
pub fn guarded(
    constraint: &Constraint,
    program: &Program,
) -> std::result::Result<GuardedRule, Fault> {
    let is_true = |view: IntVar| Fact::at_least(view, 1);
    let all = program.slice(constraint.arguments);
    let (guard, arguments) = match (constraint.reification, all) {
        (Reification::None, _) | (_, []) => (Fact::TRUE, all),
        (_, [arguments @ .., last]) => (is_true(scalar(*last)), arguments),
    };
    let weighted =
        |weights: &'static [i64]| weights.iter().copied().zip(scalars(program, arguments));
    let literals = |arguments| scalars(program, arguments).map(is_true);
    let mut test = match constraint.predicate {
        Predicate::Compare(comparison) => compare(weighted(&[1, -1]), comparison)?,
        Predicate::Plus => compare(weighted(&[1, 1, -1]), Comparison::Equal)?,
        Predicate::Linear(comparison) => weighted_sum(program, arguments, comparison)?,
        Predicate::Member => member(program, arguments),
        Predicate::Clause => {
            let negative = literals(&arguments[1..]).map(|literal| !literal);
            Test::Any(literals(&arguments[..1]).chain(negative).collect())
        }
        Predicate::And => Test::All(literals(arguments).collect()),
        Predicate::Or => Test::Any(literals(arguments).collect()),
        Predicate::Xor => Test::Odd(literals(arguments).collect()),
        Predicate::Global(_) => unreachable!("a global constraint has no guard"),
    };
    if let Test::Linear(row) = &mut test {
        row.wants_domain = constraint.strength == Some(Strength::Domain);
    }
    Ok(GuardedRule { guard, is_exact: constraint.reification == Reification::Full, test })
}

fn weighted_sum(
    program: &Program,
    arguments: &[Value],
    comparison: Comparison,
) -> std::result::Result<Test, Fault> {
    let [weights, terms] = [0, 1].map(|at| program.elements_of(&arguments[at]));
    if weights.len() != terms.len() {
        return Err(UNEQUAL_LENGTHS);
    }
    let left = weights.iter().zip(terms).map(|(&weight, &term)| (number(weight), scalar(term)));
    compare(left.chain([(-1, scalar(arguments[2]))]), comparison)
}

fn member(program: &Program, arguments: &[Value]) -> Test {
    let (view, set) = (scalar(arguments[0]), &program.set(arguments[1]).values);
    match view.constant() {
        Some(value) => Test::constant(set.contains(value)),
        None => Test::Member(view.id, set.clone()),
    }
}

/// Compares a weighted sum with 0.
fn compare(
    terms: impl Iterator<Item = (i64, IntVar)>,
    comparison: Comparison,
) -> std::result::Result<Test, Fault> {
    use constraints::Comparison::{AtMost, Equal, NotEqual};
    let (sign, comparison, constant) = match comparison {
        Comparison::Equal => (1, Equal, 0),
        Comparison::NotEqual => (1, NotEqual, 0),
        Comparison::AtMost => (1, AtMost, 0),
        Comparison::Below => (1, AtMost, -1),
        Comparison::AtLeast => (-1, AtMost, 0),
        Comparison::Above => (-1, AtMost, -1),
    };
    let row = Row::new(terms.map(|(weight, view)| (sign * weight, view)), comparison, constant);
    row.map(Test::Linear).ok_or("the constants of this sum overflow 128-bit arithmetic")
}
