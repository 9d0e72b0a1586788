//! The largest of some variables: bounds consistent, in time linear in those that could still be
//! it. A long list is a tree of short ones, so that a change costs logarithmic time. A minimum is
//! the maximum of negated views.

use crate::constraints::toolkit::settled;
use crate::fact::Fact;
use crate::propagation::{
    Builder, Context, Event, Priority, Propagated, Propagator, Reason, Remainder, Setup,
};
use crate::sorting::Arrange;
use crate::store::{Cell, Conflict, Past, Store};
use crate::var::IntVar;

/// A list up to this long is one rule. A tree would cost it more in wakings than it saves in reading.
const LONGEST: usize = 256;
/// How many variables each rule of a tree compares.
const BRANCHING: usize = 32;

pub(super) fn post_maximum(builder: &mut Builder, mut vars: Vec<IntVar>, largest: IntVar) {
    vars.arrange_by_key(|var| (var.id, var.scale, var.offset));
    vars.dedup();
    while vars.len() > LONGEST {
        let largest_of = |group: &[IntVar]| {
            let highest = |bounds: (i64, i64), &var: &IntVar| {
                (bounds.0.max(builder.min(var)), bounds.1.max(builder.max(var)))
            };
            let (min, max) = group.iter().fold((i64::MIN, i64::MIN), highest);
            let largest = builder.int(min, max);
            post_maximum(builder, group.to_vec(), largest);
            largest
        };
        vars = vars.chunks(BRANCHING).map(largest_of).collect();
    }
    vars.iter().for_each(|&var| builder.implies_order(var, largest, Fact::TRUE));
    builder.implies_at_most_one_of(largest, &vars);
    builder.propagator(Maximum { vars, largest, candidates: Cell::default() });
}

#[derive(Clone)]
struct Maximum {
    vars: Vec<IntVar>,
    largest: IntVar,
    /// How many variables, kept at the front, can still reach the largest.
    candidates: Cell,
}

impl Propagator for Maximum {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Bounds);
        setup.watch(self.largest, Event::Bounds);
        self.candidates = setup.cell(self.vars.len() as u64);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let before = context.get(self.candidates) as usize;
        let mut candidates = before;
        loop {
            let (least, most) = context.bounds(self.largest);
            let (mut highest_min, mut highest_max, mut lowest_max) = (i64::MIN, i64::MIN, i64::MAX);
            for at in (0..candidates).rev() {
                context.set_max(self.vars[at], most)?;
                let (min, max) = context.bounds(self.vars[at]);
                if max < least {
                    candidates -= 1;
                    self.vars.swap(at, candidates);
                } else {
                    highest_min = highest_min.max(min);
                    (highest_max, lowest_max) = (highest_max.max(max), lowest_max.min(max));
                }
            }
            if let [only] = self.vars[..candidates] {
                context.set_min(only, least)?;
                highest_min = context.min(only);
            }
            context.set_min(self.largest, highest_min)?;
            context.set_max(self.largest, highest_max)?;
            // A bound that fell into a hole, or that left a candidate behind, calls for another pass.
            let (least, most) = context.bounds(self.largest);
            if most == highest_max
                && least <= lowest_max
                && (candidates > 1 || least == highest_min)
            {
                if candidates != before {
                    context.set(self.candidates, candidates as u64);
                }
                return settled(highest_min == most);
            }
            context.check_limits(candidates)?;
        }
    }

    fn priority(&self) -> Priority {
        if self.vars.len() <= 3 { Priority::Fast } else { Priority::Normal }
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        let (least, fixed) =
            (store.min(self.largest), self.vars.iter().filter_map(|&var| store.value(var)));
        remainder.push(least);
        fixed
            .max()
            .filter(|&highest| highest >= least)
            .into_iter()
            .for_each(|highest| remainder.push(highest));
        true
    }

    fn explain(&self, fact: Option<Fact>, _: u64, past: &Past, why: &mut Reason) -> bool {
        let (Some(fact), largest) = (fact, self.largest) else { return false };
        let (least, most) = past.bounds(largest);
        let (floor, ceiling) = (|var| i128::from(past.min(var)), |var| i128::from(past.max(var)));
        if let Some(bound) = fact.floor_of(largest)
            && let Some(&var) = self.vars.iter().find(|&&var| floor(var) >= bound)
        {
            why.at_least(var, bound);
            return true;
        } else if let Some(bound) = fact.ceiling_of(largest)
            && self.vars.iter().all(|&var| ceiling(var) <= bound)
        {
            self.vars.iter().for_each(|&var| why.at_most(var, bound));
            return true;
        }
        self.vars.iter().filter(|var| var.id == fact.id).any(|&own| {
            if let Some(bound) = fact.ceiling_of(own).filter(|&bound| bound >= most.into()) {
                why.at_most(largest, bound);
                return true;
            }
            // It alone can reach the largest.
            let others = || self.vars.iter().filter(move |&&var| var != own);
            let beyond = |bound: i128| others().map(|&var| ceiling(var) + 1).fold(bound, i128::max);
            let Some(bound) = fact.floor_of(own).map(beyond).filter(|&bound| bound <= least.into())
            else {
                return false;
            };
            why.at_least(largest, bound);
            others().for_each(|&var| why.at_most(var, bound - 1));
            true
        })
    }
}
