//! Looks for a first solution by local search on the rules' linear forms. When that has broken few
//! of them or none, its values become a hint, which a tree completes under all the rules.

use std::sync::Arc;

use super::hint::HintSearch;
use crate::fact::{Fact, Relation};
use crate::model::Statement;
use crate::propagation::Stopped;
use crate::search::branching::Phase;
use crate::search::breakout::Breakout;
use crate::search::linear::System;
use crate::search::member::Feedback;
use crate::search::tree::TreeMaker;
use crate::search::{Incumbent, Member, Readout, Statistics, Turn};

pub(crate) struct ViolationSearch {
    statement: Arc<Statement>,
    make_tree: (Box<TreeMaker>, Readout),
    /// The work that the portfolio does first.
    delay: u64,
    running: Option<Box<(Breakout, HintSearch)>>,
    /// The fewest rows that have been broken, with the values then if they are yet to be completed.
    best: (usize, Option<Vec<i64>>),
    /// How often values that break no row have come to nothing.
    disappointments: u32,
    is_retired: bool,
}

impl ViolationSearch {
    /// About this many steps take as long as a unit of work.
    const STEPS_PER_WORK: u64 = 12;
    const SHARE: f64 = 0.08;
    /// After this many, the rules without a linear form are taken to be the hard ones.
    const MOST_DISAPPOINTMENTS: u32 = 16;

    pub(crate) fn new(
        statement: Arc<Statement>,
        make_tree: (Box<TreeMaker>, Readout),
        delay: u64,
    ) -> Self {
        Self {
            statement,
            make_tree,
            delay,
            running: None,
            best: (usize::MAX, None),
            disappointments: 0,
            is_retired: false,
        }
    }

    fn start(&self) -> Result<Option<Box<(Breakout, HintSearch)>>, Stopped> {
        let Some(mut tree) = (self.make_tree.0)()? else { return Ok(None) };
        let (rules, space) = (self.statement.flat_rules(), &mut tree.space);
        let system =
            System::of(rules.iter().map(AsRef::as_ref), &space.store, true, &mut space.stop)?;
        let Some(system) = system.filter(|system| !system.rows.is_empty()) else { return Ok(None) };
        let values = Phase::suggested(&space.store, &self.statement.hint).to_vec();
        Ok(Some(Box::new((
            Breakout::new(system, values),
            HintSearch::new(tree, self.make_tree.1, &[], 0).0,
        ))))
    }
}

impl Member for ViolationSearch {
    fn run(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        if self.running.is_none() && incumbent.best().is_none() {
            self.running = self.start()?;
        }
        let is_wanted =
            incumbent.best().is_none() && self.disappointments < Self::MOST_DISAPPOINTMENTS;
        let Some((breakout, repair)) = self.running.as_deref_mut().filter(|_| is_wanted) else {
            self.is_retired = true;
            return Ok(Turn::Paused);
        };
        let (tree, limit) = (&mut repair.tree, breakout.steps + work * Self::STEPS_PER_WORK);
        tree.rewind();
        while breakout.broken() > 0 && breakout.steps < limit {
            breakout.step(&tree.space.store, &mut tree.chooser.random);
        }
        if breakout.broken() < self.best.0 {
            self.best = (breakout.broken(), Some(breakout.values.clone()));
            breakout.steps += breakout.values.len() as u64 / 4;
        }
        // The tree gets as much work as the local search, or all of it once no row is broken.
        if breakout.broken() > 0
            && (self.best.1.is_none() || tree.work() > breakout.steps / Self::STEPS_PER_WORK)
        {
            return Ok(Turn::Paused);
        }
        self.disappointments += u32::from(breakout.broken() == 0);
        if let Some(values) = self.best.1.take() {
            let known = tree.space.store.ids().filter(|&id| breakout.mentions(id));
            let hint: Vec<_> =
                known.map(|id| Fact::raw(id, Relation::Equal, values[id.index()])).collect();
            repair.suggest(&hint);
        }
        repair.run(work, incumbent)
    }

    fn work(&self) -> u64 {
        self.running
            .as_deref()
            .map_or(0, |(breakout, repair)| breakout.steps / Self::STEPS_PER_WORK + repair.work())
    }

    fn nodes(&self) -> u64 {
        self.running.as_ref().map_or(0, |running| running.1.nodes())
    }

    fn add_statistics(&self, total: &mut Statistics) {
        self.running.iter().for_each(|running| running.1.add_statistics(total));
    }

    fn is_retired(&self) -> bool {
        self.is_retired
    }

    fn share(&mut self, feedback: Feedback) -> Result<f64, Stopped> {
        Ok(if feedback.total_work < self.delay { 0.0 } else { Self::SHARE })
    }
}
