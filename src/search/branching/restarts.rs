//! When a search goes back to its root.

/// How many failures each run of a search is allowed before it starts again.
///
/// A search that restarts remembers what it has refuted, so it stays complete under any of these.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Restarts {
    /// One run, to the end.
    Never,
    /// This many each time.
    Constant(u64),
    /// This many times 1, 2, 3, ...
    Linear(u64),
    /// The scale times 1, base, base², ...
    Geometric {
        /// By how much each run is longer than the one before.
        base: f64,
        /// The failures of the first run.
        scale: u64,
    },
    /// This many times 1, 1, 2, 1, 1, 2, 4, ...
    Luby(u64),
}

impl Restarts {
    /// The failures allowed to a run. Runs are numbered from 0.
    pub(crate) fn allowance(self, run: u64) -> u64 {
        let allowance = match self {
            Self::Never => u64::MAX,
            Self::Constant(scale) => scale,
            Self::Linear(scale) => scale.saturating_mul(run + 1),
            // Multiplying, unlike `powf`, gives the same result on every processor.
            Self::Geometric { base, scale } => {
                (0..run.min(10_000)).fold(scale as f64, |allowance, _| allowance * base) as u64
            }
            Self::Luby(scale) => scale.saturating_mul(luby(run + 1)),
        };
        allowance.max(1)
    }
}

fn luby(mut position: u64) -> u64 {
    while !(position + 1).is_power_of_two() {
        position -= (1 << position.ilog2()) - 1;
    }
    position.div_ceil(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allowances_follow_their_sequences() {
        let first =
            |restarts: Restarts| (0..8).map(|run| restarts.allowance(run)).collect::<Vec<_>>();
        assert_eq!(first(Restarts::Luby(10)), [10, 10, 20, 10, 10, 20, 40, 10]);
        assert_eq!(
            first(Restarts::Geometric { base: 2.0, scale: 3 }),
            [3, 6, 12, 24, 48, 96, 192, 384]
        );
        assert_eq!(first(Restarts::Linear(2)), [2, 4, 6, 8, 10, 12, 14, 16]);
        assert_eq!(first(Restarts::Constant(0)), [1; 8]);
    }
}
