//! The library's errors and panics as exceptions, and exceptions that pass through the library.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pyo3::exceptions::PyValueError;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(csp_engine._errors, ForeignVariable);
import_exception!(csp_engine._errors, InternalError);
import_exception!(csp_engine._errors, InvalidRequest);
import_exception!(csp_engine._errors, InvalidRule);
import_exception!(csp_engine._errors, InvalidSymmetry);
import_exception!(csp_engine._errors, InvalidWork);
import_exception!(csp_engine._errors, Overflow);
import_exception!(csp_engine._errors, Unsound);

pub fn exception(error: csp::Error) -> PyErr {
    let message = error.to_string().replace("`Model::", "`Model.");
    match error {
        csp::Error::ForeignVariable => {
            ForeignVariable::new_err(message + ", or was made after the solver")
        }
        csp::Error::Overflow(_) => Overflow::new_err(message),
        csp::Error::InvalidRule(_) => InvalidRule::new_err(message),
        csp::Error::InvalidSymmetry(_) => InvalidSymmetry::new_err(message),
        csp::Error::InvalidWork(_) => InvalidWork::new_err(message),
        csp::Error::Unsound(_) => Unsound::new_err(message),
        _ => InvalidRequest::new_err(message),
    }
}

pub fn unknown(what: &str, name: &str) -> PyErr {
    PyValueError::new_err(format!("no {what} is called {name:?}"))
}

/// Runs Python for a closure of the library's, on any thread. A closure cannot fail, so an
/// exception unwinds through the library to the nearest [`guarded`].
pub fn call_back<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
    let result = Python::try_attach(work)
        .unwrap_or_else(|| Err(InternalError::new_err("the interpreter is ending")));
    result.unwrap_or_else(|error| resume_unwind(Box::new(error)))
}

/// Runs the library, and gives back the exception of a [`call_back`], or one for a panic.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, csp::Error>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(of_panic)?.map_err(exception)
}

fn of_panic(payload: Box<dyn Any + Send>) -> PyErr {
    payload.downcast::<PyErr>().map_or_else(
        |payload| {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
            InternalError::new_err(format!("the solver has panicked: {text}"))
        },
        |error| *error,
    )
}
