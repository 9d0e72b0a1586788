//! What several families of propagators share.

mod alphabet;
mod bits;
mod column;
mod encoding;
mod flow;
mod supports;
mod sweep;
mod throttle;
mod workspace;

pub(super) use alphabet::Alphabet;
pub(super) use bits::{Bits, has_bit, set_bit, with_width};
pub(super) use column::Column;
pub(super) use encoding::{
    LITERALS_PER_PROPAGATOR, both, new_precedence, number_of, or_else, post_at_most_one, post_sum,
};
pub(super) use flow::Flow;
pub(super) use supports::{post_channel, post_supports};
pub(super) use sweep::Sweep;
pub(super) use throttle::Throttle;
pub(super) use workspace::Workspace;

use crate::propagation::{Context, Propagated, Remainder};
use crate::store::{Conflict, Store, ones};
use crate::var::IntVar;

/// Repeats a step until it removes nothing.
#[inline]
pub(super) fn until_stable(
    context: &mut Context,
    mut step: impl FnMut(&mut Context) -> Result<(), Conflict>,
) -> Result<(), Conflict> {
    loop {
        let before = context.prunings();
        step(context)?;
        if context.prunings() == before {
            return Ok(());
        }
        context.check_limits(16)?;
    }
}

/// What a propagator that has reached its fixpoint returns.
#[inline]
pub(super) fn settled(is_entailed: bool) -> Result<Propagated, Conflict> {
    Ok(if is_entailed { Propagated::Entailed } else { Propagated::Fixpoint })
}

/// Adds the values of those variables that are fixed to a remainder, and returns true.
pub(super) fn push_values(
    store: &Store,
    vars: impl Iterator<Item = IntVar>,
    remainder: &mut Remainder,
) -> bool {
    vars.filter_map(|var| store.value(var)).for_each(|value| remainder.push(value));
    true
}

/// Keeps a variable among the positions of an array.
pub(super) fn keep_within(
    context: &mut Context,
    var: IntVar,
    length: usize,
) -> Result<(), Conflict> {
    context.set_min(var, 0)?;
    context.set_max(var, length as i64 - 1)
}

/// The different values of a list that may be long, in increasing order.
pub(super) fn distinct(context: &mut Context, values: &[i64]) -> Result<Vec<i64>, Conflict> {
    let (Some(&min), Some(&max)) = (values.iter().min(), values.iter().max()) else {
        return Ok(Vec::new());
    };
    context.check_limits(values.len())?;
    let words = max.abs_diff(min) / 64 + 1;
    if words <= values.len() as u64 {
        let mut bits = vec![0; words as usize];
        values.iter().for_each(|&value| set_bit(&mut bits, (value - min) as usize));
        let listed =
            |(word, start): (u64, usize)| ones(word).map(move |bit| min + (start + bit) as i64);
        return Ok(bits.into_iter().zip((0..).step_by(64)).flat_map(listed).collect());
    }
    let mut sorted = values.to_vec();
    sort_in_steps(context, &mut sorted)?;
    sorted.dedup();
    Ok(sorted)
}

fn sort_in_steps(context: &mut Context, values: &mut [i64]) -> Result<(), Conflict> {
    context.check_limits(values.len())?;
    if values.len() <= 1 << 16 {
        values.sort_unstable();
        return Ok(());
    }
    let (lower, _, upper) = values.select_nth_unstable(values.len() / 2);
    sort_in_steps(context, lower)?;
    sort_in_steps(context, upper)
}

/// Ranges, in no set order, that hold a view's values. They hold nothing else, unless the view is
/// scaled and has over 4,096 values.
pub(super) fn ranges_of(store: &Store, var: IntVar) -> impl Iterator<Item = (i64, i64)> {
    let one_by_one = var.scale.abs() > 1 && store.size(var) <= 4096;
    store.runs(var.id).flat_map(move |(low, high)| {
        (low..=if one_by_one { high } else { low }).map(move |raw| {
            let (a, b) = (var.apply(raw), var.apply(if one_by_one { raw } else { high }));
            (a.min(b), a.max(b))
        })
    })
}
