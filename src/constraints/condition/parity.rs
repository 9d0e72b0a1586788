//! An odd or even number of facts are true. It is domain consistent on distinct variables: a few
//! clauses for up to three facts, and otherwise a linear-time propagator.

use super::form::signed;
use crate::constraints::linear::Guard;
use crate::constraints::toolkit::Sweep;
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Propagated, Propagator, Remainder, Setup};
use crate::store::{Conflict, Store};

pub(super) fn post_parity(builder: &mut Builder, facts: &[Fact], odd: bool, guard: Fact) {
    if facts.len() > 3 && builder.learns() {
        let add = |sum: Fact, &fact: &Fact| {
            let next = builder.boolean();
            post_parity(builder, &[sum, fact, next], false, Fact::TRUE);
            next
        };
        let rest = facts[3..].iter().fold(facts[2], add);
        return post_parity(builder, &[facts[0], facts[1], rest], odd, guard);
    } else if facts.len() > 3 {
        let guard = Guard::new(builder, guard);
        return builder.propagator(Parity {
            facts: facts.to_vec(),
            odd,
            guard,
            sweep: Sweep::default(),
        });
    }
    for truths in (0..1_u32 << facts.len()).filter(|truths| (truths.count_ones() % 2 == 1) != odd) {
        let differs = facts.iter().zip(0..).map(|(&fact, at)| signed(fact, truths >> at & 1 == 0));
        builder.clause(differs.chain([!guard]));
    }
}

#[derive(Clone)]
struct Parity {
    facts: Vec<Fact>,
    odd: bool,
    guard: Guard,
    sweep: Sweep,
}

impl Propagator for Parity {
    fn setup(&mut self, setup: &mut Setup) {
        for &fact in &self.facts {
            setup.watch_fact(fact);
            setup.watch_fact(!fact);
        }
        self.guard.watch(setup);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if self.sweep.counts(self.facts.len(), 2, |at| context.is_undecided(self.facts[at])) {
            return Ok(Propagated::Fixpoint);
        }
        let (mut one_more, mut open) = (self.odd, None);
        for &fact in &self.facts {
            if context.entails(fact) {
                one_more = !one_more;
            } else if !context.refutes(fact) && open.replace(fact).is_some() {
                return Ok(Propagated::Fixpoint);
            }
        }
        match open {
            None if one_more => return self.guard.turn_off(context),
            None => {}
            Some(last) if self.guard.is_on(context) => context.enforce(signed(last, one_more))?,
            Some(_) => return Ok(Propagated::Fixpoint),
        }
        Ok(Propagated::Entailed)
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        if self.guard.is_off(store) {
            return remainder.settle();
        }
        remainder.push(self.facts.iter().filter(|&&fact| store.entails(fact)).count() as u64 % 2);
        true
    }
}
