//! Counts one value. Once the value is fixed it is domain consistent, and a run costs the variables
//! that have changed. Until then it tries each value, if they are few.

use std::sync::Arc;

use crate::constraints::Comparison;
use crate::constraints::toolkit::{LITERALS_PER_PROPAGATOR, number_of, post_sum, settled};
use crate::fact::Fact;
use crate::propagation::{
    Builder, Context, Event, Priority, Propagated, Propagator, Remainder, Setup,
};
use crate::store::{Cell, Conflict, Store};
use crate::var::IntVar;

/// The most pairs of a variable and a value that a run tries.
const MOST_TRIED: u64 = 1 << 16;

/// Posts a count: for a search that learns as a sum of Booleans, one for each variable.
pub(super) fn post_count(builder: &mut Builder, vars: &[IntVar], value: IntVar, total: IntVar) {
    let size = if builder.is_fixed(value) { 6 } else { 2 * LITERALS_PER_PROPAGATOR };
    if !builder.decomposes(size * vars.len()) {
        return builder.propagator(Count::new(vars, value, total));
    }
    let matches = |&var: &IntVar| {
        if let Some(value) = builder.value(value) {
            return Fact::equal(var, value);
        }
        let is_equal = builder.boolean();
        post_sum(builder, &(var - value), Comparison::Equal, is_equal);
        post_sum(builder, &(var - value), Comparison::NotEqual, !is_equal);
        is_equal
    };
    let facts: Vec<_> = vars.iter().map(matches).collect();
    let number = number_of(builder, facts);
    post_sum(builder, &(number - total), Comparison::Equal, Fact::TRUE);
}

#[derive(Clone)]
struct Count {
    vars: Arc<[IntVar]>,
    value: IntVar,
    total: IntVar,
    /// The variables' numbers, with those that may or may not take the value at the front.
    order: Vec<u32>,
    /// Where each number is in that order.
    places: Vec<u32>,
    undecided: Cell,
    /// How many of the rest take the value.
    found: Cell,
}

impl Count {
    fn new(vars: &[IntVar], value: IntVar, total: IntVar) -> Self {
        let (order, cell) = (Vec::from_iter(0..vars.len() as u32), Cell::default());
        let places = order.clone();
        Self { vars: vars.into(), value, total, order, places, undecided: cell, found: cell }
    }

    /// Narrows the total and the value while the value is open.
    fn try_values(&self, context: &mut Context) -> Result<(), Conflict> {
        let (mut fewest, mut most) = (i64::MAX, 0);
        if context.size(self.value).saturating_mul(self.vars.len() as u64 + 1) > MOST_TRIED {
            let (min, max) = context.bounds(self.value);
            let meets =
                |var: &&IntVar| context.next_value(**var, min).is_some_and(|next| next <= max);
            (fewest, most) = (0, self.vars.iter().filter(meets).count() as i64);
        } else {
            let mut next = Some(context.min(self.value));
            while let Some(value) = next {
                let able = self.vars.iter().filter(|&&var| context.contains(var, value));
                let (sure, possible) = able.fold((0, 0), |(sure, possible), &var| {
                    (sure + i64::from(context.is_fixed(var)), possible + 1)
                });
                if context.next_value(self.total, sure).is_some_and(|total| total <= possible) {
                    (fewest, most) = (fewest.min(sure), most.max(possible));
                } else {
                    context.remove(self.value, value)?;
                }
                context.check_limits(self.vars.len())?;
                next = context.next_value(self.value, i128::from(value) + 1);
            }
        }
        context.set_min(self.total, fewest)?;
        context.set_max(self.total, most)
    }

    /// Takes note of the variables that have been decided. Returns how many have not been, and how
    /// many take the value.
    fn catch_up(&mut self, context: &mut Context, value: i64) -> (usize, u64) {
        let before = (context.get(self.undecided) as usize, context.get(self.found));
        let (mut undecided, mut found) = before;
        while let Some(tag) = context.next_tag() {
            // The value's own tag, which is the last, stands for every variable.
            for at in if tag == self.vars.len() { 0..tag } else { tag..tag + 1 } {
                let (var, place) = (self.vars[at], self.places[at] as usize);
                let has_value = context.contains(var, value);
                if place < undecided && (!has_value || context.is_fixed(var)) {
                    (undecided, found) = (undecided - 1, found + u64::from(has_value));
                    self.places.swap(at, self.order[undecided] as usize);
                    self.order.swap(place, undecided);
                }
            }
        }
        if undecided != before.0 {
            context.set(self.undecided, undecided as u64);
            context.set(self.found, found);
        }
        (undecided, found)
    }
}

impl Propagator for Count {
    fn setup(&mut self, setup: &mut Setup) {
        for (&var, tag) in self.vars.iter().chain([&self.value]).zip(0..) {
            setup.watch_tagged(var, Event::Any, tag);
        }
        setup.watch(self.total, Event::Any);
        self.undecided = setup.cell(self.vars.len() as u64);
        self.found = setup.cell(0);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Some(value) = context.value(self.value) else {
            return self.try_values(context).map(|()| Propagated::Partly);
        };
        let (undecided, found) = self.catch_up(context, value);
        let most = found + undecided as u64;
        context.set_min(self.total, found)?;
        context.set_max(self.total, most)?;
        let mut rest = self.order[..undecided].iter().map(|&at| self.vars[at as usize]);
        match context.value(self.total).map(|total| total as u64) {
            Some(total) if total == found => rest.try_for_each(|var| context.remove(var, value))?,
            Some(total) if total == most => rest.try_for_each(|var| context.fix(var, value))?,
            _ => return settled(false),
        }
        settled(true)
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }

    /// The value, and how many more must take it.
    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        let Some(value) = store.value(self.value) else { return false };
        remainder.push(value);
        remainder.push(store.value(self.total).unwrap_or(0) - store.get(self.found) as i64);
        true
    }
}
