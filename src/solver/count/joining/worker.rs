//! One thread's count: joins the units that are cubes, and has a [`Counter`] search the others.

use super::JoinPlan;
use crate::count::Count;
use crate::packed::{Cube, Joiner};
use crate::search::{Statistics, Stopped, Tree, Unit};
use crate::solver::Query;
use crate::solver::count::{Counter, Plan};
use crate::solver::pool::{Stretch, Worker};
use crate::solver::query::lock;

/// A joiner's nodes that take as long as one of a counter's, with the subtree that it hands over.
const NODES_PER_STEP: u64 = 512;
/// Those that take as long as a unit of work.
const NODES_PER_WORK: u64 = 32;

pub(in crate::solver) struct JoiningCounter<'a> {
    query: &'a Query,
    plan: &'a Plan,
    counter: Counter<'a>,
    /// Whether the counter has a unit: the current one, or a cube of it that the joiner declined.
    is_searching: bool,
    /// From the first cube on.
    joining: Option<Joining<'a>>,
}

struct Joining<'a> {
    plan: &'a JoinPlan,
    joiner: Joiner,
    /// That of the current unit.
    factor: Count,
    /// The current unit's share for each nanosecond that it is predicted to take.
    share_per_time: f64,
}

impl Joining<'_> {
    fn share(&self, cube: Cube) -> f64 {
        self.share_per_time * self.plan.join.time(cube)
    }

    fn unit(&self, cube: Cube) -> Unit {
        self.plan.unit(cube, self.factor.clone(), self.share(cube))
    }
}

impl<'a> JoiningCounter<'a> {
    pub(in crate::solver) fn new(query: &'a Query, plan: &'a Plan) -> Self {
        Self { query, plan, counter: Counter::new(query, plan), is_searching: false, joining: None }
    }

    /// The cubes that the joiner has left, the next last.
    fn cubes(&self) -> impl Iterator<Item = (&Joining<'a>, Cube)> {
        self.joining.iter().flat_map(|it| it.joiner.left().iter().map(move |&cube| (it, cube)))
    }

    fn join(&mut self) -> Result<Stretch, Stopped> {
        let Some(joining) = &mut self.joining else { return Ok(Stretch::UnitDone) };
        let budget = NODES_PER_STEP * self.query.options.tuning.counting_stretch;
        let solutions = joining.joiner.count(budget);
        let found = {
            let mut tally = lock(&self.plan.tally);
            tally.add(&joining.factor * &solutions.into(), 1);
            tally.at_least()
        };
        if joining.joiner.left().is_empty() {
            return Ok(Stretch::UnitDone);
        }
        if let Some(cube) = joining.joiner.declined() {
            self.counter.begin(&joining.unit(cube))?;
            joining.joiner.skip();
            self.is_searching = true;
        }
        if found.reaches(self.query.options.limit) {
            return Ok(Stretch::Enough);
        }
        if self.tree().space.stop.is_due() { Err(Stopped) } else { Ok(Stretch::Unfinished) }
    }
}

impl Worker for JoiningCounter<'_> {
    fn tree(&mut self) -> &mut Tree {
        self.counter.tree()
    }

    fn begin(&mut self, unit: &Unit) -> Result<(), Stopped> {
        let plan = self.plan.join();
        let cube = plan.and_then(|plan| plan.cube_of(unit));
        self.is_searching = cube.is_none();
        let Some((plan, cube)) = plan.zip(cube) else {
            self.joining.iter_mut().for_each(|joining| joining.joiner.clear());
            return self.counter.begin(unit);
        };
        let mut joiner =
            self.joining.take().map_or_else(|| plan.joiner(self.query), |it| it.joiner);
        joiner.load(cube);
        let share_per_time = unit.share / plan.join.time(cube).max(f64::MIN_POSITIVE);
        self.joining = Some(Joining { plan, joiner, factor: unit.factor.clone(), share_per_time });
        Ok(())
    }

    fn advance(&mut self) -> Result<Stretch, Stopped> {
        if !self.is_searching {
            return self.join();
        }
        let stretch = self.counter.advance()?;
        self.is_searching = stretch != Stretch::UnitDone;
        let goes_on = !self.is_searching && self.cubes().next().is_some();
        Ok(if goes_on { Stretch::Unfinished } else { stretch })
    }

    fn donate(&mut self, unit: &Unit) -> Option<Unit> {
        let joining = self.joining.as_mut();
        let cube = joining.and_then(|it| it.joiner.give_up().map(|cube| it.unit(cube)));
        cube.or_else(|| self.is_searching.then(|| self.counter.donate(unit))?)
    }

    fn rest(&self, unit: &Unit) -> Vec<Unit> {
        let mut units: Vec<_> = self.cubes().map(|(joining, cube)| joining.unit(cube)).collect();
        units.extend(self.is_searching.then(|| self.counter.rest(unit)).into_iter().flatten());
        units
    }

    fn share_left(&mut self) -> f64 {
        let searched = if self.is_searching { self.counter.share_left() } else { 0.0 };
        searched + self.cubes().map(|(joining, cube)| joining.share(cube)).sum::<f64>()
    }

    fn work(&mut self) -> u64 {
        let joined = self.joining.as_ref().map_or(0, |joining| joining.joiner.nodes());
        self.counter.work() + joined / NODES_PER_WORK
    }

    fn statistics(&self) -> Statistics {
        let mut statistics = self.counter.statistics();
        self.joining.iter().for_each(|joining| statistics.add_joiner(&joining.joiner));
        statistics
    }

    fn nodes(&self) -> u64 {
        self.counter.nodes() + self.joining.as_ref().map_or(0, |joining| joining.joiner.nodes())
    }
}
