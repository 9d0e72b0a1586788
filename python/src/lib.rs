//! The compiled part of `csp_engine`: handles on the library's values, and little else.
//!
//! The Python modules beside it own the operators, the checks of arguments and the documentation.
//! `csp_engine/_native.pyi` lists what is here.

mod answers;
mod errors;
mod functions;
mod job;
mod model;
mod questions;
mod term;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        answers::{Solution, Work},
        functions::{call, compare},
        job::Job,
        model::{Interval, Model, Routes},
        questions::Solver,
        term::Term,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
