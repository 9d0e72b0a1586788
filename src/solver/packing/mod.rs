//! A space restated as a network for the packed kernel, and the way back.

mod cliques;
mod rules;
mod strength;

use std::sync::Arc;

use crate::fact::{Fact, Relation};
use crate::packed::Network;
use crate::propagation::{Lists, Space, Stop};
use crate::search::{Assignment, Stopped};
use crate::store::Store;
use crate::var::{IntVar, ModelId, VarId};

/// A fact as the kernel names it: the positions of a variable and of one of its values.
pub(super) type Position = (usize, usize);

pub(super) struct Packing {
    pub(super) network: Arc<Network>,
    /// Few pairs of variables share a rule, so the network may well fall into parts.
    pub(super) is_sparse: bool,
    /// The kernel's forward checking removes nearly all that the general engine would.
    pub(super) prunes_enough: bool,
    numbering: Numbering,
}

impl std::ops::Deref for Packing {
    type Target = Numbering;

    fn deref(&self) -> &Numbering {
        &self.numbering
    }
}

impl Packing {
    /// Packs a space at a fixpoint on level 0, if it is small and all its rules are binary.
    pub(super) fn new(space: &Space, stop: Stop) -> Result<Option<Self>, Stopped> {
        let Some(numbering) = Numbering::new(&space.store).filter(|_| rules::are_binary(space))
        else {
            return Ok(None);
        };
        let sizes: Vec<_> = numbering.values.iter().map(<[i64]>::len).collect();
        let Some(network) = Network::new(&sizes) else { return Ok(None) };
        let mut space = Space::clone(space);
        space.stop = stop;
        let stated = rules::state(&mut space, &numbering, network)?;
        let prunes_enough =
            !stated.has_tables || strength::is_enough(&mut space, &numbering, &stated.network)?;
        let is_sparse = 3 * stated.linked_pairs < sizes.len() * sizes.len() / 2;
        Ok(Some(Self { network: stated.network.into(), is_sparse, prunes_enough, numbering }))
    }
}

/// The open variables and their values, each numbered from 0.
pub(super) struct Numbering {
    pub(super) vars: Vec<VarId>,
    pub(super) values: Lists<i64>,
    /// For each variable of the store, its position if it is open.
    positions: Vec<Option<u16>>,
    /// For each variable of the store, its value if it is fixed.
    fixed: Vec<i64>,
}

impl Numbering {
    const MOST_VARIABLES: usize = 2048;

    fn new(store: &Store) -> Option<Self> {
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

    pub(super) fn variable(&self, id: VarId) -> Option<usize> {
        self.positions[id.index()].map(usize::from)
    }

    /// `None` if the variable is fixed or cannot have the value.
    pub(super) fn position(&self, (id, value): Assignment) -> Option<Position> {
        let variable = self.variable(id)?;
        let values = &self.values[variable];
        // Most domains have no holes.
        let guess = value.wrapping_sub(values[0]) as usize;
        let is_right = values.get(guess) == Some(&value);
        Some((variable, if is_right { guess } else { values.binary_search(&value).ok()? }))
    }

    pub(super) fn fact(&self, (variable, value): Position) -> Fact {
        Fact::raw(self.vars[variable], Relation::Equal, self.values[variable][value])
    }

    /// Whether the variable is fixed to the value.
    pub(super) fn is_certain(&self, (id, value): Assignment) -> bool {
        self.variable(id).is_none() && self.fixed[id.index()] == value
    }

    /// The values of a variable that pass a test, as bits.
    fn mask(&self, variable: usize, keep: impl Fn(i64) -> bool) -> u64 {
        self.values[variable]
            .iter()
            .rev()
            .fold(0, |mask, &value| mask << 1 | u64::from(keep(value)))
    }

    /// The domains of a store that has been narrowed since.
    pub(super) fn masks_of(&self, store: &Store) -> Vec<u64> {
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
    pub(super) fn masks_under<'a>(&self, facts: impl IntoIterator<Item = &'a Fact>) -> Vec<u64> {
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
    pub(super) fn unpack(&self, chosen: &[u8]) -> Vec<i64> {
        let mut all = self.fixed.clone();
        for ((id, values), &value) in self.vars.iter().zip(self.values.iter()).zip(chosen) {
            all[id.index()] = values[usize::from(value)];
        }
        all
    }
}
