//! Variables, expressions and rules, and how Python's objects are read as them.
//!
//! Such an object is an `int`, a `bool`, or has a `_term`. That is a [`Term`], or else the tuple
//! `(a, k, b)` of a sum `a + k * b`. Sums stay tuples until they are used, so that adding to a long
//! one takes constant time.

use std::collections::HashMap;

use csp::{BoolVar, Condition, Constraint, Fact, IntVar, Sum};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyTuple};

use crate::errors::Overflow;

pub type Object<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, module = "csp_engine._native")]
#[derive(Clone)]
pub struct Term(pub Value);

#[derive(Clone)]
pub enum Value {
    Int(IntVar),
    Bool(BoolVar),
    Fact(Fact),
    Sum(Sum),
    Condition(Condition),
    Constraint(Box<Constraint>),
}

#[pymethods]
impl Term {
    /// What the library calls a variable that has no name.
    fn label(&self) -> PyResult<String> {
        Ok(format!("{:?}", self.0.var()?))
    }
}

impl Value {
    pub fn of(object: &Object<'_>) -> PyResult<Self> {
        if let Ok(truth) = object.cast::<PyBool>() {
            return Ok(Self::Bool(truth.is_true().into()));
        } else if object.is_instance_of::<PyInt>() {
            return Ok(Self::Int(integer(object)?.into()));
        }
        match object.getattr(intern!(object.py(), "_term"))?.cast_into::<PyTuple>() {
            Ok(parts) => Ok(Self::Sum(flattened(parts)?)),
            Err(other) => Ok(other.into_inner().cast::<Term>()?.get().0.clone()),
        }
    }

    pub fn var(&self) -> PyResult<IntVar> {
        match *self {
            Self::Int(var) => Ok(var),
            Self::Bool(var) => Ok(var.into()),
            _ => Err(PyTypeError::new_err("expected a variable")),
        }
    }

    pub fn fact(&self) -> Option<Fact> {
        match *self {
            Self::Bool(var) => Some(var.into()),
            Self::Fact(fact) => Some(fact),
            _ => None,
        }
    }

    pub fn sum(self) -> Sum {
        match self {
            Self::Int(var) => var.into(),
            Self::Bool(var) => var.into(),
            Self::Fact(fact) => fact.into(),
            Self::Sum(sum) => sum,
            Self::Condition(condition) => condition.into(),
            Self::Constraint(constraint) => Condition::from(*constraint).into(),
        }
    }

    pub fn constraint(self) -> PyResult<Constraint> {
        match self {
            Self::Bool(var) => Ok(var.into()),
            Self::Fact(fact) => Ok(fact.into()),
            Self::Condition(condition) => Ok(condition.into()),
            Self::Constraint(constraint) => Ok(*constraint),
            Self::Int(_) | Self::Sum(_) => Err(PyTypeError::new_err("expected a condition")),
        }
    }
}

pub fn integer(object: &Object<'_>) -> PyResult<i64> {
    match object.extract() {
        Ok(number) if number != i64::MIN => Ok(number),
        Err(error) if !object.is_instance_of::<PyInt>() => Err(error),
        _ => Err(too_large("a constant")),
    }
}

fn too_large(what: &str) -> PyErr {
    Overflow::new_err(format!("{what} is too large: integers lie within ±(2**63 - 1)"))
}

pub fn var(object: &Object<'_>) -> PyResult<IntVar> {
    Value::of(object)?.var()
}

pub fn sum(object: &Object<'_>) -> PyResult<Sum> {
    Ok(Value::of(object)?.sum())
}

pub fn constraint(object: &Object<'_>) -> PyResult<Constraint> {
    Value::of(object)?.constraint()
}

pub fn condition(object: &Object<'_>) -> PyResult<Condition> {
    Ok(constraint(object)?.into())
}

/// Reads each item of an iterable.
pub fn each<T>(items: &Object<'_>, read: fn(&Object<'_>) -> PyResult<T>) -> PyResult<Vec<T>> {
    items.try_iter()?.map(|item| read(&item?)).collect()
}

pub fn integers(items: &Object<'_>) -> PyResult<Vec<i64>> {
    each(items, integer)
}

/// The sum that some nested tuples stand for. It does not recurse, since `sum()` nests them as deep
/// as there are terms, and it reads a tuple once, however many others share it.
fn flattened(root: Bound<'_, PyTuple>) -> PyResult<Sum> {
    let name = intern!(root.py(), "_term");
    let product = |a: i64, b: i64| a.checked_mul(b).ok_or_else(|| too_large("a coefficient"));
    // Tuples are numbered as they are met, and `arcs` are noted as their tuples are finished.
    let mut numbers = HashMap::new();
    let (mut path, mut arcs, mut leaves) = (vec![(root, 0, 0, None)], Vec::new(), Vec::new());
    while let Some((tuple, number, position, entry)) = path.last_mut() {
        if *position > 2 {
            arcs.extend(entry.map(|(parent, factor)| (parent, factor, *number)));
            path.pop();
            continue;
        }
        let factor = if *position == 0 { 1 } else { integer(&tuple.get_item(1)?)? };
        let (part, parent) = (tuple.get_item(*position)?, *number);
        *position += 2;
        if part.is_instance_of::<PyInt>() {
            leaves.push((parent, product(factor, integer(&part)?)?, None));
            continue;
        }
        match part.getattr(name)?.cast_into::<PyTuple>() {
            Ok(inner) => {
                let fresh = numbers.len() + 1;
                match *numbers.entry(inner.as_ptr()).or_insert(fresh) {
                    known if known < fresh => arcs.push((parent, factor, known)),
                    _ => path.push((inner, fresh, 0, Some((parent, factor)))),
                }
            }
            Err(term) => {
                leaves.push((parent, factor, Some(term.into_inner().cast_into::<Term>()?)))
            }
        }
    }
    let plus = |a: i64, b: i64| {
        a.checked_add(b).filter(|&sum| sum != i64::MIN).ok_or_else(|| too_large("a coefficient"))
    };
    let mut weights = vec![0; numbers.len() + 1];
    weights[0] = 1;
    for &(parent, factor, child) in arcs.iter().rev() {
        weights[child] = plus(weights[child], product(weights[parent], factor)?)?;
    }
    let (mut total, mut constant) = (Sum::default(), 0);
    for (parent, factor, term) in leaves {
        let weight = product(weights[parent], factor)?;
        match term {
            Some(term) => total += term.get().0.clone().sum() * weight,
            None => constant = plus(constant, weight)?,
        }
    }
    Ok(if constant == 0 { total } else { total + constant })
}
