//! Value precedence along a whole chain: domain consistent, and incremental.
//!
//! The *level* at a position is how many of the chain's values have been taken before it, and a
//! higher one never does harm. A pass forwards finds the highest level that each position can have,
//! and a pass backwards the lowest that the rest can do with. Both are kept, so a pass begins at a
//! variable that has changed and ends where the levels stay as they were. Each step takes constant
//! time if the values are consecutive, and a look at each of them otherwise.

use std::collections::HashMap;
use std::sync::Arc;

use super::chains::post_precedence_chain;
use crate::constraints::toolkit::{push_values, settled};
use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Remainder, Setup};
use crate::store::{Cell, Cells, Conflict, Store};
use crate::var::IntVar;

pub(super) fn post_precedence(builder: &mut Builder, values: &[i64], vars: &[IntVar]) {
    // A value that is listed twice must come before itself, so neither it nor a later one is taken.
    let last_places: HashMap<i64, usize> = values.iter().copied().zip(0..).collect();
    let repeated = (0..values.len()).find(|&at| last_places[&values[at]] != at);
    let (chain, banned) = values.split_at(repeated.unwrap_or(values.len()));
    for &var in vars {
        builder.narrow(|context| remove_all(context, var, banned));
    }
    if chain.len() < 2 {
        return;
    } else if builder.decomposes(9 * chain.len() * vars.len()) {
        return post_precedence_chain(builder, chain, vars);
    }
    builder.propagator(Precedence {
        vars: vars.into(),
        chain: chain.into(),
        is_consecutive: chain.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])),
        first: Cell::default(),
        highest: Cells::default(),
        needed: Cells::default(),
        changed: Vec::new(),
        passed: Vec::new(),
    });
}

fn remove_all(context: &mut Context, var: IntVar, values: &[i64]) -> Result<(), Conflict> {
    values.iter().try_for_each(|&value| {
        context.check_limits(2)?;
        context.remove(var, value)
    })
}

/// Writes a level, and says whether it is new.
fn update(context: &mut Context, cell: Cell, level: usize) -> bool {
    let is_new = context.get(cell) != level as u64;
    if is_new {
        context.set(cell, level as u64);
    }
    is_new
}

#[derive(Clone)]
struct Precedence {
    vars: Arc<[IntVar]>,
    chain: Arc<[i64]>,
    is_consecutive: bool,
    /// The first variable that is not known to be fixed.
    first: Cell,
    /// For each position and for the end, the highest level there and the lowest that will do.
    highest: Cells,
    needed: Cells,
    /// Scratch: the positions that have changed, and those that the pass forwards has visited.
    changed: Vec<usize>,
    passed: Vec<usize>,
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

    fn pass_forwards(&mut self, context: &mut Context) -> Result<(), Conflict> {
        self.passed.clear();
        for &start in &self.changed {
            if self.passed.last().is_some_and(|&last| last >= start) {
                continue;
            }
            for at in start..self.vars.len() {
                self.passed.push(at);
                let level = context.get(self.highest.at(at)) as usize;
                let level = self.advance(context, self.vars[at], level)?;
                if !update(context, self.highest.at(at + 1), level) {
                    break;
                }
                context.check_limits(8)?;
            }
        }
        Ok(())
    }

    fn pass_backwards(&self, context: &mut Context) -> Result<(), Conflict> {
        let mut done_from = self.vars.len();
        for &start in self.passed.iter().rev() {
            for at in (0..=start).rev().take_while(move |_| start < done_from) {
                done_from = at;
                context.check_limits(self.chain.len())?;
                let (var, needed) = (self.vars[at], context.get(self.needed.at(at + 1)) as usize);
                if needed > context.get(self.highest.at(at)) as usize {
                    context.fix(var, self.chain[needed - 1])?;
                }
                let provides = needed > 0 && context.contains(var, self.chain[needed - 1]);
                let needed =
                    if provides { needed - 1 } else { needed.max(self.lowest_level(context, var)) };
                if !update(context, self.needed.at(at), needed) {
                    break;
                }
            }
        }
        Ok(())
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
        for (&var, tag) in self.vars.iter().zip(0..) {
            setup.watch_tagged(var, Event::Any, tag);
        }
        // The first run is given every tag, and so works out every level.
        let levels = || std::iter::repeat_n(0, self.vars.len() + 1);
        (self.highest, self.needed) = (setup.cells(levels()), setup.cells(levels()));
        self.first = setup.cell(0);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.changed.clear();
        self.changed.extend(std::iter::from_fn(|| context.next_tag()));
        self.changed.sort_unstable();
        self.pass_forwards(context)?;
        self.pass_backwards(context)?;
        let mut first = context.get(self.first) as usize;
        first += self.vars[first..].iter().take_while(|&&var| context.is_fixed(var)).count();
        update(context, self.first, first);
        let level = context.get(self.highest.at(first)) as usize;
        settled(first == self.vars.len() || level + 1 >= self.chain.len())
    }

    /// The level that the first open variable has, and the values after it.
    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        let first = store.get(self.first) as usize;
        remainder.push(store.get(self.highest.at(first)));
        push_values(store, self.vars[first..].iter().copied(), remainder)
    }
}
