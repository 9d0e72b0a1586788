//! A space restated as a network for the packed kernel, and the way back.

mod cliques;
mod numbering;
mod rules;

use std::sync::Arc;

use numbering::Numbering;
pub(crate) use numbering::Position;

use super::network::Network;
use crate::propagation::{Space, Stop, Stopped};

pub(crate) struct Packing {
    pub(crate) network: Arc<Network>,
    /// Few pairs of variables share a rule, so the network may well fall into parts.
    pub(crate) is_sparse: bool,
    /// The kernel's forward checking is known to remove nearly all that the general engine would.
    pub(crate) prunes_enough: bool,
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
    pub(crate) fn new(space: &Space, stop: Stop) -> Result<Option<Self>, Stopped> {
        let Some(numbering) = Numbering::new(&space.store).filter(|_| rules::are_binary(space))
        else {
            return Ok(None);
        };
        let sizes: Vec<_> = numbering.values.iter().map(<[i64]>::len).collect();
        let Some(network) = Network::new(&sizes) else { return Ok(None) };
        let mut space = Space::clone(space);
        space.stop = stop;
        let stated = rules::state(&mut space, &numbering, network)?;
        let is_sparse = 3 * stated.linked_pairs < sizes.len() * sizes.len() / 2;
        Ok(Some(Self {
            network: stated.network.into(),
            is_sparse,
            prunes_enough: !stated.has_tables,
            numbering,
        }))
    }
}
