//! Builds and shortens a model's [routes](crate::Model::routes) by insertion, without propagation.
//!
//! It sees the roads that are left, the accumulations, and the parts of the cost that are travel,
//! vehicles or stops left out.

mod annealing;
mod problem;
mod reading;
#[cfg(test)]
mod tests;

use annealing::{Annealing, Plan};
use problem::BARRED;
pub(crate) use reading::routes;

use super::incumbent::RawSolution;
use super::local::LocalSearch;
use super::tree::Tree;
use crate::fact::Fact;
use crate::model::Statement;
use crate::propagation::{Space, Stopped};
use crate::var::IntVar;

pub(crate) struct RouteSearch {
    next: Vec<IntVar>,
    annealing: Annealing,
    /// Whether no part of the cost is hidden from it.
    knows_cost: bool,
}

impl RouteSearch {
    /// Looking at about this many positions takes as long as a unit of work.
    const EFFORT_PER_WORK: u64 = 20;
    /// A complete search seldom finishes the routes of so many stops.
    const MANY_STOPS: f64 = 40.0;
    /// More would overflow a plan's cost.
    const MOST_PLACES: usize = 1 << 13;

    /// There is none if the routes have no stop, or their numbers are huge. The space is at its root.
    pub(crate) fn new(statement: &Statement, space: &mut Space) -> Result<Option<Self>, Stopped> {
        let rule = routes(statement).filter(|it| (2..=Self::MOST_PLACES).contains(&it.next.len()));
        let Some(rule) = rule else { return Ok(None) };
        let Some((problem, knows_cost)) = reading::read(statement, rule, space)? else {
            return Ok(None);
        };
        let annealing = Annealing::new(problem, &mut space.stop)?;
        Ok(Some(Self { next: rule.next.clone(), annealing, knows_cost }))
    }
}

impl LocalSearch for RouteSearch {
    fn adopt(&mut self, _: &mut Tree, best: &RawSolution) -> Result<bool, Stopped> {
        let next = self.next.iter().map(|var| var.apply(best.values[var.id.index()]) as usize);
        let (next, mut is_first) = (Vec::from_iter(next), vec![true; self.next.len()]);
        next.iter().for_each(|&place| is_first[place] = false);
        let after = |&stop: &usize| Some(next[stop]).filter(|&place| place > 0);
        let route = |first| std::iter::successors(Some(first), after).collect();
        let routes: Vec<_> = (1..next.len()).filter(|&stop| is_first[stop]).map(route).collect();
        self.annealing.best = Plan::new(&self.annealing.problem, &routes);
        Ok(true)
    }

    fn advance(&mut self, tree: &mut Tree, work: u64) -> Result<Option<Vec<Fact>>, Stopped> {
        let (limit, mut has_improved) = (self.work() + work, false);
        while self.work() < limit {
            has_improved |= self.annealing.step(&mut tree.chooser.random);
            if tree.space.stop.after(8 * self.next.len()) {
                return Err(Stopped);
            }
        }
        let Plan { routes, left_out, cost } = &self.annealing.best;
        let legs = routes.iter().flat_map(|route| route.places[1..].windows(2));
        let legs =
            legs.map(|leg| (leg[0], leg[1])).chain(left_out.iter().map(|&stop| (stop, stop)));
        let facts = legs.map(|(from, to)| Fact::equal(self.next[from], to as i64));
        Ok((has_improved && *cost < BARRED / 2).then(|| facts.collect()))
    }

    fn work(&self) -> u64 {
        self.annealing.effort / Self::EFFORT_PER_WORK
    }

    fn promise(&self) -> f64 {
        let size = (self.next.len() as f64 / Self::MANY_STOPS).min(1.0);
        if self.knows_cost { size * size * size } else { 0.0 }
    }
}
