//! A constraint on floats, as one of the two kinds that can be restated.

use num::{BigRational, One, Zero};

use super::literal;
use crate::flatzinc::error::{Error, Result};
use crate::flatzinc::predicate::{Comparison, Global, Predicate, Reification};
use crate::flatzinc::program::{Constraint, Program, Value};

/// What a user can do about floats that integers cannot state.
pub const REMEDY: &str = "use `div` to divide integers, or scale the quantities to whole numbers";

pub enum Relation {
    Sum(Sum),
    Function(Function),
}

/// A weighted sum of variables and constants, compared with 0.
pub struct Sum {
    pub terms: Vec<(BigRational, Value)>,
    pub comparison: Comparison,
    pub guard: Option<(Reification, Value)>,
}

/// `result` is a function of `operands`, each of which is a float or an array of floats.
pub struct Function {
    pub global: Global,
    /// The index of an array access.
    pub index: Option<Value>,
    pub operands: Vec<Value>,
    pub result: Value,
}

impl Sum {
    pub fn equation(terms: Vec<(BigRational, Value)>) -> Self {
        Self { terms, comparison: Comparison::Equal, guard: None }
    }

    pub fn is_equation(&self) -> bool {
        self.comparison == Comparison::Equal && self.guard.is_none()
    }
}

/// The number that `value` is, unless it is a variable.
pub fn constant(value: Value) -> Option<BigRational> {
    match value {
        Value::Float(number) => Some(literal::value(number)),
        Value::Int(number) => Some(BigRational::from_integer(number.into())),
        _ => None,
    }
}

impl Relation {
    pub fn of(constraint: &Constraint, program: &Program) -> Result<Self> {
        let refuse = |message: &str| Error::at(constraint.offset, message);
        let (arguments, guard) = match (constraint.reification, program.slice(constraint.arguments))
        {
            (Reification::None, all) | (_, all @ []) => (all, None),
            (reification, [arguments @ .., last]) => (arguments, Some((reification, *last))),
        };
        let sum = |mut terms: Vec<(BigRational, Value)>, comparison, right| {
            terms.retain(|(weight, _)| !weight.is_zero());
            terms.push((-BigRational::one(), right));
            Self::Sum(Sum { terms, comparison, guard })
        };
        let function = |global, index, operands: &[Value], result| {
            Self::Function(Function { global, index, operands: operands.to_vec(), result })
        };
        let plain = |value| (BigRational::one(), value);
        Ok(match (constraint.predicate, arguments) {
            (Predicate::Compare(comparison), &[x, y]) => sum(vec![plain(x)], comparison, y),
            (Predicate::Plus, &[x, y, z]) => sum(vec![plain(x), plain(y)], Comparison::Equal, z),
            (Predicate::Linear(comparison), [weights, terms, right]) => {
                let (weights, terms) = (program.elements_of(weights), program.elements_of(terms));
                if weights.len() != terms.len() {
                    return Err(refuse("this constraint's arrays differ in length"));
                }
                let weights = weights.iter().filter_map(|&weight| constant(weight));
                sum(weights.zip(terms.iter().copied()).collect(), comparison, *right)
            }
            (Predicate::Global(Global::Div), &[x, y, z]) => match constant(y) {
                Some(divisor) if divisor.is_zero() => {
                    sum(Vec::new(), Comparison::Equal, Value::Int(1))
                }
                Some(divisor) => sum(vec![(divisor.recip(), x)], Comparison::Equal, z),
                None => {
                    return Err(refuse(&format!(
                        "csp cannot use `/` with a variable divisor: {REMEDY}"
                    )));
                }
            },
            (Predicate::Global(Global::Element), &[index, array, result]) => {
                function(Global::Element, Some(index), &[array], result)
            }
            (
                Predicate::Global(global @ (Global::ArrayMin | Global::ArrayMax)),
                &[result, array],
            ) => function(global, None, &[array], result),
            (Predicate::Global(global), [operands @ .., result]) => {
                function(global, None, operands, *result)
            }
            _ => unreachable!("the reader checks signatures"),
        })
    }
}
