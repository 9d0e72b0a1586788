//! Turns each constraint of a program into a [`Rule`], and checks that its arrays fit together.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::rule::{Call, Guard, Linear, Relation, Rule, Test};
use super::variables::View;
use crate::flatzinc::error::{Error, Result};
use crate::flatzinc::predicate::{Comparison, Global, Predicate, Reification};
use crate::flatzinc::program::{Constraint, Program, Span, Strength, Value};

/// What is wrong with a constraint's arguments.
type Fault = &'static str;

const UNEQUAL_LENGTHS: Fault = "this constraint's arrays differ in length";

pub fn lower(program: &Program) -> Result<Vec<Rule>> {
    let mut lowering = Lowering { program, arrays: FxHashMap::default() };
    let mut rules = Vec::with_capacity(program.constraints.len());
    for constraint in &program.constraints {
        rules.push(lowering.rule(constraint).map_err(|fault| Error::at(constraint.offset, fault))?);
    }
    Ok(rules)
}

struct Lowering<'a> {
    program: &'a Program<'a>,
    /// Globals that name the same array share one copy of it.
    arrays: FxHashMap<Span, Rc<[View]>>,
}

impl<'a> Lowering<'a> {
    fn rule(&mut self, constraint: &Constraint) -> std::result::Result<Rule, Fault> {
        let all = self.program.slice(constraint.arguments);
        let (guard, arguments) = match (constraint.reification, all) {
            (Reification::None, _) | (_, []) => (Guard::ALWAYS, all),
            (reification, [arguments @ .., last]) => (
                Guard { literal: scalar(*last), is_exact: reification == Reification::Full },
                arguments,
            ),
        };
        let weighted = |weights: &'static [i64]| weights.iter().copied().zip(self.views(arguments));
        let mut test = match constraint.predicate {
            Predicate::Compare(comparison) => compare(weighted(&[1, -1]), comparison)?,
            Predicate::Plus => compare(weighted(&[1, 1, -1]), Comparison::Equal)?,
            Predicate::Linear(comparison) => self.weighted_sum(arguments, comparison)?,
            Predicate::Member => self.member(arguments),
            Predicate::Clause => {
                let negative = self.views(&arguments[1..]).map(View::not);
                Test::Any(self.views(&arguments[..1]).chain(negative).collect())
            }
            Predicate::And => Test::All(self.views(arguments).collect()),
            Predicate::Or => Test::Any(self.views(arguments).collect()),
            Predicate::Xor => Test::Odd(self.views(arguments).collect()),
            Predicate::Global(global) => {
                let call = self.call(global, constraint.strength, arguments);
                return check_shape(&call).map(|()| Rule::Call(call));
            }
        };
        if let Test::Linear(linear) = &mut test {
            linear.wants_domain = constraint.strength == Some(Strength::Domain);
        }
        Ok(Rule::Guarded(guard, test))
    }

    /// The scalars and the arrays' elements in `arguments`, one after another.
    fn views(&self, arguments: &'a [Value]) -> impl Iterator<Item = View> {
        arguments
            .iter()
            .flat_map(|argument| self.program.elements_of(argument))
            .map(|&value| scalar(value))
    }

    fn weighted_sum(
        &self,
        arguments: &'a [Value],
        comparison: Comparison,
    ) -> std::result::Result<Test, Fault> {
        let (weights, terms) =
            (self.program.elements_of(&arguments[0]), self.program.elements_of(&arguments[1]));
        if weights.len() != terms.len() {
            return Err(UNEQUAL_LENGTHS);
        }
        let left =
            weights.iter().zip(terms).map(|(&weight, &term)| (scalar(weight).offset, scalar(term)));
        compare(left.chain([(-1, scalar(arguments[2]))]), comparison)
    }

    fn member(&self, arguments: &[Value]) -> Test {
        let &[value, Value::Set(id)] = arguments else { unreachable!("the reader checks types") };
        let (view, set) = (scalar(value), &self.program.sets[id as usize]);
        match view.variable() {
            Some(variable) => Test::Member(variable, set.clone()),
            None => Test::constant(set.contains(view.offset)),
        }
    }

    fn call(&mut self, global: Global, strength: Option<Strength>, arguments: &[Value]) -> Call {
        let mut call = Call { strength, ..Call::new(global, Vec::new(), Vec::new()) };
        for &argument in arguments {
            match argument {
                Value::Array(span) => {
                    let views =
                        || self.program.slice(span).iter().map(|&value| scalar(value)).collect();
                    call.arrays.push(self.arrays.entry(span).or_insert_with(views).clone());
                }
                Value::Set(id) => call.sets.push(self.program.sets[id as usize].clone()),
                _ => call.scalars.push(scalar(argument)),
            }
        }
        call
    }
}

fn scalar(value: Value) -> View {
    View::of_value(value).expect("the reader checks types")
}

/// Compares a weighted sum with 0.
fn compare(
    terms: impl Iterator<Item = (i64, View)>,
    comparison: Comparison,
) -> std::result::Result<Test, Fault> {
    let (sign, relation, constant) = match comparison {
        Comparison::Equal => (1, Relation::Equal, 0),
        Comparison::NotEqual => (1, Relation::NotEqual, 0),
        Comparison::AtMost => (1, Relation::AtMost, 0),
        Comparison::Below => (1, Relation::AtMost, -1),
        Comparison::AtLeast => (-1, Relation::AtMost, 0),
        Comparison::Above => (-1, Relation::AtMost, -1),
    };
    let linear = Linear::new(terms.map(|(weight, view)| (sign * weight, view)), relation, constant);
    linear.map(Test::Linear).ok_or("the constants of this sum overflow 128-bit arithmetic")
}

fn check_shape(call: &Call) -> std::result::Result<(), Fault> {
    let length = |array: usize| call.arrays[array].len();
    let equal_from = |first: usize| {
        let are_equal = call.arrays[first..].iter().all(|array| array.len() == length(first));
        (are_equal, UNEQUAL_LENGTHS)
    };
    let (fits, fault) = match call.global {
        Global::Cumulative | Global::Disjunctive | Global::StrictDisjunctive => equal_from(0),
        Global::NoOverlap | Global::StrictNoOverlap => equal_from(0),
        Global::Cardinality => equal_from(1),
        Global::BinPacking if call.arrays[2].iter().any(|weight| weight.offset < 0) => {
            (false, "the weights must not be negative")
        }
        Global::BinPacking => equal_from(1),
        Global::Table => (
            length(0) > 0 && length(1) % length(0) == 0,
            "the rows must have a cell for each variable",
        ),
        Global::Regular => (
            is_automaton(call),
            "the transitions must lead from each state and symbol to a state or to 0",
        ),
        _ => return Ok(()),
    };
    if fits { Ok(()) } else { Err(fault) }
}

fn is_automaton(call: &Call) -> bool {
    let (cells, symbols) = (call.arrays[1].len() as u64, call.sets[0].size());
    let states = cells.checked_div(symbols).unwrap_or(0) as i64;
    cells.checked_rem(symbols) == Some(0)
        && (1..=states).contains(&call.scalars[0].offset)
        && call.arrays[1].iter().all(|target| (0..=states).contains(&target.offset))
}
