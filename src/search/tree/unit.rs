//! Work units: pieces of a search, each named by a path of facts.

use std::sync::Arc;

use super::Tree;
use crate::count::Count;
use crate::fact::{Assignment, Fact};
use crate::packed::Tile;
use crate::propagation::Stopped;
use crate::var::VarId;

/// The solutions that keep some facts, and what each of them counts for.
///
/// A unit means the same to any search of the model, whatever its heuristics.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) path: Vec<Fact>,
    /// A solution counts for this many, divided by the number of facts that it holds of each orbit.
    pub(crate) factor: Count,
    pub(crate) orbits: Arc<[Vec<Assignment>]>,
    /// How many facts at the start of the path were chosen to break symmetry.
    pub(crate) chain: usize,
    /// A guess at the share of the whole search that lies at the end of the path.
    pub(crate) share: f64,
    /// If it is what a paused search has left: what else is to be done along the path, in order.
    pub(crate) bookmarks: Vec<Bookmark>,
    /// If it is a piece of a join: the solutions that it stands for, in place of a path. Only a
    /// count that looks for a tile may take such a unit.
    pub(crate) tile: Option<Box<Tile>>,
}

/// A node on a unit's path that the search has to come back to.
#[derive(Clone, Debug)]
pub(crate) struct Bookmark {
    /// How many facts of the path lead to it.
    pub(crate) at: usize,
    /// As [`Unit::factor`] and [`Unit::share`], for what is left to do there.
    pub(crate) factor: Count,
    pub(crate) share: f64,
    pub(crate) pending: Pending,
}

/// What is left to do at a bookmark.
#[derive(Clone, Debug)]
pub(crate) enum Pending {
    /// To search under the opposite of the path's next fact.
    Opposite,
    /// The rest of the path counts an independent component, and has `found` this many so far. The
    /// total is to multiply the count of the node with that component fixed by `facts`.
    Multiply { found: Count, facts: Vec<Fact> },
}

impl Unit {
    /// The whole search.
    pub(crate) fn whole() -> Self {
        let (path, orbits, bookmarks) = Default::default();
        Self { path, factor: Count::ONE, orbits, chain: 0, share: 1.0, bookmarks, tile: None }
    }

    pub(crate) fn of_tile(share: f64, tile: Tile, factor: Count) -> Self {
        Self { factor, share, tile: Some(tile.into()), ..Self::whole() }
    }

    /// A piece of this unit: one with a path that implies this one's.
    pub(crate) fn piece(&self, path: impl IntoIterator<Item = Fact>, share: f64) -> Self {
        let (path, orbits) = (path.into_iter().collect(), self.orbits.clone());
        let (factor, chain) = (self.factor.clone(), self.chain);
        Self { path, factor, orbits, chain, share, bookmarks: Vec::new(), tile: None }
    }

    /// The facts that hold in all of it, its bookmarks included.
    pub(crate) fn stem(&self) -> &[Fact] {
        &self.path[..self.bookmarks.first().map_or(self.path.len(), |bookmark| bookmark.at)]
    }

    /// The variables that it names, with repeats.
    pub(crate) fn variables(&self) -> impl Iterator<Item = VarId> {
        let components = self.bookmarks.iter().flat_map(|bookmark| match &bookmark.pending {
            Pending::Opposite => &[][..],
            Pending::Multiply { facts, .. } => facts,
        });
        let orbits = self.orbits.iter().flatten().map(|&(id, _)| id);
        let squares = self.tile.iter().flat_map(|tile| tile.ranking.layout.squares());
        let named = orbits.chain(squares.map(|square| square.fact.0));
        self.path.iter().chain(components).map(|fact| fact.id).chain(named)
    }

    /// A guess at its share of the whole search, with its bookmarks.
    pub(crate) fn whole_share(&self) -> f64 {
        self.share + self.bookmarks.iter().map(|bookmark| bookmark.share).sum::<f64>()
    }
}

impl Tree {
    /// Begins to search a unit that has no bookmarks.
    pub(crate) fn begin_unit(&mut self, unit: &Unit) {
        self.begin(&unit.path);
        self.share = unit.share;
    }

    /// Begins to search any unit, and calls `on_bookmark` at the node of each bookmark on the way.
    pub(crate) fn retrace(
        &mut self,
        unit: &Unit,
        mut on_bookmark: impl FnMut(&mut Self, &Bookmark),
    ) -> Result<(), Stopped> {
        self.begin(&[]);
        for bookmark in &unit.bookmarks {
            self.impose(unit.path[self.path.len()..bookmark.at].iter().copied());
            // A better bound or stronger propagation may now refute the rest of the path.
            if !self.visit(&mut ())? {
                self.share = 0.0;
                return Ok(());
            }
            self.share = bookmark.share;
            on_bookmark(self, bookmark);
            if let Pending::Opposite = bookmark.pending {
                self.fork(unit.path[bookmark.at], false, bookmark.share);
            }
        }
        self.impose(unit.path[self.path.len()..].iter().copied());
        self.share = unit.share;
        Ok(())
    }

    /// Gives away, as a piece of `unit`, the branch nearest to the root among the first `steps`:
    /// it is likely the largest. `factor_on` gives the factor that holds on a level.
    pub(crate) fn donate(
        &mut self,
        unit: &Unit,
        steps: usize,
        factor_on: impl Fn(usize) -> Count,
    ) -> Option<Unit> {
        let at =
            self.path.iter().take(steps).position(|step| step.is_open && !step.is_auxiliary)?;
        self.path[at].is_open = false;
        let step = self.path[at];
        let path = self.path[..at].iter().map(|step| step.fact).chain([!step.fact]);
        Some(Unit { factor: factor_on(step.level as usize), ..unit.piece(path, step.rest) })
    }

    /// Whether saving its place now would lose nothing: it is not in a search for just one solution.
    pub(crate) fn is_savable(&self) -> bool {
        self.path.last().is_none_or(|step| !step.is_auxiliary)
    }

    /// All that is left of `unit`. A search for just one solution beneath a node is left out, to
    /// be done again.
    pub(crate) fn rest(&self, unit: &Unit, factor_on: impl Fn(usize) -> Count) -> Unit {
        let steps = || self.path.iter().take_while(|step| !step.is_auxiliary);
        let bookmarks = steps().enumerate().filter(|(_, step)| step.is_open).map(|(at, step)| {
            let factor = factor_on(step.level as usize);
            Bookmark { at, factor, share: step.rest, pending: Pending::Opposite }
        });
        Unit {
            factor: factor_on(self.space.store.level()),
            bookmarks: bookmarks.collect(),
            ..unit.piece(steps().map(|step| step.fact), self.share)
        }
    }

    /// The share of the whole search that this tree has yet to do.
    pub(crate) fn share_left(&self) -> f64 {
        self.share + self.path.iter().filter(|step| step.is_open).map(|step| step.rest).sum::<f64>()
    }

    /// The base-2 logarithm of the number of ways to give the open variables values, to within a
    /// tenth for each. It is the same on every processor.
    pub(crate) fn bits(&self) -> f32 {
        let store = &self.space.store;
        let log2 = |size: u64| (size as f32).to_bits() as f32 / (1 << 23) as f32 - 127.0;
        self.chooser.remaining(store).flatten().map(|&id| log2(store.domain(id).size())).sum()
    }
}
