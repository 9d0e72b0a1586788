//! A FlatZinc file once it has been read: names resolved, arguments checked, nothing simplified.
//!
//! The elements of all arrays share one vector, so a named array is stored once however often it is
//! used, and memory stays proportional to the file.

use std::borrow::Cow;

use super::predicate::{Comparison, Predicate, Reification};
use crate::random::QuickMap;
use crate::store::Ranges;

/// The largest value; its negation is the smallest.
pub const LIMIT: i64 = i64::MAX;

/// A position in [`Program::domains`].
pub type VariableId = u32;

/// A set of integers, which may go on for ever.
#[derive(Clone, Debug, Default)]
pub struct Domain {
    /// Those that fit in 64 bits.
    pub values: Ranges,
    /// Whether it also has all the integers below those, and all above.
    pub is_open: [bool; 2],
}

impl Domain {
    pub fn everything() -> Self {
        Self::open_at_the_limits(Ranges::everything())
    }

    /// The set that goes on wherever `values` reach the end of the 64-bit integers.
    pub fn open_at_the_limits(values: Ranges) -> Self {
        Self { is_open: [-LIMIT, LIMIT].map(|end| values.contains(end)), values }
    }

    pub fn intersect(&mut self, other: &Self) {
        self.values = self.values.intersection(&other.values);
        self.is_open = [0, 1].map(|side| self.is_open[side] && other.is_open[side]);
    }
}

impl From<Ranges> for Domain {
    fn from(values: Ranges) -> Self {
        Self { values, is_open: [false; 2] }
    }
}

#[derive(Debug, Default)]
pub struct Program<'a> {
    /// Each variable's declared values. A Boolean's are 0 and 1.
    pub domains: Vec<Domain>,
    pub constraints: Vec<Constraint>,
    pub outputs: Vec<Output<'a>>,
    pub goal: Goal,
    /// The solve item's annotations.
    pub search: Vec<Annotation<'a>>,
    /// The annotations on variables and constraints that mean nothing here, each once.
    pub unknown_annotations: std::collections::BTreeSet<Cow<'a, str>>,
    /// The names that constraints have in the model, by their offsets.
    pub names: QuickMap<usize, String>,
    /// Whether the compiler has kept changes of domains as constraints.
    pub has_domain_changes: bool,
    pub elements: Vec<Value>,
    pub sets: Vec<Domain>,
    /// What each float variable's numerator is to be divided by.
    pub denominators: QuickMap<VariableId, i64>,
    /// The same for the goal, if it is a float's numerator.
    pub objective_denominator: Option<i64>,
}

impl Program<'_> {
    pub fn slice(&self, span: Span) -> &[Value] {
        &self.elements[span.start as usize..span.end as usize]
    }

    /// The elements of an array, or else the value itself.
    pub fn elements_of<'a>(&'a self, value: &'a Value) -> &'a [Value] {
        match value {
            Value::Array(span) => self.slice(*span),
            _ => std::slice::from_ref(value),
        }
    }

    pub fn add_variable(&mut self, domain: impl Into<Domain>) -> VariableId {
        self.domains.push(domain.into());
        self.domains.len() as VariableId - 1
    }

    pub fn set(&self, value: Value) -> &Domain {
        let Value::Set(id) = value else { unreachable!("the reader checks types") };
        &self.sets[id as usize]
    }

    pub fn add_elements(&mut self, elements: impl IntoIterator<Item = Value>) -> Span {
        let start = self.elements.len() as u32;
        self.elements.extend(elements);
        Span { start, end: self.elements.len() as u32 }
    }

    /// Adds the constraint that a weighted sum compares so with 0.
    pub fn add_sum(
        &mut self,
        weights: impl IntoIterator<Item = Value>,
        terms: impl IntoIterator<Item = Value>,
        comparison: Comparison,
        guard: Option<(Reification, Value)>,
        offset: usize,
    ) {
        let arrays = [self.add_elements(weights), self.add_elements(terms)].map(Value::Array);
        let (reification, flag) = guard.unzip();
        let arguments = self.add_elements(arrays.into_iter().chain([Value::Int(0)]).chain(flag));
        self.constraints.push(Constraint {
            predicate: Predicate::Linear(comparison),
            reification: reification.unwrap_or(Reification::None),
            strength: None,
            arguments,
            offset,
        });
    }
}

/// The float that is `numerator / denominator`, as FlatZinc spells it.
pub fn spell_float(numerator: i64, denominator: i64) -> String {
    format!("{:?}", numerator as f64 / denominator as f64)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    BoolVariable(VariableId),
    IntVariable(VariableId),
    /// A float, by the integer variable that is its numerator. No constraint of a program has one.
    FloatVariable(VariableId),
    /// A position in [`Program::sets`].
    Set(u32),
    Array(Span),
}

/// A stretch of [`Program::elements`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// A call whose arguments fit its predicate's signature. A reified one's last is its Boolean.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub predicate: Predicate,
    pub reification: Reification,
    pub strength: Option<Strength>,
    pub arguments: Span,
    /// Where it stands in the file, in bytes.
    pub offset: usize,
}

/// How much propagation an annotation asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Value,
    Bounds,
    Domain,
}

#[derive(Debug)]
pub struct Output<'a> {
    pub name: Cow<'a, str>,
    /// An array's index sets, each as its first and last index.
    pub dimensions: Vec<(i64, i64)>,
    /// A number, a Boolean, a set or an array of them.
    pub value: Value,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Goal {
    #[default]
    Satisfy,
    Minimize(Value),
    Maximize(Value),
}

#[derive(Debug)]
pub enum Annotation<'a> {
    /// With no arguments, a plain name. It stands for `meaning` where a value is wanted, if the file
    /// has declared that name.
    Call {
        name: Cow<'a, str>,
        meaning: Option<Value>,
        arguments: Vec<Annotation<'a>>,
    },
    List(Vec<Annotation<'a>>),
    Literal(Value),
    Text(Cow<'a, str>),
}

impl Annotation<'_> {
    /// The name and arguments of a call.
    pub fn call(&self) -> Option<(&str, &[Self])> {
        match self {
            Self::Call { name, arguments, .. } => Some((name, arguments)),
            _ => None,
        }
    }

    pub fn value(&self) -> Option<Value> {
        match *self {
            Self::Call { meaning, .. } => meaning,
            Self::Literal(value) => Some(value),
            _ => None,
        }
    }

    /// The elements of a list of values, or of a named array.
    pub fn values(&self, program: &Program) -> Option<Vec<Value>> {
        match (self, self.value()) {
            (Self::List(items), _) => items.iter().map(Self::value).collect(),
            (_, Some(Value::Array(span))) => Some(program.slice(span).to_vec()),
            _ => None,
        }
    }
}

/// Whether the compiler writes this annotation about its own work, and asks nothing of a solver.
pub fn is_remark(name: &str) -> bool {
    const PREFIXES: [&str; 5] = ["add_to_output", "ctx_", "mzn_", "output", "promise_"];
    const NAMES: [&str; 15] = [
        "defines_var",
        "var_is_introduced",
        "is_defined_var",
        "is_reverse_map",
        "array_check_form",
        "cache_result",
        "computed_domain",
        "constraint_name",
        "doc_comment",
        "domain_change_constraint",
        "empty_annotation",
        "expression_name",
        "maybe_partial",
        "no_cse",
        "no_output",
    ];
    NAMES.contains(&name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
