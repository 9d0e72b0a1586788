//! The linear relaxation, which a learner consults whenever its rules are at their fixpoint.
//!
//! Floats advise, and integers prove: the simplex only suggests how to add the rows up, and the
//! `proof` does so exactly. That gives the bound, refutes nodes and fixes variables by their *reduced
//! costs*.
//!
//! The dual simplex is given a row only once its solution breaks that row, and holds up to 16,384. At
//! the root it adds *cuts*, also in integers: mixed-integer rounding of knapsacks and of rows of the
//! tableau (*Gomory cuts*), and cliques. Subtour cuts are added anywhere. Branching is by pseudo-costs, by diving and by activity in
//! turns. There is no relaxation above a million terms.

mod basis;
mod branching;
mod cuts;
mod programme;
mod proof;
mod rounding;
mod simplex;
mod subtours;

use branching::PseudoCosts;
use programme::Programme;
use simplex::Solved;

use super::linear::{Column, Objective, System};
use crate::fact::Fact;
use crate::propagation::{LearningHalt, Lists, RecordingSpace};
use crate::store::Store;
use crate::var::{IntVar, VarId};

#[derive(Clone)]
pub(crate) struct Relaxation {
    programme: Programme,
    /// The cost, in steps of its terms' common factor.
    cost: IntVar,
    /// The factor and the offset that make that the model's cost.
    step: (i64, i64),
    /// Each column's bounds, as the simplex has them.
    bounds: Vec<(i64, i64)>,
    /// For each variable.
    columns: Lists<u32>,
    /// The variable of each change above the root that the bounds have followed.
    followed: Vec<VarId>,
    /// Variables whose changes have been taken back since.
    undone: Vec<VarId>,
    /// Whether the simplex has work to do.
    is_stale: bool,
    pseudo_costs: PseudoCosts,
    /// The rounds of cuts that may follow, and the objective before the last.
    rounds: (u32, f64),
    /// The arithmetic done when broken rows were last looked for.
    separated_at: u64,
    /// Whether the simplex has ever met all the rows at once.
    pub(crate) has_solved_root: bool,
    /// The best bound that it has proved at the root.
    pub(crate) root_bound: i64,
    /// The nodes below the root at which it has pruned or failed.
    pub(crate) successes: u64,
}

impl Relaxation {
    /// About this many steps of arithmetic take as long as a unit of work.
    const STEPS_PER_WORK: u64 = 64;
    /// The steps after which the simplex stops at a node: a few milliseconds. At the root it goes on later.
    const STEPS_PER_SOLVE: u64 = 1 << 22;
    /// The rounds of cuts at the start. One more comes with each restart, until the cuts have this many terms.
    const FIRST_ROUNDS: u32 = 24;
    const MOST_TERMS: usize = 1 << 21;
    /// A round that raises the bound by less than this part of the gap counts as this many.
    const STALL: (f64, u32) = (0.002, 8);
    /// Below the root, a search for broken rows waits until this many times its cost has been spent.
    const SEPARATION_RARITY: u64 = 8;

    /// `None` if the objective's numbers are too large. The store is at its root.
    pub(crate) fn new(
        system: System,
        mut objective: Objective,
        cost: IntVar,
        store: &Store,
    ) -> Option<Self> {
        let (stated, cost) = (cost, objective.count_in_steps(cost));
        let programme = Programme::new(system, &objective, store)?;
        let all = &programme.system.columns;
        Some(Self {
            cost,
            step: (stated.scale / cost.scale, stated.offset - cost.offset),
            bounds: vec![(0, 0); all.len()],
            columns: Lists::grouped(
                store.len(),
                all.iter().map(|column| column.id().index()).zip(0..),
            ),
            followed: Vec::new(),
            undone: Vec::new(),
            is_stale: true,
            pseudo_costs: PseudoCosts::new(all.len()),
            rounds: (Self::FIRST_ROUNDS, f64::MIN),
            separated_at: 0,
            has_solved_root: false,
            root_bound: i64::MIN,
            successes: 0,
            programme,
        })
    }

    pub(crate) fn work(&self) -> u64 {
        self.programme.all_steps() / Self::STEPS_PER_WORK
    }

    /// Notes that the store has gone back, after a conflict or to restart.
    pub(crate) fn undo(&mut self, store: &Store) {
        let kept = (store.now() as usize - 1).min(self.followed.len());
        self.is_stale |= kept < self.followed.len();
        self.undone.extend(self.followed.drain(kept..));
        self.pseudo_costs.observe(None);
    }

    /// Allows another round of cuts at the root.
    pub(crate) fn restart(&mut self) {
        if self.programme.system.size < Self::MOST_TERMS {
            self.rounds.0 = self.rounds.0.max(1);
        }
    }

    /// Does a bounded piece of work at a fixpoint. Returns whether it has come to rest: if not, the
    /// rules should run, and then this again.
    pub(crate) fn propagate(&mut self, space: &mut RecordingSpace) -> Result<bool, LearningHalt> {
        let is_root = space.store.level() == 0;
        self.follow(&space.store, is_root);
        if !std::mem::take(&mut self.is_stale) && !is_root {
            return Ok(true);
        }
        let (before, ceiling) = (self.programme.all_steps(), space.store.max(self.cost));
        // Going a little past the ceiling leaves slack with which to shorten the reason.
        let cutoff =
            self.programme.scaled_cost(ceiling as f64 + 0.5 + 1e-5 * (ceiling as f64).abs());
        let mut solved = self.programme.simplex.solve(cutoff, Self::STEPS_PER_SOLVE);
        self.programme.solves += 1;
        self.pseudo_costs
            .observe((solved != Solved::Infeasible).then(|| self.programme.objective()));
        let pruned = self.prove(solved, &mut space.store, is_root);
        self.successes += u64::from(!is_root && pruned != Ok(false));
        if space.stop.after((self.programme.all_steps() - before) as usize / 4) {
            return Err(LearningHalt::Stopped);
        } else if pruned? {
            self.is_stale = solved != Solved::Optimal;
            return Ok(false);
        }
        if is_root && solved == Solved::CutOff {
            solved = self.programme.simplex.solve(f64::MAX, Self::STEPS_PER_SOLVE);
        }
        self.is_stale = solved != Solved::Optimal || self.strengthen(space, is_root)?;
        Ok(!self.is_stale
            || !(solved == Solved::Optimal || is_root && solved == Solved::Unfinished))
    }

    /// Gives the simplex the bounds that have changed.
    fn follow(&mut self, store: &Store, is_root: bool) {
        let mut changed = std::mem::take(&mut self.undone);
        let news =
            (self.followed.len() as u32 + 1..store.now()).map(|position| store.before(position).id);
        changed.extend(news.clone());
        self.followed.extend(news);
        if is_root {
            changed = store.ids().collect();
        }
        for id in changed.iter().filter(|id| id.index() < self.columns.len()) {
            for column in self.columns[id.index()].iter().map(|&column| column as usize) {
                let bounds = self.programme.system.columns[column].bounds(store);
                if std::mem::replace(&mut self.bounds[column], bounds) != bounds {
                    self.is_stale |= self.programme.set_bounds(column, bounds);
                }
            }
            self.programme.steps += 4 + 12 * self.columns[id.index()].len() as u64;
        }
        if is_root {
            self.programme.system.bounds.clone_from(&self.bounds);
        }
    }

    /// Redoes in integers what the simplex has found. Returns whether that has pruned anything.
    fn prove(
        &mut self,
        solved: Solved,
        store: &mut Store,
        is_root: bool,
    ) -> Result<bool, LearningHalt> {
        let (programme, has_cost) = (&mut self.programme, solved != Solved::Infeasible);
        let multipliers =
            if has_cost { programme.simplex.duals() } else { programme.simplex.ray().clone() };
        let of_cost = i128::from(programme.combine(&multipliers, has_cost));
        let terms = programme.combination.drain();
        programme.steps += 16 * terms.len() as u64;
        // Every solution has `excess <= of_cost * cost`.
        let excess = proof::least(&terms, &self.bounds) - programme.combination.bound;
        let ceiling = store.max(self.cost);
        let premise = if of_cost > 0 { Fact::at_most(self.cost, ceiling) } else { Fact::TRUE };
        let slack = of_cost * i128::from(ceiling) - excess;
        let mut has_pruned =
            proof::propagate(&terms, slack, premise, (&programme.system, &self.bounds), store)? > 0;
        if is_root && of_cost > 0 {
            let floor = (-(-excess).div_euclid(of_cost)).max((-i64::MAX).into()) as i64;
            let stated = floor.saturating_mul(self.step.0).saturating_add(self.step.1);
            self.root_bound = self.root_bound.max(stated);
            has_pruned |= floor > store.min(self.cost);
            store.enforce(Fact::at_least(self.cost, floor)).map_err(|_| LearningHalt::Conflict)?;
        }
        Ok(has_pruned)
    }

    /// Gives the simplex rows or cuts that its optimum breaks, and returns whether there were any.
    fn strengthen(
        &mut self,
        space: &mut RecordingSpace,
        is_root: bool,
    ) -> Result<bool, LearningHalt> {
        let programme = &mut self.programme;
        let wait = Self::SEPARATION_RARITY * programme.system.size as u64;
        if !is_root && programme.all_steps() < self.separated_at + wait {
            return Ok(false);
        }
        let has_added = programme.release_idle_rows() | programme.hold_broken_rows();
        self.has_solved_root |= !has_added;
        let has_added =
            has_added || (programme.system.size < Self::MOST_TERMS && programme.cut_subtours());
        self.separated_at = programme.all_steps();
        if has_added || !is_root || self.rounds.0 == 0 {
            return Ok(has_added);
        }
        let (objective, (rounds, before)) = (programme.objective(), self.rounds);
        let has_stalled =
            objective - before < Self::STALL.0 * (space.store.max(self.cost) as f64 - objective);
        let has_cut = programme.cut(space)?;
        self.rounds = (
            rounds.saturating_sub(if has_stalled || !has_cut { Self::STALL.1 } else { 1 }),
            objective,
        );
        Ok(has_cut)
    }

    /// A decision on a column whose value is not whole.
    pub(crate) fn branch(&mut self, is_diving: bool) -> Option<Fact> {
        self.programme.steps += 8 * self.programme.held.len() as u64;
        self.pseudo_costs.branch(&self.programme, &self.bounds, is_diving)
    }

    /// The value that the fractional solution suggests for a variable, if it has a say.
    pub(crate) fn suggestion(&self, id: VarId) -> Option<i64> {
        let columns = (id.index() < self.columns.len()).then(|| &self.columns[id.index()])?;
        let suggestion = |&column: &u32| match (
            self.programme.system.columns[column as usize],
            self.programme.value(column as usize),
        ) {
            (Column::Indicator(fact), truth) => (truth > 0.5).then_some((truth, fact.value)),
            (Column::Number(_), value) => Some((0.75, value.round() as i64)),
        };
        columns
            .iter()
            .filter_map(suggestion)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
            .map(|best| best.1)
    }
}
