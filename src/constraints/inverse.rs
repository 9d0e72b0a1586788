//! Two permutations that undo each other.
//!
//! `f[i]` has the value `j` exactly while `g[j]` has `i`, and fixing either fixes the other. That
//! finds a value with one place left, but is less than domain consistency, for which add
//! [`all_different_domain`](crate::all_different_domain). A run costs the values that have gone.

use std::sync::Arc;

use super::all_different::{is_vast, post_adaptive};
use super::toolkit::{Alphabet, Column, keep_within};
use super::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Remainder, Setup};
use crate::store::{Conflict, Store, ones};
use crate::var::IntVar;

/// It keeps two bits for each pair of positions.
const LONGEST: usize = 20_000;

/// `f[i] = j` exactly where `g[j] = i`, counting from zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InverseRule {
    pub(crate) f: Vec<IntVar>,
    pub(crate) g: Vec<IntVar>,
}

impl Family for InverseRule {
    fn kind(&self) -> &'static str {
        "inverse"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.f).vars(&self.g);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.f.iter_mut().chain(&mut self.g).for_each(visit);
    }

    fn fault(&self) -> Option<String> {
        let length = self.f.len();
        (length > LONGEST).then(|| format!("{length} variables are over {LONGEST}"))
    }

    fn post(&self, builder: &mut Builder) {
        let (Self { f, g }, length) = (self, self.f.len());
        if g.len() != length {
            return builder.fail();
        }
        let vars = || f.iter().chain(g);
        builder.narrow(|context| vars().try_for_each(|&var| keep_within(context, var, length)));
        if is_vast(builder, f) && is_vast(builder, g) {
            [f, g].into_iter().for_each(|side| post_adaptive(builder, side));
            return builder.propagator(Partners(vars().copied().collect()));
        }
        if builder.decomposes(4 * length * length) {
            for (forth, back) in [(f, g), (g, f)] {
                for (&var, from) in forth.iter().zip(0..) {
                    for (&other, to) in back.iter().zip(0..) {
                        builder.clause([Fact::not_equal(var, to), Fact::equal(other, from)]);
                    }
                }
            }
            return;
        }
        let columns = vars().map(|&var| Column::new(var, Alphabet::Dense { first: 0, length }));
        builder.propagator(Inverse { columns: columns.collect(), waiting: Vec::new() });
    }
}

/// Fixes the partner of each fixed variable, where mirroring every lost value would not fit. It
/// holds `f` and then `g`.
#[derive(Clone)]
struct Partners(Arc<[IntVar]>);

impl Propagator for Partners {
    fn setup(&mut self, setup: &mut Setup) {
        self.0.iter().zip(0..).for_each(|(&var, tag)| setup.watch_tagged(var, Event::Fixed, tag));
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let length = self.0.len() / 2;
        while let Some(at) = context.next_tag() {
            if let Some(value) = context.value(self.0[at]) {
                let others = if at < length { length } else { 0 };
                context.because([Fact::equal(self.0[at], value)]);
                context.fix(self.0[others + value as usize], (at % length) as u64)?;
            }
        }
        Ok(Propagated::Partly)
    }
}

#[derive(Clone)]
struct Inverse {
    /// Those of `f`, then those of `g`.
    columns: Arc<[Column]>,
    /// Scratch: the columns that have changed.
    waiting: Vec<usize>,
}

impl Inverse {
    /// Passes one variable's changes on to the other array.
    fn mirror(&mut self, context: &mut Context, at: usize) -> Result<(), Conflict> {
        let (column, length) = (&self.columns[at], self.columns.len() / 2);
        let (position, others) = if at < length { (at, length) } else { (at - length, 0) };
        for word in 0..column.alphabet.words() {
            let lost = column.refresh_word(context, word);
            for other in ones(lost).map(|bit| others + 64 * word + bit) {
                let partner = &self.columns[other];
                let was_open = !context.is_fixed(partner.var);
                partner.remove_rank(context, position)?;
                if was_open && context.is_fixed(partner.var) {
                    self.waiting.push(other);
                }
            }
            context.check_limits(1 + lost.count_ones() as usize)?;
        }
        if let Some(value) = context.value(column.var) {
            let other = others + value as usize;
            let partner = self.columns[other].var;
            self.waiting.extend((!context.is_fixed(partner)).then_some(other));
            context.fix(partner, position as u64)?;
        }
        Ok(())
    }
}

impl Propagator for Inverse {
    fn setup(&mut self, setup: &mut Setup) {
        for (column, tag) in Arc::make_mut(&mut self.columns).iter_mut().zip(0..) {
            column.setup(setup);
            setup.watch_tagged(column.var, Event::Any, tag);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.waiting.clear();
        while let Some(at) = self.waiting.pop().or_else(|| context.next_tag()) {
            self.mirror(context, at)?;
        }
        Ok(Propagated::Fixpoint)
    }

    /// The positions that are taken have left the open domains.
    fn remainder(&self, _: &Store, remainder: &mut Remainder) -> bool {
        remainder.settle()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inverse;
    use crate::testing::{Claim, Rule, check, check_seeds};

    fn rule(f: Vec<IntVar>, g: Vec<IntVar>) -> Rule {
        Rule::new(inverse(&f, &g), Claim::Value, move |at| {
            let undoes = |f: &[IntVar], g: &[IntVar]| {
                let back = |var| usize::try_from(at.int(var)).ok().and_then(|j| g.get(j));
                f.iter().zip(0..).all(|(&var, i)| back(var).is_some_and(|&back| at.int(back) == i))
            };
            undoes(&f, &g) && undoes(&g, &f)
        })
    }

    #[test]
    fn two_arrays() {
        check_seeds(0..700, |case| {
            let length = case.length(7);
            let mut f = case.ints_near(length, 0..=length as i64 / 2 - 1);
            let g = f.split_off(length / 2);
            rule(f, g)
        });
    }

    #[test]
    fn an_array_that_is_its_own_inverse() {
        check(|case| {
            let f = case.ints_in(4, 0..=3);
            rule(f.clone(), f)
        });
    }

    #[test]
    fn positions_on_both_sides_of_a_word_boundary() {
        check_seeds(0..100, |case| {
            let open = case.ints_in(6, 62..=64);
            let array = |open: &[IntVar]| (0..62).map(IntVar::from).chain(open.to_vec()).collect();
            rule(array(&open[..3]), array(&open[3..]))
        });
    }
}
