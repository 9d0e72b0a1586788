//! Facts: `x = v`, `x != v`, `x <= v` and `x >= v`.
//!
//! They are the engine's one vocabulary. Decisions, givens, the literals of clauses and the paths
//! that name work units are all facts.

use std::fmt;
use std::ops::Not;

use crate::var::{BoolVar, IntVar, ModelId, VarId};

/// The fact that a variable has a value.
pub(crate) type Assignment = (VarId, i64);

/// How a [`Fact`] relates its variable to its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// `x = v`
    Equal,
    /// `x != v`
    NotEqual,
    /// `x <= v`
    AtMost,
    /// `x >= v`
    AtLeast,
}

/// A statement about one variable and one value. `!fact` is its opposite.
///
/// A fact about a view is kept as the same fact about the variable beneath it:
///
/// ```
/// # use csp::{Fact, Model};
/// let x = Model::new().int(0..10);
/// assert_eq!(Fact::at_most(2 * x + 1, 8), Fact::at_most(x, 3));
/// assert_eq!(!Fact::at_most(x, 3), Fact::at_least(x, 4));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fact {
    pub(crate) id: VarId,
    pub(crate) model: ModelId,
    pub(crate) relation: Relation,
    pub(crate) value: i64,
}

impl Fact {
    pub(crate) const TRUE: Self = Self::raw(VarId::ZERO, Relation::Equal, 0);
    pub(crate) const FALSE: Self = Self::raw(VarId::ZERO, Relation::NotEqual, 0);

    /// `var = value`
    #[inline]
    pub fn equal(var: impl Into<IntVar>, value: i64) -> Self {
        let var = var.into();
        let fact = match var.invert(value.into()) {
            Some(value) => Self::raw(var.id, Relation::Equal, value),
            None => Self::FALSE,
        };
        Self { model: var.model, ..fact }
    }

    /// `var != value`
    #[inline]
    pub fn not_equal(var: impl Into<IntVar>, value: i64) -> Self {
        !Self::equal(var, value)
    }

    /// `var <= value`
    #[inline]
    pub fn at_most(var: impl Into<IntVar>, value: i64) -> Self {
        !Self::reaches(var.into(), i128::from(value) + 1)
    }

    /// `var >= value`
    #[inline]
    pub fn at_least(var: impl Into<IntVar>, value: i64) -> Self {
        Self::reaches(var.into(), value.into())
    }

    /// The variable that the fact is about, with no view on it.
    pub fn var(self) -> IntVar {
        IntVar::new(self.id, self.model)
    }

    /// How the variable relates to the value.
    pub fn relation(self) -> Relation {
        self.relation
    }

    /// The value that the variable is compared with.
    pub fn value(self) -> i64 {
        self.value
    }

    #[inline]
    pub(crate) const fn raw(id: VarId, relation: Relation, value: i64) -> Self {
        Self { id, model: ModelId::ANY, relation, value }
    }

    /// `var >= value`, for a value of any size.
    #[inline]
    pub(crate) fn reaches(var: IntVar, value: i128) -> Self {
        let bound = var.invert_bound(value);
        let relation = if var.scale > 0 { Relation::AtLeast } else { Relation::AtMost };
        let fact = match i64::try_from(bound) {
            Ok(bound) => Self::raw(var.id, relation, bound),
            Err(_) if (bound < 0) == (var.scale > 0) => Self::TRUE,
            Err(_) => Self::FALSE,
        };
        Self { model: var.model, ..fact }
    }

    /// The same statement about another view.
    pub(crate) fn about(self, var: IntVar) -> Self {
        match self.relation {
            Relation::Equal => Self::equal(var, self.value),
            Relation::NotEqual => Self::not_equal(var, self.value),
            Relation::AtMost => Self::at_most(var, self.value),
            Relation::AtLeast => Self::at_least(var, self.value),
        }
    }

    /// Whether the fact is true when its variable takes `value`.
    #[inline]
    pub(crate) fn admits(self, value: i64) -> bool {
        match self.relation {
            Relation::Equal => value == self.value,
            Relation::NotEqual => value != self.value,
            Relation::AtMost => value <= self.value,
            Relation::AtLeast => value >= self.value,
        }
    }

    /// If it is a lower bound on a view: the weakest lower bound on the view that implies it.
    #[inline]
    pub(crate) fn floor_of(self, var: IntVar) -> Option<i128> {
        let side = if var.scale > 0 { Relation::AtLeast } else { Relation::AtMost };
        let step = i128::from(var.scale).abs();
        (self.id == var.id && self.relation == side).then(|| var.apply_wide(self.value) - step + 1)
    }

    /// If it is an upper bound on a view: the weakest upper bound on the view that implies it.
    #[inline]
    pub(crate) fn ceiling_of(self, var: IntVar) -> Option<i128> {
        self.floor_of(-var).map(|floor| -floor)
    }

    /// Whether it implies another fact about the same variable, whatever the domain.
    #[inline]
    pub(crate) fn subsumes(self, other: Self) -> bool {
        match (self.relation, other.relation) {
            (Relation::Equal, _) => other.admits(self.value),
            (_, Relation::NotEqual) => !self.admits(other.value),
            (Relation::NotEqual, _) => false,
            (own, relation) => own == relation && other.admits(self.value),
        }
    }
}

impl Not for Fact {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        let (relation, value) = match self.relation {
            Relation::Equal => (Relation::NotEqual, Some(self.value)),
            Relation::NotEqual => (Relation::Equal, Some(self.value)),
            Relation::AtMost => (Relation::AtLeast, self.value.checked_add(1)),
            Relation::AtLeast => (Relation::AtMost, self.value.checked_sub(1)),
        };
        match value {
            Some(value) => Self { relation, value, ..self },
            None => Self { model: self.model, ..Self::FALSE },
        }
    }
}

impl From<BoolVar> for Fact {
    /// The fact that the Boolean is true.
    #[inline]
    fn from(var: BoolVar) -> Self {
        Self::at_least(var, 1)
    }
}

impl fmt::Debug for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relation = match self.relation {
            Relation::Equal => "=",
            Relation::NotEqual => "!=",
            Relation::AtMost => "<=",
            Relation::AtLeast => ">=",
        };
        write!(f, "{:?} {relation} {}", self.var(), self.value)
    }
}
