//! Predicts how long a search will take, from a short sample of it.

mod joining;
mod sampling;

use std::time::{Duration, Instant};

use super::count::{Counter, Plan};
use super::optimize::UnitOptimizer;
use super::query::Interruption;
use super::{Outcome, Query, Solver, Statistics, Status};
use crate::error::Error;
use crate::fact::Fact;
use crate::search::{Incumbent, Strategy, Unit};
use sampling::Sample;

/// Keeps sums of times from overflowing.
const LONGEST_EFFORT: Duration = Duration::from_secs(1 << 24);
/// Where fewer of a count's nodes are found in the cache, it is only being tried beside the search.
const LEAST_SHARE_OF_HITS: f64 = 0.01;

/// What a whole search is expected to take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The nodes that it visits.
    pub nodes: Guess,
    /// The time from the question to the answer, which may be more than a `Duration` holds.
    pub seconds: Guess,
    /// How many threads share the work.
    pub threads: usize,
    /// How many random paths were followed. With none, the search ran to its end and was measured.
    pub samples: usize,
}

/// A figure and the range in which it probably lies. One that is too large for `f64` is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Guess {
    /// The low end of the range.
    pub low: f64,
    /// The mean of the samples.
    pub likely: f64,
    /// The high end of the range.
    pub high: f64,
}

impl Guess {
    /// Allows for how a sampled subtree differs from the same one within a whole search.
    const MARGIN: f64 = 1.25;

    fn exactly(figure: f64) -> Self {
        Self { low: figure, likely: figure, high: figure }
    }

    pub(super) fn at_least(self, least: f64) -> Self {
        let [low, likely, high] =
            [self.low, self.likely, self.high].map(|figure| figure.max(least));
        Self { low, likely, high }
    }

    /// The mean, and a range of two standard errors on a logarithmic scale. That is widened when a
    /// few samples make up most of the sum, since larger ones have then probably been missed.
    pub(super) fn of(samples: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let (count, largest) = (samples.len() as f64, samples.clone().fold(0.0, f64::max));
        if !largest.is_normal() {
            return Self::exactly(largest);
        }
        let scaled = samples.map(|sample| sample / largest);
        let sum: f64 = scaled.clone().sum();
        let concentration = scaled.map(|sample| (sample / sum).powi(2)).sum::<f64>();
        let error = (concentration - 1.0 / count + count.powi(-2)).max(0.0).sqrt();
        let factor = Self::MARGIN * (2.0 * error / (1.0 - error).max(0.2)).exp();
        let likely = sum / count * largest;
        Self { low: likely / factor, likely, high: likely * factor }
    }
}

impl Solver {
    /// Predicts the nodes and the time of [`count`](Self::count) with no limit, or of
    /// [`optimize`](Self::optimize) if there is anything to optimise, under the present options.
    ///
    /// It works for about `effort`, and at most twice that. It gives `None` if it is stopped, or
    /// has not come to the end of one path by then.
    ///
    /// A search that ends within an eighth of the effort is simply measured. Otherwise each sample
    /// follows a random path down the tree, and times the real engine on a subtree of a few
    /// milliseconds. Dividing by the chance of that path gives a guess at the whole, which is Knuth's
    /// estimator. All threads sample at once, up to the number of cores, so the time reflects the
    /// machine's load. The range is two standard errors and a margin of 25%, and widens when a few
    /// samples outweigh the rest.
    ///
    /// For an optimisation it samples the proof that nothing beats the best solution of half the
    /// effort. Samples cannot see what better solutions, learning, independent parts or the
    /// [cache](Self::cache_size) will save, so where those apply the range begins at the work that
    /// has been done already.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// let mut model = csp::Model::new();
    /// let seats = model.ints(20, 0..20);
    /// model.require(csp::all_different(&seats));
    /// let estimate = model.solver()?.estimate(Duration::from_millis(500))?;
    /// assert!(estimate.is_none_or(|estimate| estimate.seconds.likely > 86_400.0));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn estimate(&mut self, effort: Duration) -> Result<Option<Estimate>, Error> {
        let started = Instant::now();
        let effort = effort.min(self.options.time_limit.map_or(effort, |limit| limit / 2));
        let effort = effort.min(LONGEST_EFFORT);
        let mut solver = self.clone();
        solver.edit().on_progress = None;
        // More threads than cores would only be timed while they wait for each other.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        solver.limit(None).threads(self.options.threads.min(cores));

        // A short search is better run than sampled, and an optimisation needs a bound.
        let is_optimising = self.statement.has_cost();
        let trial = match is_optimising {
            true => solver.time_limit(effort / 2).optimize()?,
            false => solver.time_limit(effort / 8).count()?,
        };
        let (nodes, elapsed) = (trial.statistics.nodes as f64, trial.statistics.elapsed);
        let threads = solver.options.threads;
        if trial.status != Status::Stopped {
            let [nodes, seconds] = [nodes, elapsed.as_secs_f64()].map(Guess::exactly);
            return Ok(Some(Estimate { nodes, seconds, threads, samples: 0 }));
        }

        let query = solver.time_limit((2 * effort).saturating_sub(started.elapsed())).query()?;
        let samples = match is_optimising {
            true => sample_proof(&query, &trial, started + effort),
            false => sample_count(&query, started + effort),
        };
        let samples = match samples {
            Ok(samples) if !samples.is_empty() => samples,
            Ok(_) | Err(Interruption::Stopped) => return self.options.fault.or(Ok(None)),
            Err(Interruption::Error(error)) => return Err(error),
        };
        // The threads of a free optimisation each search for the whole proof.
        let threads = if is_optimising && self.strategy() == Strategy::Free { 1 } else { threads };
        let times = samples.iter().map(|sample| sample.seconds / threads as f64);
        let has_shortcuts = is_optimising
            || trial.statistics.cache_hits as f64 > LEAST_SHARE_OF_HITS * nodes
            || matches!(Plan::new(&query, &mut Statistics::default()), Ok(Some(plan)) if !plan.is_one_component());
        let widen = |guess: Guess, done: f64| Guess {
            low: if has_shortcuts { done.min(guess.low) } else { guess.low },
            ..guess
        };
        let seconds = elapsed.as_secs_f64();
        Ok(Some(Estimate {
            nodes: widen(Guess::of(samples.iter().map(|sample| sample.nodes)), nodes),
            seconds: widen(Guess::of(times).at_least(seconds), seconds),
            threads,
            samples: samples.len(),
        }))
    }
}

/// Samples the proof that nothing beats the trial's best solution.
fn sample_proof(
    query: &Query,
    trial: &Outcome,
    until: Instant,
) -> Result<Vec<Sample>, Interruption> {
    let (Some(tree), Some(cost)) = (query.whole_tree()?, query.posted()?.cost) else {
        return Ok(vec![Sample::default()]);
    };
    // The map between costs and objectives is its own inverse.
    let best = trial.objective().map(|objective| query.statement.objective_for(objective));
    let unit = Unit::whole().piece(best.map(|best| !Fact::at_least(cost, best)), 1.0);
    let incumbent = Incumbent::default();
    let make_worker = || UnitOptimizer::new(query, tree.clone(), &incumbent);
    Ok(sampling::sample(query, vec![unit], until, make_worker)?)
}

/// Samples the search that a count would make.
fn sample_count(query: &Query, until: Instant) -> Result<Vec<Sample>, Interruption> {
    let statistics = &mut Statistics::default();
    let Some(plan) = Plan::new(query, statistics)? else { return Ok(vec![Sample::default()]) };
    let units = plan.lasting_units(query, false, statistics)?;
    if let Some(samples) = plan.join().and_then(|join| joining::sample(query, join, &units, until))
    {
        return Ok(samples);
    }
    Ok(sampling::sample(query, units, until, || Counter::new(query, &plan))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_widens_as_one_sample_outweighs_the_rest() {
        let guess = |samples: &[f64]| Guess::of(samples.iter().copied());
        let even = guess(&[8.0; 100]);
        assert!(even.likely == 8.0 && even.low > 6.0 && even.high < 11.0, "{even:?}");
        let uneven = guess(&[1.0, 1.0, 1.0, 1e300]);
        assert!(uneven.high > 100.0 * uneven.likely && uneven.high.is_finite(), "{uneven:?}");
        assert!(guess(&[8.0]).high > 800.0);
        assert_eq!(guess(&[1.0, f64::INFINITY]), Guess::exactly(f64::INFINITY));
    }
}
