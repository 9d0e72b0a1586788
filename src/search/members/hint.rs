//! Repairs a hint: keeps as many of its facts as propagation allows, and searches for the rest.
//!
//! Each try that fails keeps fewer, chosen at random, and the others stay on as phases.

use crate::fact::Fact;
use crate::propagation::Stopped;
use crate::search::branching::Phase;
use crate::search::{Heuristic, Incumbent, Member, Reached, Readout, Terms, Tree, Turn};

pub(crate) struct HintSearch {
    pub(super) tree: Tree,
    readout: Readout,
    hint: Vec<Fact>,
    /// How many facts the next try gives up.
    dropped: usize,
    /// The failures that a try is worth.
    failures: u64,
    is_retired: bool,
}

impl HintSearch {
    /// Most repairs are local, and need few. They double each time that the whole hint has gone.
    const FIRST_FAILURES: u64 = 50;
    /// Each try gives up one fact more than the last, and this part of as many again.
    const GROWTH_PART: usize = 3;
    /// The work for which it runs alone at the start: some tens of milliseconds.
    /// Otherwise any solution might be found first, however far from the hint.
    const HEAD_START: u64 = 1 << 19;

    /// The search from a tree's root, and its terms in a portfolio.
    pub(crate) fn new(mut tree: Tree, readout: Readout, hint: &[Fact], turn: u64) -> (Self, Terms) {
        tree.chooser.heuristic = Heuristic::FailureWeighted;
        tree.chooser.follows_branchers = false;
        let mut search = Self {
            tree,
            readout,
            hint: Vec::new(),
            dropped: 0,
            failures: Self::FIRST_FAILURES,
            is_retired: false,
        };
        search.suggest(hint);
        (search, Terms { head_start: Self::HEAD_START, ..Terms::turns_of(turn) })
    }

    /// Turns to another hint.
    pub(super) fn suggest(&mut self, hint: &[Fact]) {
        self.tree.chooser.phase = Phase::Guide(Phase::suggested(&self.tree.space.store, hint));
        (self.hint, self.dropped) = (hint.to_vec(), 0);
    }

    /// Those of the facts that propagation accepts, each on top of those before it.
    fn compatible(&mut self, facts: &[Fact]) -> Result<Vec<Fact>, Stopped> {
        self.tree.rewind();
        let (space, mut kept) = (&mut self.tree.space, Vec::new());
        let mut runs = vec![facts];
        // Trying them in halves makes a hint with few faults cost few propagations.
        while let Some(run) = runs.pop() {
            self.tree.nodes += 1;
            if space.suppose(run)? {
                kept.extend(run);
            } else if run.len() > 1 {
                let (front, back) = run.split_at(run.len() / 2);
                runs.extend([back, front]);
            }
        }
        Ok(kept)
    }
}

impl Member for HintSearch {
    fn run(&mut self, _: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        self.is_retired = incumbent.best().is_some();
        if self.is_retired {
            return Ok(Turn::Paused);
        }
        let mut facts = self.hint.clone();
        if self.dropped > 0 {
            self.tree.chooser.random.shuffle(&mut facts);
        }
        let kept = self.compatible(&facts[self.dropped..])?;
        self.tree.begin(&kept);
        let reached = self.tree.advance(kept.len(), u64::MAX, self.failures)?;
        self.dropped += 1 + self.dropped / Self::GROWTH_PART;
        if self.dropped > facts.len() {
            (self.dropped, self.failures) = (facts.len().min(1), self.failures.saturating_mul(2));
        }
        Ok(if reached == Reached::Solution {
            self.readout.turn(&self.tree, reached)
        } else {
            Turn::Paused
        })
    }

    measured_by!(tree);

    fn is_retired(&self) -> bool {
        self.is_retired
    }
}
