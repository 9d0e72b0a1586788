//! A program's values, as the library's views.

use crate::flatzinc::program::{Program, Value};
use crate::var::{IntVar, VarId};

/// What is wrong with a constraint's arguments.
pub type Fault = &'static str;

pub const UNEQUAL_LENGTHS: Fault = "this constraint's arrays differ in length";

/// The view of an integer or a Boolean, in the problem that the program is lowered to.
pub fn view_of(value: Value) -> Option<IntVar> {
    match value {
        Value::Bool(constant) => Some(i64::from(constant).into()),
        Value::Int(constant) => Some(constant.into()),
        Value::BoolVariable(id) | Value::IntVariable(id) | Value::FloatVariable(id) => {
            Some(VarId(id + 1).into())
        }
        _ => None,
    }
}

pub fn scalar(value: Value) -> IntVar {
    view_of(value).expect("the reader checks types")
}

/// The value of a constant.
pub fn number(value: Value) -> i64 {
    scalar(value).offset
}

/// The scalars and the arrays' elements in `arguments`, one after another.
pub fn scalars<'a>(
    program: &'a Program<'a>,
    arguments: &'a [Value],
) -> impl Iterator<Item = IntVar> {
    arguments.iter().flat_map(|argument| program.elements_of(argument)).map(|&value| scalar(value))
}
