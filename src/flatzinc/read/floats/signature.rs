//! The predicates on floats. Each has the meaning and the shape of its namesake on integers.

use crate::flatzinc::predicate::{Comparison, Global, Predicate, Reification, Signature, Type};

const FLOAT: Type = Type::FloatVariable;
const FLOATS: Type = Type::Array(&FLOAT);
const WEIGHTS: Type = Type::Array(&Type::Float);

/// The predicate on floats called `name`, if integers can state it.
pub fn find(name: &str, arguments: usize) -> Option<Signature> {
    if name == "int2float" {
        let (predicate, parameters) =
            (Predicate::Compare(Comparison::Equal), &[Type::IntVariable, FLOAT]);
        return Some(Signature { predicate, reification: Reification::None, parameters });
    }
    let namesake = Signature::find(&name.replace("float", "int"), arguments)?;
    let parameters: &[Type] = match namesake.predicate {
        Predicate::Compare(_) | Predicate::Global(Global::Abs) => &[FLOAT, FLOAT],
        Predicate::Linear(_) => &[WEIGHTS, FLOATS, FLOAT],
        Predicate::Plus
        | Predicate::Global(Global::Times | Global::Div | Global::Min | Global::Max) => {
            &[FLOAT, FLOAT, FLOAT]
        }
        Predicate::Global(Global::ArrayMin | Global::ArrayMax) => &[FLOAT, FLOATS],
        Predicate::Global(Global::Element) => &[Type::IntVariable, FLOATS, FLOAT],
        _ => return None,
    };
    Some(Signature { parameters, ..namesake })
}
