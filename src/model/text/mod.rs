//! Prints a model in its own words: the names of its variables, values and rules.

mod rules;

use std::fmt::{self, Display};

use super::{LinearForm, Model, Statement};
use crate::constraints::{Comparison, Condition, Form, Sum};
use crate::fact::{Fact, Relation};
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// A named variable with more values than this is shown by its ranges, which are not spelt.
const MOST_SPELT: u64 = 1024;

/// A line for each variable, rule, soft rule and objective. A variable without a
/// [name](Model::name) is `x` and its number, and so is one that stands for a part of an expression.
///
/// ```
/// let mut model = csp::Model::new();
/// let (engine, seats) = (model.var(["petrol", "diesel"]), model.int(2..=7));
/// model.name("engine", &engine);
/// model.name("seats", &seats);
/// model.require_named("vans are diesels", seats.above(5).implies(engine.is("diesel")));
/// model.maximize(seats);
/// assert_eq!(model.to_string(), r#"engine in {"petrol", "diesel"}
/// seats in 2..=7
/// "vans are diesels": seats <= 5 | engine = "diesel"
/// maximize seats
/// "#);
/// ```
impl Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let statement = &*self.statement;
        for id in (1..statement.domains.len() as u32).map(VarId) {
            writeln!(out, "{}", statement.declaration(id))?;
        }
        for required in &statement.rules {
            required.name.iter().try_for_each(|name| write!(out, "{name:?}: "))?;
            writeln!(out, "{}", statement.rule_text(&required.rule))?;
        }
        for soft in &statement.preferences {
            let kept = statement.fact_text((!soft.broken).into());
            writeln!(out, "prefer {:?} with weight {}: {kept}", soft.name, soft.weight)?;
        }
        let first = statement.objective.iter().map(|objective| ("", objective));
        let later = statement.later_objectives.iter().map(|objective| ("then ", objective));
        for (rank, (sum, sign)) in first.chain(later) {
            let sense = if *sign < 0 { "maximize" } else { "minimize" };
            writeln!(out, "{rank}{sense} {}", statement.sum_text(sum))?;
        }
        statement.error.iter().try_for_each(|error| writeln!(out, "error: {error}"))
    }
}

impl Statement {
    /// A variable and its values.
    pub(crate) fn declaration(&self, id: VarId) -> String {
        let values = self.set_text(id.into(), &self.domains[id.index()]);
        let declaration = format!("{} in {values}", self.view_text(id.into()));
        match self.names.beneath(id).filter(|name| name.view != name.view.plain()) {
            Some(name) => format!("{declaration}, and {} = {}", name.text, self.affine(name.view)),
            None => declaration,
        }
    }

    /// Whether a variable's values are shown as something other than their numbers.
    pub(crate) fn is_spelt(&self, id: VarId) -> bool {
        let domain = &self.domains[id.index()];
        let is_number = |value: i64| self.value_text(id.into(), value) == value.to_string();
        domain.size() <= MOST_SPELT && !domain.values().take(1).all(is_number)
    }

    fn own_name(&self, view: IntVar) -> Option<&super::names::Name> {
        let is_same = |other: IntVar| (other.scale, other.offset) == (view.scale, view.offset);
        self.names.beneath(view.id).filter(|name| is_same(name.view))
    }

    pub(crate) fn value_text(&self, view: IntVar, value: i64) -> String {
        let is_declared = |raw| self.domains[view.id.index()].contains(raw);
        let name =
            self.own_name(view).filter(|_| view.invert(value.into()).is_some_and(is_declared));
        name.map_or_else(|| value.to_string(), |name| (name.spell)(value))
    }

    fn view_text(&self, view: IntVar) -> String {
        match self.own_name(view) {
            Some(name) => name.text.clone(),
            None if view == view.plain() && view.id != VarId::ZERO => format!("{view:?}"),
            None => self.affine(view),
        }
    }

    fn affine(&self, view: IntVar) -> String {
        let term = (view.id != VarId::ZERO).then(|| (view.scale.into(), view.plain()));
        self.terms_text(term.into_iter(), view.offset.into())
    }

    fn set_text(&self, view: IntVar, values: &Ranges) -> String {
        let range = |&(low, high): &(i64, i64)| match (low, high) {
            _ if low == high => low.to_string(),
            (low, i64::MAX) if low == -i64::MAX => "..".into(),
            (_, i64::MAX) => format!("{low}.."),
            _ if low == -i64::MAX => format!("..={high}"),
            _ => format!("{low}..={high}"),
        };
        let spelt = |value| self.value_text(view, value);
        match values.as_slice() {
            _ if values.size() <= MOST_SPELT && self.is_spelt(view.id) => {
                format!("{{{}}}", joined(values.values().map(spelt), ", "))
            }
            [only] if only.0 < only.1 => range(only),
            several => format!("{{{}}}", joined(several.iter().map(range), ", ")),
        }
    }

    fn terms_text(&self, terms: impl Iterator<Item = (i128, IntVar)>, constant: i128) -> String {
        let terms = terms.map(|(factor, var)| match factor.unsigned_abs() {
            1 => (factor < 0, self.view_text(var)),
            size => (factor < 0, format!("{size}*{}", self.view_text(var))),
        });
        let constant = (constant != 0).then(|| (constant < 0, constant.unsigned_abs().to_string()));
        let mut text = String::new();
        for (is_negative, term) in terms.chain(constant) {
            text +=
                [[" + ", " - "], ["", "-"]][usize::from(text.is_empty())][usize::from(is_negative)];
            text += &term;
        }
        if text.is_empty() { "0".into() } else { text }
    }

    fn sum_text(&self, sum: &Sum) -> String {
        match LinearForm::of(sum) {
            Some(form) => self.terms_text(form.terms.into_iter(), form.constant),
            None => "(a sum that is too large)".into(),
        }
    }

    fn fact_text(&self, fact: Fact) -> String {
        if fact.id == VarId::ZERO {
            return fact.admits(0).to_string();
        }
        let fact = super::names::as_equation(fact, &self.domains[fact.id.index()]).unwrap_or(fact);
        let relation = match fact.relation {
            Relation::Equal => "=",
            Relation::NotEqual => "!=",
            Relation::AtMost => "<=",
            Relation::AtLeast => ">=",
        };
        let var = fact.var();
        format!("{} {relation} {}", self.view_text(var), self.value_text(var, fact.value))
    }

    /// A sum compared with zero, with each term on the side where it is positive.
    fn comparison_text(&self, sum: &Sum, comparison: Comparison, negated: bool) -> String {
        let Some(mut form) = LinearForm::of(sum) else { return self.sum_text(sum) };
        let is_turned = form.terms.iter().all(|term| term.0 < 0);
        if is_turned {
            form = form.negated();
        }
        let relation = match (comparison, negated, is_turned) {
            (Comparison::Equal, false, _) | (Comparison::NotEqual, true, _) => "=",
            (Comparison::Equal, true, _) | (Comparison::NotEqual, false, _) => "!=",
            (Comparison::AtMost, false, false) => "<=",
            (Comparison::AtMost, false, true) => ">=",
            (Comparison::AtMost, true, false) => ">",
            (Comparison::AtMost, true, true) => "<",
        };
        let side = |sign: i128| {
            form.terms.iter().map(move |term| (sign * term.0, term.1)).filter(|term| term.0 > 0)
        };
        let (left, right) =
            (self.terms_text(side(1), 0), self.terms_text(side(-1), -form.constant));
        format!("{left} {relation} {right}")
    }

    /// The condition, or its negation if `is_flipped`.
    fn condition_text(&self, condition: &Condition, is_flipped: bool) -> String {
        let negated = condition.negated != is_flipped;
        let operand = |part: &Condition, is_flipped| match &part.form {
            Form::Any(parts) | Form::Odd(parts) if parts.len() > 1 => {
                format!("({})", self.condition_text(part, is_flipped))
            }
            _ => self.condition_text(part, is_flipped),
        };
        match &condition.form {
            Form::Fact(fact) => self.fact_text(if negated { !*fact } else { *fact }),
            Form::Linear(sum, comparison) => self.comparison_text(sum, *comparison, negated),
            Form::Within(within) => {
                let (view, word) = (within.0, if negated { "not in" } else { "in" });
                format!("{} {word} {}", self.view_text(view), self.set_text(view, &within.1))
            }
            Form::Any(parts) | Form::Odd(parts) if parts.is_empty() => negated.to_string(),
            Form::Any(parts) => {
                let operands = parts.iter().map(|part| operand(part, negated));
                joined(operands, if negated { " & " } else { " | " })
            }
            Form::Odd(parts) if negated && parts.len() == 2 => {
                joined(parts.iter().map(|part| operand(part, false)), " iff ")
            }
            Form::Odd(parts) => {
                let operands = parts.iter().enumerate();
                joined(operands.map(|(at, part)| operand(part, negated && at == 0)), " ^ ")
            }
        }
    }
}

fn joined(items: impl Iterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(items).join(separator)
}
