//! States a program as a model in which each named constraint can be left out.
//!
//! Nothing is presolved, and no constraint narrows a domain or lends anything to another.

use csp::{Constraint, Model};

use super::globals::Globals;
use super::lower::guarded;
use super::values::view_of;
use crate::flatzinc::error::{Error, Result};
use crate::flatzinc::predicate::Predicate;
use crate::flatzinc::program::{Output, Program, Value};

pub fn with_names(program: &Program) -> Result<Model> {
    let domains: Vec<_> = program.domains.iter().map(|it| it.values.clone()).collect();
    let mut model = Model::new();
    for values in &domains {
        model.int_from_ranges(values.as_slice().iter().map(|&(low, high)| low..=high));
    }
    for output in &program.outputs {
        for (at, &value) in program.elements_of(&output.value).iter().enumerate() {
            if let (Value::IntVariable(_) | Value::BoolVariable(_), Some(view)) =
                (value, view_of(value))
            {
                model.name(element_name(output, at as i64), &view);
            }
        }
    }
    let mut globals = Globals::apart(program, domains);
    for constraint in &program.constraints {
        let rule = match constraint.predicate {
            Predicate::Global(global) => globals.rule(global, constraint),
            _ => guarded(constraint, program).map(Into::into),
        };
        let rule =
            Constraint::from_rule(rule.map_err(|fault| Error::at(constraint.offset, fault))?);
        match program.names.get(&constraint.offset) {
            Some(name) => model.require_named(name, rule),
            None => model.require(rule),
        }
    }
    Ok(model)
}

/// Such as `x` or `grid[2,3]`.
fn element_name(output: &Output, mut at: i64) -> String {
    let mut indices = Vec::new();
    for &(first, last) in output.dimensions.iter().rev() {
        indices.insert(0, (first + at % (last - first + 1)).to_string());
        at /= last - first + 1;
    }
    match indices.is_empty() {
        true => output.name.to_string(),
        false => format!("{}[{}]", output.name, indices.join(",")),
    }
}
