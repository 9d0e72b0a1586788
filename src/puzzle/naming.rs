//! Words for the values of a variable.

use std::fmt;
use std::sync::Arc;

use csp::{BoolVar, IntVar, Model, Variable};

/// [Names](Model::name) a variable whose values stand for things, such as `city 4` or `chosen`.
///
/// ```
/// let mut model = csp::Model::new();
/// let next = model.int(0..5);
/// csp::puzzle::name_values(&mut model, "the next stop", next, |city| format!("city {}", city + 1));
/// assert_eq!(model.describe(csp::Fact::equal(next, 3)), "the next stop = city 4");
/// ```
pub fn name_values(
    model: &mut Model,
    name: impl Into<String>,
    var: impl Into<IntVar>,
    words: impl Fn(i64) -> String + Send + Sync + 'static,
) {
    model.name(name, &Worded { var: var.into(), words: Arc::new(words) });
}

/// Names a Boolean by its two outcomes, such as `A before B` and `B before A`. The first is also its
/// name, and so a trace gives an outcome alone: "try B before A".
pub fn name_outcomes(model: &mut Model, var: BoolVar, if_true: String, if_false: String) {
    let outcomes = [if_false, if_true.clone()];
    name_values(model, if_true, var, move |value| outcomes[usize::from(value != 0)].clone());
}

#[derive(Clone)]
struct Worded {
    var: IntVar,
    words: Arc<dyn Fn(i64) -> String + Send + Sync>,
}

impl Variable for Worded {
    type Value = Words;

    fn int(&self) -> IntVar {
        self.var
    }

    fn decode(&self, code: i64) -> Words {
        Words((self.words)(code))
    }
}

/// Text that is shown without quotes.
struct Words(String);

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
