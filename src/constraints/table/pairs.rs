//! A relation between two variables of at most 64 values each: domain consistent, with one mask
//! for each value of the first.

use std::sync::Arc;

use crate::constraints::toolkit::{Alphabet, settled};
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Conflict, ones};
use crate::var::IntVar;

#[derive(Clone)]
pub(crate) struct Pairs {
    vars: [IntVar; 2],
    alphabets: [Alphabet; 2],
    /// For each rank of the first variable, the ranks of the second that go with it.
    partners: Arc<[u64]>,
}

impl Pairs {
    /// Every value that the variables have must be in their alphabets.
    pub(crate) fn new(
        vars: [IntVar; 2],
        alphabets: [Alphabet; 2],
        pairs: impl Iterator<Item = (i64, i64)>,
    ) -> Self {
        let mut partners = vec![0; alphabets[0].len()];
        pairs.for_each(|(x, y)| partners[alphabets[0].rank(x)] |= 1 << alphabets[1].rank(y));
        Self { vars, alphabets, partners: partners.into() }
    }

    /// Allows the pairs that this does not.
    pub(super) fn complement(self) -> Self {
        Self { partners: self.partners.iter().map(|partners| !partners).collect(), ..self }
    }
}

impl Propagator for Pairs {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Any);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let ([x, y], [first, second]) = (self.vars, &self.alphabets);
        let xs = first.present(context, x, 0, first.all(0));
        let ys = second.present(context, y, 0, second.all(0));
        let (mut lost, mut with_some, mut with_all) = (0, 0, ys);
        for rank in ones(xs) {
            let partners = self.partners[rank] & ys;
            lost |= u64::from(partners == 0) << rank;
            with_some |= partners;
            with_all &= if partners == 0 { u64::MAX } else { partners };
        }
        if with_some == 0 {
            return context.fail();
        }
        first.remove(context, x, 0, lost)?;
        second.remove(context, y, 0, ys & !with_some)?;
        settled(with_all == with_some)
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }
}
