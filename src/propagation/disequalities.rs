//! Rules `x + a != y + b` between small domains, fused into one mask for each pair of variables.
//!
//! However many such rules join two variables, fixing one costs the other a rotation and an AND.

use super::Lists;
use crate::store::{Conflict, Store, ones};
use crate::var::{IntVar, VarId};

/// What fixing a variable forbids to one neighbour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Disequality {
    pub(crate) other: VarId,
    /// Bit `d`, modulo 64, is set if taking bit `i` forbids the neighbour's bit `i + d`.
    pattern: u64,
}

impl Disequality {
    /// Whether `x != y` can be kept here.
    pub(super) fn suits(store: &Store, x: IntVar, y: IntVar) -> bool {
        let [from, to] = [x, y].map(|var| store.domain(var.id));
        // No value of one may be rotated round the end of the word onto a value of the other.
        let fits = |shift: i32| {
            let [from, to] = [from, to].map(|domain| domain.position(domain.max) as i32);
            from + shift < 64 && to - shift < 64
        };
        x.scale == y.scale
            && x.id != y.id
            && from.is_small()
            && to.is_small()
            && Self::shift(store, x, y).is_none_or(fits)
    }

    /// How far the bit of `y` lies from the bit of `x` that equals it, unless none can.
    fn shift(store: &Store, x: IntVar, y: IntVar) -> Option<i32> {
        let base = |var: IntVar| i128::from(store.domain(var.id).base);
        let (apart, scale) = (i128::from(x.offset) - i128::from(y.offset), i128::from(x.scale));
        let distance =
            if scale == 1 { apart } else { (apart % scale == 0).then(|| apart / scale)? };
        let shift = distance + base(x) - base(y);
        (shift.abs() < 64).then_some(shift as i32)
    }

    /// What `x != y` asks of `y`, unless the two can never be equal.
    fn new(store: &Store, x: IntVar, y: IntVar) -> Option<Self> {
        Self::shift(store, x, y).map(|shift| Self { other: y.id, pattern: 1 << (shift & 63) })
    }

    /// The neighbour's bits that are forbidden once the variable takes the one at `position`.
    #[inline]
    pub(crate) fn forbidden(&self, position: u64) -> u64 {
        self.pattern.rotate_left(position as u32)
    }
}

/// Each variable's disequalities.
#[derive(Clone, Debug)]
pub(crate) struct Disequalities(Lists<Disequality>);

impl Disequalities {
    /// Fuses groups of views that must all differ, and of which every pair suits.
    pub(super) fn new<'a>(
        store: &Store,
        groups: impl Iterator<Item = &'a [IntVar]> + Clone,
    ) -> Self {
        let members =
            groups.flat_map(|group| group.iter().map(move |x| (x.id.index(), (x, group))));
        let mut fused = Lists::new();
        let mut list = Vec::new();
        for memberships in Lists::grouped(store.len(), members).iter() {
            for &(&x, group) in memberships {
                let others = group.iter().filter(|y| y.id != x.id);
                list.extend(others.filter_map(|&y| Disequality::new(store, x, y)));
            }
            list.sort_unstable_by_key(|disequality| disequality.other);
            list.dedup_by(|next, kept| {
                let same = next.other == kept.other;
                kept.pattern |= if same { next.pattern } else { 0 };
                same
            });
            fused.push(list.drain(..));
        }
        Self(fused)
    }

    #[inline]
    pub(crate) fn of(&self, id: VarId) -> &[Disequality] {
        &self.0[id.index()]
    }

    /// Narrows the neighbours of a fixed variable. The error names one that has no value left.
    #[inline]
    pub(super) fn propagate<const RECORDS: bool>(
        &self,
        store: &mut Store,
        id: VarId,
    ) -> Result<(), VarId> {
        let domain = store.domain(id);
        let position = domain.position(domain.min);
        for batch in self.of(id).chunks(64) {
            // Whether a neighbour is hit cannot be predicted, so find them all without a branch.
            let hit = batch.iter().rev().fold(0, |hit: u64, disequality| {
                let lost = store.domain(disequality.other).word & disequality.forbidden(position);
                hit << 1 | u64::from(lost != 0)
            });
            for disequality in ones(hit).map(|index| &batch[index]) {
                let keep = !disequality.forbidden(position);
                let other = disequality.other;
                let kept = if RECORDS {
                    store.keep_word(other, keep)
                } else {
                    store.cut_word(other, keep)
                };
                kept.map_err(|Conflict(())| other)?;
            }
        }
        Ok(())
    }
}
