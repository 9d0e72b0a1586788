//! Variables, and the views `a * x + b` that make shifting, scaling and negating them free.
//!
//! Values lie in `-i64::MAX..=i64::MAX`, so that each can be negated. Variable 0 of every model is
//! fixed to zero, and a constant is a view of it.

use std::fmt;
use std::ops::{Add, Mul, Neg, Not, RangeInclusive, Sub};
use std::sync::atomic::{AtomicU32, Ordering};

use smallvec::SmallVec;

use crate::error::Error;

/// Names one variable of a model, apart from any view of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VarId(pub(crate) u32);

impl VarId {
    /// The variable of which constants are views.
    pub(crate) const ZERO: Self = Self(0);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Tells models apart, so that a variable cannot be used with the wrong one. A clone of a model takes
/// a new one for the variables that it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ModelId(pub(crate) u32);

impl ModelId {
    /// Marks constants and the engine's own handles, which suit any model.
    pub(crate) const ANY: Self = Self(0);
    /// Marks a view whose scale or offset overflowed. Operators cannot return an error, so the
    /// model reports it when the view is used.
    pub(crate) const OVERFLOWED: Self = Self(u32::MAX);

    pub(crate) fn fresh() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        Self(MADE.fetch_add(1, Ordering::Relaxed) % (u32::MAX - 1) + 1)
    }
}

/// Which model made each variable: a model itself, or one that it was cloned from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Owners(SmallVec<[(VarId, ModelId); 1]>);

impl Owners {
    pub(crate) fn new(model: ModelId) -> Self {
        Self([(VarId::ZERO, model)].into())
    }

    /// Gives the variables from this one on to a new model.
    pub(crate) fn fork(&mut self, first: VarId) {
        self.0.push((first, ModelId::fresh()));
    }

    /// Whether one model has made all the variables.
    #[inline]
    pub(crate) fn is_only(&self, model: ModelId) -> bool {
        matches!(self.0[..], [(_, only)] if only == model)
    }

    /// The variable as its model gave it out.
    #[inline]
    pub(crate) fn handle(&self, id: VarId) -> IntVar {
        IntVar::new(id, self.0[self.0.partition_point(|&(first, _)| first <= id) - 1].1)
    }

    /// Whether it is not another model's. A fact that is always true is about the constants'
    /// variable, and has the model of the view that it was made from.
    #[inline]
    pub(crate) fn include(&self, var: IntVar) -> bool {
        [ModelId::ANY, self.handle(var.id).model].contains(&var.model)
            || (var.id == VarId::ZERO && self.0.iter().any(|&(_, model)| model == var.model))
    }

    /// Checks a view that comes from the user, given the bounds of the variables that there are.
    #[inline]
    pub(crate) fn check(
        &self,
        var: IntVar,
        bounds: impl FnOnce(VarId) -> Option<(i64, i64)>,
    ) -> Result<(), Error> {
        var.check(|id| bounds(id).filter(|_| self.include(var)))
    }
}

/// An integer variable, or a view `a * x + b` of one.
///
/// Adding or multiplying by a constant makes another view, which costs nothing to solve with.
/// Constants and Booleans convert into `IntVar`. The rule that two variables are equal is
/// [`equals`](IntVar::equals). `==` compares the handles, and no rule takes its `bool`:
///
/// ```compile_fail,E0277
/// let mut model = csp::Model::new();
/// let (b, x, y) = (model.bool(), model.int(0..3), model.int(0..3));
/// model.require(b.implies(x == y));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IntVar {
    pub(crate) id: VarId,
    pub(crate) model: ModelId,
    /// Never zero.
    pub(crate) scale: i64,
    pub(crate) offset: i64,
}

impl IntVar {
    pub(crate) fn new(id: VarId, model: ModelId) -> Self {
        Self { id, model, scale: 1, offset: 0 }
    }

    /// Checks that its variable is among those whose `bounds` are given, and that all its values fit.
    #[inline]
    pub(crate) fn check(
        self,
        bounds: impl FnOnce(VarId) -> Option<(i64, i64)>,
    ) -> Result<(), Error> {
        let overflow = || Error::Overflow(format!("the expression {self:?}"));
        if self.model == ModelId::OVERFLOWED {
            return Err(overflow());
        }
        let (min, max) = bounds(self.id).ok_or(Error::ForeignVariable)?;
        let fits = |raw| self.apply_wide(raw).abs() <= i64::MAX.into();
        let is_plain = (self.scale, self.offset) == (1, 0) && min != i64::MIN;
        if is_plain || (fits(min) && fits(max)) { Ok(()) } else { Err(overflow()) }
    }

    /// The view's value when its variable is `raw`. Views are checked to fit, so a product that
    /// wraps is brought back by the offset.
    #[inline]
    pub(crate) fn apply(self, raw: i64) -> i64 {
        raw.wrapping_mul(self.scale).wrapping_add(self.offset)
    }

    /// The same for a view that need not fit, such as a term of a sum.
    #[inline]
    pub(crate) fn apply_wide(self, raw: i64) -> i128 {
        i128::from(raw) * i128::from(self.scale) + i128::from(self.offset)
    }

    /// Its value, if it is a constant.
    pub(crate) fn constant(self) -> Option<i64> {
        (self.id == VarId::ZERO).then_some(self.offset)
    }

    /// The view's smallest and largest value, for those of its variable.
    #[inline]
    pub(crate) fn apply_to_bounds(self, (min, max): (i64, i64)) -> (i64, i64) {
        let (a, b) = (self.apply(min), self.apply(max));
        if self.scale > 0 { (a, b) } else { (b, a) }
    }

    /// The variable that this is a view of.
    pub(crate) fn plain(self) -> Self {
        Self::new(self.id, self.model)
    }

    /// The view's values, as increasing ranges, for increasing ranges of its variable's.
    pub(crate) fn apply_to_ranges(
        self,
        raw: impl IntoIterator<Item = (i64, i64)>,
    ) -> Vec<RangeInclusive<i64>> {
        let mut ranges = Vec::new();
        for (low, high) in raw {
            match self.scale {
                1 => ranges.push(self.apply(low)..=self.apply(high)),
                -1 => ranges.push(self.apply(high)..=self.apply(low)),
                _ => ranges.extend((low..=high).map(|raw| self.apply(raw)..=self.apply(raw))),
            }
        }
        if self.scale < 0 {
            ranges.reverse();
        }
        ranges
    }

    /// The variable's value when the view is `value`, if there is one.
    #[inline]
    pub(crate) fn invert(self, value: i128) -> Option<i64> {
        if (self.scale, self.offset) == (1, 0) {
            return value.try_into().ok();
        }
        let shifted = value.saturating_sub(self.offset.into());
        if self.scale == 1 { shifted.try_into().ok() } else { divide_exactly(shifted, self.scale) }
    }

    /// The bound on the variable that says `self >= value`: a lower one if the scale is positive.
    #[inline]
    pub(crate) fn invert_bound(self, value: i128) -> i128 {
        let shifted = value.saturating_sub(self.offset.into());
        match self.scale {
            1 => shifted,
            -1 => shifted.saturating_neg(),
            scale => divide_up(shifted, scale.unsigned_abs()) * i128::from(scale.signum()),
        }
    }

    fn rescaled(self, scale: Option<i64>, offset: Option<i64>) -> Self {
        match (scale, offset) {
            (Some(0), Some(offset)) if self.model != ModelId::OVERFLOWED => Self::from(offset),
            (Some(scale), Some(offset)) if scale != 0 && scale.min(offset) != i64::MIN => {
                Self { scale, offset, ..self }
            }
            _ => Self { model: ModelId::OVERFLOWED, ..self },
        }
    }
}

fn divide_exactly(value: i128, scale: i64) -> Option<i64> {
    let quotient = match i64::try_from(value) {
        Ok(narrow) if narrow != i64::MIN => (narrow / scale).into(),
        _ => value.checked_div(scale.into())?,
    };
    i64::try_from(quotient).ok().filter(|_| quotient * i128::from(scale) == value)
}

fn divide_up(value: i128, divisor: u64) -> i128 {
    // A 64-bit division is several times faster, and nearly always enough.
    if let (Ok(value), Ok(divisor)) = (i64::try_from(value), i64::try_from(divisor)) {
        return (value / divisor + i64::from(value % divisor > 0)).into();
    }
    let divisor = i128::from(divisor);
    value / divisor + i128::from(value % divisor > 0)
}

impl From<i64> for IntVar {
    fn from(offset: i64) -> Self {
        Self { offset, ..Self::new(VarId::ZERO, ModelId::ANY) }
    }
}

impl From<&i64> for IntVar {
    fn from(constant: &i64) -> Self {
        (*constant).into()
    }
}

impl From<VarId> for IntVar {
    /// The variable itself, as a handle that suits any model.
    #[inline]
    fn from(id: VarId) -> Self {
        Self::new(id, ModelId::ANY)
    }
}

impl From<&IntVar> for IntVar {
    fn from(var: &IntVar) -> Self {
        *var
    }
}

impl From<BoolVar> for IntVar {
    /// One where the Boolean is true, zero where it is false.
    #[inline]
    fn from(var: BoolVar) -> Self {
        let (scale, offset) = if var.negated { (-1, 1) } else { (1, 0) };
        Self { id: var.id, model: var.model, scale, offset }
    }
}

impl From<&BoolVar> for IntVar {
    fn from(var: &BoolVar) -> Self {
        (*var).into()
    }
}

impl Add<i64> for IntVar {
    type Output = Self;
    fn add(self, constant: i64) -> Self {
        self.rescaled(Some(self.scale), self.offset.checked_add(constant))
    }
}

impl Sub<i64> for IntVar {
    type Output = Self;
    fn sub(self, constant: i64) -> Self {
        self.rescaled(Some(self.scale), self.offset.checked_sub(constant))
    }
}

impl Mul<i64> for IntVar {
    type Output = Self;
    fn mul(self, factor: i64) -> Self {
        self.rescaled(self.scale.checked_mul(factor), self.offset.checked_mul(factor))
    }
}

impl Neg for IntVar {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self.rescaled(Some(-self.scale), self.offset.checked_neg())
    }
}

impl Add<IntVar> for i64 {
    type Output = IntVar;
    fn add(self, var: IntVar) -> IntVar {
        var + self
    }
}

impl Sub<IntVar> for i64 {
    type Output = IntVar;
    fn sub(self, var: IntVar) -> IntVar {
        -var + self
    }
}

impl Mul<IntVar> for i64 {
    type Output = IntVar;
    fn mul(self, var: IntVar) -> IntVar {
        var * self
    }
}

impl fmt::Debug for IntVar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.id == VarId::ZERO {
            return write!(f, "{}", self.offset);
        }
        match self.scale {
            1 => write!(f, "x{}", self.id.0)?,
            scale => write!(f, "{scale}*x{}", self.id.0)?,
        }
        if self.offset == 0 { Ok(()) } else { write!(f, "{:+}", self.offset) }
    }
}

/// A Boolean variable or its negation, `!b`. It converts into an [`IntVar`] that is 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BoolVar {
    id: VarId,
    model: ModelId,
    negated: bool,
}

impl BoolVar {
    pub(crate) fn new(id: VarId, model: ModelId) -> Self {
        Self { id, model, negated: false }
    }
}

impl From<bool> for BoolVar {
    fn from(value: bool) -> Self {
        Self { id: VarId::ZERO, model: ModelId::ANY, negated: value }
    }
}

impl Not for BoolVar {
    type Output = Self;
    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}

impl fmt::Debug for BoolVar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}b{}", if self.negated { "!" } else { "" }, self.id.0)
    }
}

/// Collects anything that converts into variables.
pub(crate) fn int_vars(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Vec<IntVar> {
    vars.into_iter().map(Into::into).collect()
}
