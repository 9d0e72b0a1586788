//! What both readers do with the items that they find: resolve names, check types, fill a program.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use super::floats::{self, Declaration, FloatRanges, Floats, REMEDY};
use crate::flatzinc::error::{Error, Result, quote};
use crate::flatzinc::predicate::{Signature, Type};
use crate::flatzinc::program::{
    Annotation, Constraint, Domain, Goal, LIMIT, Output, Program, Span, Strength, Value,
    VariableId, is_remark,
};
use crate::random::QuickMap;
use crate::store::Ranges;

/// The type of a variable, or of an array's elements.
pub enum VariableType {
    Bool,
    Int(Domain),
    Float(Option<FloatRanges>),
}

impl VariableType {
    /// The type whose values are in `ranges` of numbers: integers, unless one of them is a finite float.
    pub fn of(ranges: &[(Value, Value)]) -> Self {
        let integer = |end| match end {
            Value::Int(end) => Some(end),
            Value::Float(end) if end.is_infinite() => Some(LIMIT * end.signum() as i64),
            _ => None,
        };
        let integers = ranges.iter().map(|&(low, high)| integer(low).zip(integer(high)));
        if !integers.clone().all(|range| range.is_some()) {
            return Self::floats(ranges);
        }
        let is_open = [
            ranges.iter().any(|range| range.0 == Value::Float(f64::NEG_INFINITY)),
            ranges.iter().any(|range| range.1 == Value::Float(f64::INFINITY)),
        ];
        Self::Int(Domain { values: Ranges::new(integers.flatten()), is_open })
    }

    pub fn floats(ranges: &[(Value, Value)]) -> Self {
        let float = |number| match number {
            Value::Float(number) if !number.is_nan() => number.clamp(f64::MIN, f64::MAX),
            Value::Int(number) => number as f64,
            _ => 0.0,
        };
        Self::Float(Some(ranges.iter().map(|&(low, high)| (float(low), float(high))).collect()))
    }
}

pub fn sets_are_refused(offset: usize) -> Error {
    let remedy = "compile the model with `minizinc --solver csp`, or include \"nosets.mzn\" in it";
    Error::at(offset, format_args!("csp needs set variables as Booleans: {remedy}"))
}

#[derive(Default)]
pub struct Builder<'a> {
    pub program: Program<'a>,
    names: QuickMap<Cow<'a, str>, Value>,
    floats: Floats,
}

impl<'a> Builder<'a> {
    pub fn finish(mut self) -> Result<Program<'a>> {
        self.floats.restate(&mut self.program).map(|()| self.program)
    }

    pub fn define(&mut self, name: Cow<'a, str>, value: Value, offset: usize) -> Result<()> {
        match self.names.entry(name) {
            Entry::Occupied(entry) => {
                Err(Error::at(offset, format_args!("{} is declared twice", quote(entry.key()))))
            }
            Entry::Vacant(entry) => {
                entry.insert(value);
                Ok(())
            }
        }
    }

    pub fn look_up(&self, name: &str, offset: usize) -> Result<Value> {
        let undeclared = || Error::at(offset, format_args!("{} is not declared", quote(name)));
        self.names.get(name).copied().ok_or_else(undeclared)
    }

    pub fn variable(&mut self, kind: &VariableType, offset: usize) -> Value {
        let id = self.program.domains.len() as VariableId;
        let (domain, value) = match kind {
            VariableType::Bool => (Ranges::between(0, 1).into(), Value::BoolVariable(id)),
            VariableType::Int(domain) => (domain.clone(), Value::IntVariable(id)),
            VariableType::Float(domain) => {
                let domains = domain.iter().cloned().collect();
                self.floats.variables.insert(id, Declaration { offset, domains });
                (Domain::everything(), Value::FloatVariable(id))
            }
        };
        self.program.domains.push(domain);
        value
    }

    /// Holds `value`, which a declaration assigns, to the declared type and domain.
    pub fn assign(&mut self, kind: &VariableType, value: Value, offset: usize) -> Result<()> {
        match kind {
            VariableType::Bool => self.check(Type::BoolVariable, value, offset),
            VariableType::Int(domain) => {
                self.check(Type::IntVariable, value, offset).map(|()| self.narrow(value, domain))
            }
            VariableType::Float(domain) => {
                self.check(Type::FloatVariable, value, offset)?;
                match (domain, value) {
                    (None, _) => Ok(()),
                    (Some(domain), Value::FloatVariable(id)) => {
                        let declaration = self.floats.variables.entry(id);
                        declaration.and_modify(|known| known.domains.push(domain.clone()));
                        Ok(())
                    }
                    (Some(_), _) => {
                        let arguments = [(self.variable(kind, offset), offset), (value, offset)];
                        self.constraint("float_eq", &arguments, Vec::new(), offset)
                    }
                }
            }
        }
    }

    /// Keeps `value` within `domain`. A constant outside it adds a variable that has no value.
    pub fn narrow(&mut self, value: Value, domain: &Domain) {
        match value {
            Value::IntVariable(id) | Value::BoolVariable(id) => {
                self.program.domains[id as usize].intersect(domain);
            }
            Value::Int(constant) if !domain.values.contains(constant) => {
                self.program.add_variable(Domain::default());
            }
            _ => {}
        }
    }

    /// A set as a value. One of floats, which nothing can use, becomes a float that is no number.
    pub fn set(&mut self, members: VariableType) -> Value {
        let VariableType::Int(set) = members else { return Value::Float(f64::NAN) };
        self.program.sets.push(set);
        Value::Set(self.program.sets.len() as u32 - 1)
    }

    pub fn push_element(&mut self, element: Value, offset: usize) -> Result<()> {
        if let Value::Array(_) = element {
            return Err(Error::at(offset, "an array cannot hold an array"));
        }
        self.program.elements.push(element);
        Ok(())
    }

    /// Where the next element pushed onto the program will stand.
    pub fn mark(&self) -> u32 {
        self.program.elements.len() as u32
    }

    /// The elements that were pushed since `start` was marked.
    pub fn span_from(&self, start: u32) -> Span {
        Span { start, end: self.mark() }
    }

    /// A name inside an annotation, where it may also stand for a declared value.
    pub fn mention(&self, name: Cow<'a, str>) -> Annotation<'a> {
        Annotation::Call { meaning: self.names.get(&name).copied(), name, arguments: Vec::new() }
    }

    /// Takes note of a variable's or a constraint's annotations, and of the strength they ask for.
    pub fn note(&mut self, annotations: Vec<Annotation<'a>>) -> Option<Strength> {
        let mut strength = None;
        for annotation in annotations {
            let Annotation::Call { name, .. } = annotation else { continue };
            match &*name {
                "domain" | "domain_propagation" => strength = Some(Strength::Domain),
                "bounds" | "bounds_propagation" | "boundsZ" | "boundsR" | "boundsD" => {
                    strength = strength.or(Some(Strength::Bounds));
                }
                "value_propagation" => strength = strength.or(Some(Strength::Value)),
                name if is_remark(name) => {}
                _ => _ = self.program.unknown_annotations.insert(name),
            }
        }
        strength
    }

    /// A constraint has the name of its item in the model, and those of the expressions around it.
    fn note_name(&mut self, annotations: &[Annotation<'a>], offset: usize) {
        let mut names = Vec::new();
        for call in annotations.iter().filter_map(Annotation::call) {
            match (call.0.trim_start_matches("mzn_"), call.1) {
                ("constraint_name", [Annotation::Text(name)]) => names.insert(0, &**name),
                ("expression_name", [Annotation::Text(name)]) => names.push(name),
                ("domain_change_constraint", _) => self.program.has_domain_changes = true,
                _ => {}
            }
        }
        if !names.is_empty() {
            self.program.names.insert(offset, names.join(": "));
        }
    }

    /// Adds a constraint. Each argument comes with its offset in the file.
    pub fn constraint(
        &mut self,
        name: &str,
        arguments: &[(Value, usize)],
        annotations: Vec<Annotation<'a>>,
        offset: usize,
    ) -> Result<()> {
        let on_integers = Signature::find(name, arguments.len());
        let signature = match on_integers {
            Some(signature) => signature,
            None if name.contains("float") => floats::signature::find(name, arguments.len())
                .ok_or_else(|| {
                    Error::at(
                        offset,
                        format_args!("csp does not support {}: {REMEDY}", quote(name)),
                    )
                })?,
            None => {
                return Err(Error::at(offset, format_args!("unknown predicate {}", quote(name))));
            }
        };
        let (wanted, found) = (signature.types().count(), arguments.len());
        if wanted != found {
            let noun = if wanted == 1 { "argument" } else { "arguments" };
            return Err(Error::at(
                offset,
                format_args!("`{name}` takes {wanted} {noun}, not {found}"),
            ));
        }
        let start = self.mark();
        for (wanted, &(argument, offset)) in signature.types().zip(arguments) {
            self.check(wanted, argument, offset)?;
            self.program.elements.push(argument);
        }
        let Signature { predicate, reification, .. } = signature;
        self.note_name(&annotations, offset);
        let (arguments, strength) = (self.span_from(start), self.note(annotations));
        let constraint = Constraint { predicate, reification, strength, arguments, offset };
        match on_integers {
            Some(_) => self.program.constraints.push(constraint),
            None => self.floats.constraints.push(constraint),
        }
        Ok(())
    }

    /// Has `value` printed with each solution. An array without `dimensions` is indexed from 1.
    pub fn output(
        &mut self,
        name: Cow<'a, str>,
        value: Value,
        mut dimensions: Vec<(i64, i64)>,
        offset: usize,
    ) -> Result<()> {
        if let Value::Array(span) = value {
            let length = span.end - span.start;
            if dimensions.is_empty() {
                dimensions.push((1, length.into()));
            }
            let sizes = dimensions.iter().map(|&(first, last)| Ranges::between(first, last).size());
            if sizes.fold(1, u64::saturating_mul) != u64::from(length) {
                let message = format!("the index sets do not fit the array's length of {length}");
                return Err(Error::at(offset, message));
            }
        }
        self.program.outputs.push(Output { name, dimensions, value });
        Ok(())
    }

    /// Sets the goal to minimise or maximise `objective`.
    pub fn optimize(
        &mut self,
        goal: fn(Value) -> Goal,
        objective: Value,
        offset: usize,
    ) -> Result<()> {
        if !self.fits(Type::BoolVariable, objective) && !self.fits(Type::FloatVariable, objective) {
            self.check(Type::IntVariable, objective, offset)?;
        }
        self.program.goal = goal(objective);
        Ok(())
    }

    pub fn check(&self, wanted: Type, value: Value, offset: usize) -> Result<()> {
        if self.fits(wanted, value) {
            return Ok(());
        }
        let found = self.misfit(wanted, value);
        Err(Error::at(offset, format_args!("expected {}, found {found}", wanted.spelling())))
    }

    fn fits(&self, wanted: Type, value: Value) -> bool {
        match (wanted, value) {
            (Type::Array(&wanted), Value::Array(span)) => {
                self.program.slice(span).iter().all(|&element| self.fits(wanted, element))
            }
            (Type::Float | Type::FloatVariable, Value::Float(number)) => number.is_finite(),
            (Type::Int | Type::IntVariable | Type::Float | Type::FloatVariable, Value::Int(_))
            | (Type::FloatVariable, Value::FloatVariable(_))
            | (Type::Bool | Type::BoolVariable, Value::Bool(_))
            | (Type::IntVariable, Value::IntVariable(_))
            | (Type::BoolVariable, Value::BoolVariable(_))
            | (Type::Set, Value::Set(_)) => true,
            _ => false,
        }
    }

    /// Says what `value` is instead of `wanted`.
    fn misfit(&self, wanted: Type, value: Value) -> String {
        match (wanted, value) {
            (Type::Array(&wanted), Value::Array(span)) => {
                let stray = self.program.slice(span).iter().find(|&&item| !self.fits(wanted, item));
                stray
                    .map(|&item| format!("{} in the array", self.misfit(wanted, item)))
                    .unwrap_or_default()
            }
            (_, Value::Array(_)) => "an array".into(),
            (_, Value::Float(number)) if !number.is_finite() => "no finite number".into(),
            (_, Value::Float(_)) => Type::Float.spelling(),
            (_, Value::FloatVariable(_)) => Type::FloatVariable.spelling(),
            (_, Value::Int(_)) => Type::Int.spelling(),
            (_, Value::Bool(_)) => Type::Bool.spelling(),
            (_, Value::IntVariable(_)) => Type::IntVariable.spelling(),
            (_, Value::BoolVariable(_)) => Type::BoolVariable.spelling(),
            (_, Value::Set(_)) => Type::Set.spelling(),
        }
    }
}
