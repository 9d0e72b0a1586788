//! Cuts units into more of them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Tree, Unit};
use crate::fact::{Fact, Relation};
use crate::propagation::Stopped;
use crate::sorting::Arrange;

/// A domain with more values is halved, since taking off one at a time would leave one huge unit.
const MOST_SINGLED_OUT: u64 = 64;

/// A fact to cut a unit at.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub(crate) fact: Fact,
    /// It holds in all the unit's solutions.
    pub(crate) is_forced: bool,
}

/// Cuts the largest unit until there are `count`, or all have fewer than `least_bits` of
/// [`Tree::bits`]. A cut is in two, unless the `guide` gives a lead: then it goes on through all
/// the choices that are alternatives to that.
///
/// The result has each unit with its bits, in the order of a depth-first search. It depends only on
/// the tree and the arguments.
pub(crate) fn split(
    tree: &mut Tree,
    units: Vec<Unit>,
    count: usize,
    least_bits: f32,
    mut guide: impl FnMut(&Tree) -> Option<Cut>,
) -> Result<Vec<(Unit, f32)>, Stopped> {
    let mut pieces = Pieces { tree, least_bits, all: Vec::new(), cuttable: BinaryHeap::new() };
    for (unit, position) in units.into_iter().zip(0..) {
        pieces.tree.begin_unit(&unit);
        pieces.add(unit, vec![position])?;
    }
    let mut cuts = 0;
    while pieces.all.len() - cuts < count
        && let Some((_, Reverse(largest))) = pieces.cuttable.pop()
    {
        cuts += usize::from(pieces.cut(largest, &mut guide)?);
    }
    let mut all: Vec<_> = pieces.all.into_iter().flatten().collect();
    all.arrange_by(|a, b| a.0.cmp(&b.0));
    Ok(all.into_iter().map(|(_, unit, bits)| (unit, bits)).collect())
}

struct Pieces<'a> {
    tree: &'a mut Tree,
    least_bits: f32,
    /// The units that have not been cut, each with the branches that lead to it and its bits.
    all: Vec<Option<(Vec<u32>, Unit, f32)>>,
    cuttable: BinaryHeap<(u32, Reverse<usize>)>,
}

impl Pieces<'_> {
    /// Keeps the unit to which the tree's path leads, unless it fails.
    fn add(&mut self, unit: Unit, branches: Vec<u32>) -> Result<(), Stopped> {
        if self.tree.visit(&mut ())? {
            let bits = self.tree.bits();
            self.cuttable.extend(
                (bits >= self.least_bits).then_some((bits.to_bits(), Reverse(self.all.len()))),
            );
            self.all.push(Some((branches, unit, bits)));
        }
        Ok(())
    }

    /// Returns whether the unit had a decision to be cut at.
    fn cut(
        &mut self,
        at: usize,
        mut guide: impl FnMut(&Tree) -> Option<Cut>,
    ) -> Result<bool, Stopped> {
        let Some((_, unit, _)) = &self.all[at] else { return Ok(false) };
        self.tree.begin_unit(unit);
        let decision = if self.tree.visit(&mut ())? { self.tree.choose() } else { None };
        let Some(decision) = decision.filter(|decision| !decision.is_auxiliary) else {
            return Ok(false);
        };
        let Some((mut branches, mut unit, _)) = self.all[at].take() else { return Ok(false) };
        let guided = guide(self.tree);
        let mut lead = guided.or(Some(Cut { fact: self.even(decision.fact), is_forced: false }));
        branches.push(0);
        while let Some(Cut { fact, is_forced }) = lead {
            let share = unit.share * if is_forced { 1.0 } else { self.tree.portion(fact) };
            let (_, mark) = self.tree.nest([fact]);
            self.add(unit.piece(unit.path.iter().copied().chain([fact]), share), branches.clone())?;
            self.tree.unnest(mark);
            self.tree.impose([!fact]);
            if is_forced || (guided.is_some() && !self.tree.visit(&mut ())?) {
                return Ok(true);
            }
            unit.path.push(!fact);
            unit.share -= share;
            branches.last_mut().into_iter().for_each(|branch| *branch += 1);
            let has_more = guided.is_some() && !self.tree.space.store.domain(fact.id).is_fixed();
            lead = if has_more { guide(self.tree) } else { None };
        }
        self.add(unit, branches).map(|()| true)
    }

    /// The fact, or one that halves its variable's domain if that is large.
    fn even(&self, fact: Fact) -> Fact {
        let domain = self.tree.space.store.domain(fact.id);
        let middle = domain.min.wrapping_add_unsigned(domain.max.abs_diff(domain.min) / 2);
        match domain.size() {
            ..=MOST_SINGLED_OUT => fact,
            _ => Fact::raw(fact.id, Relation::AtMost, middle),
        }
    }
}
