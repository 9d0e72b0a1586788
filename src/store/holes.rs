//! The holes of medium and huge domains.
//!
//! Nothing is kept until a domain's first hole, and what lies outside the bounds is left stale, so
//! moving a bound of a domain without holes costs the same whatever its width.

use super::domain::Shape;
use super::ranges::bit_range;
use super::words::shifted;
use super::{Cells, Domain, Store};
use crate::var::VarId;

#[derive(Clone, Debug)]
pub(super) enum Holes {
    /// A bit for each value from the base up, set where there is a hole.
    Bits(Cells),
    /// Sorted inclusive ranges that do not overlap. They may touch: unmerged, each is easy to undo.
    Gaps(Vec<(i64, i64)>),
}

/// The gaps that end at or after `value`.
fn gaps_from(gaps: &[(i64, i64)], value: i64) -> &[(i64, i64)] {
    &gaps[gaps.partition_point(|&(_, high)| high < value)..]
}

/// Each word that holds some of the values `low..=high`, with the mask of those values.
fn words(
    domain: &Domain,
    low: i64,
    high: i64,
) -> impl DoubleEndedIterator<Item = (usize, u64)> + use<> {
    let (low, high) = (domain.position(low), domain.position(high));
    (low / 64..high / 64 + 1).map(move |word| {
        let (first, last) = (word * 64, word * 64 + 63);
        (word as usize, bit_range(low.max(first) - first, high.min(last) - first))
    })
}

impl Store {
    fn holes_of(&self, domain: &Domain) -> &Holes {
        &self.holes[domain.holes as usize]
    }

    /// The first value from `from` up whose bit, after `flip`, is set.
    fn first_bit(&self, domain: &Domain, bits: Cells, from: i64, flip: u64) -> Option<i64> {
        words(domain, from, domain.max).find_map(|(word, mask)| {
            let found = (self.get(bits.at(word)) ^ flip) & mask;
            (found != 0)
                .then(|| domain.base + (word as i64 * 64 + i64::from(found.trailing_zeros())))
        })
    }

    pub(super) fn is_hole(&self, domain: &Domain, value: i64) -> bool {
        match self.holes_of(domain) {
            Holes::Bits(bits) => {
                let position = domain.position(value);
                self.get(bits.at(position as usize / 64)) >> (position % 64) & 1 != 0
            }
            Holes::Gaps(gaps) => gaps_from(gaps, value).first().is_some_and(|gap| gap.0 <= value),
        }
    }

    pub(super) fn skip_holes_up(&self, domain: &Domain, mut value: i64) -> i64 {
        match self.holes_of(domain) {
            Holes::Bits(bits) => {
                self.first_bit(domain, *bits, value, u64::MAX).unwrap_or(domain.max)
            }
            Holes::Gaps(gaps) => {
                for &(low, high) in gaps_from(gaps, value) {
                    if low > value {
                        break;
                    }
                    value = high + 1;
                }
                value
            }
        }
    }

    pub(super) fn skip_holes_down(&self, domain: &Domain, mut value: i64) -> i64 {
        match self.holes_of(domain) {
            Holes::Bits(bits) => {
                let last = words(domain, domain.min, value).rev().find_map(|(word, mask)| {
                    let highest = (!self.get(bits.at(word)) & mask).checked_ilog2()?;
                    Some(domain.base + (word as i64 * 64 + i64::from(highest)))
                });
                last.unwrap_or(domain.min)
            }
            Holes::Gaps(gaps) => {
                for &(low, high) in gaps[..gaps.partition_point(|gap| gap.0 <= value)].iter().rev()
                {
                    if high < value {
                        break;
                    }
                    value = low - 1;
                }
                value
            }
        }
    }

    /// The last of the consecutive values that begin at the value `start`.
    pub(super) fn end_of_run(&self, domain: &Domain, start: i64) -> i64 {
        if domain.word == 0 {
            return domain.max;
        }
        let hole = match self.holes_of(domain) {
            Holes::Bits(bits) => self.first_bit(domain, *bits, start, 0),
            Holes::Gaps(gaps) => gaps_from(gaps, start).first().map(|gap| gap.0),
        };
        hole.map_or(domain.max, |hole| domain.max.min(hole - 1))
    }

    /// How many holes lie between two values of the domain.
    pub(super) fn holes_between(&self, domain: &Domain, low: i64, high: i64) -> u64 {
        match self.holes_of(domain) {
            Holes::Bits(bits) => words(domain, low, high)
                .map(|(word, mask)| u64::from((self.get(bits.at(word)) & mask).count_ones()))
                .sum(),
            Holes::Gaps(gaps) => {
                let inside = gaps_from(gaps, low).iter().take_while(|gap| gap.0 < high);
                inside.map(|&(first, last)| last.abs_diff(first) + 1).sum()
            }
        }
    }

    /// The holes among at most 64 values within the bounds: bit `i` stands for `low + i`.
    pub(super) fn hole_bits(&self, domain: &Domain, low: i64, high: i64) -> u64 {
        match self.holes_of(domain) {
            Holes::Bits(bits) => words(domain, low, high).fold(0, |holes, (word, mask)| {
                let distance = word as i128 * 64 - i128::from(domain.position(low));
                holes | shifted(self.get(bits.at(word)) & mask, distance)
            }),
            Holes::Gaps(gaps) => {
                let inside = gaps_from(gaps, low).iter().take_while(|gap| gap.0 <= high);
                inside.fold(0, |holes, &(first, last)| {
                    holes | bit_range(first.max(low).abs_diff(low), last.min(high).abs_diff(low))
                })
            }
        }
    }

    /// Removes `low..=high`, which lies strictly between the bounds.
    pub(super) fn cut_holes(&mut self, id: VarId, low: i64, high: i64) {
        if self.domain(id).holes == Domain::NO_HOLES {
            let holes = match self.domain(id).shape {
                Shape::Medium(last) => Holes::Bits(self.add_cells((0..=last / 64).map(|_| 0))),
                _ => Holes::Gaps(Vec::new()),
            };
            self.domains[id.index()].holes = self.holes.len() as u32;
            self.holes.push(holes);
        }
        let domain = *self.domain(id);
        let removed = match &mut self.holes[domain.holes as usize] {
            &mut Holes::Bits(bits) if low == high => {
                let position = domain.position(low);
                self.set_bits(bits, position as usize / 64, 1 << (position % 64))
            }
            &mut Holes::Bits(bits) => {
                words(&domain, low, high).map(|(word, mask)| self.set_bits(bits, word, mask)).sum()
            }
            Holes::Gaps(gaps) => open_gaps(gaps, low, high, |start| {
                if self.level > 0 {
                    self.saved_gaps.push((domain.holes, start));
                }
            }),
        };
        if removed > 0 {
            self.shrink(id, domain.min, domain.max, domain.word + removed);
        }
    }

    /// Removes the values `first + i` for the bits `i` of `lost`, which are all present and include
    /// `first`. It declines unless the holes are kept as bits and neither bound is among them, and
    /// while the store is recording.
    pub(super) fn cut_hole_bits(&mut self, id: VarId, first: i64, lost: u64) -> bool {
        let (domain, last) = (*self.domain(id), first + i64::from(lost.ilog2()));
        let is_inside =
            domain.min < first && last < domain.max && !domain.is_small() && !self.is_recording;
        let Some(&Holes::Bits(bits)) = self.holes.get(domain.holes as usize).filter(|_| is_inside)
        else {
            return false;
        };
        for (word, _) in words(&domain, first, last) {
            let distance = i128::from(domain.position(first)) - word as i128 * 64;
            self.set_bits(bits, word, shifted(lost, distance));
        }
        self.shrink(id, domain.min, domain.max, domain.word + u64::from(lost.count_ones()));
        true
    }

    /// On level 0, has a huge domain keep its holes as bits, because it is going to have many.
    pub(crate) fn expect_many_holes(&mut self, id: VarId) {
        let domain = *self.domain(id);
        let has_bits =
            domain.holes != Domain::NO_HOLES && matches!(self.holes_of(&domain), Holes::Bits(_));
        if domain.shape != Shape::Huge || has_bits {
            return;
        }
        let rebased = Domain { base: domain.min, holes: self.holes.len() as u32, ..domain };
        let mut holes = vec![u64::MAX; rebased.position(domain.max) as usize / 64 + 1];
        for (low, high) in self.runs(id) {
            words(&rebased, low, high).for_each(|(word, mask)| holes[word] &= !mask);
        }
        let bits = self.add_cells(holes);
        self.holes.push(Holes::Bits(bits));
        self.domains[id.index()] = rebased;
    }

    /// Sets bits in a word, and says how many were new.
    fn set_bits(&mut self, bits: Cells, word: usize, mask: u64) -> u64 {
        let old = self.get(bits.at(word));
        self.set(bits.at(word), old | mask);
        (mask & !old).count_ones().into()
    }

    /// Undoes gaps until `remaining` are left on the trail.
    pub(super) fn close_gaps(&mut self, remaining: usize) {
        for (list, start) in self.saved_gaps.drain(remaining..).rev() {
            if let Holes::Gaps(gaps) = &mut self.holes[list as usize] {
                let at = gaps.partition_point(|gap| gap.1 < start);
                if gaps[at].0 == start {
                    gaps.remove(at);
                } else {
                    gaps[at].1 = start - 1;
                }
            }
        }
    }
}

/// Adds gaps until they cover `low..=high`, reports where each cut starts, and counts the values.
fn open_gaps(
    gaps: &mut Vec<(i64, i64)>,
    mut low: i64,
    high: i64,
    mut opened: impl FnMut(i64),
) -> u64 {
    let mut at = gaps.partition_point(|gap| gap.1 < low);
    let mut removed = 0;
    while low <= high {
        let next = gaps.get(at).map_or(i64::MAX, |gap| gap.0);
        if low < next {
            let last = high.min(next - 1);
            // Widening the gap before moves no others, so sparse values are cheap to remove.
            if at > 0 && gaps[at - 1].1 == low - 1 {
                at -= 1;
                gaps[at].1 = last;
            } else {
                gaps.insert(at, (low, last));
            }
            opened(low);
            removed += last.abs_diff(low) + 1;
        }
        low = gaps[at].1 + 1;
        at += 1;
    }
    removed
}
