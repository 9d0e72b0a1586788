//! All-different by matching: domain consistent. A run that has nothing to repair takes time
//! linear in the open variables, for each word of values.

use super::bounds::post_hall_intervals;
use crate::constraints::toolkit::{Alphabet, Bits, Flow, ranges_of, settled, with_width};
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
}

impl<const N: usize> Propagator for Matching<N> {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Any);
        self.open = setup.cell(self.vars.len() as u64);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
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
                spare.put(self.flow.place(context, open, row, spare)?, false);
            }
        }
        self.flow.find_components(open, spare, self.all - spare);
        for (row, &var) in self.vars[..open].iter().enumerate() {
            self.flow.unsupported(row).remove_from(context, &self.alphabet, var)?;
        }
        Ok(Propagated::Fixpoint)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}
