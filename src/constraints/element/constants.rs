//! A result that is a listed function of an argument: domain consistent, in time linear in the
//! argument's domain.

use std::sync::Arc;

use crate::constraints::table::Pairs;
use crate::constraints::toolkit::{
    Alphabet, Column, distinct, has_bit, post_channel, set_bit, settled,
};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Conflict, Ranges, Store};
use crate::var::IntVar;

/// Requires `function(argument) = Some(result)`. It lists every value between the argument's bounds.
pub(crate) fn post_function(
    builder: &mut Builder,
    argument: IntVar,
    result: IntVar,
    function: impl Fn(&Store, i64) -> Option<i64>,
) {
    let Some((first, values, results)) =
        builder.prepare(|context| list(context, argument, result, function))
    else {
        return;
    };
    if builder.decomposes(3 * values.len()) {
        let arguments = (first..=i64::MAX).map(|at| Fact::equal(argument, at));
        return post_channel(builder, result, values.into_iter().zip(arguments).collect());
    } else if results.len() <= 64 && values.len() <= 64 {
        let arguments = Alphabet::Dense { first, length: values.len() };
        let pairs = values.into_iter().zip(first..=i64::MAX);
        return builder.propagator(Pairs::new([result, argument], [results, arguments], pairs));
    }
    if let Some(ranks) = builder.prepare(|context| results.ranks(context, &values)) {
        let entries = entries(&ranks, results.len());
        let (live, reached) = (vec![0; results.words()], vec![0; results.words()]);
        let result = Column::new(result, results);
        builder.propagator(Function { argument, first, entries, result, live, reached });
    }
}

/// Narrows both variables. Returns the first argument, the results from there on (any at a hole),
/// and their alphabet.
fn list(
    context: &mut Context,
    argument: IntVar,
    result: IntVar,
    function: impl Fn(&Store, i64) -> Option<i64>,
) -> Result<(i64, Vec<i64>, Alphabet), Conflict> {
    context.raw().expect_many_holes(argument.id);
    let (mut values, (first, last)) = (Vec::new(), context.bounds(argument));
    for at in first..=last {
        context.check_limits(4)?;
        let value = context.contains(argument, at).then(|| function(context, at)).flatten();
        let value = value.filter(|&value| context.contains(result, value));
        if value.is_none() {
            context.remove(argument, at)?;
        }
        values.extend(value.or(values.last().copied()));
    }
    let (first, last) = context.bounds(argument);
    values.truncate((last - first) as usize + 1);
    let results = distinct(context, &values)?;
    context.keep_ranges(result, &Ranges::of_values(results.iter().copied()))?;
    Ok((first, values, Alphabet::new(results)))
}

/// What one argument gives.
#[derive(Clone, Copy)]
struct Entry {
    rank: u32,
    /// The arguments in the same word that give the same, so that a run need look at only one.
    alike: u64,
}

fn entries(ranks: &[u32], results: usize) -> Arc<[Entry]> {
    let (mut entries, mut alike) = (Vec::with_capacity(ranks.len()), vec![0; results]);
    for word in ranks.chunks(64) {
        word.iter().zip(0..).for_each(|(&rank, bit)| alike[rank as usize] |= 1_u64 << bit);
        entries.extend(word.iter().map(|&rank| Entry { rank, alike: alike[rank as usize] }));
        word.iter().for_each(|&rank| alike[rank as usize] = 0);
    }
    entries.into()
}

#[derive(Clone)]
struct Function {
    argument: IntVar,
    /// One for each argument from `first` up.
    entries: Arc<[Entry]>,
    first: i64,
    result: Column,
    /// Scratch: the result's ranks, and those that some argument gives.
    live: Vec<u64>,
    reached: Vec<u64>,
}

impl Propagator for Function {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&[self.argument, self.result.var], Event::Any);
        self.result.setup(setup);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Self { argument, first, ref result, .. } = *self;
        let (min, max) = context.bounds(argument);
        if min == max {
            let rank = self.entries[(min - first) as usize].rank;
            context.fix(result.var, result.alphabet.value(rank as usize))?;
            return Ok(Propagated::Entailed);
        }
        let (mut unreached, mut has_shrunk) = (0, false);
        for (word, live) in self.live.iter_mut().enumerate() {
            has_shrunk |= result.refresh_word(context, word) != 0;
            *live = result.live(context, word);
            unreached += live.count_ones();
        }
        self.reached.fill(0);
        for base in (min - (min - first) % 64..=max).step_by(64) {
            let entries = &self.entries[(base - first) as usize..];
            let (mut unseen, mut lost) = (context.bits(argument, base), 0);
            while unseen != 0 {
                let Entry { rank, alike } = entries[unseen.trailing_zeros() as usize];
                if has_bit(&self.live, rank as usize) {
                    unreached -= u32::from(!has_bit(&self.reached, rank as usize));
                    set_bit(&mut self.reached, rank as usize);
                } else {
                    lost |= alike;
                }
                unseen &= !alike;
            }
            if lost != 0 {
                context.remove_bits(argument, base, lost)?;
            }
            if unreached == 0 && !has_shrunk {
                break;
            }
            context.check_limits(16)?;
        }
        result.keep(context, &self.reached)?;
        settled(context.is_fixed(result.var))
    }

    fn priority(&self) -> Priority {
        Priority::Normal
    }
}
