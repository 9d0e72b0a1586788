//! A result that is a listed function of an argument: domain consistent, in time linear in the
//! argument's domain.

use std::sync::Arc;

use crate::constraints::table::Pairs;
use crate::constraints::toolkit::{Alphabet, Column, distinct, has_bit, set_bit, settled};
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Conflict, Ranges, Store, ones};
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
    if results.len() <= 64 && values.len() <= 64 {
        let arguments = Alphabet::Dense { first, length: values.len() };
        let pairs = values.into_iter().zip(first..=i64::MAX);
        return builder.propagator(Pairs::new([result, argument], [results, arguments], pairs));
    }
    if let Some(ranks) = builder.prepare(|context| results.ranks(context, &values)) {
        let (live, reached) = (vec![0; results.words()], vec![0; results.words()]);
        let result = Column::new(result, results);
        builder.propagator(Function { argument, first, ranks, result, live, reached });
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

#[derive(Clone)]
struct Function {
    argument: IntVar,
    /// The rank of the result for each argument from `first` up.
    ranks: Arc<[u32]>,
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
            let rank = self.ranks[(min - first) as usize];
            context.fix(result.var, result.alphabet.value(rank as usize))?;
            return Ok(Propagated::Entailed);
        }
        for (word, live) in self.live.iter_mut().enumerate() {
            result.refresh_word(context, word);
            *live = result.live(context, word);
        }
        self.reached.fill(0);
        for base in (min..=max).step_by(64) {
            let (ranks, mut lost) = (&self.ranks[(base - first) as usize..], 0);
            for bit in ones(context.bits(argument, base)) {
                let rank = ranks[bit] as usize;
                lost |= u64::from(!has_bit(&self.live, rank)) << bit;
                set_bit(&mut self.reached, rank);
            }
            context.remove_bits(argument, base, lost)?;
            context.check_limits(64)?;
        }
        self.reached.iter_mut().zip(&self.live).for_each(|(reached, live)| *reached &= live);
        result.keep(context, &self.reached)?;
        settled(context.is_fixed(result.var))
    }

    fn priority(&self) -> Priority {
        Priority::Normal
    }
}
