//! What questions give back, in forms that become Python's dictionaries and handles.

use pyo3::prelude::*;

use crate::errors::exception;
use crate::questions::Solver;
use crate::term::{self, Object};

/// Each question fills in its own fields.
#[derive(Default, IntoPyObject)]
pub struct Answer {
    /// The solver that was asked, with the work that its next question can share.
    pub solver: Option<Solver>,
    pub outcome: Option<Outcome>,
    pub solutions: Vec<Solution>,
    /// Whether a limit has left the question open.
    pub is_stopped: bool,
    /// The rules' names, the positions of the givens, whether it is minimal, and its text.
    pub explanation: Option<(Vec<String>, Vec<usize>, bool, String)>,
    /// The possible values of each variable.
    pub values: Vec<Vec<i64>>,
    /// How many values each variable has left.
    pub sizes: Vec<u64>,
    /// The nodes and the seconds, each low, likely and high; the threads; the samples.
    pub estimate: Option<([f64; 3], [f64; 3], usize, usize)>,
    pub works: Vec<Work>,
    pub text: String,
}

impl From<csp::Outcome> for Answer {
    fn from(outcome: csp::Outcome) -> Self {
        Self {
            solutions: outcome.solution().cloned().map(Solution).into_iter().collect(),
            is_stopped: outcome.status() == csp::Status::Stopped,
            outcome: Some(Outcome::of(&outcome)),
            ..Self::default()
        }
    }
}

#[derive(IntoPyObject)]
pub struct Outcome {
    status: String,
    /// The least significant byte first.
    count: Vec<u8>,
    bound: Option<i64>,
    gap: Option<f64>,
    statistics: Statistics,
}

impl Outcome {
    fn of(outcome: &csp::Outcome) -> Self {
        let figures = outcome.statistics();
        Self {
            status: format!("{:?}", outcome.status()),
            count: outcome.total().to_le_bytes(),
            bound: outcome.bound(),
            gap: outcome.gap(),
            statistics: Statistics {
                nodes: figures.nodes,
                failures: figures.failures,
                restarts: figures.restarts,
                conflicts: figures.conflicts,
                propagations: figures.propagations,
                cache_hits: figures.cache_hits,
                elapsed: figures.elapsed.as_secs_f64(),
                engine: figures.engine,
            },
        }
    }
}

#[derive(IntoPyObject)]
struct Statistics {
    nodes: u64,
    failures: u64,
    restarts: u64,
    conflicts: u64,
    propagations: u64,
    cache_hits: u64,
    elapsed: f64,
    engine: &'static str,
}

/// The seconds, the fraction, the nodes, the objective and the bound.
pub type Progress = (f64, Option<f64>, u64, Option<i64>, Option<i64>);

#[pyclass(frozen, eq, hash, module = "csp_engine._native")]
#[derive(PartialEq, Hash)]
pub struct Solution(pub csp::Solution);

#[pymethods]
impl Solution {
    fn value(&self, var: &Object<'_>) -> PyResult<i64> {
        self.0.try_value(&term::var(var)?).map_err(exception)
    }

    fn objectives(&self) -> Vec<i64> {
        self.0.objectives()
    }
}

#[pyclass(frozen, module = "csp_engine._native")]
pub struct Work(pub csp::Work);

#[pymethods]
impl Work {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(exception)
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    /// Whether it is finished, the fraction that is done, and the best objective.
    fn state(&self) -> (bool, f64, Option<i64>) {
        (self.0.is_finished(), self.0.fraction_done(), self.0.objective())
    }

    fn outcome(&self) -> PyResult<Answer> {
        self.0.outcome().map(Answer::from).map_err(exception)
    }

    fn merged(&self, other: &Self) -> PyResult<Self> {
        let mut work = self.0.clone();
        work.merge(&other.0).map_err(exception)?;
        Ok(Self(work))
    }
}
