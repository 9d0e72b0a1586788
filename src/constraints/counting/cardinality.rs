//! Global cardinality by flow. The variables are domain consistent for the counts' bounds, and each
//! count lies between the variables that must take its value and those that can.
//!
//! The values that are not counted act as one, which any number of variables may take. The tallies
//! follow the rows as they were last read, at whatever node, so backtracking need not undo them.

use std::sync::Arc;

use super::count::post_count;
use crate::constraints::toolkit::{Alphabet, Bits, Flow, post_sum, ranges_of, settled, with_width};
use crate::constraints::{Comparison, Sum, sum};
use crate::fact::Fact;
use crate::propagation::{
    Builder, Context, Event, Priority, Propagated, Propagator, Remainder, Setup,
};
use crate::store::{Conflict, Ranges, Store};
use crate::var::IntVar;

/// A run of the flow reads every variable. With more of them than this, and few values, a count for
/// each value is posted instead: it prunes less, but costs only the variables that change.
const MOST_ROWS: usize = 8192;
const FEW_VALUES: usize = 64;

/// `counted` holds each value with its count, in order of value.
pub(super) fn post_cardinality(builder: &mut Builder, vars: &[IntVar], counted: &[(i64, IntVar)]) {
    let relate = |builder: &mut Builder, sum: Sum, comparison| {
        post_sum(builder, &sum, comparison, Fact::TRUE);
    };
    for &(_, count) in counted {
        builder.narrow(|context| {
            context.set_min(count, 0)?;
            context.set_max(count, vars.len() as u64)
        });
    }
    for pair in counted.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        relate(builder, pair[0].1 - pair[1].1, Comparison::Equal);
    }
    let mut counted = counted.to_vec();
    counted.dedup_by_key(|&mut (value, _)| value);
    let values = Ranges::of_values(counted.iter().map(|&(value, _)| value));
    let is_counted = |(low, high)| {
        let ranges = values.as_slice();
        let around = ranges.get(ranges.partition_point(|range| range.1 < low));
        around.is_some_and(|range| range.0 <= low && high <= range.1)
    };
    let closed = vars.iter().filter(|&&var| ranges_of(builder, var).all(is_counted)).count();
    let total = sum(counted.iter().map(|&(_, count)| count));
    if closed == vars.len() {
        relate(builder, total - vars.len() as i64, Comparison::Equal);
    } else {
        relate(builder, total.clone() - vars.len() as i64, Comparison::AtMost);
        relate(builder, closed as i64 - total, Comparison::AtMost);
    }
    let alphabet = Alphabet::new(counted.iter().map(|&(value, _)| value));
    let post_counts = |builder: &mut Builder| {
        for &(value, count) in &counted {
            if builder.stop.after(vars.len()) {
                return;
            }
            post_count(builder, vars, value.into(), count);
        }
    };
    if builder.learns() || (vars.len() > MOST_ROWS && counted.len() <= FEW_VALUES) {
        return post_counts(builder);
    }
    with_width!(
        alphabet.len() + 1,
        N => builder.propagator(Cardinality::<N>::new(vars, &counted, alphabet, values)),
        post_counts(builder)
    );
}

#[derive(Clone)]
struct Cardinality<const N: usize> {
    vars: Arc<[IntVar]>,
    /// The rank of each counted value, and its count.
    counts: Arc<[(usize, IntVar)]>,
    /// The rank after its last stands for the values that are not counted.
    alphabet: Alphabet,
    values: Ranges,
    counted: Bits<N>,
    flow: Flow<N>,
    tallies: Vec<Tally>,
    /// The values with fewer holders than their maximum, and those with more than their minimum.
    spare: Bits<N>,
    surplus: Bits<N>,
}

/// For one value: how many rows have it alone, have it at all and hold it; and its count's bounds.
#[derive(Clone, Copy)]
struct Tally {
    sure: i32,
    possible: i32,
    holders: i32,
    min: i32,
    max: i32,
}

impl<const N: usize> Cardinality<N> {
    fn new(vars: &[IntVar], counted: &[(i64, IntVar)], alphabet: Alphabet, values: Ranges) -> Self {
        let counts: Arc<[_]> =
            counted.iter().map(|&(value, n)| (alphabet.rank(value), n)).collect();
        let (ranks, unlimited) = (alphabet.len() + 1, i32::MAX);
        Self {
            vars: vars.into(),
            counted: counts.iter().map(|&(rank, _)| rank).collect(),
            counts,
            flow: Flow::new(vars.len(), ranks),
            tallies: vec![
                Tally { sure: 0, possible: 0, holders: 0, min: 0, max: unlimited };
                ranks
            ],
            spare: Bits::only(alphabet.len()),
            surplus: Bits::EMPTY,
            alphabet,
            values,
        }
    }

    #[inline]
    fn add_holders(&mut self, rank: usize, change: i32) {
        let tally = &mut self.tallies[rank];
        tally.holders += change;
        self.spare.put(rank, tally.holders < tally.max);
        self.surplus.put(rank, tally.holders > tally.min);
    }

    /// Gives a row new values.
    #[inline]
    fn rewrite(&mut self, at: usize, new: Bits<N>) {
        let old = std::mem::replace(&mut self.flow.rows[at].values, new);
        (old - new).for_each(|rank| self.tallies[rank].possible -= 1);
        (new - old).for_each(|rank| self.tallies[rank].possible += 1);
        for (values, change) in [(old, -1), (new, 1)] {
            if values.len() == 1 {
                values.for_each(|rank| self.tallies[rank].sure += change);
            }
        }
        if let Some(held) = self.flow.rows[at].held.take_if(|held| !new.has((*held).into())) {
            self.add_holders(held.into(), -1);
        }
    }

    fn read_rows(&mut self, context: &mut Context) -> Result<(), Conflict> {
        for at in 0..self.vars.len() {
            let mut values = self.counted.present(context, &self.alphabet, self.vars[at]);
            values.put(self.alphabet.len(), (values.len() as u64) < context.size(self.vars[at]));
            if values != self.flow.rows[at].values {
                self.rewrite(at, values);
                context.check_limits(self.alphabet.len())?;
            }
        }
        Ok(())
    }

    /// Narrows the counts by the tallies. Says whether any bound is tighter than the tallies are.
    fn narrow_counts(&mut self, context: &mut Context) -> Result<bool, Conflict> {
        let mut binds = false;
        for at in 0..self.counts.len() {
            let (rank, count) = self.counts[at];
            let tally = &mut self.tallies[rank];
            context.set_min(count, tally.sure)?;
            context.set_max(count, tally.possible)?;
            (tally.min, tally.max) = (context.min(count) as i32, context.max(count) as i32);
            binds |= tally.min > tally.sure || tally.max < tally.possible;
            self.add_holders(rank, 0);
        }
        Ok(binds)
    }

    /// Has each row hold a value, within the bounds of every count.
    fn repair(&mut self, context: &mut Context) -> Result<(), Conflict> {
        let rows = self.vars.len();
        for at in 0..rows {
            let is_over = |held: &mut u16| {
                let tally = self.tallies[usize::from(*held)];
                tally.holders > tally.max
            };
            if let Some(held) = self.flow.rows[at].held.take_if(is_over) {
                self.add_holders(held.into(), -1);
            }
        }
        for at in 0..rows {
            if self.flow.rows[at].held.is_none() {
                let gained = self.flow.place(context, rows, at, self.spare)?;
                self.add_holders(gained, 1);
            }
        }
        for rank in 0..self.alphabet.len() {
            while self.tallies[rank].holders < self.tallies[rank].min {
                context.check_limits(rows)?;
                let lost = self.flow.supply(context, rank, self.surplus)?;
                self.add_holders(lost, -1);
                self.add_holders(rank, 1);
            }
        }
        Ok(())
    }

    /// Removes the values that no flow uses. Says whether there were any.
    fn narrow_vars(&mut self, context: &mut Context) -> Result<bool, Conflict> {
        self.flow.find_components(self.vars.len(), self.spare, self.surplus);
        let mut changed = false;
        for at in 0..self.vars.len() {
            let (var, lost) = (self.vars[at], self.flow.unsupported(at));
            if !lost.is_empty() {
                if lost.has(self.alphabet.len()) {
                    context.keep_ranges(var, &self.values)?;
                }
                (lost & self.counted).remove_from(context, &self.alphabet, var)?;
                self.rewrite(at, self.flow.rows[at].values - lost);
                changed = true;
            }
        }
        Ok(changed)
    }
}

impl<const N: usize> Propagator for Cardinality<N> {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Any);
        self.counts.iter().for_each(|&(_, count)| setup.watch(count, Event::Bounds));
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.read_rows(context)?;
        let mut binds = self.narrow_counts(context)?;
        while binds {
            context.check_limits(N * self.vars.len())?;
            self.repair(context)?;
            if !self.narrow_vars(context)? {
                break;
            }
            let before = context.prunings();
            binds = self.narrow_counts(context)? && context.prunings() != before;
        }
        let is_decided =
            |&(rank, _): &(usize, _)| self.tallies[rank].sure == self.tallies[rank].possible;
        settled(self.counts.iter().all(is_decided))
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    /// How many more must take each value.
    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        let mut taken: Vec<i64> = self.vars.iter().filter_map(|&var| store.value(var)).collect();
        taken.sort_unstable();
        for &(rank, count) in self.counts.iter() {
            let value = self.alphabet.value(rank);
            let found = taken.partition_point(|&other| other <= value)
                - taken.partition_point(|&other| other < value);
            remainder.push(store.value(count).unwrap_or(0) - found as i64);
        }
        true
    }
}
