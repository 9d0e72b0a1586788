//! Makes a model's routes.

use std::ops::{RangeBounds, RangeInclusive};
use std::sync::Arc;

use super::{Model, Solution};
use crate::constraints::{
    AccumulationRule, Constraint, RoutesRule, TravelRule, all_different_except, element,
};
use crate::var::{BoolVar, IntVar};

/// The routes of vehicles that leave one depot, which is place 0, and return to it. Every other
/// place is a stop on exactly one of them, or on at most one if stops are
/// [optional](Model::optional_routes). [`Model::routes`] makes them.
///
/// A method that is given a place panics if there is none of that number.
#[derive(Clone, Debug)]
pub struct Routes(RoutesRule, Vec<BoolVar>);

impl Routes {
    /// The place after a stop, which is 0 if the stop is the last of its route.
    pub fn next(&self, stop: usize) -> IntVar {
        self.0.next[stop]
    }

    /// The place before a stop, which is 0 if the stop is the first of its route.
    pub fn previous(&self, stop: usize) -> IntVar {
        self.0.previous[stop]
    }

    /// Whether a stop is on a route. One that is not is its own next and previous place.
    pub fn is_visited(&self, stop: usize) -> BoolVar {
        self.1[stop]
    }

    /// How many routes there are. Each has at least one stop.
    pub fn vehicles(&self) -> IntVar {
        self.0.vehicles
    }

    /// The stops of each route in a solution. The routes are in the order of their first stops.
    ///
    /// # Panics
    /// As [`Solution::value`] does, if the solution is of another model.
    pub fn stops(&self, solution: &Solution) -> Vec<Vec<usize>> {
        let after =
            |&stop: &usize| Some(solution.value(self.next(stop)) as usize).filter(|&it| it > 0);
        let firsts =
            (1..self.0.next.len()).filter(|&stop| solution.value(self.previous(stop)) == 0);
        firsts.map(|first| std::iter::successors(Some(first), after).collect()).collect()
    }

    /// What a function gives for each arc. It is not asked about staying in one place.
    fn matrix(&self, arc: impl Fn(usize, usize) -> i64) -> Arc<Vec<Vec<i64>>> {
        let places = || 0..self.0.next.len();
        let row = |from| places().map(|to| if from == to { 0 } else { arc(from, to) }).collect();
        Arc::new(places().map(row).collect())
    }
}

impl Model {
    /// Routes through so many `places`, counting the depot, with a number of `vehicles` in use.
    ///
    /// The vehicles are alike and have no names, so a count takes each set of routes once.
    ///
    /// Successors and predecessors agree, a chain of stops may not close, and routes begin and end
    /// as often as there are vehicles. Memory grows with the square of the places.
    ///
    /// ```
    /// let (mut model, weights) = (csp::Model::new(), [0, 4, 3, 5, 2]);
    /// let routes = model.routes(weights.len(), ..=3);
    /// model.accumulate(&routes, |_| 0..=7, |_, to| weights[to]);
    /// let distance = model.travel(&routes, |from, to| from.abs_diff(to) as i64);
    /// model.minimize(distance);
    /// assert_eq!(model.solver()?.optimize()?.objective(), Some(4 + 8));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn routes(&mut self, places: usize, vehicles: impl RangeBounds<i64>) -> Routes {
        self.add_routes(places, &|number| vehicles.contains(&number), false)
    }

    /// As [`routes`](Self::routes), but any stop may be left out. Its levels then stand at the start
    /// of their limits, and it adds nothing to any travel.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let routes = model.optional_routes(4, ..=1);
    /// let distance = model.travel(&routes, |from, to| (from * from).abs_diff(to * to) as i64);
    /// model.minimize(distance);
    /// (1..4).for_each(|stop| model.prefer("it is served", 7, routes.is_visited(stop)));
    /// assert_eq!(model.solver()?.optimize()?.objective(), Some(8 + 7));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn optional_routes(&mut self, places: usize, vehicles: impl RangeBounds<i64>) -> Routes {
        self.add_routes(places, &|number| vehicles.contains(&number), true)
    }

    fn add_routes(
        &mut self,
        places: usize,
        allows: &dyn Fn(i64) -> bool,
        may_skip: bool,
    ) -> Routes {
        let stops = places.saturating_sub(1);
        let mut links = || [vec![0.into()], self.ints(stops, 0..=stops as i64)].concat();
        let (next, previous) = (links(), links());
        let vehicles = self.int_from((0..=stops as i64).filter(|&number| allows(number)));
        let visit = |place| if may_skip && place > 0 { self.bool() } else { true.into() };
        let visits: Vec<_> = (0..=stops).map(visit).collect();
        let visited = visits.iter().filter(|_| may_skip).map(|&it| it.into()).collect();
        let rule = RoutesRule { next, previous, vehicles, visited };
        self.require(Constraint::from_rule(rule.clone()));
        Routes(rule, visits)
    }

    /// Gives each route its own vehicle of a `fleet`, and returns the vehicle at each place, from 0.
    /// At the depot, and at a stop that is left out, it is -1.
    ///
    /// Rules on these state mixed fleets, and goods that are picked up and delivered. A count takes
    /// each way to share the routes out among the vehicles.
    ///
    /// ```
    /// let (mut model, crates, capacities) = (csp::Model::new(), [0, 4, 3, 2], [7, 3]);
    /// let routes = model.routes(4, ..);
    /// let vehicle = model.assign_vehicles(&routes, capacities.len());
    /// let load = model.accumulate(&routes, |_| 0..=9, |_, to| crates[to]);
    /// for stop in 1..4 {
    ///     model.require(load[stop].at_most(csp::lookup(capacities, vehicle[stop])));
    /// }
    /// // What is picked up at 3 goes to 1.
    /// let turn = model.accumulate(&routes, |_| 0..=9, |_, _| 1);
    /// model.require(vehicle[3].equals(vehicle[1]) & turn[3].below(turn[1]));
    /// let outcome = model.solver()?.first()?;
    /// assert_eq!(routes.stops(outcome.solution().unwrap()), [vec![2], vec![3, 1]]);
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn assign_vehicles(&mut self, routes: &Routes, fleet: usize) -> Vec<IntVar> {
        let (places, last) = (routes.0.next.len(), fleet.min(i64::MAX as usize) as i64 - 1);
        let [vehicles, leaving] =
            [(); 2].map(|()| [vec![(-1).into()], self.ints(places - 1, -1..=last)].concat());
        self.require(routes.vehicles().at_most(last + 1));
        // Only the first stop of a route has a vehicle that leaves the depot for it.
        self.require(all_different_except(&leaving[1..], [-1]));
        for (stop, (&vehicle, &leaves)) in vehicles.iter().zip(&leaving).enumerate().skip(1) {
            self.require(routes.is_visited(stop).iff(vehicle.at_least(0)));
            self.require(routes.previous(stop).equals(0).iff(leaves.at_least(0)));
            let sources = [leaves].into_iter().chain(vehicles[1..].iter().copied());
            self.require(element(routes.previous(stop), sources, vehicle));
        }
        vehicles
    }

    /// A load or a time that builds up along each route. Returns its level at each place.
    ///
    /// A vehicle leaves the depot at the start of `limits(0)`, and each arc adds `step(from, to)`.
    /// A level below a place's limits rises to their start, as a vehicle waits for a shop to open.
    /// It may not pass their end, at a stop or back at the depot.
    ///
    /// Steps may be negative. For a load that must not fall below 0, give limits that start lower,
    /// and require it of the levels.
    ///
    /// A fixed arc ties the levels at its ends, an arc that would pass a limit is removed, and the
    /// least steps together need so many vehicles. A run costs the number of places for each level
    /// that changed.
    pub fn accumulate(
        &mut self,
        routes: &Routes,
        limits: impl Fn(usize) -> RangeInclusive<i64>,
        step: impl Fn(usize, usize) -> i64,
    ) -> Vec<IntVar> {
        let (RoutesRule { next, previous, vehicles, .. }, steps) =
            (routes.0.clone(), routes.matrix(step));
        let limits: Vec<_> = (0..next.len()).map(|place| limits(place).into_inner()).collect();
        let mut levels = vec![IntVar::from(limits[0].0)];
        levels.extend(limits[1..].iter().map(|&(low, high)| self.int(low..=high)));
        let rule =
            AccumulationRule { next, previous, vehicles, levels: levels.clone(), limits, steps };
        self.require(Constraint::from_rule(rule));
        levels
    }

    /// The sum of `cost(from, to)` over the arcs of all the routes.
    ///
    /// It is bounded by the arcs that leave the stops and by those that enter them. That is weak,
    /// so an optimum is proved only for few stops. It advises the search to extend one route at a
    /// time by its cheapest arc.
    pub fn travel(&mut self, routes: &Routes, cost: impl Fn(usize, usize) -> i64) -> IntVar {
        let (RoutesRule { next, previous, .. }, costs) = (routes.0.clone(), routes.matrix(cost));
        // Each stop is left by one arc, and may be entered from the depot.
        let bound = |extreme: fn(i64, i64) -> i64| -> i128 {
            let leaving = costs[1..].iter().map(|row| row.iter().copied().fold(0, extreme));
            leaving.chain(costs[0].iter().map(|&cost| extreme(cost, 0))).map(i128::from).sum()
        };
        let fitted = |bound: i128| bound.clamp((-i64::MAX).into(), i64::MAX.into()) as i64;
        let total = self.int(fitted(bound(i64::min))..=fitted(bound(i64::max)));
        self.require(Constraint::from_rule(TravelRule { next, previous, costs, total }));
        total
    }
}
