//! `sum <= bound` and `sum = bound` over many terms. It prunes as [`Short`](super::short::Short)
//! does, but keeps its totals in cells, so a run costs the terms that changed and those that are
//! wide enough to be cut.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Guard;
use super::reasons::explain_sum;
use super::short::write_rest;
use super::term::Term;
use crate::fact::Fact;
use crate::propagation::{Context, Event, Propagated, Propagator, Reason, Remainder, Setup};
use crate::sorting::Arrange;
use crate::store::{Cell, Cells, Conflict, Past, Store};

/// Up to this many terms, looking at them again costs less than remembering how wide they are.
const LONGEST_RESCANNED: usize = 256;

#[derive(Clone)]
pub(super) struct Long<const EQUAL: bool> {
    /// Each term with its span on level 0, widest first.
    terms: Arc<[(Term<i64>, i64)]>,
    bound: i64,
    guard: Guard,
    /// Each term's least value as last seen, and for an equation its greatest.
    lows: Cells,
    highs: Cells,
    /// The bound less the sum of `lows`, and the sum of `highs` less the bound.
    up: Cell,
    down: Cell,
    /// Every term before this one is fixed.
    first_open: Cell,
    /// No term is wider than this.
    widest: Cell,
}

impl<const EQUAL: bool> Long<EQUAL> {
    pub(super) fn new(store: &Store, terms: Vec<Term<i64>>, bound: i64, guard: Guard) -> Self {
        let spanned = |term: Term<i64>| (term, term.range(store).1 - term.range(store).0);
        let mut terms: Vec<_> = terms.into_iter().map(spanned).collect();
        terms.arrange_by_key(|&(_, span)| Reverse(span));
        let (row, cell) = (Cells::default(), Cell::default());
        let terms = terms.into();
        Self {
            terms,
            bound,
            guard,
            lows: row,
            highs: row,
            up: cell,
            down: cell,
            first_open: cell,
            widest: cell,
        }
    }

    /// Records a term's range, and moves the slacks by as much as it has changed.
    #[inline]
    fn record(
        &self,
        context: &mut Context,
        at: usize,
        (low, high): (i64, i64),
        slacks: &mut (i64, i64),
    ) {
        let mut swap = |cell: Cell, value: i64| {
            let change = value - context.get(cell) as i64;
            if change != 0 {
                context.set(cell, value as u64);
            }
            change
        };
        slacks.0 -= swap(self.lows.at(at), low);
        if EQUAL {
            slacks.1 += swap(self.highs.at(at), high);
        }
    }

    /// Cuts each term that is wider than the slack, and says whether the slack has changed.
    fn cut(&self, context: &mut Context, slacks: &mut (i64, i64)) -> Result<bool, Conflict> {
        // Spans say little once the first propagation has narrowed every term.
        let is_long = self.terms.len() > LONGEST_RESCANNED;
        if is_long && (context.get(self.widest) as i64) <= slacks.0.min(slacks.1) {
            return Ok(false);
        }
        let before = *slacks;
        let start = context.get(self.first_open) as usize;
        let (mut first_open, mut widest) = (start, 0);
        for (at, &(term, span)) in self.terms.iter().enumerate().skip(start) {
            let slack = slacks.0.min(slacks.1);
            if span <= slack {
                widest = widest.max(span);
                break;
            }
            let (low, high) = term.range(context);
            widest = widest.max(slack.min(high - low));
            if high - low > slack {
                let range = term.fit(context.raw(), (low, high), slacks.0, slacks.1)?;
                self.record(context, at, range, slacks);
                if slacks.0 < 0 {
                    return context.fail();
                }
            }
            first_open += usize::from(at == first_open && context.domain(term.id).is_fixed());
        }
        if is_long {
            context.set(self.widest, widest as u64);
        }
        if first_open != start {
            context.set(self.first_open, first_open as u64);
        }
        Ok(*slacks != before)
    }
}

impl<const EQUAL: bool> Propagator for Long<EQUAL> {
    fn setup(&mut self, setup: &mut Setup) {
        for ((term, _), tag) in self.terms.iter().zip(0..) {
            setup.watch_tagged(
                term.direction(),
                if EQUAL { Event::Bounds } else { Event::Min },
                tag,
            );
        }
        self.guard.watch(setup);
        // Every term is recorded as zero until the first run, which is given every tag.
        self.lows = setup.cells(self.terms.iter().map(|_| 0));
        self.highs = setup.cells(self.terms.iter().filter(|_| EQUAL).map(|_| 0));
        self.up = setup.cell(self.bound as u64);
        self.down = setup.cell(if EQUAL { -self.bound } else { i64::MAX } as u64);
        self.first_open = setup.cell(0);
        self.widest = setup.cell(i64::MAX as u64);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if self.guard.is_off(context) {
            return Ok(Propagated::Entailed);
        }
        let mut slacks = (context.get(self.up) as i64, context.get(self.down) as i64);
        while let Some(at) = context.next_tag() {
            self.record(context, at, self.terms[at].0.range(context), &mut slacks);
        }
        if slacks.0.min(slacks.1) < 0 {
            return self.guard.turn_off(context);
        }
        while self.guard.is_on(context) && self.cut(context, &mut slacks)? {
            context.check_limits(self.terms.len())?;
        }
        context.set(self.up, slacks.0 as u64);
        if EQUAL {
            context.set(self.down, slacks.1 as u64);
        }
        let all_fixed = context.get(self.first_open) as usize == self.terms.len();
        Ok(if all_fixed { Propagated::Entailed } else { Propagated::Fixpoint })
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        let terms = self.terms.iter().map(|&(term, _)| term);
        write_rest(store, terms, self.bound, self.guard, !EQUAL, remainder)
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        explain_sum(
            self.terms.iter().map(|entry| entry.0),
            (self.bound, EQUAL, self.guard),
            (fact, hint),
            past,
            why,
        )
    }
}
