//! Variables over values of any type, which the engine sees as positions in a list.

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
/// Its integer is the value's position among all the values of its type that the model has seen,
/// so two variables of one type are equal exactly when their integers are, whatever their lists.
/// That is what lets [`all_different`](crate::all_different) and the like take them.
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
        Fact::equal(self.int, code.unwrap_or(-1))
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
