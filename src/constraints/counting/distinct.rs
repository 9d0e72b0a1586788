//! The number of distinct values (`nvalue`), by the bounds of the variables, in `n log n` time.
//!
//! It is at least the most ranges that are disjoint, and at most the size of a matching of ranges
//! to values. Where the total leaves no slack, bounds are moved out of the places in which a
//! variable would add a value, or waste one. These are the rules of Beldiceanu, and of Petit, Régin
//! and Bessière.

use crate::constraints::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::Conflict;
use crate::var::IntVar;

/// The variables take exactly `total` different values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DistinctCountRule {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) total: IntVar,
}

impl Family for DistinctCountRule {
    fn kind(&self) -> &'static str {
        "nvalue"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.vars).vars(&[self.total]);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().chain([&mut self.total]).for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        // Each moves lower bounds only, so the one on the negated views moves the upper ones.
        for sign in [1, -1] {
            let span = |&var: &IntVar| Span { var: var * sign, min: 0, max: 0 };
            let (spans, total) = (self.vars.iter().map(span).collect(), self.total);
            let (lowest, highest, taken, halls) = Default::default();
            builder.propagator(DistinctCount { spans, total, lowest, highest, taken, halls });
        }
    }
}

/// A variable's bounds at the start of a run.
#[derive(Clone, Copy)]
struct Span {
    var: IntVar,
    min: i128,
    max: i128,
}

impl Span {
    fn at_least(&self, value: i128) -> Fact {
        Fact::reaches(self.var, value)
    }

    fn at_most(&self, value: i128) -> Fact {
        !self.at_least(value + 1)
    }
}

/// A range that has at least as many variables within it as values.
#[derive(Clone, Copy)]
struct Hall {
    low: i128,
    high: i128,
    /// Whether it has more, so that some of them share a value.
    is_crowded: bool,
}

#[derive(Clone)]
struct DistinctCount {
    /// By upper bound.
    spans: Vec<Span>,
    total: IntVar,
    /// Two longest lists of disjoint spans, in increasing order: one as low as can be, one as high.
    lowest: Vec<Span>,
    highest: Vec<Span>,
    /// The runs of values that the matching uses, in increasing order.
    taken: Vec<(i128, i128)>,
    halls: Vec<Hall>,
}

/// The facts that keep disjoint spans, which are in increasing order, apart.
fn apart(spans: &[Span]) -> impl Iterator<Item = Fact> {
    spans.windows(2).flat_map(|it| [it[0].at_most(it[0].max), it[1].at_least(it[0].max + 1)])
}

impl DistinctCount {
    fn keep_few(&mut self, context: &mut Context) -> Result<(), Conflict> {
        let Self { spans, total, lowest, highest, .. } = self;
        lowest.clear();
        for span in &*spans {
            if lowest.last().is_none_or(|last| last.max < span.min) {
                lowest.push(*span);
            }
        }
        let least = lowest.len() as i64;
        if context.min(*total) < least {
            context.because(apart(lowest));
            context.set_min(*total, least)?;
        }
        if context.max(*total) > least {
            return Ok(());
        }
        highest.clone_from(spans);
        highest.sort_unstable_by_key(|span| -span.min);
        highest.dedup_by(|span, kept| span.max >= kept.min);
        highest.reverse();
        for span in &*spans {
            // It would be a value of its own between those that lie below and above it.
            let at = lowest.partition_point(|below| below.max < span.min);
            let (below, above) = (&lowest[..at], &highest[at..]);
            if span.min < above[0].min {
                context.check_limits(lowest.len())?;
                let floor = below.last().map(|it| [it.at_most(it.max), span.at_least(it.max + 1)]);
                let ends = [above[0].at_least(above[0].min), Fact::at_most(*total, least)];
                context.because(
                    apart(below).chain(apart(above)).chain(ends).chain(floor.into_iter().flatten()),
                );
                context.set_min(span.var, above[0].min)?;
            }
        }
        Ok(())
    }

    /// Gives each span the least value that is left for it, and returns how many get one.
    fn match_values(&mut self) -> i64 {
        let (Self { spans, taken, halls, .. }, mut matched) = (self, 0);
        taken.clear();
        halls.clear();
        for span in &*spans {
            let at = taken.partition_point(|run| run.1 + 1 < span.min);
            if taken.get(at).is_none_or(|run| run.0 > span.min) {
                taken.insert(at, (span.min, span.min - 1));
            }
            let mut is_crowded = taken[at].1 >= span.max;
            if !is_crowded {
                (taken[at].1, matched) = (taken[at].1 + 1, matched + 1);
                if taken.get(at + 1).is_some_and(|next| next.0 == taken[at].1 + 1) {
                    taken[at].1 = taken.remove(at + 1).1;
                }
            }
            let (low, high) = taken[at];
            if high == span.max {
                let inner = halls.drain(halls.partition_point(|hall| hall.low < low)..);
                is_crowded |= inner.filter(|hall| hall.is_crowded).count() > 0;
                halls.push(Hall { low, high, is_crowded });
            }
        }
        matched
    }

    fn hall_at(&self, value: i128) -> Option<&Hall> {
        let at = self.halls.partition_point(|hall| hall.high < value);
        self.halls.get(at).filter(|hall| hall.low <= value)
    }

    /// The facts that keep variables within the crowded ranges, and within the one that begins at `low`.
    fn confined(&self, low: Option<i128>) -> impl Iterator<Item = Fact> {
        let within = move |span: &Span| {
            let hall = self.hall_at(span.min).filter(|hall| span.max <= hall.high)?;
            (hall.is_crowded || Some(hall.low) == low)
                .then(|| [span.at_least(hall.low), span.at_most(hall.high)])
        };
        self.spans.iter().filter_map(within).flatten()
    }

    fn keep_many(&mut self, context: &mut Context) -> Result<(), Conflict> {
        let most = self.match_values();
        if context.max(self.total) > most {
            context.because(self.confined(None));
            context.set_max(self.total, most)?;
        }
        if context.min(self.total) < most {
            return Ok(());
        }
        for span in &self.spans {
            if let Some(hall) = self.hall_at(span.min).filter(|hall| span.max > hall.high) {
                context.check_limits(self.spans.len())?;
                let own = [span.at_least(hall.low), Fact::at_least(self.total, most)];
                context.because(self.confined(Some(hall.low)).chain(own));
                context.set_min(span.var, hall.high + 1)?;
            }
        }
        Ok(())
    }
}

impl Propagator for DistinctCount {
    fn setup(&mut self, setup: &mut Setup) {
        self.spans.iter().for_each(|span| setup.watch(span.var, Event::Bounds));
        setup.watch(self.total, Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        for span in &mut self.spans {
            let (min, max) = context.bounds(span.var);
            (span.min, span.max) = (min.into(), max.into());
        }
        self.spans.sort_by_key(|span| span.max);
        self.keep_few(context)?;
        self.keep_many(context)?;
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::constraints::Constraint;
    use crate::testing::{Claim, Rule, check_seeds};

    #[test]
    fn agrees_with_brute_force() {
        check_seeds(0..500, |case| {
            let (count, total) = (case.length(5), case.int_near(0..=5));
            let vars = case.ints(count);
            let rule = Constraint::from_rule(DistinctCountRule { vars: vars.clone(), total });
            Rule::new(rule, Claim::Checking, move |at| {
                BTreeSet::from_iter(at.ints(&vars)).len() as i64 == at.int(total)
            })
        });
    }
}
