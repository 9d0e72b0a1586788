//! What can be told of a value from its type alone: that it is an integer, or text.

use std::any::Any;
use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Any integer, as whether it is negative and its bits.
pub(crate) type Integer = (bool, u128);

/// The value, if it is a `T` or a reference to one.
fn downcast<T: 'static>(value: &dyn Any) -> Option<&T> {
    value.downcast_ref().or_else(|| value.downcast_ref::<&T>().copied())
}

/// The number that a value of a primitive integer type is. A `bool` is 0 or 1, as a Boolean is.
pub(crate) fn integer_of(value: &dyn Any) -> Option<Integer> {
    macro_rules! integers {
        ($($integer:ty),*) => {$(
            let nonzero = || downcast::<NonZero<$integer>>(value).map(|number| number.get());
            if let Some(number) = downcast::<$integer>(value).copied().or_else(nonzero) {
                return Some((u128::try_from(number).is_err(), number as u128));
            }
        )*};
    }
    integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
    downcast::<bool>(value).map(|&truth| (false, truth.into()))
}

/// A hash, if the value is text of a standard type. [`Model::var`](crate::Model::var) does not ask
/// for `Hash`, so other values have none that can be reached.
pub(crate) fn hash_of(value: &dyn Any, hasher: &RandomState) -> Option<u64> {
    macro_rules! texts {
        ($($text:ty),*) => {$(
            if let Some(text) = downcast::<$text>(value) {
                return Some(hasher.hash_one(text));
            }
        )*};
    }
    texts!(char, &str, String, Box<str>, Arc<str>, Cow<str>, Vec<char>, &[u8], Vec<u8>);
    texts!(&OsStr, OsString, &Path, PathBuf);
    None
}
