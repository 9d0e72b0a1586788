//! From values to integers. These traits stand in public signatures, and are sealed.

use super::variable::{Var, Variable};
use crate::var::{BoolVar, IntVar};

/// A variable that knows the integer for each of its values: a [`Var`], an [`IntVar`], a
/// [`BoolVar`], or a reference to one.
pub trait Column: Variable {
    /// The integer of a value, or `None` if the variable is known not to have it.
    fn code(&self, value: &Self::Value) -> Option<i64>;
}

impl<V: Column> Column for &V {
    fn code(&self, value: &V::Value) -> Option<i64> {
        V::code(self, value)
    }
}

impl Column for IntVar {
    fn code(&self, value: &i64) -> Option<i64> {
        Some(*value)
    }
}

impl Column for BoolVar {
    fn code(&self, value: &bool) -> Option<i64> {
        Some((*value).into())
    }
}

impl<T: Clone + Ord> Column for Var<T> {
    fn code(&self, value: &T) -> Option<i64> {
        self.code_of(value)
    }
}

/// Each variable of a table, with its integer in each row.
type Encoded = Vec<(IntVar, Vec<Option<i64>>)>;

/// Variables that a `Row` gives a value each.
pub trait Columns<Row> {
    /// The table in integers, or else what is wrong with it.
    fn columns(&self, rows: &[Row]) -> Result<Encoded, String>;
}

macro_rules! lists {
    ($($list:ty $(, $length:ident)?;)*) => {$(
        impl<V: Column, Row: AsRef<[V::Value]> $(, const $length: usize)?> Columns<Row> for $list {
            fn columns(&self, rows: &[Row]) -> Result<Encoded, String> {
                columns_of_list(&self[..], rows)
            }
        }
    )*};
}

lists! {
    &[V];
    Vec<V>;
    &Vec<V>;
    [V; N], N;
    &[V; N], N;
}

fn columns_of_list<V: Column>(
    vars: &[V],
    rows: &[impl AsRef<[V::Value]>],
) -> Result<Encoded, String> {
    let (rows, width): (Vec<_>, _) = (rows.iter().map(AsRef::as_ref).collect(), vars.len());
    if let Some(number) = rows.iter().position(|row| row.len() != width) {
        let length = rows[number].len();
        return Err(format!("row {number} has {length} values for {width} variables"));
    }
    let column =
        |(at, var): (usize, &V)| (var.int(), rows.iter().map(|row| var.code(&row[at])).collect());
    Ok(vars.iter().enumerate().map(column).collect())
}

macro_rules! tuples {
    ($($($var:ident $at:tt),*;)*) => {$(
        impl<$($var: Column),*> Columns<($($var::Value,)*)> for ($($var,)*) {
            fn columns(&self, rows: &[($($var::Value,)*)]) -> Result<Encoded, String> {
                Ok(vec![$(
                    (self.$at.int(), rows.iter().map(|row| self.$at.code(&row.$at)).collect())
                ),*])
            }
        }
    )*};
}

tuples! {
    A 0, B 1;
    A 0, B 1, C 2;
    A 0, B 1, C 2, D 3;
    A 0, B 1, C 2, D 3, E 4;
    A 0, B 1, C 2, D 3, E 4, F 5;
}
