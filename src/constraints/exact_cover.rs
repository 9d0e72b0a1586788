//! Exact cover: choosing options so that each item is covered once.
//!
//! This prunes as much as a sum for each item would, by the bookkeeping of dancing links: a set of
//! the options that are left, and a count of them for each item. A choice costs time linear in the
//! entries of the options that it rules out. The variables are written only when the counts have
//! come to rest, so a choice that fails costs no more than that.

use std::sync::Arc;

use super::circuit::Members;
use super::{Arguments, Constraint};
use crate::fact::Fact;
use crate::propagation::{Context, Event, Lists, Propagated, Propagator, Setup};
use crate::store::{Cell, Cells, Conflict, Store, ones};
use crate::var::{BoolVar, IntVar};

/// Of the chosen options, exactly one holds each primary item and at most one holds any other.
///
/// An option is a `(chosen, items)`. Items are numbers, and those below `primary` are the primary ones.
///
/// ```
/// let mut model = csp::Model::new();
/// let options = [vec![0, 1], vec![2], vec![0], vec![1, 2], vec![1]];
/// let chosen = model.bools(options.len());
/// model.require(csp::exact_cover(3, chosen.into_iter().zip(options)));
/// assert_eq!(model.solver()?.count()?.exact(), Some(3));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn exact_cover(
    primary: usize,
    options: impl IntoIterator<Item = (BoolVar, impl IntoIterator<Item = usize>)>,
) -> Constraint {
    let (mut chosen, mut entries) = (Vec::new(), Vec::new());
    for (option, (var, items)) in options.into_iter().enumerate() {
        chosen.push(IntVar::from(var));
        entries.extend(items.into_iter().map(|item| (item, option)));
    }
    entries.sort_unstable();
    entries.dedup();
    let numbers = entries.iter().flat_map(|&(item, option)| [item, option]).chain([primary]);
    let arguments = Arguments::new().vars(&chosen).numbers(numbers.map(|number| number as i64));
    let matrix = Arc::new(Matrix::new(primary, chosen, &entries));
    Constraint::new("exact_cover", arguments, move |builder| {
        if matrix.sizes.len() < primary {
            return builder.fail();
        }
        builder.propagator(ExactCover {
            matrix: matrix.clone(),
            live: Members::default(),
            counts: Cells::default(),
            started: Cell::default(),
            forced: Vec::new(),
            dropped: Vec::new(),
        });
    })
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

/// The count of an item that is covered: so large that it never falls to one.
const COVERED: u64 = 1 << 62;

#[derive(Clone)]
struct ExactCover {
    matrix: Arc<Matrix>,
    /// The options that are neither chosen nor ruled out.
    live: Members,
    /// For each primary item, how many live options hold it.
    counts: Cells,
    started: Cell,
    /// Items whose counts have fallen to one.
    forced: Vec<u32>,
    /// Options that are ruled out, but whose variables do not say so yet.
    dropped: Vec<u32>,
}

impl Propagator for ExactCover {
    fn setup(&mut self, setup: &mut Setup) {
        for (&chosen, option) in self.matrix.chosen.iter().zip(0..) {
            setup.watch_tagged(chosen, Event::Fixed, option);
        }
        self.live = Members::all(setup, self.matrix.chosen.len());
        self.counts = setup.cells(self.matrix.sizes.iter().copied());
        self.started = setup.cell(0);
        setup.offer_advice();
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.forced.clear();
        self.dropped.clear();
        let (matrix, live, counts) = (&*self.matrix, self.live, self.counts);
        let mut run =
            Run { matrix, live, counts, forced: &mut self.forced, dropped: &mut self.dropped };
        if context.get(self.started) == 0 {
            context.set(self.started, 1);
            run.forced.extend(
                (0..).zip(&matrix.sizes).filter(|(_, size)| **size == 1).map(|(item, _)| item),
            );
        }
        while let Some(option) = context.next_tag() {
            match context.value(matrix.chosen[option]) {
                Some(_) if !live.contains(context, option) => {}
                Some(0) => {
                    live.remove(context, option);
                    run.discount(context, option)?;
                }
                Some(_) => run.choose(context, option)?,
                None => {}
            }
        }
        while let Some(item) = run.forced.pop() {
            if let Some(option) = matrix.first_live(context, live, item as usize) {
                run.choose(context, option)?;
            }
        }
        self.dropped
            .iter()
            .try_for_each(|&option| context.fix(matrix.chosen[option as usize], 0))?;
        Ok(Propagated::Fixpoint)
    }

    /// Knuth's rule: an option of the item that has the fewest left.
    fn advise(&mut self, store: &Store) -> Option<Fact> {
        let counts =
            (0..self.matrix.sizes.len()).map(|item| (store.get(self.counts.at(item)), item));
        let (_, item) = counts.min()?;
        let option = self.matrix.first_live(store, self.live, item)?;
        Some(Fact::equal(self.matrix.chosen[option], 1))
    }
}

impl Matrix {
    fn first_live(&self, store: &Store, live: Members, item: usize) -> Option<usize> {
        self.options[item].iter().find_map(|&(index, bits)| {
            let bit = ones(live.word(store, index as usize) & bits).next()?;
            Some(64 * index as usize + bit)
        })
    }
}

/// The parts of an [`ExactCover`], borrowed for one run.
struct Run<'a> {
    matrix: &'a Matrix,
    live: Members,
    counts: Cells,
    forced: &'a mut Vec<u32>,
    dropped: &'a mut Vec<u32>,
}

impl Run<'_> {
    fn choose(&mut self, context: &mut Context, option: usize) -> Result<(), Conflict> {
        let matrix = self.matrix;
        context.fix(matrix.chosen[option], 1)?;
        self.live.remove(context, option);
        for &item in &matrix.primary_items[option] {
            context.set(self.counts.at(item as usize), COVERED);
        }
        for &item in matrix.primary_items[option].iter().chain(&matrix.secondary_items[option]) {
            let words = &matrix.options[item as usize];
            for &(index, bits) in words {
                for bit in ones(self.live.take(context, index as usize, bits)) {
                    self.dropped.push(64 * index + bit as u32);
                    self.discount(context, 64 * index as usize + bit)?;
                }
            }
            context.check_limits(words.len())?;
        }
        Ok(())
    }

    #[inline]
    fn discount(&mut self, context: &mut Context, option: usize) -> Result<(), Conflict> {
        for &item in &self.matrix.primary_items[option] {
            let cell = self.counts.at(item as usize);
            let count = context.get(cell) - 1;
            context.set(cell, count);
            match count {
                0 => return context.fail(),
                1 => self.forced.push(item),
                _ => {}
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Claim, Rule, check};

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
