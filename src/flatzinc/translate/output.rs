//! The text of a solution, prepared once so that printing one only fills in its values.

use std::fmt::Write;

use csp::{IntVar, Solution};

use super::values::view_of;
use crate::flatzinc::program::{Program, Value, spell_float};
use crate::store::Ranges;

/// Values, each with the text before it, and then the text that follows the last.
#[derive(Default)]
pub struct Template {
    blanks: Vec<Blank>,
    rest: String,
}

struct Blank {
    before: String,
    var: IntVar,
    is_boolean: bool,
    /// What the variable is divided by, if it is a float's numerator.
    denominator: Option<i64>,
}

/// Every integer and Boolean that a solution prints.
pub fn printed_views(program: &Program) -> Vec<IntVar> {
    let values = program.outputs.iter().flat_map(|output| program.elements_of(&output.value));
    values.filter_map(|&value| view_of(value)).collect()
}

impl Template {
    /// `var` finds the model's variable for a view.
    pub fn new(program: &Program, mut var: impl FnMut(IntVar) -> IntVar) -> Self {
        let mut template = Self::default();
        for output in &program.outputs {
            let is_array = matches!(output.value, Value::Array(_));
            template.rest += &format!("{} = ", output.name);
            if is_array {
                let index_sets =
                    output.dimensions.iter().map(|(first, last)| format!("{first}..{last}, "));
                let index_sets: String = index_sets.collect();
                template.rest += &format!("array{}d({index_sets}[", output.dimensions.len());
            }
            for (position, &value) in program.elements_of(&output.value).iter().enumerate() {
                template.rest += if position == 0 { "" } else { ", " };
                template.push(value, program, &mut var);
            }
            template.rest += if is_array { "]);\n" } else { ";\n" };
        }
        template.rest += "----------\n";
        template
    }

    fn push(&mut self, value: Value, program: &Program, var: impl FnOnce(IntVar) -> IntVar) {
        match (value, view_of(value)) {
            (_, Some(view)) => {
                let is_boolean = matches!(value, Value::Bool(_) | Value::BoolVariable(_));
                self.blanks.push(Blank {
                    before: std::mem::take(&mut self.rest),
                    var: var(view),
                    is_boolean,
                    denominator: match value {
                        Value::FloatVariable(id) => Some(program.denominators[&id]),
                        _ => None,
                    },
                });
            }
            (Value::Set(id), _) => self.rest += &spell_set(&program.sets[id as usize].values),
            (Value::Float(number), _) => self.rest += &format!("{number:?}"),
            _ => unreachable!("an array holds no arrays"),
        }
    }

    pub fn vars(&self) -> impl Iterator<Item = IntVar> {
        self.blanks.iter().map(|blank| blank.var)
    }

    /// Replaces `text` with the text of `solution`.
    pub fn fill(&self, solution: &Solution, text: &mut String) {
        text.clear();
        for blank in &self.blanks {
            text.push_str(&blank.before);
            match (solution.value(blank.var), blank.denominator) {
                (value, Some(denominator)) => text.push_str(&spell_float(value, denominator)),
                (value, _) if blank.is_boolean => {
                    text.push_str(if value == 0 { "false" } else { "true" })
                }
                (value, _) => _ = write!(text, "{value}"),
            }
        }
        text.push_str(&self.rest);
    }
}

/// As MiniZinc reads it.
fn spell_set(set: &Ranges) -> String {
    let ranges: Vec<_> =
        set.as_slice().iter().map(|(low, high)| format!("{low}..{high}")).collect();
    if ranges.is_empty() { "{}".into() } else { ranges.join(" union ") }
}
