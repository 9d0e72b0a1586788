//! Tells the primitive integers from other types, so that a variable over them means its values.
//!
//! A trait could not say this without every user's enum having to implement it.

use std::any::Any;
use std::num::NonZero;

/// Any integer, as whether it is negative and its bits.
pub(crate) type Integer = (bool, u128);

/// The number that a value of a primitive integer type is. A `bool` is 0 or 1, as a Boolean is.
pub(crate) fn integer_of(value: &dyn Any) -> Option<Integer> {
    fn read<T: Copy + 'static>(value: &dyn Any) -> Option<T> {
        value.downcast_ref().or_else(|| value.downcast_ref::<&T>().copied()).copied()
    }
    macro_rules! integers {
        ($($integer:ty),*) => {$(
            let nonzero = || read(value).map(NonZero::<$integer>::get);
            if let Some(number) = read::<$integer>(value).or_else(nonzero) {
                return Some((u128::try_from(number).is_err(), number as u128));
            }
        )*};
    }
    integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
    read::<bool>(value).map(|truth| (false, truth.into()))
}
