//! How the kernel numbers a store's open variables and their values.

use crate::fact::{Assignment, Fact, Relation};
use crate::propagation::Lists;
use crate::store::Store;
use crate::var::{IntVar, ModelId, VarId};

/// A fact as the kernel names it: the positions of a variable and of one of its values.
pub(crate) type Position = (usize, usize);

/// The open variables and their values, each numbered from 0.
pub(crate) struct Numbering {
    pub(crate) vars: Vec<VarId>,
    pub(crate) values: Lists<i64>,
    /// For each variable of the store, its position if it is open.
    positions: Vec<Option<u16>>,
    /// For each variable of the store, its value if it is fixed.
    fixed: Vec<i64>,
}

impl Numbering {
    const MOST_VARIABLES: usize = 2048;

    pub(super) fn new(store: &Store) -> Option<Self> {
        let open = store.ids().filter(|&id| !store.domain(id).is_fixed());
        let vars: Vec<_> = open.take(Self::MOST_VARIABLES + 1).collect();
        if !(1..=Self::MOST_VARIABLES).contains(&vars.len())
            || vars.iter().any(|&id| store.domain(id).size() > 64)
        {
            return None;
        }
        let (mut values, mut positions) = (Lists::new(), vec![None; store.len()]);
        for (&id, position) in vars.iter().zip(0..) {
            values.push(store.values(IntVar::new(id, ModelId::ANY)));
            positions[id.index()] = Some(position);
        }
        Some(Self {
            vars,
            values,
            positions,
            fixed: store.ids().map(|id| store.domain(id).min).collect(),
        })
    }

    pub(crate) fn variable(&self, id: VarId) -> Option<usize> {
        self.positions[id.index()].map(usize::from)
    }

    /// `None` if the variable is fixed or cannot have the value.
    #[inline(always)]
    pub(crate) fn position(&self, (id, value): Assignment) -> Option<Position> {
        let variable = self.variable(id)?;
        let values = &self.values[variable];
        // Most domains have no holes.
        let guess = value.wrapping_sub(values[0]) as usize;
        let is_right = values.get(guess) == Some(&value);
        Some((variable, if is_right { guess } else { values.binary_search(&value).ok()? }))
    }

    pub(crate) fn fact(&self, (variable, value): Position) -> Fact {
        Fact::raw(self.vars[variable], Relation::Equal, self.values[variable][value])
    }

    /// Whether the variable is fixed to the value.
    pub(crate) fn is_certain(&self, (id, value): Assignment) -> bool {
        self.variable(id).is_none() && self.fixed[id.index()] == value
    }

    /// The values of a variable that pass a test, as bits.
    pub(super) fn mask(&self, variable: usize, keep: impl Fn(i64) -> bool) -> u64 {
        self.values[variable]
            .iter()
            .rev()
            .fold(0, |mask, &value| mask << 1 | u64::from(keep(value)))
    }

    /// The domains of a store that has been narrowed since.
    pub(crate) fn masks_of(&self, store: &Store) -> Vec<u64> {
        let mask = |(variable, &id): (usize, &VarId)| {
            let values = &self.values[variable];
            if values[values.len() - 1].abs_diff(values[0]) < values.len() as u64 {
                store.bits(IntVar::new(id, ModelId::ANY), values[0])
            } else {
                self.mask(variable, |value| store.has(id, value))
            }
        };
        self.vars.iter().enumerate().map(mask).collect()
    }

    /// The domains under some facts, unpropagated. One is empty if a fact cannot hold.
    pub(crate) fn masks_under<'a>(&self, facts: impl IntoIterator<Item = &'a Fact>) -> Vec<u64> {
        let mut masks: Vec<_> =
            self.values.iter().map(|values| u64::MAX >> (64 - values.len())).collect();
        for fact in facts {
            match self.variable(fact.id) {
                Some(variable) if fact.relation == Relation::Equal => {
                    masks[variable] &=
                        self.position((fact.id, fact.value)).map_or(0, |(_, value)| 1 << value);
                }
                Some(variable) => {
                    masks[variable] &= self.mask(variable, |value| fact.admits(value))
                }
                None if fact.admits(self.fixed[fact.id.index()]) => {}
                None => masks[0] = 0,
            }
        }
        masks
    }

    /// The value of every variable of the store, given the kernel's solution.
    pub(crate) fn unpack(&self, chosen: &[u8]) -> Vec<i64> {
        let mut all = self.fixed.clone();
        for ((id, values), &value) in self.vars.iter().zip(self.values.iter()).zip(chosen) {
            all[id.index()] = values[usize::from(value)];
        }
        all
    }
}
