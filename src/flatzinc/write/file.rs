//! The text of a FlatZinc file as it grows, and an identifier for each variable, view and fact.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use csp::Model;

use crate::fact::{Fact, Relation};
use crate::model::Statement;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// The reserved words of MiniZinc, and the annotations that are written without arguments.
const RESERVED: &str = "ann annotation any array bool case constraint default diff div else elseif \
    endif enum false float function if in include infinity int intersect let list maximize minimize \
    mod not of op opt output par predicate record satisfy set solve string subset superset symdiff \
    test then true tuple type union var where xor \
    bounds complete domain largest output_var smallest var_is_introduced";

/// A set is listed if it has at most so many values for each of its ranges.
const MOST_LISTED_PER_RANGE: u64 = 64;

pub struct File<'a> {
    domains: &'a [Ranges],
    declarations: String,
    constraints: String,
    taken: HashSet<String>,
    /// By the variable, the scale and the offset.
    views: HashMap<(VarId, i64, i64), String>,
    facts: HashMap<(VarId, Relation, i64), String>,
}

impl<'a> File<'a> {
    /// Declares the variables of the `restated` model, and prints those that were `stated`.
    pub fn new(stated: &Model, restated: &'a Statement) -> Self {
        let (declarations, constraints, views, facts) = Default::default();
        let taken = RESERVED.split_whitespace().map(String::from).collect();
        let domains = &restated.domains[..];
        let mut file = Self { domains, declarations, constraints, taken, views, facts };
        let statement = &stated.statement;
        for id in (1..domains.len() as u32).map(VarId) {
            let is_stated = id.index() < statement.domains.len();
            let name = is_stated.then(|| stated.name_of(statement.owners.handle(id))).flatten();
            if is_stated && statement.is_spelt(id) {
                let values = domains[id.index()].values();
                let legend =
                    values.map(|it| format!("{it} is {}", statement.value_text(id.into(), it)));
                let legend = Vec::from_iter(legend).join(", ").replace(char::is_control, " ");
                file.declarations += &format!("% {legend}\n");
            }
            let wish = name.map_or_else(|| format!("x{}", id.0), String::from);
            let identifier = file.declare(&wish, &domains[id.index()], is_stated);
            file.views.insert((id, 1, 0), identifier);
        }
        for view in stated.named_variables().into_iter().filter(|view| *view != view.plain()) {
            file.output(stated.name_of(view).unwrap_or_default(), view);
        }
        file
    }

    pub fn finish(self, solve: &str) -> String {
        self.declarations + &self.constraints + solve + "\n"
    }

    /// `call` has its arguments and any annotations.
    pub fn constraint(&mut self, call: impl Display) {
        self.constraints += &format!("constraint {call};\n");
    }

    /// A new identifier that is as like the wish as FlatZinc allows.
    fn identifier(&mut self, wish: &str) -> String {
        let words = wish.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let mut identifier = Vec::from_iter(words).join("_");
        if !identifier.starts_with(|it: char| it.is_ascii_alphabetic()) {
            identifier.insert(0, 'x');
        }
        while !self.taken.insert(identifier.clone()) {
            identifier += &format!("_{}", self.taken.len());
        }
        identifier
    }

    pub fn declare(&mut self, wish: &str, values: &Ranges, is_printed: bool) -> String {
        let identifier = self.identifier(wish);
        let kind = set(values).unwrap_or_else(|| {
            for (low, high) in values.gaps() {
                self.constraint(format!("set_in_reif({identifier}, {low}..{high}, false)"));
            }
            let (min, max) = values.bounds().expect("an empty set can be listed");
            format!("{min}..{max}")
        });
        let role = if is_printed { "output_var" } else { "var_is_introduced" };
        self.declarations += &format!("var {kind}: {identifier} :: {role};\n");
        identifier
    }

    pub fn new_bool(&mut self) -> String {
        let identifier = self.identifier("b");
        self.declarations += &format!("var bool: {identifier} :: var_is_introduced;\n");
        identifier
    }

    pub fn bounds(&self, view: IntVar) -> (i64, i64) {
        view.apply_to_bounds(self.domains[view.id.index()].bounds().unwrap_or((0, 0)))
    }

    /// A new variable that equals a view, and is printed.
    pub fn output(&mut self, name: &str, view: IntVar) -> String {
        self.define(name, view, true)
    }

    fn define(&mut self, wish: &str, view: IntVar, is_printed: bool) -> String {
        let (min, max) = self.bounds(view);
        let identifier = self.declare(wish, &Ranges::between(min, max), is_printed);
        let (scale, plain, constant) = (view.scale, self.int(view.plain()), -view.offset);
        self.constraint(format!("int_lin_eq([{scale}, -1], [{plain}, {identifier}], {constant})"));
        identifier
    }

    pub fn int(&mut self, view: IntVar) -> String {
        let key = (view.id, view.scale, view.offset);
        if let Some(constant) = view.constant() {
            return constant.to_string();
        } else if !self.views.contains_key(&key) {
            let identifier = self.define("view", view, false);
            self.views.insert(key, identifier);
        }
        self.views[&key].clone()
    }

    pub fn ints(&mut self, views: &[IntVar]) -> String {
        list(views.iter().map(|&view| self.int(view)))
    }

    /// A Boolean that is true exactly where the fact is.
    pub fn literal(&mut self, fact: Fact) -> String {
        let Fact { id, relation, value, .. } = fact;
        if id == VarId::ZERO || value == i64::MIN {
            return fact.admits(0).to_string();
        } else if !self.facts.contains_key(&(id, relation, value)) {
            let (truth, var) = (self.new_bool(), &self.views[&(id, 1, 0)]);
            self.constraint(match relation {
                Relation::Equal => format!("int_eq_reif({var}, {value}, {truth})"),
                Relation::NotEqual => format!("int_ne_reif({var}, {value}, {truth})"),
                Relation::AtMost => format!("int_le_reif({var}, {value}, {truth})"),
                Relation::AtLeast => format!("int_le_reif({value}, {var}, {truth})"),
            });
            self.facts.insert((id, relation, value), truth);
        }
        self.facts[&(id, relation, value)].clone()
    }
}

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", "))
}

pub fn listed(values: impl IntoIterator<Item = i64>) -> String {
    list(values).replace('[', "{").replace(']', "}")
}

/// The set as a literal, unless that would be far longer than its ranges.
pub fn set(values: &Ranges) -> Option<String> {
    match values.as_slice() {
        [(low, high)] => Some(format!("{low}..{high}")),
        ranges => (values.size() <= MOST_LISTED_PER_RANGE * ranges.len() as u64)
            .then(|| listed(values.values())),
    }
}

/// A string literal. FlatZinc has no escape for most control characters.
pub fn string(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!("\"{}\"", escaped.replace(char::is_control, " "))
}
