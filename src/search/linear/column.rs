//! What a column stands for. None needs a variable of its own in the store.

use crate::fact::{Fact, Relation};
use crate::store::Store;
use crate::var::VarId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Column {
    Number(VarId),
    /// 1 where the fact is true, and otherwise 0. It is `x = v` or `x >= v`.
    Indicator(Fact),
}

impl Column {
    pub(crate) fn id(self) -> VarId {
        match self {
            Self::Number(id) | Self::Indicator(Fact { id, .. }) => id,
        }
    }

    #[inline]
    pub(crate) fn bounds(self, store: &Store) -> (i64, i64) {
        match self {
            Self::Number(id) => (store.domain(id).min, store.domain(id).max),
            Self::Indicator(fact) => (store.entails(fact).into(), (!store.refutes(fact)).into()),
        }
    }

    /// The fact that it is at least a value which is above its least at the root.
    pub(crate) fn at_least(self, value: i64) -> Fact {
        match self {
            Self::Number(id) => Fact::raw(id, Relation::AtLeast, value),
            Self::Indicator(fact) => fact,
        }
    }

    /// The fact that it is at most a value which is below its greatest at the root.
    pub(crate) fn at_most(self, value: i64) -> Fact {
        !self.at_least(value + 1)
    }

    /// Its value when its variable has this one.
    #[inline]
    pub(crate) fn value_at(self, value: i64) -> i64 {
        match self {
            Self::Number(_) => value,
            Self::Indicator(fact) => fact.admits(value).into(),
        }
    }
}
