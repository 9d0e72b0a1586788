//! Rations the runs of a dear propagator that a model could do without.

use crate::store::Store;

/// In a search that learns, skips more and more of a propagator's runs while they remove nothing.
/// What it would have found is then found by cheaper rules, a little deeper, and learnt.
#[derive(Clone, Default)]
pub(crate) struct Throttle {
    /// A count of fruitless runs, which each fruitful one cuts down.
    misses: u32,
    skips: u32,
}

impl Throttle {
    /// One more run is skipped for every so many misses.
    const MISSES_PER_SKIP: u32 = 8;
    const MOST_SKIPS: u32 = 64;

    /// Whether to skip this run. The root is always propagated.
    #[inline]
    pub(crate) fn skips(&mut self, store: &Store) -> bool {
        let skips = self.skips > 0 && store.is_recording() && store.level() > 0;
        if skips {
            self.skips -= 1;
        } else {
            self.misses = (self.misses + 1).min(Self::MISSES_PER_SKIP * Self::MOST_SKIPS);
            self.skips = self.misses / Self::MISSES_PER_SKIP;
        }
        skips
    }

    /// Notes that this run removes something, or fails.
    #[inline]
    pub(crate) fn reward(&mut self) {
        (self.misses, self.skips) = (self.misses * 3 / 4, 0);
    }
}
