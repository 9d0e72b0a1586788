//! Compact-table: domain consistency for allowed and for forbidden rows.
//!
//! The rows that can still match are a set of bits, and each value has a mask of its rows. A run
//! clears the rows of the values that have gone. An allowed value then needs one row left, which
//! is looked for first in the word where it was last found. A value goes when every combination of
//! the other variables is among its forbidden rows.

use std::sync::Arc;

use super::rows::Rows;
use crate::constraints::toolkit::{Alphabet, Column, distinct, set_bit, settled};
use crate::propagation::{Context, Event, Propagated, Propagator, Remainder, Setup};
use crate::store::{Conflict, Store, ones};
use crate::var::IntVar;

/// Masks take a bit for each row and value, so a column of more values does without them.
const MOST_MASKS: usize = 512;
/// With more rows left than this, the values of the fixed variables are the shorter remainder.
const MOST_ROWS_WRITTEN: u64 = 32;

/// One variable's part of the table.
#[derive(Clone)]
struct Field {
    column: Column,
    /// The rank of each row's value.
    ranks: Arc<[u32]>,
    /// The rows of each rank, end to end, unless the ranks are too many.
    masks: Arc<[u64]>,
    /// For each rank, the word in which one of its rows was last found.
    residues: Vec<u32>,
}

#[derive(Clone)]
pub(super) struct Table {
    fields: Vec<Field>,
    rows: Rows,
    /// The length of a mask.
    words: usize,
    /// Scratch: some ranks as a list, as bits, and with a count for each.
    listed: Vec<usize>,
    marked: Vec<u64>,
    counts: Vec<u64>,
}

impl Table {
    /// A table of each variable's values, row by row.
    pub(super) fn new(
        context: &mut Context,
        columns: &[(IntVar, Vec<i64>)],
    ) -> Result<Self, Conflict> {
        let count = columns[0].1.len();
        let words = count.div_ceil(64);
        let field = |(var, values): &(IntVar, Vec<i64>)| {
            let alphabet = Alphabet::new(distinct(context, values)?);
            let ranks = alphabet.ranks(context, values)?;
            let masked = if alphabet.len() <= MOST_MASKS { alphabet.len() } else { 0 };
            let mut masks = vec![0; masked * words];
            for (row, &rank) in ranks.iter().enumerate().filter(|_| masked > 0) {
                set_bit(&mut masks[rank as usize * words..], row);
            }
            let column = Column::new(*var, alphabet);
            Ok(Field { column, ranks, masks: masks.into(), residues: vec![0; masked] })
        };
        let fields = columns.iter().map(field).collect::<Result<_, _>>()?;
        let (listed, marked, counts) = Default::default();
        Ok(Self { fields, rows: Rows::new(count), words, listed, marked, counts })
    }

    fn setup(&mut self, setup: &mut Setup) {
        self.rows.setup(setup);
        for (field, tag) in self.fields.iter_mut().zip(0..) {
            field.column.setup(setup);
            setup.watch_tagged(field.column.var, Event::Any, tag);
        }
    }

    /// Clears the rows of the values that one variable has lost. Says whether there were any.
    fn update(&mut self, context: &mut Context, at: usize) -> Result<bool, Conflict> {
        let Field { column, ranks, masks, .. } = &self.fields[at];
        let (listed, words) = (&mut self.listed, self.words);
        column.refresh(context, listed);
        if listed.is_empty() {
            return Ok(false);
        }
        context.check_limits(self.rows.nonzero(context).len() * listed.len().min(64))?;
        if masks.is_empty() {
            return Ok(self.rows.retain(context, |store, word, rows| {
                let is_live = |bit: &usize| column.is_live(store, ranks[64 * word + bit] as usize);
                ones(rows).filter(is_live).fold(0, |kept, bit| kept | 1 << bit)
            }));
        }
        // Either the lost values or those that are left tell which rows stay: take the fewer.
        let by_lost = listed.len() as u64 <= context.size(column.var);
        if !by_lost {
            listed.clear();
            column.for_each_live(context, |rank| listed.push(rank));
        }
        let flip = if by_lost { u64::MAX } else { 0 };
        Ok(self.rows.retain(context, |_, word, _| {
            listed.iter().fold(0, |rows, rank| rows | masks[rank * words + word]) ^ flip
        }))
    }

    /// Removes the values of one variable that have no row left.
    fn keep_supported(&mut self, context: &mut Context, at: usize) -> Result<(), Conflict> {
        let Field { column, ranks, masks, residues } = &mut self.fields[at];
        let rows = &self.rows;
        if masks.is_empty() {
            self.marked.clear();
            self.marked.resize(column.alphabet.words(), 0);
            rows.for_each(context, |row| set_bit(&mut self.marked, ranks[row] as usize));
            context.check_limits(64 * rows.nonzero(context).len())?;
            return column.keep(context, &self.marked);
        }
        for part in 0..column.alphabet.words() {
            let mut lost = 0;
            for bit in ones(column.live(context, part)) {
                let rank = 64 * part + bit;
                let mask = &masks[rank * self.words..][..self.words];
                let has_row = |word: &u32| rows.word(context, *word) & mask[*word as usize] != 0;
                if !has_row(&residues[rank]) {
                    match rows.nonzero(context).iter().copied().find(has_row) {
                        Some(word) => residues[rank] = word,
                        None => lost |= 1 << bit,
                    }
                }
            }
            column.remove(context, part, lost)?;
        }
        context.check_limits(rows.nonzero(context).len())
    }

    /// Writes what the rows that are left have for the open variables, if they are few.
    fn write_rows(&self, store: &Store, remainder: &mut Remainder) -> bool {
        if self.rows.len(store) > MOST_ROWS_WRITTEN {
            return false;
        }
        let open = self.fields.iter().filter(|field| !store.is_fixed(field.column.var));
        let ranks = |row: usize| open.clone().map(move |field| field.ranks[row]);
        let mut rows = Vec::new();
        self.rows.for_each(store, |row| rows.push(row));
        rows.sort_unstable_by(|&a, &b| ranks(a).cmp(ranks(b)));
        rows.into_iter().flat_map(ranks).for_each(|rank| remainder.push(rank));
        true
    }

    /// Lists the ranks of one variable that have at least so many rows left.
    fn list_frequent(&mut self, store: &Store, at: usize, least: u64) {
        let (Field { column, ranks, masks, .. }, rows) = (&self.fields[at], &self.rows);
        if masks.is_empty() {
            self.counts.clear();
            self.counts.resize(column.alphabet.len(), 0);
            rows.for_each(store, |row| self.counts[ranks[row] as usize] += 1);
        }
        let count = |rank: usize| {
            if masks.is_empty() {
                return self.counts[rank];
            }
            let shared = |&word| rows.word(store, word) & masks[rank * self.words + word as usize];
            rows.nonzero(store).iter().map(|word| u64::from(shared(word).count_ones())).sum()
        };
        self.listed.clear();
        column.for_each_live(store, |rank| {
            self.listed.extend((count(rank) >= least).then_some(rank))
        });
    }
}

#[derive(Clone)]
pub(super) struct Allowed(pub(super) Table);

impl Propagator for Allowed {
    fn setup(&mut self, setup: &mut Setup) {
        self.0.setup(setup);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let table = &mut self.0;
        // Posting left every value a row, and only the loss of rows can change that.
        let (mut changes, mut last_changed) = (0, 0);
        while let Some(at) = context.next_tag() {
            if table.update(context, at)? {
                (changes, last_changed) = (changes + 1, at);
                if table.rows.nonzero(context).is_empty() {
                    return context.fail();
                }
            }
        }
        if changes == 0 {
            return Ok(Propagated::Fixpoint);
        }
        let mut open = 0;
        for at in 0..table.fields.len() {
            let var = table.fields[at].column.var;
            if !context.is_fixed(var) && (changes > 1 || at != last_changed) {
                table.keep_supported(context, at)?;
            }
            open += usize::from(!context.is_fixed(var));
        }
        settled(open <= 1)
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        self.0.write_rows(store, remainder)
    }
}

#[derive(Clone)]
pub(super) struct Forbidden(pub(super) Table);

impl Propagator for Forbidden {
    fn setup(&mut self, setup: &mut Setup) {
        self.0.setup(setup);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let table = &mut self.0;
        while let Some(at) = context.next_tag() {
            table.update(context, at)?;
        }
        let rows = table.rows.len(context);
        if rows == 0 {
            return Ok(Propagated::Entailed);
        }
        let sizes = table.fields.iter().map(|field| u128::from(context.size(field.column.var)));
        let combinations = sizes.fold(1, u128::saturating_mul);
        for at in 0..table.fields.len() {
            let size = u128::from(context.size(table.fields[at].column.var));
            if u128::from(rows) * size < combinations {
                continue;
            }
            context.check_limits(rows as usize)?;
            table.list_frequent(context, at, (combinations / size) as u64);
            if !table.listed.is_empty() {
                let Column { var, alphabet, .. } = &table.fields[at].column;
                table
                    .listed
                    .iter()
                    .try_for_each(|&rank| context.remove(*var, alphabet.value(rank)))?;
                return Ok(Propagated::Partly);
            }
        }
        Ok(Propagated::Fixpoint)
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        self.0.write_rows(store, remainder)
    }
}
