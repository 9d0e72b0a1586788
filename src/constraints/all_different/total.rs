//! Different values with a given sum.
//!
//! Beside an all-different and a sum, few values get a search over the sets of them that have a
//! right total. That is domain consistent, and visits each subset at most once.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{AllDifferentRule, Consistency};
use crate::constraints::{Arguments, Family, sum};
use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Setup};
use crate::store::{Conflict, ones};
use crate::var::IntVar;

/// The widest range whose subsets are searched. Each further value doubles the worst run.
const MOST_VALUES: u64 = 10;

/// No two of the variables take the same value, and they add up to the total.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AllDifferentSumRule {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) total: IntVar,
}

impl Family for AllDifferentSumRule {
    fn kind(&self) -> &'static str {
        "all_different_sum"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.vars).vars(&[self.total]);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().chain([&mut self.total]).for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let Self { vars, total } = self.clone();
        AllDifferentRule { vars: vars.clone(), consistency: Consistency::Value }.post(builder);
        sum(&vars).equals(total).post(builder);
        let bounds = vars.iter().map(|&var| builder.bounds(var));
        let hull = bounds.reduce(|(low, high), (min, max)| (low.min(min), high.max(max)));
        let Some((least, most)) = hull.filter(|(low, high)| high.abs_diff(*low) < MOST_VALUES)
        else {
            return;
        };
        let with_total = |set: u64| {
            let added: i128 = ones(set).map(|bit| i128::from(least) + bit as i128).sum();
            let added = i64::try_from(added).ok().filter(|&it| builder.contains(total, it))?;
            Some((set, added))
        };
        let sets =
            (0..2_u64 << (most - least)).filter(|set| set.count_ones() as usize == vars.len());
        let sets = sets.filter_map(with_total).collect();
        builder.implied(Subsets { vars: vars.into(), total, least, sets });
    }
}

#[derive(Clone)]
struct Subsets {
    vars: Arc<[IntVar]>,
    total: IntVar,
    /// The value of the first bit.
    least: i64,
    /// Each set of as many values as there are variables, with its total.
    sets: Arc<[(u64, i64)]>,
}

/// One run: which sets the first few variables can take between them.
struct Search {
    domains: SmallVec<[u64; MOST_VALUES as usize]>,
    supported: SmallVec<[u64; MOST_VALUES as usize]>,
    known: [Option<bool>; 1 << MOST_VALUES],
}

impl Search {
    fn fits(&mut self, set: u64) -> bool {
        let Some(last) = (set.count_ones() as usize).checked_sub(1) else { return true };
        if let Some(fits) = self.known[set as usize] {
            return fits;
        }
        let options = ones(set & self.domains[last]).map(|bit| 1 << bit);
        let taken = options.filter(|&value| self.fits(set ^ value)).sum::<u64>();
        self.supported[last] |= taken;
        *self.known[set as usize].insert(taken != 0)
    }
}

impl Propagator for Subsets {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Any);
        setup.watch(self.total, Event::Any);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let bits = |&var: &IntVar| context.values(var).map(|value| 1 << (value - self.least)).sum();
        let mut search = Search {
            domains: self.vars.iter().map(bits).collect(),
            supported: smallvec![0; self.vars.len()],
            known: [None; 1 << MOST_VALUES],
        };
        let mut totals = SmallVec::<[i64; 16]>::new();
        for &(set, total) in self.sets.iter() {
            if context.contains(self.total, total) && search.fits(set) && !totals.contains(&total) {
                totals.push(total);
            }
        }
        let (Some(&min), Some(&max)) = (totals.iter().min(), totals.iter().max()) else {
            return context.fail();
        };
        context.set_min(self.total, min)?;
        context.set_max(self.total, max)?;
        context.retain(self.total, |total| totals.contains(&total))?;
        for (at, &var) in self.vars.iter().enumerate() {
            let lost = search.domains[at] & !search.supported[at];
            ones(lost).try_for_each(|bit| context.remove(var, self.least + bit as i64))?;
        }
        Ok(Propagated::Fixpoint)
    }
}

#[cfg(test)]
mod tests {
    use crate::all_different_sum;
    use crate::testing::{Claim, Rule, check};

    #[test]
    fn agrees_with_brute_force() {
        for claim in [Claim::Domain, Claim::Checking] {
            check(|case| {
                let count = case.length(4);
                let (vars, total) = match claim {
                    Claim::Domain => (case.ints_in(count, -2..=7), case.int_near(3..=12)),
                    _ => (case.ints(count), case.int()),
                };
                Rule::new(all_different_sum(&vars, total), claim, move |at| {
                    let values = at.ints(&vars);
                    (0..count).all(|last| !values[..last].contains(&values[last]))
                        && vars.iter().map(|&var| at.wide(var)).sum::<i128>() == at.wide(total)
                })
            });
        }
    }
}
