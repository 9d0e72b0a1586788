//! Tries to finish a small exact cover, to see whether it can be finished at all.
//!
//! Once at most 64 items are left, an option is one word, and a choice is one pass over a short
//! list. That is several times cheaper than a node of the search, and where solutions are
//! rare nearly every subtree is refuted here.

/// What a look ahead has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outlook {
    Hopeless,
    /// A solution came with next to no backtracking, so further looks would only repeat the search.
    Easy,
    Open,
}

#[derive(Clone)]
pub(super) struct Lookahead {
    /// For each item its bit, or zero.
    bits: Vec<u64>,
    /// The items that have a bit.
    numbered: Vec<u32>,
    /// The options that are left on each level of the look, one level after another.
    options: Vec<u64>,
    /// The options that the last look has read.
    pub(super) work: usize,
    dead_ends: usize,
}

impl Lookahead {
    pub(super) const MOST_ITEMS: usize = 64;
    const MOST_OPTIONS: usize = 4096;
    /// About a millisecond.
    const MOST_WORK: usize = 1 << 20;
    const FEW_DEAD_ENDS: usize = 2;

    pub(super) fn new(items: usize) -> Self {
        let (numbered, options, work, dead_ends) = Default::default();
        Self { bits: vec![0; items], numbered, options, work, dead_ends }
    }

    /// Looks for a cover of every primary item that the options hold. An option is its primary and
    /// its secondary items.
    pub(super) fn look<'a>(&mut self, options: impl Iterator<Item = [&'a [u32]; 2]>) -> Outlook {
        (self.work, self.dead_ends) = (0, 0);
        let needed = self.load(options);
        self.numbered.drain(..).for_each(|item| self.bits[item as usize] = 0);
        match needed.and_then(|needed| self.search(0, self.options.len(), needed)) {
            Some(false) => Outlook::Hopeless,
            Some(true) if self.dead_ends <= Self::FEW_DEAD_ENDS => Outlook::Easy,
            _ => Outlook::Open,
        }
    }

    /// Turns the options into words, and returns the primary items, unless there is too much.
    fn load<'a>(&mut self, options: impl Iterator<Item = [&'a [u32]; 2]>) -> Option<u64> {
        self.options.clear();
        let mut needed = 0;
        for [primary, secondary] in options {
            let (primary, secondary) = (self.word(primary)?, self.word(secondary)?);
            needed |= primary;
            self.options.push(primary | secondary);
            self.work += 1;
            if self.options.len() > Self::MOST_OPTIONS {
                return None;
            }
        }
        Some(needed)
    }

    fn word(&mut self, items: &[u32]) -> Option<u64> {
        items.iter().try_fold(0, |word, &item| {
            let bit = &mut self.bits[item as usize];
            if *bit == 0 {
                *bit = 1_u64.checked_shl(self.numbered.len() as u32)?;
                self.numbered.push(item);
            }
            Some(word | *bit)
        })
    }

    /// Whether the options from `start` to `end` can cover the `needed` items, each of which one of
    /// them holds. `None` if it takes too long to tell.
    fn search(&mut self, start: usize, end: usize, needed: u64) -> Option<bool> {
        if needed == 0 {
            return Some(true);
        }
        self.options.resize(self.options.len().max(2 * end - start), 0);
        let item = scarcest(&self.options[start..end], needed);
        for at in start..end {
            let chosen = self.options[at];
            if chosen & item == 0 {
                continue;
            }
            self.work += end - start;
            if self.work > Self::MOST_WORK {
                return None;
            }
            let (before, after) = self.options.split_at_mut(end);
            let kept = keep_disjoint(&before[start..], chosen, after);
            let held = after[..kept].iter().fold(0, |held, option| held | option);
            if needed & !(chosen | held) != 0 {
                self.dead_ends += 1;
            } else if self.search(end, end + kept, needed & !chosen)? {
                return Some(true);
            }
        }
        Some(false)
    }
}

/// Copies the options that share no item with `chosen`, without a branch, and counts them.
#[inline]
fn keep_disjoint(options: &[u64], chosen: u64, kept: &mut [u64]) -> usize {
    let mut length = 0;
    for &option in options {
        kept[length] = option;
        length += usize::from(option & chosen == 0);
    }
    length
}

/// The bit of a `needed` item that the fewest options hold.
#[inline]
fn scarcest(options: &[u64], needed: u64) -> u64 {
    // All 64 counts at once, a word for each binary digit. The last word marks those that overflow.
    let (mut digits, mut overflow) = ([0; 4], 0);
    for &option in options {
        let mut carry = option;
        for digit in &mut digits {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
        overflow |= carry;
    }
    let lower = |items: u64, digit: u64| if items & !digit == 0 { items } else { items & !digit };
    let items = digits.into_iter().rev().fold(lower(needed, overflow), lower);
    items & items.wrapping_neg()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn can_cover(options: &[u64], needed: u64, used: u64) -> bool {
        let item = needed & needed.wrapping_neg();
        let mut fitting = options.iter().filter(|&option| option & item != 0 && option & used == 0);
        needed == 0 || fitting.any(|option| can_cover(options, needed & !option, used | option))
    }

    #[test]
    fn refutes_exactly_what_plain_backtracking_does() {
        let (mut lookahead, mut refuted) = (Lookahead::new(70), 0);
        for seed in 0..400 {
            let mut random = Random::new(seed);
            let (items, density) = [(8, 3), (20, 4), (64, 6)][seed as usize % 3];
            let (count, primary) = (random.index(150), random.index(items + 1) as u32);
            let mut word =
                |_| (0..items).fold(0, |word, _| word << 1 | u64::from(random.one_in(density)));
            let words: Vec<u64> = (0..count).map(&mut word).collect();
            let lists: Vec<(Vec<u32>, Vec<u32>)> = words
                .iter()
                .map(|&word| {
                    crate::store::ones(word)
                        .map(|item| item as u32)
                        .partition(|&item| item < primary)
                })
                .collect();
            let needed =
                lists.iter().flat_map(|list| &list.0).fold(0, |word, item| word | 1 << item);
            let outlook = lookahead.look(lists.iter().map(|list| [&list.0[..], &list.1[..]]));
            assert_eq!(outlook != Outlook::Hopeless, can_cover(&words, needed, 0), "seed {seed}");
            refuted += usize::from(outlook == Outlook::Hopeless);
        }
        assert!((40..360).contains(&refuted), "{refuted}");
        let too_many = Vec::from_iter(0..65);
        assert_eq!(lookahead.look([[&too_many[..], &[]]].into_iter()), Outlook::Open);
    }
}
