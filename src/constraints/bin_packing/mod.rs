//! Bin packing, by Shaw's rules.
//!
//! A load lies between what is packed and what could be, and the loads add up to the total weight.
//! An item leaves a bin in which it does not fit, and enters one that cannot do without it. Once
//! those rules rest, loads and items are tested against the sums that a bin's candidates can make,
//! and the open items against a lower bound on the bins that they need. A run takes time linear in
//! the pairs of an open item and a bin, but for the tests of sums. No consistency is claimed.

mod bounds;

use std::cmp::Reverse;

use super::circuit::{Members, indices};
use super::toolkit::post_sum;
use super::{Arguments, Comparison, Family, sum, weighted_sum};
use crate::error::Error;
use crate::fact::Fact;
use crate::propagation::{
    Builder, Context, Event, Priority, Propagated, Propagator, Remainder, Setup,
};
use crate::sorting::Arrange;
use crate::store::{Cells, Conflict, Store};
use crate::var::IntVar;
use bounds::{Weights, overfill};

/// Item `i` adds `weights[i]` to `loads[bins[i]]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BinPackingRule {
    pub(crate) loads: Vec<IntVar>,
    pub(crate) bins: Vec<IntVar>,
    pub(crate) weights: Vec<i64>,
}

impl Family for BinPackingRule {
    fn kind(&self) -> &'static str {
        "bin_packing"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.loads).vars(&self.bins).numbers(self.weights.iter().copied());
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.loads.iter_mut().chain(&mut self.bins).for_each(visit);
    }

    fn fault(&self) -> Option<String> {
        let weight = self.weights.iter().find(|&&weight| weight < 0)?;
        Some(format!("the weight {weight} is negative"))
    }

    fn post(&self, builder: &mut Builder) {
        post(builder, &self.loads, &self.bins, &self.weights);
    }
}

fn post(builder: &mut Builder, loads: &[IntVar], bins: &[IntVar], weights: &[i64]) {
    let Some(total) = weights.iter().try_fold(0i64, |total, &weight| total.checked_add(weight))
    else {
        return builder.refuse(Error::Overflow("the total weight in bin_packing".into()));
    };
    for &bin in bins {
        builder.narrow(|context| {
            context.set_min(bin, 0)?;
            context.set_max(bin, loads.len() as i64 - 1)
        });
    }
    let items = bins.iter().zip(weights).map(|(&bin, &weight)| Item { bin, weight });
    let mut items: Vec<_> = items.filter(|item| item.weight > 0).collect();
    if builder.decomposes(6 * items.len() * loads.len()) {
        for (&load, bin) in loads.iter().zip(0..) {
            let inside = |item: &Item| (item.weight, builder.indicator(Fact::equal(item.bin, bin)));
            let packed = weighted_sum(items.iter().map(inside).collect::<Vec<_>>());
            post_sum(builder, &(packed - load), Comparison::Equal, Fact::TRUE);
        }
        return post_sum(builder, &(sum(loads) - total), Comparison::Equal, Fact::TRUE);
    }
    items.arrange_by_key(|item| Reverse(item.weight));
    let bin = |&load| Bin { load, packed: 0, offered: 0, items: Vec::new(), weights: Vec::new() };
    builder.propagator(BinPacking {
        bins: loads.iter().map(bin).collect(),
        items,
        total,
        open: Members::default(),
        packed: Cells::default(),
        sizes: Vec::new(),
    });
}

#[derive(Clone, Copy)]
struct Item {
    bin: IntVar,
    weight: i64,
}

/// A bin as it is at the start of a run.
#[derive(Clone)]
struct Bin {
    load: IntVar,
    packed: i64,
    /// The open items that may go into it, their weights, and the sum of those.
    items: Vec<usize>,
    weights: Vec<i64>,
    offered: i64,
}

impl Bin {
    /// The least and the most that the open items must add.
    fn wanted(&self, context: &Context) -> (i64, i64) {
        (context.min(self.load) - self.packed, context.max(self.load) - self.packed)
    }
}

#[derive(Clone)]
struct BinPacking {
    bins: Vec<Bin>,
    /// In order of decreasing weight.
    items: Vec<Item>,
    total: i64,
    /// The items whose weights are not yet in `packed`.
    open: Members,
    packed: Cells,
    sizes: Vec<i64>,
}

impl Propagator for BinPacking {
    fn setup(&mut self, setup: &mut Setup) {
        self.bins.iter().for_each(|bin| setup.watch(bin.load, Event::Bounds));
        self.items.iter().for_each(|item| setup.watch(item.bin, Event::Any));
        self.open = Members::all(setup, self.items.len());
        self.packed = setup.cells(self.bins.iter().map(|_| 0));
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.survey(context)?;
        self.bound_loads(context)?;
        let before = context.prunings();
        (0..self.bins.len()).try_for_each(|bin| self.fit_items(context, bin))?;
        if context.prunings() == before {
            (0..self.bins.len()).try_for_each(|bin| self.test_sums(context, bin))?;
        }
        if context.prunings() == before {
            self.count_bins(context)?;
        }
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    /// The weight that each bin has yet to take.
    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        for (number, bin) in self.bins.iter().enumerate() {
            remainder.push(
                store.value(bin.load).unwrap_or(0) - store.get(self.packed.at(number)) as i64,
            );
        }
        true
    }
}

impl BinPacking {
    fn survey(&mut self, context: &mut Context) -> Result<(), Conflict> {
        for bin in &mut self.bins {
            bin.items.clear();
            bin.weights.clear();
            bin.offered = 0;
        }

        self.open.try_for_each(context, |context, index| {
            let Item { bin, weight } = self.items[index];
            let offer = |number: usize| {
                let bin = &mut self.bins[number];
                bin.items.push(index);
                bin.weights.push(weight);
                bin.offered += weight;
            };
            match context.value(bin) {
                Some(number) => {
                    let packed = self.packed.at(number as usize);
                    context.set(packed, context.get(packed) + weight as u64);
                    self.open.remove(context, index);
                }
                None => indices(context, bin).for_each(offer),
            }
            context.check_limits(self.bins.len())
        })?;
        for (number, bin) in self.bins.iter_mut().enumerate() {
            bin.packed = context.get(self.packed.at(number)) as i64;
        }
        Ok(())
    }

    fn bound_loads(&self, context: &mut Context) -> Result<(), Conflict> {
        let (mut lacking, mut spare) = (i128::from(self.total), -i128::from(self.total));
        for bin in &self.bins {
            context.set_min(bin.load, bin.packed)?;
            context.set_max(bin.load, bin.packed + bin.offered)?;
            lacking -= i128::from(context.min(bin.load));
            spare += i128::from(context.max(bin.load));
        }
        self.bins.iter().try_for_each(|bin| {
            let (min, max) = context.bounds(bin.load);
            context.set_max(bin.load, i128::from(min) + lacking)?;
            context.set_min(bin.load, i128::from(max) - spare)
        })
    }

    fn fit_items(&self, context: &mut Context, number: usize) -> Result<(), Conflict> {
        let bin = &self.bins[number];
        let (least, most) = bin.wanted(context);
        for (&item, &weight) in bin.items.iter().zip(&bin.weights) {
            if weight > most {
                context.remove(self.items[item].bin, number as i64)?;
            } else if bin.offered - weight < least {
                context.fix(self.items[item].bin, number as i64)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn test_sums(&self, context: &mut Context, number: usize) -> Result<(), Conflict> {
        let bin = &self.bins[number];
        let (weights, (least, most)) =
            (Weights::new(&bin.weights, bin.offered), bin.wanted(context));
        if let Some((_, above)) = weights.gap_around(least, least) {
            context.set_min(bin.load, bin.packed + above)?;
        }
        if let Some((below, _)) = weights.gap_around(most, most) {
            context.set_max(bin.load, bin.packed + below)?;
        }
        // No gap between sums is wider than the largest weight.
        if least == 0 || bin.weights.first().is_none_or(|&largest| most - least >= largest - 1) {
            return Ok(());
        }
        let mut first = 0;
        for alike in bin.weights.chunk_by(|a, b| a == b) {
            let (others, weight) = (weights.without(first), alike[0]);
            let cannot_enter = others.gap_around(least - weight, most - weight).is_some();
            let must_enter = others.gap_around(least, most).is_some();
            for &item in &bin.items[first..first + alike.len()] {
                if cannot_enter {
                    context.remove(self.items[item].bin, number as i64)?;
                }
                if must_enter {
                    context.fix(self.items[item].bin, number as i64)?;
                }
            }
            first += alike.len();
            context.check_limits(bin.weights.len())?;
        }
        Ok(())
    }

    /// Bins are made equal by counting what each holds or lacks as one more item.
    fn count_bins(&mut self, context: &mut Context) -> Result<(), Conflict> {
        let rooms = self.bins.iter().map(|bin| bin.wanted(context).1);
        let capacity = self.bins.iter().map(|bin| context.max(bin.load)).max().unwrap_or(0);
        self.sizes.clear();
        self.sizes.extend(self.open.iter(context).map(|item| self.items[item].weight));
        self.sizes.extend(rooms.map(|room| capacity - room).filter(|&size| size > 0));
        self.sizes.sort_unstable_by_key(|&size| Reverse(size));
        if overfill(&self.sizes, capacity, self.bins.len()) { context.fail() } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use crate::bin_packing;
    use crate::testing::{Claim, Rule, check_seeds};

    #[test]
    fn agrees_with_brute_force() {
        check_seeds(0..1500, |case| {
            let (bin_count, item_count, wild) =
                (case.length(3), case.length(5), case.length(2) == 0);
            let loads = if wild { case.ints(bin_count) } else { case.ints_near(bin_count, 0..=7) };
            let bins = case.ints_near(item_count, 0..=bin_count as i64 - 1);
            let mut weight = || if wild { case.number().abs() } else { case.number_in(0..=4) };
            let items: Vec<_> = bins.into_iter().map(|bin| (bin, weight())).collect();
            Rule::new(bin_packing(&loads, items.clone()), Claim::Checking, move |at| {
                let load = |number: i64| -> i128 {
                    items
                        .iter()
                        .filter(|item| at.int(item.0) == number)
                        .map(|item| i128::from(item.1))
                        .sum()
                };
                items.iter().all(|item| (0..bin_count as i64).contains(&at.int(item.0)))
                    && loads.iter().zip(0..).all(|(&var, number)| at.wide(var) == load(number))
            })
        });
    }
}
