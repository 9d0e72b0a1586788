//! All-different over so many wide domains that removing each value from all the others would take
//! quadratic time and memory.
//!
//! It keeps the values that are taken, and fails when one is taken twice. It moves past them the
//! bounds of a variable that has changed, and those of the first open one, which a search is likely
//! to decide next. Each change costs `log n`.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::sorting::Arrange;
use crate::store::{Cell, Conflict, Ranges, Store};
use crate::var::IntVar;

/// The removals that one branch may be made to hold, counting each pair of variables twice. At 32
/// bytes each on the trail, they take 270 MB.
const MOST_REMOVALS: u64 = 1 << 24;

pub(in crate::constraints) fn is_vast(store: &Store, vars: &[IntVar]) -> bool {
    let count = vars.len() as u64;
    count * count > MOST_REMOVALS
        && vars.iter().map(|&var| store.size(var).min(count)).sum::<u64>() > MOST_REMOVALS
}

pub(super) fn post_vast(builder: &mut Builder, vars: &[IntVar], exceptions: Ranges) {
    // The default order of a search breaks ties in this way.
    let mut vars = vars.to_vec();
    vars.arrange_by_key(|var| var.id);
    let (taken, count, first_open) = Default::default();
    builder.propagator(Vast { vars: vars.into(), exceptions, taken, count, first_open });
}

#[derive(Clone)]
struct Vast {
    vars: Arc<[IntVar]>,
    exceptions: Ranges,
    taken: Taken,
    /// How many of the `taken` are so on this branch.
    count: Cell,
    first_open: Cell,
}

/// A stack of values, each with the position of its variable.
#[derive(Clone, Default)]
struct Taken {
    stack: Vec<i64>,
    owners: HashMap<i64, usize>,
    /// The first and last value of each longest run.
    runs: BTreeMap<i64, i64>,
}

impl Taken {
    fn run_through(&self, value: i64) -> Option<(i64, i64)> {
        let (&first, &last) = self.runs.range(..=value).next_back()?;
        (value <= last).then_some((first, last))
    }

    fn push(&mut self, value: i64, owner: usize) {
        self.stack.push(value);
        self.owners.insert(value, owner);
        let first = self.run_through(value - 1).map_or(value, |run| run.0);
        let last = value.checked_add(1).and_then(|next| self.runs.remove(&next));
        self.runs.insert(first, last.unwrap_or(value));
    }

    fn truncate(&mut self, length: usize) {
        for value in self.stack.split_off(length) {
            self.owners.remove(&value);
            let (first, last) = self.run_through(value).expect("it was taken");
            self.runs.remove(&first);
            self.runs.extend((first < value).then(|| (first, value - 1)));
            self.runs.extend((value < last).then(|| (value + 1, last)));
        }
    }
}

impl Vast {
    /// Takes the value of a variable, or else moves its bounds off the values of others.
    fn revise(&mut self, context: &mut Context, at: usize) -> Result<(), Conflict> {
        let var = self.vars[at];
        let Some(value) = context.value(var) else {
            if let Some((_, last)) = self.taken.run_through(context.min(var)) {
                context.set_min(var, i128::from(last) + 1)?;
            }
            return match self.taken.run_through(context.max(var)) {
                Some((first, _)) => context.set_max(var, first - 1),
                None => Ok(()),
            };
        };
        match self.taken.owners.get(&value) {
            Some(&owner) if owner != at => {
                context.because([self.vars[owner], var].map(|var| Fact::equal(var, value)));
                return context.fail();
            }
            None if !self.exceptions.contains(value) => {
                self.taken.push(value, at);
                context.set(self.count, self.taken.stack.len() as u64);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Propagator for Vast {
    fn setup(&mut self, setup: &mut Setup) {
        for (&var, tag) in self.vars.iter().zip(0..) {
            setup.watch_tagged(var, Event::Bounds, tag);
        }
        (self.count, self.first_open) = (setup.cell(0), setup.cell(0));
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.taken.truncate(context.get(self.count) as usize);
        while let Some(at) = context.next_tag() {
            self.revise(context, at)?;
        }
        let mut rest = context.get(self.first_open) as usize..self.vars.len();
        if let Some(at) = rest.find(|&at| !context.is_fixed(self.vars[at])) {
            context.set(self.first_open, at as u64);
            self.revise(context, at)?;
        }
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::{Constraint, CustomRule};
    use crate::testing::{Claim, Rule, check};

    #[test]
    fn on_a_few_variables() {
        check(|case| {
            let (length, excepted) = (case.length(6), case.length(1));
            let vars = if length < 6 { case.ints(length) } else { case.ints_in(6, 0..=6) };
            let exceptions = Ranges::of_values((0..excepted).map(|_| case.number()));
            let (posted, spared) = (vars.clone(), exceptions.clone());
            let post = move |builder: &mut Builder| post_vast(builder, &posted, spared.clone());
            Rule::new(
                Constraint::from_rule(CustomRule::new("vast", Vec::new(), post)),
                Claim::Sound,
                move |at| {
                    let values = at.ints(&vars);
                    (0..length).all(|i| {
                        exceptions.contains(values[i]) || !values[..i].contains(&values[i])
                    })
                },
            )
        });
    }
}
