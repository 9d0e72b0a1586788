//! A linear equation that is domain consistent, by dynamic programming on sets of partial sums.
//!
//! The terms are taken narrowest first, and the widest is the target. A pass forwards finds, as
//! bits, the sums that the first terms can make; a pass backwards keeps those that lead to the
//! target, and the values that join them. Each value costs a shift of the sums before it.

use super::{Comparison, Linear, Sum};
use crate::constraints::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::sorting::Arrange;
use crate::store::{Conflict, Store};
use crate::var::{IntVar, ModelId};

/// The most words that a run shifts. Until the domains are that narrow, only bounds are propagated.
const MOST_WORK: u64 = 1 << 20;

/// `sum = 0`, with domain consistency.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DomainEquationRule {
    pub(crate) sum: Box<Sum>,
}

impl Family for DomainEquationRule {
    fn kind(&self) -> &'static str {
        "equals_domain"
    }

    fn describe(&self, arguments: &mut Arguments) {
        self.sum.describe(arguments);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.sum.terms.iter_mut().for_each(|(_, var)| visit(var));
    }

    fn post(&self, builder: &mut Builder) {
        let linear = match Linear::new(builder, &self.sum, Comparison::Equal) {
            Ok(linear) => linear,
            Err(error) => return builder.refuse(error),
        };
        linear.post(builder, Fact::TRUE);
        if linear.terms.len() > 2 && linear.is_narrow() && !builder.learns() {
            let view = |&(factor, id)| IntVar::new(id, ModelId::ANY) * factor as i64;
            let mut terms: Vec<IntVar> = linear.terms.iter().map(view).collect();
            terms.arrange_by_key(|&term| span(builder, term));
            let target = linear.bound as i64 - terms.remove(terms.len() - 1);
            let (sums, starts, kept) = Default::default();
            builder.implied(PartialSums { terms, target, sums, starts, kept });
        }
    }
}

fn span(store: &Store, term: IntVar) -> u64 {
    store.max(term).abs_diff(store.min(term))
}

/// The terms add up to the target.
#[derive(Clone)]
struct PartialSums {
    terms: Vec<IntVar>,
    target: IntVar,
    /// Scratch: the sums before each term and after the last, counted from their least, end to
    /// end. Each set ends with a spare word for shifts to run into.
    sums: Vec<u64>,
    starts: Vec<usize>,
    kept: Vec<u64>,
}

impl PartialSums {
    /// Makes room for the sums, unless they would take too long.
    fn lay_out(&mut self, store: &Store) -> bool {
        self.starts.clear();
        self.starts.extend([0, 2]);
        let (mut width, mut end, mut work) = (0, 2, 0_u64);
        for &term in &self.terms {
            work = work.saturating_add(store.size(term).saturating_mul(width / 64 + 1));
            width += span(store, term);
            end += width / 64 + 2;
            if work.max(end) > MOST_WORK {
                return false;
            }
            self.starts.push(end as usize);
        }
        self.sums.clear();
        self.sums.resize(end as usize, 0);
        true
    }

    /// The sums before a term, without their spare word, and the sums after it.
    fn around<'a>(sums: &'a mut [u64], starts: &[usize]) -> (&'a mut [u64], &'a mut [u64]) {
        let (before, after) = sums.split_at_mut(starts[1]);
        (&mut before[starts[0]..starts[1] - 1], &mut after[..starts[2] - starts[1]])
    }

    fn forwards(&mut self, context: &mut Context) -> Result<(), Conflict> {
        self.sums[0] = 1;
        for (&term, starts) in self.terms.iter().zip(self.starts.windows(3)) {
            let ((before, after), least) =
                (Self::around(&mut self.sums, starts), context.min(term));
            for shift in context.values(term).map(|value| (value - least) as usize) {
                for (&bits, word) in before.iter().zip(shift / 64..) {
                    let moved = u128::from(bits) << (shift % 64);
                    after[word] |= moved as u64;
                    after[word + 1] |= (moved >> 64) as u64;
                }
            }
            context.check_limits(before.len() * context.size(term) as usize)?;
        }
        Ok(())
    }

    fn meet_target(&mut self, context: &mut Context) -> Result<(), Conflict> {
        let least: i64 = self.terms.iter().map(|&term| context.min(term)).sum();
        let totals = &mut self.sums[self.starts[self.terms.len()]..];
        context.set_min(self.target, least)?;
        context.set_max(self.target, least + 64 * totals.len() as i64 - 1)?;
        for (bits, base) in totals.iter_mut().zip((least..).step_by(64)) {
            let present = context.bits(self.target, base);
            context.remove_bits(self.target, base, present & !*bits)?;
            *bits &= present;
        }
        Ok(())
    }

    fn backwards(&mut self, context: &mut Context) -> Result<(), Conflict> {
        for (&term, starts) in self.terms.iter().zip(self.starts.windows(3)).rev() {
            let ((before, after), least) =
                (Self::around(&mut self.sums, starts), context.min(term));
            self.kept.clear();
            self.kept.resize(before.len(), 0);
            context.retain(term, |value| {
                let (shift, mut any) = ((value - least) as usize, 0);
                for ((&bits, kept), word) in before.iter().zip(&mut self.kept).zip(shift / 64..) {
                    let pair = u128::from(after[word]) | u128::from(after[word + 1]) << 64;
                    let joined = bits & (pair >> (shift % 64)) as u64;
                    *kept |= joined;
                    any |= joined;
                }
                any != 0
            })?;
            before.copy_from_slice(&self.kept);
        }
        Ok(())
    }
}

impl Propagator for PartialSums {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.terms, Event::Any);
        setup.watch(self.target, Event::Any);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if self.terms.iter().all(|&term| context.is_fixed(term)) {
            return Ok(Propagated::Entailed);
        }
        if self.lay_out(context) {
            self.forwards(context)?;
            self.meet_target(context)?;
            self.backwards(context)?;
        }
        Ok(Propagated::Fixpoint)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}
