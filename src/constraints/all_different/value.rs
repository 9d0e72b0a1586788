//! All-different by value: a fixed variable's value is removed from the others, in linear time.

use smallvec::SmallVec;

use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::sorting::Arrange;
use crate::store::{Cell, Conflict};
use crate::var::IntVar;

/// Posts value consistency. Anything stronger goes on top of this, as an implied propagator.
pub(crate) fn post_distinct(builder: &mut Builder, vars: &[IntVar]) {
    let mut open: SmallVec<[IntVar; 16]> = SmallVec::new();
    let mut taken: SmallVec<[i64; 16]> = SmallVec::new();
    for &var in vars {
        match builder.value(var) {
            Some(value) => taken.push(value),
            None => open.push(var),
        }
    }
    taken.arrange();
    let mut views: SmallVec<[_; 16]> = open.iter().map(|x| (x.id, x.scale, x.offset)).collect();
    views.arrange();
    if taken.windows(2).any(|pair| pair[0] == pair[1])
        || views.windows(2).any(|pair| pair[0] == pair[1])
    {
        return builder.fail();
    }
    for &var in &open {
        builder.narrow(|context| {
            context.check_limits(taken.len())?;
            taken.iter().try_for_each(|&value| context.remove(var, value))
        });
    }
    if open.len() > 1 && !builder.distinct(&open) {
        builder.implied(Distinct { vars: open.into_vec(), spread: Cell::default() });
    }
}

#[derive(Clone)]
struct Distinct {
    vars: Vec<IntVar>,
    /// How many variables, kept at the front, have had their values removed from the rest.
    spread: Cell,
}

impl Propagator for Distinct {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Fixed);
        self.spread = setup.cell(0);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let mut spread = context.get(self.spread) as usize;
        while let Some(at) = self.vars[spread..].iter().position(|&var| context.is_fixed(var)) {
            self.vars.swap(spread, spread + at);
            let value = context.min(self.vars[spread]);
            context.because([Fact::equal(self.vars[spread], value)]);
            spread += 1;
            self.vars[spread..].iter().try_for_each(|&var| context.remove(var, value))?;
            context.check_limits(self.vars.len())?;
        }
        context.set(self.spread, spread as u64);
        Ok(if spread + 1 >= self.vars.len() { Propagated::Entailed } else { Propagated::Fixpoint })
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }
}
