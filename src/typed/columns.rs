//! From values to integers. These traits stand in public signatures, and are sealed.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::inspect::{hash_of, integer_of};
use super::variable::{Var, Variable};
use crate::var::{BoolVar, IntVar};

/// A variable that knows the integer for each of its values: a [`Var`], an [`IntVar`], a
/// [`BoolVar`], or a reference to one.
pub trait Column: Variable {
    /// The integer of each value, or `None` if the variable is known not to have it.
    fn codes(&self, values: &[&Self::Value]) -> Vec<Option<i64>>;
}

impl<V: Column> Column for &V {
    fn codes(&self, values: &[&V::Value]) -> Vec<Option<i64>> {
        V::codes(self, values)
    }
}

impl Column for IntVar {
    fn codes(&self, values: &[&i64]) -> Vec<Option<i64>> {
        values.iter().map(|&&value| Some(value)).collect()
    }
}

impl Column for BoolVar {
    fn codes(&self, values: &[&bool]) -> Vec<Option<i64>> {
        values.iter().map(|&&value| Some(value.into())).collect()
    }
}

impl<T: Clone + Eq + 'static> Column for Var<T> {
    /// Integers and text are found by their hashes. Other values can only be compared.
    fn codes(&self, values: &[&T]) -> Vec<Option<i64>> {
        let (hasher, mut alike) = (RandomState::new(), HashMap::<_, Vec<_>>::new());
        let hash = |value: &T| {
            integer_of(value).map(|number| hasher.hash_one(number)).or(hash_of(value, &hasher))
        };
        self.values.iter().for_each(|entry| alike.entry(hash(&entry.1)).or_default().push(entry));
        let code = |&value| Some(alike.get(&hash(value))?.iter().find(|own| own.1 == *value)?.0);
        values.iter().map(code).collect()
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
    let column = |(at, var): (usize, &V)| {
        (var.int(), var.codes(&Vec::from_iter(rows.iter().map(|row| &row[at]))))
    };
    Ok(vars.iter().enumerate().map(column).collect())
}

macro_rules! tuples {
    ($($($var:ident $at:tt),*;)*) => {$(
        impl<$($var: Column),*> Columns<($($var::Value,)*)> for ($($var,)*) {
            fn columns(&self, rows: &[($($var::Value,)*)]) -> Result<Encoded, String> {
                Ok(vec![$({
                    let values = Vec::from_iter(rows.iter().map(|row| &row.$at));
                    (self.$at.int(), self.$at.codes(&values))
                }),*])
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
