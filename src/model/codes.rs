//! Gives each value of a typed variable the integer that the engine knows it by.
//!
//! An integer is its own code. Any other value's is a *label*: its position among the values of its
//! type that the model has seen. An integer too large for the engine gets a *stand-in*. Labels and
//! stand-ins tell values apart and mean nothing else, so a rule that computes with one is refused.

use std::any::{Any, TypeId, type_name};
use std::collections::{BTreeMap, HashMap};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use crate::typed::{Integer, integer_of};
use crate::var::IntVar;

/// The codes of stand-ins: a stretch far from every round number, so that hardly any real value
/// lies in it. One that does gets a stand-in itself.
pub(super) const STAND_INS: RangeInclusive<i64> = -0x6a09_e668_0000_0000..=-0x6a09_e667_0000_0001;

#[derive(Clone, Default)]
pub(crate) struct Codes {
    /// For each type that is no integer, a map from its values. Clones of a model share them.
    labels: HashMap<TypeId, Arc<dyn Any + Send + Sync>>,
    stand_ins: HashMap<Integer, i64>,
    /// In the order of their variables.
    pub(crate) lists: Vec<List>,
}

/// Some variables that were made over one list of values.
#[derive(Clone)]
pub(crate) struct List {
    pub(crate) vars: Range<usize>,
    pub(crate) of: TypeId,
    /// In the order in which the values were given.
    pub(crate) codes: Arc<[i64]>,
    pub(crate) meaning: Meaning,
}

/// What the codes of a variable are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meaning {
    Numbers,
    /// Numbers, and at least one stand-in.
    Oversized,
    /// With the name of their type.
    Labels(&'static str, TypeId),
}

impl Codes {
    /// Notes that these variables are over the values, and returns the code of each.
    pub(super) fn declare<T>(&mut self, vars: Range<usize>, values: &[T]) -> Arc<[i64]>
    where
        T: Clone + Ord + Send + Sync + 'static,
    {
        let integers: Option<Vec<_>> = values.iter().map(|value| integer_of(value)).collect();
        let of = TypeId::of::<T>();
        let (codes, meaning) = match integers {
            Some(integers) => self.of_integers(&integers),
            None => (self.labels_of(values), Meaning::Labels(type_name::<T>(), of)),
        };
        self.lists.push(List { vars, of, codes: codes.clone(), meaning });
        codes
    }

    fn labels_of<T: Clone + Ord + Send + Sync + 'static>(&mut self, values: &[T]) -> Arc<[i64]> {
        let known = self.labels.remove(&TypeId::of::<T>()).and_then(|known| known.downcast().ok());
        let mut labels: BTreeMap<T, i64> = known.map(Arc::unwrap_or_clone).unwrap_or_default();
        let label = |value: &T| {
            let next = labels.len() as i64;
            *labels.entry(value.clone()).or_insert(next)
        };
        let codes = values.iter().map(label).collect();
        self.labels.insert(TypeId::of::<T>(), Arc::new(labels));
        codes
    }

    fn of_integers(&mut self, integers: &[Integer]) -> (Arc<[i64]>, Meaning) {
        let mut meaning = Meaning::Numbers;
        let code = |&integer @ (is_negative, bits): &Integer| match i64::try_from(bits as i128) {
            Ok(own) if (own < 0) == is_negative && own != i64::MIN && !STAND_INS.contains(&own) => {
                own
            }
            _ => {
                meaning = Meaning::Oversized;
                let next = STAND_INS.start() + self.stand_ins.len() as i64;
                *self.stand_ins.entry(integer).or_insert(next)
            }
        };
        (integers.iter().map(code).collect(), meaning)
    }

    pub(super) fn meaning(&self, view: IntVar) -> Meaning {
        let list =
            self.lists.get(self.lists.partition_point(|list| list.vars.end <= view.id.index()));
        list.filter(|list| list.vars.contains(&view.id.index()))
            .map_or(Meaning::Numbers, |list| list.meaning)
    }
}
