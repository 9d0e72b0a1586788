//! Value precedence along a whole chain: domain consistent, in two passes over the variables.
//!
//! The *level* at a position is how many of the chain's values have been taken before it, and a
//! higher one never does harm. A pass forwards finds the highest level that each position can have,
//! and a pass backwards the lowest that the rest can do with. Each step takes constant time if the
//! values are consecutive, and a look at each of them otherwise.

use std::collections::HashMap;
use std::sync::Arc;

use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Setup};
use crate::store::{Cell, Conflict, Store};
use crate::var::IntVar;

pub(super) fn post_precedence(builder: &mut Builder, values: &[i64], vars: &[IntVar]) {
    // A value that is listed twice must come before itself, so neither it nor a later one is taken.
    let last_places: HashMap<i64, usize> = values.iter().copied().zip(0..).collect();
    let repeated = (0..values.len()).find(|&at| last_places[&values[at]] != at);
    let (chain, banned) = values.split_at(repeated.unwrap_or(values.len()));
    for &var in vars {
        builder.narrow(|context| remove_all(context, var, banned));
    }
    builder.propagator(Precedence {
        vars: vars.into(),
        chain: chain.into(),
        is_consecutive: chain.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])),
        first: Cell::default(),
        level: Cell::default(),
        highest: vec![0; vars.len()],
    });
}

fn remove_all(context: &mut Context, var: IntVar, values: &[i64]) -> Result<(), Conflict> {
    values.iter().try_for_each(|&value| {
        context.check_limits(2)?;
        context.remove(var, value)
    })
}

#[derive(Clone)]
struct Precedence {
    vars: Arc<[IntVar]>,
    chain: Arc<[i64]>,
    is_consecutive: bool,
    /// The first variable that is not known to be fixed, and its level.
    first: Cell,
    level: Cell,
    /// Scratch: the highest level of each position.
    highest: Vec<usize>,
}

impl Precedence {
    /// Removes what a variable cannot take at a level. Returns the highest level after it.
    fn advance(&self, context: &mut Context, var: IntVar, level: usize) -> Result<usize, Conflict> {
        let Some((&next, later)) = self.chain[level..].split_first() else { return Ok(level) };
        match later {
            [low, .., high] if self.is_consecutive => context.remove_range(var, *low, *high)?,
            _ => remove_all(context, var, later)?,
        }
        Ok(level + usize::from(context.contains(var, next)))
    }

    /// The lowest level at which a variable has a value to take.
    fn lowest_level(&self, store: &Store, var: IntVar) -> usize {
        if self.is_consecutive {
            let ((min, max), first) = (store.bounds(var), self.chain[0]);
            let is_within = first <= min && max <= self.chain[self.chain.len() - 1];
            return if is_within { (min - first) as usize } else { 0 };
        }
        let mut levels = (0..self.chain.len()).filter(|&at| store.contains(var, self.chain[at]));
        levels.next().filter(|_| levels.count() as u64 + 1 == store.size(var)).unwrap_or(0)
    }
}

impl Propagator for Precedence {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Any);
        (self.first, self.level) = (setup.cell(0), setup.cell(0));
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let (mut first, mut level) =
            (context.get(self.first) as usize, context.get(self.level) as usize);
        while let Some(&var) = self.vars.get(first).filter(|&&var| context.is_fixed(var)) {
            (first, level) = (first + 1, self.advance(context, var, level)?);
        }
        if first == self.vars.len() || level + 1 >= self.chain.len() {
            return Ok(Propagated::Entailed);
        }
        context.set(self.first, first as u64);
        context.set(self.level, level as u64);
        for at in first..self.vars.len() {
            self.highest[at] = level;
            level = self.advance(context, self.vars[at], level)?;
        }
        let mut needed = 0;
        for at in (first..self.vars.len()).rev() {
            context.check_limits(self.chain.len())?;
            let var = self.vars[at];
            if needed > self.highest[at] {
                context.fix(var, self.chain[needed - 1])?;
            }
            let provides = needed > 0 && context.contains(var, self.chain[needed - 1]);
            needed =
                if provides { needed - 1 } else { needed.max(self.lowest_level(context, var)) };
        }
        Ok(Propagated::Fixpoint)
    }
}
