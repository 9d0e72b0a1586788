//! A model, and the intervals and routes that it makes.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use csp::{IntVar, Order, ValueOrder, Variable, VariableOrder};
use pyo3::prelude::*;

use crate::answers::{Answer, Solution};
use crate::errors::{call_back, exception, guarded, unknown};
use crate::functions::{range, ranges};
use crate::job::Job;
use crate::questions::Solver;
use crate::term::{self, Object, Term, Value, each, integers};

#[pyclass(module = "csp_engine._native")]
#[derive(Clone, Default)]
pub struct Model {
    model: csp::Model,
    /// The name of the rules that are added without one.
    #[pyo3(get, set)]
    rule_name: Option<String>,
}

impl Model {
    fn edit<T>(&mut self, change: impl FnOnce(&mut csp::Model) -> T) -> T {
        match &self.rule_name {
            Some(name) => self.model.name_rules(name, change),
            None => change(&mut self.model),
        }
    }
}

fn int(var: IntVar) -> Term {
    Term(Value::Int(var))
}

#[pymethods]
impl Model {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    fn summary(&self) -> String {
        format!("{:?}", self.model)
    }

    fn text(&self) -> String {
        self.model.to_string()
    }

    fn flatzinc(&self) -> PyResult<Job> {
        let model = self.model.clone();
        Job::start(move |_| Ok(Answer { text: csp::flatzinc::write(&model)?, ..Answer::default() }))
    }

    fn ints(&mut self, count: usize, values: &Object<'_>) -> PyResult<Vec<Term>> {
        let values = ranges(values)?;
        Ok((0..count).map(|_| int(self.model.int_from_ranges(values.iter().cloned()))).collect())
    }

    fn bools(&mut self, count: usize) -> Vec<Term> {
        (0..count).map(|_| Term(Value::Bool(self.model.bool()))).collect()
    }

    /// `spellings` has the text of each value, where that is not its number.
    fn name(
        &mut self,
        names: Vec<String>,
        vars: &Object<'_>,
        spellings: HashMap<i64, String>,
    ) -> PyResult<()> {
        let spellings = Arc::new(spellings);
        for (name, var) in names.into_iter().zip(each(vars, term::var)?) {
            self.model.name(name, &Spelt { var, spellings: spellings.clone() });
        }
        Ok(())
    }

    fn bounds(&self, var: &Object<'_>) -> PyResult<(i64, i64)> {
        Ok(self.model.bounds(term::var(var)?))
    }

    fn require(&mut self, rule: &Object<'_>, name: Option<&str>) -> PyResult<()> {
        let rule = term::constraint(rule)?;
        match name.or(self.rule_name.as_deref()) {
            Some(name) => self.model.require_named(name, rule),
            None => self.model.require(rule),
        }
        Ok(())
    }

    fn define(&mut self, expression: &Object<'_>) -> PyResult<Term> {
        let expression = term::sum(expression)?;
        Ok(int(self.edit(|model| model.define(expression))))
    }

    fn reify(&mut self, condition: &Object<'_>) -> PyResult<Term> {
        let condition = term::condition(condition)?;
        Ok(Term(Value::Bool(self.edit(|model| model.reify(condition)))))
    }

    fn prefer(&mut self, name: String, weight: u32, condition: &Object<'_>) -> PyResult<()> {
        self.model.prefer(name, weight, term::condition(condition)?);
        Ok(())
    }

    fn broken(&self, solution: &Solution) -> PyResult<Vec<(String, u32)>> {
        guarded(|| {
            Ok(self.model.broken(&solution.0).map(|(name, weight)| (name.into(), weight)).collect())
        })
    }

    fn objective(&mut self, kind: &str, objective: &Object<'_>) -> PyResult<()> {
        let objective = term::sum(objective)?;
        match kind {
            "minimize" => self.model.minimize(objective),
            "maximize" => self.model.maximize(objective),
            "then_minimize" => self.model.then_minimize(objective),
            "then_maximize" => self.model.then_maximize(objective),
            _ => return Err(unknown("objective", kind)),
        }
        Ok(())
    }

    fn branch(&mut self, vars: &Object<'_>, variable: &str, value: &str) -> PyResult<()> {
        let variable = match variable {
            "input" => VariableOrder::Input,
            "first_fail" => VariableOrder::FirstFail,
            "anti_first_fail" => VariableOrder::AntiFirstFail,
            "smallest" => VariableOrder::Smallest,
            "largest" => VariableOrder::Largest,
            "regret" => VariableOrder::Regret,
            "failure_weighted" => VariableOrder::FailureWeighted,
            "random" => VariableOrder::Random,
            _ => return Err(unknown("order of variables", variable)),
        };
        let value = match value {
            "min" => ValueOrder::Min,
            "max" => ValueOrder::Max,
            "median" => ValueOrder::Median,
            "middle" => ValueOrder::Middle,
            "split" => ValueOrder::Split,
            "reverse_split" => ValueOrder::ReverseSplit,
            "interval" => ValueOrder::Interval,
            "exclude_min" => ValueOrder::ExcludeMin,
            "exclude_max" => ValueOrder::ExcludeMax,
            "random" => ValueOrder::Random,
            _ => return Err(unknown("order of values", value)),
        };
        self.model.branch(Order::new(each(vars, term::var)?).variable(variable).value(value));
        Ok(())
    }

    fn hint(&mut self, vars: &Object<'_>, values: &Object<'_>) -> PyResult<()> {
        self.model.hint(each(vars, term::var)?.into_iter().zip(integers(values)?));
        Ok(())
    }

    fn stay_close_to(&mut self, vars: &Object<'_>, values: &Object<'_>) -> PyResult<Term> {
        let values = each(vars, term::var)?.into_iter().zip(integers(values)?);
        Ok(int(self.model.stay_close_to(values)))
    }

    fn relax_and_reconstruct(&mut self, vars: &Object<'_>, percent_kept: u8) -> PyResult<()> {
        self.model.relax_and_reconstruct(each(vars, term::var)?, percent_kept);
        Ok(())
    }

    fn symmetry(&mut self, vars: &Object<'_>, map: Py<PyAny>) -> PyResult<()> {
        self.model.symmetry(each(vars, term::var)?, move |index, value| {
            call_back(|py| map.bind(py).call1((index, value))?.extract())
        });
        Ok(())
    }

    fn interval(
        &mut self,
        window: &Object<'_>,
        length: &Object<'_>,
        is_optional: bool,
    ) -> PyResult<Interval> {
        let (window, length) = (range(window)?, range(length)?);
        Ok(Interval(self.edit(|model| match is_optional {
            true => model.optional_interval(window, length),
            false => model.interval(window, length),
        })))
    }

    fn alternatives(&mut self, task: &Interval, lengths: &Object<'_>) -> PyResult<Vec<Interval>> {
        let lengths = integers(lengths)?;
        let options = self.edit(|model| model.alternatives(task.0, lengths));
        Ok(options.into_iter().map(Interval).collect())
    }

    fn routes(
        &mut self,
        places: usize,
        vehicles: &Object<'_>,
        is_optional: bool,
    ) -> PyResult<Routes> {
        let vehicles = range(vehicles)?;
        Ok(Routes(self.edit(|model| match is_optional {
            true => model.optional_routes(places, vehicles),
            false => model.routes(places, vehicles),
        })))
    }

    fn assign_vehicles(&mut self, routes: &Routes, fleet: usize) -> Vec<Term> {
        self.edit(|model| model.assign_vehicles(&routes.0, fleet)).into_iter().map(int).collect()
    }

    fn accumulate(
        &mut self,
        routes: &Routes,
        limits: &Object<'_>,
        steps: &Object<'_>,
    ) -> PyResult<Vec<Term>> {
        let (limits, steps) = (ranges(limits)?, each(steps, integers)?);
        let levels = self.edit(|model| {
            model.accumulate(&routes.0, |place| limits[place].clone(), |from, to| steps[from][to])
        });
        Ok(levels.into_iter().map(int).collect())
    }

    fn travel(&mut self, routes: &Routes, costs: &Object<'_>) -> PyResult<Term> {
        let costs = each(costs, integers)?;
        Ok(int(self.edit(|model| model.travel(&routes.0, |from, to| costs[from][to]))))
    }

    /// Starts to build a solver.
    fn solver(&self) -> PyResult<Job> {
        let model = self.model.clone();
        Job::start(move |line| {
            let solver = model.solver_until(&line.token)?;
            Ok(Answer { solver: Some(Solver::at_rest(solver)?), ..Answer::default() })
        })
    }
}

/// A variable whose values are shown as Python shows them.
#[derive(Clone)]
struct Spelt {
    var: IntVar,
    spellings: Arc<HashMap<i64, String>>,
}

struct Spelling(String);

impl fmt::Debug for Spelling {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Variable for Spelt {
    type Value = Spelling;

    fn int(&self) -> IntVar {
        self.var
    }

    fn decode(&self, code: i64) -> Spelling {
        Spelling(self.spellings.get(&code).cloned().unwrap_or_else(|| code.to_string()))
    }
}

#[pyclass(frozen, module = "csp_engine._native")]
pub struct Interval(pub csp::Interval);

#[pymethods]
impl Interval {
    /// Its start, its length, its end and its presence.
    fn parts(&self) -> (Term, Term, Term, Term) {
        let presence = Term(Value::Bool(self.0.is_present()));
        (int(self.0.start()), int(self.0.length()), int(self.0.end()), presence)
    }
}

#[pyclass(frozen, module = "csp_engine._native")]
pub struct Routes(csp::Routes);

#[pymethods]
impl Routes {
    /// The places after and before a stop.
    fn links(&self, stop: usize) -> (Term, Term) {
        (int(self.0.next(stop)), int(self.0.previous(stop)))
    }

    fn is_visited(&self, stop: usize) -> Term {
        Term(Value::Bool(self.0.is_visited(stop)))
    }

    fn vehicles(&self) -> Term {
        int(self.0.vehicles())
    }

    fn stops(&self, solution: &Solution) -> PyResult<Vec<Vec<usize>>> {
        solution.0.try_value(&self.0.vehicles()).map_err(exception)?;
        Ok(self.0.stops(&solution.0))
    }
}
