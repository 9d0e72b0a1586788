//! Turns floats that depend on integers alone into integers, with no rounding.
//!
//! Such a float is always a whole multiple of some `1 / d`, so an integer variable can be its
//! numerator. The denominators spread from the integers: an equation gives one to its last float
//! that has none, and a function to its result. A float that they never reach is continuous, and the
//! file is refused.

mod integers;
mod literal;
mod relation;
pub mod signature;

use std::collections::BTreeMap;

pub use integers::FloatRanges;
pub use relation::REMEDY;

use crate::flatzinc::error::{Error, Result};
use crate::flatzinc::program::{Constraint, Goal, Program, Value, VariableId};
use crate::random::{QuickMap, QuickSet};
use integers::{Integers, Overflow};
use relation::{Relation, Sum};

/// What a file says about floats.
#[derive(Default)]
pub struct Floats {
    pub variables: BTreeMap<VariableId, Declaration>,
    pub constraints: Vec<Constraint>,
}

pub struct Declaration {
    pub offset: usize,
    /// The domains of the variable and of its aliases.
    pub domains: Vec<FloatRanges>,
}

fn too_fine(offset: usize) -> impl Fn(Overflow) -> Error {
    let remedy = "round the constants to fewer digits, or scale the quantities to whole numbers";
    move |Overflow| Error::at(offset, format_args!("these floats need more than 64 bits: {remedy}"))
}

impl Floats {
    /// Leaves `program` with the same solutions and no float variable.
    pub fn restate(self, program: &mut Program) -> Result<()> {
        let relations = self.constraints.iter().map(|constraint| Relation::of(constraint, program));
        let mut relations = relations.collect::<Result<Vec<_>>>()?;
        let mut integers = Integers::new(program);
        self.spread(&mut relations, &mut integers)?;
        let is_continuous = |(id, _): &(&VariableId, _)| !integers.denominators.contains_key(id);
        if let Some((_, declaration)) = self.variables.iter().find(is_continuous) {
            let fault = "csp supports only floats that are computed from integers";
            return Err(Error::at(declaration.offset, format_args!("{fault}: {REMEDY}")));
        }
        for (relation, constraint) in relations.into_iter().zip(&self.constraints) {
            let Relation::Sum(sum) = relation else { unreachable!("every operand is known") };
            integers.offset = constraint.offset;
            integers.state_sum(sum).map_err(too_fine(constraint.offset))?;
        }
        restate_goal(&mut integers).map_err(too_fine(0))?;
        let Integers { program, denominators, .. } = integers;
        program.denominators = denominators;
        Ok(())
    }

    /// Finds every denominator that can be found, and turns each function into an equation.
    fn spread(&self, relations: &mut [Relation], integers: &mut Integers) -> Result<()> {
        for (&id, Declaration { offset, domains }) in &self.variables {
            integers.define_by_values(id, domains).map_err(too_fine(*offset))?;
        }
        let mut watchers = QuickMap::<VariableId, Vec<usize>>::default();
        let mut pending = Vec::new();
        for (at, relation) in relations.iter().enumerate() {
            let inputs: QuickSet<_> = match relation {
                Relation::Sum(sum) if !sum.is_equation() => QuickSet::default(),
                Relation::Sum(sum) => {
                    sum.terms.iter().filter_map(|term| integers.pending(term.1)).collect()
                }
                Relation::Function(function) => {
                    let operands = function.operands.iter();
                    let floats = operands.flat_map(|operand| integers.program.elements_of(operand));
                    floats.filter_map(|&float| integers.pending(float)).collect()
                }
            };
            inputs.iter().for_each(|&id| watchers.entry(id).or_default().push(at));
            pending.push(inputs.len());
        }
        let mut queue: Vec<_> = (0..relations.len()).rev().filter(|&at| pending[at] <= 1).collect();
        while let Some(at) = queue.pop() {
            integers.offset = self.constraints[at].offset;
            let too_fine = too_fine(integers.offset);
            if let (Relation::Function(function), 0) = (&relations[at], pending[at]) {
                relations[at] =
                    Relation::Sum(integers.state_function(function).map_err(&too_fine)?);
            }
            let Relation::Sum(sum) = &relations[at] else { continue };
            let Some(id) = self.solve(sum, integers).map_err(too_fine)? else { continue };
            for watcher in watchers.remove(&id).unwrap_or_default() {
                pending[watcher] -= 1;
                if pending[watcher] <= 1 {
                    queue.push(watcher);
                }
            }
        }
        Ok(())
    }

    /// Gives a denominator to the one float of an equation that has none, and returns that float.
    fn solve(
        &self,
        sum: &Sum,
        integers: &mut Integers,
    ) -> std::result::Result<Option<VariableId>, Overflow> {
        let unknown = sum.terms.iter().find_map(|&(_, value)| integers.pending(value));
        let Some(id) = unknown.filter(|_| sum.is_equation()) else { return Ok(None) };
        let (own, others): (Vec<_>, Vec<_>) =
            sum.terms.iter().partition(|(_, value)| *value == Value::FloatVariable(id));
        let divisor: num::BigRational = own.into_iter().map(|(weight, _)| -weight).sum();
        if num::Zero::is_zero(&divisor) {
            return Ok(None);
        }
        let terms = others.into_iter().map(|(weight, value)| (weight / &divisor, *value));
        integers.define(id, terms, &self.variables[&id].domains).map(|()| Some(id))
    }
}

/// Optimises a float by its numerator.
fn restate_goal(integers: &mut Integers) -> std::result::Result<(), Overflow> {
    let (goal, objective): (fn(Value) -> Goal, _) = match integers.program.goal {
        Goal::Satisfy => return Ok(()),
        Goal::Minimize(objective) => (Goal::Minimize, objective),
        Goal::Maximize(objective) => (Goal::Maximize, objective),
    };
    if let Value::Float(_) | Value::FloatVariable(_) = objective {
        let (numerator, denominator) = integers.fraction(objective)?;
        integers.program.goal = goal(numerator);
        integers.program.objective_denominator = Some(denominator);
    }
    Ok(())
}
