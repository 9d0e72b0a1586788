//! Exact cover: choosing options so that each item is covered once.
//!
//! This prunes as much as a sum for each item would, by the bookkeeping of dancing links: a set of
//! the options that are left, and a count of them for each item. A choice costs time linear in the
//! entries of the options that it rules out. The variables are written only when the counts have
//! come to rest, so a choice that fails costs no more than that. Once few items are left, a look
//! ahead also refutes the choices that lead to no cover.

mod lookahead;

use std::sync::Arc;

use super::circuit::Members;
use super::toolkit::post_at_most_one;
use super::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::{
    Builder, Context, Event, Lists, Propagated, Propagator, Remainder, Setup, Tournament,
};
use crate::sorting::Arrange;
use crate::store::{Cell, Cells, Conflict, Store, ones};
use crate::var::IntVar;
use lookahead::{Lookahead, Outlook};

/// Exactly one chosen option holds each item below `primary`, and at most one holds any other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExactCoverRule {
    pub(crate) primary: usize,
    pub(crate) chosen: Vec<IntVar>,
    /// Pairs of an item and an option that holds it, in order, each once.
    pub(crate) entries: Arc<Vec<(usize, usize)>>,
}

impl ExactCoverRule {
    pub(super) fn new(
        primary: usize,
        chosen: Vec<IntVar>,
        mut entries: Vec<(usize, usize)>,
    ) -> Self {
        entries.arrange();
        entries.dedup();
        Self { primary, chosen, entries: Arc::new(entries) }
    }
}

impl Family for ExactCoverRule {
    fn kind(&self) -> &'static str {
        "exact_cover"
    }

    fn describe(&self, arguments: &mut Arguments) {
        let numbers =
            self.entries.iter().flat_map(|&(item, option)| [item, option]).chain([self.primary]);
        arguments.vars(&self.chosen).numbers(numbers.map(|number| number as i64));
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.chosen.iter_mut().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let primary = self.primary;
        let matrix = Arc::new(Matrix::new(primary, self.chosen.clone(), &self.entries));
        if matrix.sizes.len() < primary {
            return builder.fail();
        }
        if builder.decomposes(8 * self.entries.len()) {
            for item in self.entries.chunk_by(|a, b| a.0 == b.0) {
                let options: Vec<_> =
                    item.iter().map(|entry| Fact::at_least(self.chosen[entry.1], 1)).collect();
                post_at_most_one(builder, &options);
                if item[0].0 < primary {
                    builder.clause(options);
                }
            }
            return;
        }
        builder.propagator(ExactCover {
            matrix: matrix.clone(),
            live: Members::default(),
            counts: Cells::default(),
            started: Cell::default(),
            forced: Vec::new(),
            rivals: vec![0; matrix.chosen.len().div_ceil(64)],
            losses: vec![0; primary],
            counted: 0,
            dropped: Vec::new(),
            taken: Vec::new(),
            uncovered: Cell::default(),
            scarcest: None,
            lookahead: Lookahead::new(matrix.options.len()),
            is_easy: Cell::default(),
        });
    }
}

/// Which options hold which items. Items that no option holds are left out of the numbering.
struct Matrix {
    chosen: Vec<IntVar>,
    /// For each item its options, as the index and the bits of each word that holds any.
    options: Lists<(u32, u64)>,
    /// For each primary item, how many options hold it.
    sizes: Vec<u64>,
    primary_items: Lists<u32>,
    secondary_items: Lists<u32>,
}

impl Matrix {
    /// `entries` are pairs of an item and an option, in order.
    fn new(primary: usize, chosen: Vec<IntVar>, entries: &[(usize, usize)]) -> Self {
        let columns = || entries.chunk_by(|a, b| a.0 == b.0);
        let mut options = Lists::new();
        for column in columns() {
            options.push(column.chunk_by(|a, b| a.1 / 64 == b.1 / 64).map(|word| {
                let bits = word.iter().fold(0, |bits, (_, option)| bits | 1 << (option % 64));
                ((word[0].1 / 64) as u32, bits)
            }));
        }
        let primary_columns = columns().take_while(|column| column[0].0 < primary);
        let sizes: Vec<u64> = primary_columns.map(|column| column.len() as u64).collect();
        let items = |are_primary: bool| {
            let columns =
                columns().zip(0..).filter(|(column, _)| (column[0].0 < primary) == are_primary);
            let pairs =
                columns.flat_map(|(column, item)| column.iter().map(move |entry| (entry.1, item)));
            Lists::grouped(chosen.len(), pairs)
        };
        Self { primary_items: items(true), secondary_items: items(false), chosen, options, sizes }
    }
}

/// The count of an item that is covered, which is above any other.
const COVERED: u64 = u32::MAX as u64;

/// Up to this many items, reading them all beats keeping track of the changes.
const MOST_SCANNED: usize = 1024;
/// Rivals that lie within this many words are gathered in one pass over them, and others item by item.
const WIDEST_SPAN: usize = 64;

#[derive(Clone)]
struct ExactCover {
    matrix: Arc<Matrix>,
    /// The options that are neither chosen nor ruled out.
    live: Members,
    /// For each primary item, how many live options hold it.
    counts: Cells,
    started: Cell,
    /// Items whose counts have fallen to one.
    forced: Vec<usize>,
    /// Space for the options that a choice rules out, as bits. Zero between uses.
    rivals: Vec<u64>,
    /// Space for what each primary item's count loses. Zero between uses.
    losses: Vec<u32>,
    /// The options that this run has ruled out, as the index and the bits of words.
    dropped: Vec<(usize, u64)>,
    /// How many of those words have been taken off the counts.
    counted: usize,
    /// The options that this run has chosen.
    taken: Vec<usize>,
    /// How many primary items are not covered.
    uncovered: Cell,
    /// Where the items are many, those that are not covered, by their counts.
    scarcest: Option<Tournament>,
    lookahead: Lookahead,
    /// Set where looking ahead no longer pays.
    is_easy: Cell,
}

impl Propagator for ExactCover {
    fn setup(&mut self, setup: &mut Setup) {
        for (&chosen, option) in self.matrix.chosen.iter().zip(0..) {
            setup.watch_tagged(chosen, Event::Fixed, option);
        }
        self.live = Members::all(setup, self.matrix.chosen.len());
        self.counts = setup.cells(self.matrix.sizes.iter().copied());
        self.started = setup.cell(0);
        self.is_easy = setup.cell(0);
        let items = self.matrix.sizes.len();
        self.uncovered = setup.cell(items as u64);
        self.scarcest = (items > MOST_SCANNED).then(|| Tournament::new(setup, items));
        setup.offer_advice();
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.forced.clear();
        self.dropped.clear();
        self.taken.clear();
        self.counted = 0;
        if context.get(self.started) == 0 {
            context.set(self.started, 1);
            let sizes = &self.matrix.sizes;
            self.forced.extend((0..sizes.len()).filter(|&item| sizes[item] == 1));
            self.rank(context, 0..sizes.len());
        }
        while let Some(option) = context.next_tag() {
            match context.value(self.matrix.chosen[option]) {
                Some(_) if !self.live.contains(context, option) => {}
                Some(0) => {
                    self.live.remove(context, option);
                    self.dropped.push((option / 64, 1 << (option % 64)));
                }
                Some(_) => self.choose(context, option)?,
                None => {}
            }
        }
        self.recount(context)?;
        while let Some(item) = self.forced.pop() {
            if context.get(self.counts.at(item)) == 1
                && let Some(option) = self.first_live(context, item)
            {
                self.choose(context, option)?;
                self.recount(context)?;
            }
        }
        if !self.taken.is_empty() && context.get(self.is_easy) == 0 {
            self.look_ahead(context)?;
        }
        if self.scarcest.is_some() {
            let options = options_in(&self.dropped).chain(self.taken.iter().copied());
            let items = options.flat_map(|option| &self.matrix.primary_items[option]);
            self.rank(context, items.map(|&item| item as usize));
        }
        for &(index, bits) in &self.dropped {
            let chosen = &self.matrix.chosen[64 * index..];
            ones(bits).try_for_each(|bit| context.fix(chosen[bit], 0))?;
        }
        Ok(Propagated::Fixpoint)
    }

    /// Knuth's rule: an option of the item that has the fewest left.
    fn advise(&mut self, store: &Store) -> Option<Fact> {
        let key = |item: usize| store.get(self.counts.at(item)) << 32 | item as u64;
        let item = match self.scarcest {
            Some(scarcest) => scarcest.winner(store)?,
            None => (0..self.matrix.sizes.len()).map(key).min()? as u32 as usize,
        };
        Some(Fact::equal(self.matrix.chosen[self.first_live(store, item)?], 1))
    }

    /// The items that are left to cover are those that the open options hold.
    fn remainder(&self, _: &Store, remainder: &mut Remainder) -> bool {
        remainder.settle()
    }
}

/// The options in words that are given by their indices and their bits.
#[inline]
fn options_in(words: &[(usize, u64)]) -> impl Iterator<Item = usize> {
    words.iter().flat_map(|&(index, bits)| ones(bits).map(move |bit| 64 * index + bit))
}

impl ExactCover {
    /// Tells the tournament, if there is one, the counts of these items.
    fn rank(&self, context: &mut Context, items: impl Iterator<Item = usize>) {
        let Some(scarcest) = self.scarcest else { return };
        for item in items {
            let count = context.get(self.counts.at(item));
            scarcest.set(
                context.raw(),
                item,
                if count == COVERED { Tournament::OUT } else { count },
            );
        }
    }

    fn first_live(&self, store: &Store, item: usize) -> Option<usize> {
        self.matrix.options[item].iter().find_map(|&(index, bits)| {
            let bit = ones(self.live.word(store, index as usize) & bits).next()?;
            Some(64 * index as usize + bit)
        })
    }

    fn choose(&mut self, context: &mut Context, option: usize) -> Result<(), Conflict> {
        self.taken.push(option);
        let (matrix, rivals) = (&*self.matrix, &mut self.rivals[..]);
        context.fix(matrix.chosen[option], 1)?;
        self.live.remove(context, option);
        for &item in &matrix.primary_items[option] {
            context.set(self.counts.at(item as usize), COVERED);
        }
        let covered = matrix.primary_items[option].len() as u64;
        context.set(self.uncovered, context.get(self.uncovered) - covered);
        let items = matrix.primary_items[option].iter().chain(&matrix.secondary_items[option]);
        let columns = items.map(|&item| &matrix.options[item as usize]);
        let (mut first, mut end) = (option / 64, option / 64 + 1);
        for words in columns.clone() {
            words.iter().for_each(|&(index, bits)| rivals[index as usize] |= bits);
            first = first.min(words[0].0 as usize);
            end = end.max(words[words.len() - 1].0 as usize + 1);
        }
        let mut drop_word = |(index, bits): (usize, u64)| {
            let lost = self.live.take(context, index, bits);
            if lost != 0 {
                self.dropped.push((index, lost));
            }
        };
        if end - first <= WIDEST_SPAN || end - first <= columns.clone().map(<[_]>::len).sum() {
            (first..).zip(rivals[first..end].iter_mut().map(std::mem::take)).for_each(drop_word);
        } else {
            for index in columns.flatten().map(|&(index, _)| index as usize) {
                drop_word((index, std::mem::take(&mut rivals[index])));
            }
        }
        context.check_limits(end - first)
    }

    fn look_ahead(&mut self, context: &mut Context) -> Result<(), Conflict> {
        let matrix = &*self.matrix;
        if context.get(self.uncovered) > Lookahead::MOST_ITEMS as u64 {
            return Ok(());
        }
        let items = |option| [&matrix.primary_items[option], &matrix.secondary_items[option]];
        let outlook = self.lookahead.look(self.live.iter(context).map(items));
        context.charge(self.lookahead.work);
        match outlook {
            Outlook::Hopeless => return context.fail(),
            Outlook::Easy => context.set(self.is_easy, 1),
            Outlook::Open => {}
        }
        context.check_limits(self.lookahead.work)
    }

    /// Takes the newly dropped options off the counts. Adding up the losses first needs no branch
    /// for each entry, and writes each count once.
    fn recount(&mut self, context: &mut Context) -> Result<(), Conflict> {
        let (matrix, losses) = (&*self.matrix, &mut self.losses[..]);
        let fresh = &self.dropped[std::mem::replace(&mut self.counted, self.dropped.len())..];
        let options = || options_in(fresh);
        let mut entries = 0;
        options().for_each(|option| {
            let items = &matrix.primary_items[option];
            items.iter().for_each(|&item| losses[item as usize] += 1);
            entries += items.len();
        });
        let (items, mut is_lost) = (losses.len(), false);
        let settle = |item: usize| {
            let (count, loss) =
                (context.get(self.counts.at(item)), std::mem::take(&mut losses[item]));
            if (loss != 0) & (count != COVERED) {
                let left = count - u64::from(loss);
                context.set(self.counts.at(item), left);
                is_lost |= left == 0;
                if left == 1 {
                    self.forced.push(item);
                }
            }
        };
        if items <= entries {
            (0..items).for_each(settle);
        } else {
            let named = options().flat_map(|option| &matrix.primary_items[option]);
            named.map(|&item| item as usize).for_each(settle);
        }
        if is_lost { context.fail() } else { context.check_limits(entries) }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Claim, Rule, check};
    use crate::{BoolVar, exact_cover};

    #[test]
    fn agrees_with_brute_force() {
        check(|case| {
            let (primary, count) = (case.length(4), case.length(11));
            let chosen = case.bools(count);
            let mut items =
                || (0..case.length(3)).map(|_| case.number_in(0..=5) as usize).collect();
            let options: Vec<(BoolVar, Vec<usize>)> =
                chosen.iter().map(|&var| (var, items())).collect();
            Rule::new(exact_cover(primary, options.clone()), Claim::Value, move |at| {
                (0..=5).all(|item| {
                    let covers = |(var, items): &&(BoolVar, Vec<usize>)| {
                        at.bool(*var) && items.contains(&item)
                    };
                    (usize::from(item < primary)..=1)
                        .contains(&options.iter().filter(covers).count())
                })
            })
        });
    }
}
