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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Claim, Rule, check};

    #[test]
    fn by_value() {
        check(|case| {
            let length = case.length(5);
            let vars = case.ints(length);
            Rule::new(all_different(&vars), Claim::Value, move |at| {
                let values = at.ints(&vars);
                (0..length).all(|i| !values[..i].contains(&values[i]))
            })
        });
    }
}
