//! The packed kernel, listing the solutions under some facts.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::fact::Fact;
use crate::packed::{Kernel, Packing, Step};
use crate::propagation::{Stop, Stopped};
use crate::search::{Incumbent, Member, Readout, Statistics, Turn};

pub(crate) struct PackedSearch {
    pub(crate) packing: Arc<Packing>,
    kernel: Kernel,
    readout: Readout,
    stop: Stop,
    chosen: SmallVec<[u8; 128]>,
}

impl PackedSearch {
    /// The work in a turn of some tens of microseconds, which makes pausing cost next to nothing.
    pub(crate) const TURN: u64 = 1 << 13;
    /// About how many of the kernel's nodes take as long as a unit of work.
    const NODES_PER_WORK: u64 = 2;

    pub(crate) fn new(packing: &Arc<Packing>, readout: Readout, simd: bool) -> Self {
        let (kernel, chosen) =
            (Kernel::new(packing.network.clone(), simd), smallvec![0; packing.vars.len()]);
        Self { packing: packing.clone(), kernel, readout, stop: Stop::default(), chosen }
    }

    /// Drops any earlier search with its statistics, and begins one under these facts.
    pub(crate) fn load<'a>(&mut self, facts: impl IntoIterator<Item = &'a Fact>, stop: Stop) {
        self.kernel.load(&self.packing.masks_under(facts), &[]);
        self.stop = stop;
    }

    pub(crate) fn advance(&mut self, work: u64) -> Result<Turn, Stopped> {
        let before = self.kernel.nodes();
        let step = self.kernel.next(work * Self::NODES_PER_WORK, &mut self.chosen);
        if self.stop.after(4 * (self.kernel.nodes() - before + 1) as usize) {
            return Err(Stopped);
        }
        Ok(match step {
            Step::Solution => {
                Turn::Solution(self.readout.solution(self.packing.unpack(&self.chosen)))
            }
            Step::Paused => Turn::Paused,
            Step::Done => Turn::Exhausted,
        })
    }
}

impl Member for PackedSearch {
    fn run(&mut self, work: u64, _: &Incumbent) -> Result<Turn, Stopped> {
        self.advance(work)
    }

    fn work(&self) -> u64 {
        self.kernel.nodes() / Self::NODES_PER_WORK
    }

    fn nodes(&self) -> u64 {
        self.kernel.nodes()
    }

    fn add_statistics(&self, total: &mut Statistics) {
        total.add_kernel(&self.kernel);
    }
}
