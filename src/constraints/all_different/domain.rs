//! All-different by matching: domain consistent. A run that has nothing to repair takes time
//! linear in the open variables, for each word of values.

use super::bounds::post_hall_intervals;
use crate::constraints::toolkit::{Alphabet, Bits, Flow, Throttle, ranges_of, settled, with_width};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Cell, Conflict, Ranges};
use crate::var::IntVar;

/// Strengthens value consistency, which must be posted too: it alone deals with fixed variables.
pub(super) fn post_matching(builder: &mut Builder, vars: &[IntVar]) {
    let open: Vec<IntVar> = vars.iter().copied().filter(|&var| !builder.is_fixed(var)).collect();
    if open.len() <= 2 {
        return;
    }
    let union = Ranges::new(open.iter().flat_map(|&var| ranges_of(builder, var)));
    let values = union.as_slice().iter().flat_map(|&(low, high)| low..=high);
    let alphabet = Alphabet::new(values.take(4097));
    with_width!(
        alphabet.len(),
        N => builder.implied(Matching::<N> {
            flow: Flow::new(open.len(), alphabet.len()),
            all: (0..alphabet.len()).collect(),
            vars: open,
            alphabet,
            open: Cell::default(),
            throttle: Throttle::default(),
        }),
        post_hall_intervals(builder, vars)
    );
}

#[derive(Clone)]
struct Matching<const N: usize> {
    vars: Vec<IntVar>,
    alphabet: Alphabet,
    all: Bits<N>,
    /// Its rows move with the variables.
    flow: Flow<N>,
    /// How many variables, kept at the front, are not known to be fixed.
    open: Cell,
    throttle: Throttle,
}

impl<const N: usize> Matching<N> {
    /// Drops the fixed variables. Returns how many are left, and the smallest of their sizes.
    fn drop_fixed(&mut self, context: &mut Context) -> (usize, u64) {
        let before = context.get(self.open) as usize;
        let (mut open, mut smallest) = (before, u64::MAX);
        for at in (0..before).rev() {
            match context.size(self.vars[at]) {
                1 => {
                    open -= 1;
                    self.vars.swap(at, open);
                    self.flow.rows.swap(at, open);
                }
                size => smallest = smallest.min(size),
            }
        }
        if open != before {
            context.set(self.open, open as u64);
        }
        (open, smallest)
    }

    /// Grows some held values into a Hall set, by adding those that their holders could move to. The
    /// reason of what follows is that the holders, and a row that holds nothing, lie within it.
    fn blame_hall_set(
        &mut self,
        context: &mut Context,
        open: usize,
        mut set: Bits<N>,
        unplaced: Option<usize>,
    ) -> Bits<N> {
        self.throttle.reward();
        let rows = &self.flow.rows[..open];
        let holders = |set: Bits<N>| {
            (0..open).filter(move |&row| rows[row].held.is_some_and(|held| set.has(held.into())))
        };
        loop {
            let grown = holders(set).fold(set, |grown, row| grown | rows[row].values);
            if std::mem::replace(&mut set, grown) == grown {
                break;
            }
        }
        let (mut low, mut high, mut facts) = (i64::MAX, i64::MIN, Vec::new());
        set.for_each(|rank| {
            (low, high) = (low.min(self.alphabet.value(rank)), self.alphabet.value(rank))
        });
        for var in holders(set).chain(unplaced).map(|row| self.vars[row]) {
            facts.extend([Fact::at_least(var, low), Fact::at_most(var, high)]);
            let (min, max) = var.apply_to_bounds(context.root_bounds(var.id));
            (self.all - set).for_each(|rank| {
                let value = self.alphabet.value(rank);
                facts.extend(
                    (low.max(min)..=high.min(max))
                        .contains(&value)
                        .then(|| Fact::not_equal(var, value)),
                );
            });
        }
        context.because(facts);
        set
    }

    /// Removes the unsupported values a Hall set at a time, so that each set's reason is given once.
    fn remove_hall_sets(&mut self, context: &mut Context, open: usize) -> Result<(), Conflict> {
        for row in 0..open {
            while let Some(value) = self.flow.unsupported(row).first() {
                let set = self.blame_hall_set(context, open, Bits::only(value), None);
                for (other, &var) in self.flow.rows[..open].iter_mut().zip(&self.vars) {
                    if other.held.is_some_and(|held| !set.has(held.into())) {
                        (other.values & set).remove_from(context, &self.alphabet, var)?;
                        other.values = other.values - set;
                    }
                }
            }
        }
        Ok(())
    }
}

impl<const N: usize> Propagator for Matching<N> {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Any);
        self.open = setup.cell(self.vars.len() as u64);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if self.throttle.skips(context) {
            return Ok(Propagated::Fixpoint);
        }
        let (open, smallest) = self.drop_fixed(context);
        // Only a few variables with as few values between them can keep a value from another.
        if smallest >= open as u64 {
            return settled(open <= 1);
        }
        context.check_limits(open * N)?;
        let mut spare = self.all;
        for (row, &var) in self.flow.rows[..open].iter_mut().zip(&self.vars) {
            row.values = self.all.present(context, &self.alphabet, var);
            let available = row.values & spare;
            row.held = row.held.filter(|&held| available.has(held.into()));
            row.held.into_iter().for_each(|held| spare.put(held.into(), false));
        }
        for row in 0..open {
            if self.flow.rows[row].held.is_none() {
                let placed = self.flow.place(context, open, row, spare);
                if placed.is_err() && context.is_recording() {
                    self.blame_hall_set(context, open, self.flow.rows[row].values, Some(row));
                }
                spare.put(placed?, false);
            }
        }
        self.flow.find_components(open, spare, self.all - spare);
        if context.is_recording() {
            return self.remove_hall_sets(context, open).map(|()| Propagated::Fixpoint);
        }
        for (row, &var) in self.vars[..open].iter().enumerate() {
            self.flow.unsupported(row).remove_from(context, &self.alphabet, var)?;
        }
        Ok(Propagated::Fixpoint)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}
