//! The library's functions that make expressions, conditions and constraints, called by name.

use csp::{BoolVar, Condition, Constraint, Fact, Graph, IntoTask, Sum};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use crate::errors::{call_back, unknown};
use crate::model::Interval;
use crate::term::{self, Object, Term, Value, each, integer, integers};

/// A variable that is compared with a constant gives a fact, which can also be assumed.
#[pyfunction]
pub fn compare(left: &Object<'_>, relation: &str, right: &Object<'_>) -> PyResult<Term> {
    let left = Value::of(left)?;
    if right.is_instance_of::<PyInt>()
        && let Value::Int(_) | Value::Bool(_) = left
    {
        let (var, value) = (left.var()?, integer(right)?);
        return Ok(Term(Value::Fact(match relation {
            "==" => Fact::equal(var, value),
            "!=" => Fact::not_equal(var, value),
            "<=" => Fact::at_most(var, value),
            ">=" => Fact::at_least(var, value),
            "<" => !Fact::at_least(var, value),
            ">" => !Fact::at_most(var, value),
            _ => return Err(unknown("relation", relation)),
        })));
    }
    let (left, right) = (left.sum(), term::sum(right)?);
    Ok(Term(Value::Condition(match relation {
        "==" => left.equals(right),
        "!=" => left.differs_from(right),
        "<=" => left.at_most(right),
        ">=" => left.at_least(right),
        "<" => left.below(right),
        ">" => left.above(right),
        _ => return Err(unknown("relation", relation)),
    })))
}

#[pyfunction]
pub fn call(name: &str, arguments: Vec<Object<'_>>) -> PyResult<Term> {
    let given = Arguments(arguments);
    Ok(Term(if let Some(value) = logic(name, &given)? {
        value
    } else if let Some(sum) = expression(name, &given)? {
        Value::Sum(sum)
    } else {
        Value::Constraint(constraint(name, &given)?.into())
    }))
}

struct Arguments<'py>(Vec<Object<'py>>);

impl<'py> Arguments<'py> {
    fn at(&self, at: usize) -> PyResult<&Object<'py>> {
        self.0.get(at).ok_or_else(|| PyTypeError::new_err("too few arguments"))
    }

    fn sum(&self, at: usize) -> PyResult<Sum> {
        term::sum(self.at(at)?)
    }

    fn sums(&self, at: usize) -> PyResult<Vec<Sum>> {
        each(self.at(at)?, term::sum)
    }

    fn condition(&self, at: usize) -> PyResult<Condition> {
        term::condition(self.at(at)?)
    }

    fn conditions(&self, at: usize) -> PyResult<Vec<Condition>> {
        each(self.at(at)?, term::condition)
    }

    fn integers(&self, at: usize) -> PyResult<Vec<i64>> {
        integers(self.at(at)?)
    }

    fn rows(&self, at: usize) -> PyResult<Vec<Vec<i64>>> {
        each(self.at(at)?, integers)
    }

    /// The first argument of each rule on a graph.
    fn graph(&self) -> PyResult<Graph> {
        let (count, edges, is_directed): (_, Vec<(usize, usize)>, _) = self.at(0)?.extract()?;
        Ok(if is_directed { Graph::directed(count, edges) } else { Graph::new(count, edges) })
    }

    fn tasks<const SIZE: usize>(&self, at: usize) -> PyResult<Vec<Task<SIZE>>> {
        each(self.at(at)?, |task| {
            let parts = each(task, term::sum)?.try_into();
            parts.map(Task).map_err(|_| PyTypeError::new_err("a task has the wrong length"))
        })
    }
}

/// A start, a length and a presence for each axis, and then any demand.
struct Task<const SIZE: usize>([Sum; SIZE]);

impl<const SIZE: usize> IntoTask<SIZE> for Task<SIZE> {
    fn into_task(self) -> [Sum; SIZE] {
        self.0
    }
}

fn logic(name: &str, given: &Arguments) -> PyResult<Option<Value>> {
    Ok(Some(Value::Condition(match name {
        "not" => match Value::of(given.at(0)?)? {
            Value::Bool(var) => return Ok(Some(Value::Bool(!var))),
            Value::Fact(fact) => return Ok(Some(Value::Fact(!fact))),
            other => !Condition::from(other.constraint()?),
        },
        "any_of" => csp::any_of(given.conditions(0)?),
        "all_of" => csp::all_of(given.conditions(0)?),
        "odd" => {
            let conditions = given.conditions(0)?.into_iter();
            conditions.reduce(|odd, next| odd ^ next).unwrap_or(BoolVar::from(false).into())
        }
        "implies" => given.condition(0)?.implies(given.condition(1)?),
        "iff" => given.condition(0)?.iff(given.condition(1)?),
        "within" => term::var(given.at(0)?)?.within_ranges(ranges(given.at(1)?)?),
        _ => return Ok(None),
    })))
}

/// Reads pairs of a least and a greatest value.
pub fn ranges(pairs: &Object<'_>) -> PyResult<Vec<std::ops::RangeInclusive<i64>>> {
    each(pairs, range)
}

pub fn range(pair: &Object<'_>) -> PyResult<std::ops::RangeInclusive<i64>> {
    let pair = pair.cast::<PyTuple>()?;
    Ok(integer(&pair.get_item(0)?)?..=integer(&pair.get_item(1)?)?)
}

fn expression(name: &str, given: &Arguments) -> PyResult<Option<Sum>> {
    Ok(Some(match name {
        "product" => given.sum(0)? * given.sum(1)?,
        "quotient" => given.sum(0)? / given.sum(1)?,
        "remainder" => given.sum(0)? % given.sum(1)?,
        "magnitude" => given.sum(0)?.abs(),
        "sum" => given.sum(0)?,
        "max_of" => csp::max_of(given.sums(0)?),
        "min_of" => csp::min_of(given.sums(0)?),
        "lookup" => csp::lookup(given.sums(0)?, given.sum(1)?),
        "if_then_else" => csp::if_then_else(given.condition(0)?, given.sum(1)?, given.sum(2)?),
        "count_of" => csp::count_of(each(given.at(0)?, term::var)?, integer(given.at(1)?)?),
        _ => return Ok(None),
    }))
}

fn constraint(name: &str, given: &Arguments) -> PyResult<Constraint> {
    let (sum, sums) = (|at| given.sum(at), |at| given.sums(at));
    let flags = |at| each(given.at(at)?, boolean);
    Ok(match name {
        "abs" => csp::abs(sum(0)?, sum(1)?),
        "all_different" => csp::all_different(sums(0)?),
        "all_different_bounds" => csp::all_different_bounds(sums(0)?),
        "all_different_domain" => csp::all_different_domain(sums(0)?),
        "all_different_except" => csp::all_different_except(sums(0)?, given.integers(1)?),
        "all_different_sum" => csp::all_different_sum(sums(0)?, sum(1)?),
        "bin_packing" => csp::bin_packing(sums(0)?, sums(1)?.into_iter().zip(given.integers(2)?)),
        "circuit" => csp::circuit(sums(0)?),
        "circuit_with_costs" => csp::circuit_with_costs(sums(0)?, given.rows(1)?, sum(2)?),
        "connected" => csp::connected(&given.graph()?, flags(1)?),
        "connected_edges" => csp::connected_edges(&given.graph()?, flags(1)?),
        "count" => csp::count(sums(0)?, sum(1)?, sum(2)?),
        "cumulative" => csp::cumulative(given.tasks(0)?, sum(1)?),
        "disjunctive" => csp::disjunctive(given.tasks(0)?),
        "disjunctive_strict" => csp::disjunctive_strict(given.tasks(0)?),
        "disjunctive_with_setups" => csp::disjunctive_with_setups(given.tasks(0)?, given.rows(1)?),
        "distance" => csp::distance(sum(0)?, sum(1)?, sum(2)?),
        "div" => csp::div(sum(0)?, sum(1)?, sum(2)?),
        "element" => csp::element(sum(0)?, sums(1)?, sum(2)?),
        "equals_domain" => csp::equals_domain(sum(0)?, sum(1)?),
        "exact_cover" => {
            let items: Vec<Vec<usize>> = given.at(2)?.extract()?;
            let options = flags(1)?.into_iter().zip(items);
            csp::exact_cover(given.at(0)?.extract()?, options)
        }
        "forbidden_table" => csp::forbidden_table(sums(0)?, given.rows(1)?),
        "global_cardinality" => csp::global_cardinality(sums(0)?, given.integers(1)?, sums(2)?),
        "inverse" => csp::inverse(sums(0)?, sums(1)?),
        "lex_less" => csp::lex_less(sums(0)?, sums(1)?),
        "lex_less_equal" => csp::lex_less_equal(sums(0)?, sums(1)?),
        "maximum" => csp::maximum(sums(0)?, sum(1)?),
        "minimum" => csp::minimum(sums(0)?, sum(1)?),
        "modulo" => csp::modulo(sum(0)?, sum(1)?, sum(2)?),
        "nary" => function(&each(given.at(0)?, term::var)?, given.at(1)?.clone().unbind()),
        "no_overlap_2d" => csp::no_overlap_2d(given.tasks(0)?),
        "no_overlap_2d_strict" => csp::no_overlap_2d_strict(given.tasks(0)?),
        "path" => csp::path(&given.graph()?, sum(1)?, sum(2)?, flags(3)?, flags(4)?),
        "pow" => csp::pow(sum(0)?, sum(1)?, sum(2)?),
        "reachable" => csp::reachable(&given.graph()?, sum(1)?, flags(2)?, flags(3)?),
        "regions" => {
            let seeds: Vec<usize> = given.at(2)?.extract()?;
            csp::regions(&given.graph()?, flags(1)?, seeds.into_iter().zip(sums(3)?))
        }
        "regular" => {
            let transitions: Vec<(usize, i64, usize)> = given.at(2)?.extract()?;
            let accepting: Vec<usize> = given.at(3)?.extract()?;
            csp::regular(sums(0)?, given.at(1)?.extract()?, transitions, accepting)
        }
        "single_loop" => csp::single_loop(&given.graph()?, flags(1)?),
        "span" => csp::span(interval(given.at(0)?)?, each(given.at(1)?, interval)?),
        "subcircuit" => csp::subcircuit(sums(0)?),
        "table" => csp::table(sums(0)?, given.rows(1)?),
        "times" => csp::times(sum(0)?, sum(1)?, sum(2)?),
        "tree" => csp::tree(&given.graph()?, flags(1)?, flags(2)?),
        "value_precedence" => csp::value_precedence(given.integers(0)?, sums(1)?),
        _ => return Err(unknown("function", name)),
    })
}

fn function(vars: &[csp::IntVar], test: Py<PyAny>) -> Constraint {
    csp::nary(vars, move |values| {
        call_back(|py| test.bind(py).call1(PyTuple::new(py, values)?)?.is_truthy())
    })
}

fn boolean(object: &Object<'_>) -> PyResult<BoolVar> {
    match Value::of(object)? {
        Value::Bool(var) => Ok(var),
        _ => Err(PyTypeError::new_err(format!(
            "expected a Boolean variable, found {object:?}; `Model.reify` makes one of a condition"
        ))),
    }
}

fn interval(object: &Object<'_>) -> PyResult<csp::Interval> {
    Ok(object.cast::<Interval>()?.get().0)
}
