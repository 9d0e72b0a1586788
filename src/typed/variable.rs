//! From integers to values: typed variables, and how any variable is read.

use std::fmt;
use std::sync::Arc;

use crate::fact::Fact;
use crate::sorting::Arrange;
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
/// Values of any other type are no numbers. The variable's [integer](Variable::int) is then a label,
/// which is equal for equal values of one type, whatever their lists. So
/// [`all_different`](crate::all_different), [`count`](crate::count) and [`element`](crate::element)
/// take such variables, all of one type, as do closures and the rules that are stated in values.
/// A sum, an order or an objective on a label is an [`Error::InvalidRule`](crate::Error::InvalidRule).
/// Use the type's own order, through [`below`](Self::below) or [`rank`](Self::rank), or give each
/// value a number with [`map`](Self::map).
#[derive(Clone)]
pub struct Var<T> {
    pub(crate) int: IntVar,
    /// Its values with their integers, in the order of the values.
    pub(crate) values: Arc<[(i64, T)]>,
    /// Their places in that list, in the order of the integers.
    pub(crate) by_code: Arc<[usize]>,
}

impl<T> Var<T> {
    /// A variable over values that are in order, each once, with their integers.
    pub(crate) fn new(int: IntVar, values: Vec<(i64, T)>) -> Self {
        let by_code = places_in_order(values.iter().map(|&(code, _)| code).collect());
        Self { int, values: values.into(), by_code }
    }
}

fn places_in_order(codes: Vec<i64>) -> Arc<[usize]> {
    let mut places: Vec<_> = (0..codes.len()).collect();
    places.arrange_by_key(|&at| codes[at]);
    places.into()
}

impl<T: Ord> Var<T> {
    /// The fact that the variable takes this value; it is false if the value is not in its list.
    pub fn is(&self, value: T) -> Fact {
        // No label is -1, and no domain holds `i64::MIN`.
        let has_negatives = self.by_code.first().is_some_and(|&least| self.values[least].0 < 0);
        let absent = if has_negatives { i64::MIN } else { -1 };
        Fact::equal(self.int, self.code_of(&value).unwrap_or(absent))
    }

    pub(crate) fn code_of(&self, value: &T) -> Option<i64> {
        self.values.get(self.count_below(value)).filter(|own| own.1 == *value).map(|own| own.0)
    }

    /// How many of its values are less than this one.
    pub(crate) fn count_below(&self, value: &T) -> usize {
        self.values.partition_point(|(_, own)| own < value)
    }
}

impl<T: Clone> Variable for Var<T> {
    type Value = T;

    fn int(&self) -> IntVar {
        self.int
    }

    fn decode(&self, code: i64) -> T {
        let place = self.by_code.partition_point(|&at| self.values[at].0 < code);
        self.values[self.by_code[place]].1.clone()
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
