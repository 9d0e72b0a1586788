//! From integers to values: typed variables, and how any variable is read.

use std::fmt;
use std::sync::Arc;

use crate::fact::Fact;
use crate::var::{BoolVar, IntVar};

/// A variable whose value can be read as a Rust value.
pub trait Variable {
    /// What its values are read as.
    type Value;

    /// The integer variable that stands for it.
    fn int(&self) -> IntVar;

    /// The value that an integer of [`int`](Self::int)'s domain stands for.
    fn decode(&self, code: i64) -> Self::Value;
}

impl<V: Variable> Variable for &V {
    type Value = V::Value;

    #[inline]
    fn int(&self) -> IntVar {
        V::int(self)
    }

    #[inline]
    fn decode(&self, code: i64) -> V::Value {
        V::decode(self, code)
    }
}

impl Variable for IntVar {
    type Value = i64;

    #[inline]
    fn int(&self) -> IntVar {
        *self
    }

    #[inline]
    fn decode(&self, code: i64) -> i64 {
        code
    }
}

impl Variable for BoolVar {
    type Value = bool;

    #[inline]
    fn int(&self) -> IntVar {
        (*self).into()
    }

    #[inline]
    fn decode(&self, code: i64) -> bool {
        code != 0
    }
}

/// A variable that takes one of a list of values, made by [`Model::var`](crate::Model::var).
///
/// Rules see it as an integer, and two variables of one type are equal exactly when their integers
/// are, whatever their lists. That is what lets [`all_different`](crate::all_different) and the
/// like take them.
///
/// If its values are primitive integers, its integer is its value; a `bool` is 0 or 1.
///
/// ```
/// let mut model = csp::Model::new();
/// let disks = model.vars(2, [32, 8, 16]);
/// model.require(csp::sum(&disks).at_most(24));
/// assert_eq!(model.solver()?.count()?.exact(), Some(3));
/// # Ok::<(), csp::Error>(())
/// ```
///
/// A variable with a value beyond `±i64::MAX` can be tested for equality and given to closures,
/// but a rule that computes with it is an [`Error::Overflow`](crate::Error::Overflow).
///
/// For any other type, its integer is the value's position among all the values of that type that
/// the model has seen. Sums and orders of such variables are of those positions.
#[derive(Clone)]
pub struct Var<T> {
    pub(crate) int: IntVar,
    /// Its own values with their integers, in the order of those.
    pub(crate) values: Arc<[(i64, T)]>,
}

impl<T: Eq> Var<T> {
    /// The fact that the variable takes this value; it is false if the value is not in its list.
    pub fn is(&self, value: T) -> Fact {
        let code = self.values.iter().find(|(_, known)| *known == value).map(|&(code, _)| code);
        // No position is -1, and no domain holds `i64::MIN`.
        let absent =
            if self.values.first().is_some_and(|&(least, _)| least < 0) { i64::MIN } else { -1 };
        Fact::equal(self.int, code.unwrap_or(absent))
    }
}

impl<T: Clone> Variable for Var<T> {
    type Value = T;

    fn int(&self) -> IntVar {
        self.int
    }

    fn decode(&self, code: i64) -> T {
        self.values[self.values.partition_point(|&(known, _)| known < code)].1.clone()
    }
}

impl<T> From<&Var<T>> for IntVar {
    fn from(var: &Var<T>) -> Self {
        var.int
    }
}

impl<T> From<Var<T>> for IntVar {
    fn from(var: Var<T>) -> Self {
        var.int
    }
}

impl<T> fmt::Debug for Var<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.int.fmt(f)
    }
}
