//! All-different.

mod value;

pub(crate) use value::post_distinct;

use super::{Arguments, Constraint};
use crate::var::{IntVar, int_vars};

/// No two of the variables take the same value.
pub fn all_different(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Constraint {
    let vars = int_vars(vars);
    Constraint::new("all_different", Arguments::new().vars(&vars), move |builder| {
        post_distinct(builder, &vars);
    })
}
