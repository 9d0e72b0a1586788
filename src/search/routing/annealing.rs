//! *Ruin and recreate* under simulated annealing, in the manner known as SISR.
//!
//! A step takes a few runs of stops out of routes that pass near each other, and inserts each stop
//! again where it costs least. Nobody says how long the search has, so it cools in rounds, each longer
//! than the last and starting from the best routes.

use std::sync::Arc;

use super::problem::{BARRED, Problem, Route};
use crate::propagation::{Stop, Stopped};
use crate::random::Random;
use crate::sorting::Arrange;

/// Routes, some of which are empty, and the stops that none visits.
#[derive(Clone)]
pub(super) struct Plan {
    pub(super) routes: Vec<Route>,
    pub(super) left_out: Vec<usize>,
    pub(super) cost: i64,
}

impl Plan {
    /// The stops that are on none of these routes are left out.
    pub(super) fn new(problem: &Problem, routes: &[Vec<usize>]) -> Self {
        let mut is_out = vec![true; problem.places];
        routes.iter().flatten().for_each(|&stop| is_out[stop] = false);
        let routes = routes.iter().map(|stops| Route::new(problem, stops)).collect();
        let left_out = (1..problem.places).filter(|&stop| is_out[stop]).collect();
        let mut plan = Self { routes, left_out, cost: 0 };
        plan.add_up(problem);
        plan
    }

    fn vehicles(&self) -> usize {
        self.routes.iter().filter(|route| !route.stops().is_empty()).count()
    }

    fn add_up(&mut self, problem: &Problem) {
        let missing = BARRED * problem.vehicles.0.saturating_sub(self.vehicles()) as i64;
        let penalties = self.left_out.iter().map(|&stop| problem.penalties[stop]);
        self.cost =
            missing + self.routes.iter().map(|route| route.cost).chain(penalties).sum::<i64>();
    }

    /// Becomes another plan, from which it differs in these routes at most.
    fn follow(&mut self, other: &Self, changed: &[usize]) {
        changed.iter().for_each(|&at| self.routes[at].copy_from(&other.routes[at]));
        self.left_out.clone_from(&other.left_out);
        self.cost = other.cost;
    }
}

pub(super) struct Annealing {
    pub(super) problem: Arc<Problem>,
    /// For each stop, the nearest ones in order, itself first.
    neighbours: Vec<Vec<usize>>,
    pub(super) best: Plan,
    current: Plan,
    /// The same as the current plan between steps, and the routes in which it differs during one.
    trial: Plan,
    changed: Vec<usize>,
    /// The route that each stop was last put on.
    route_of: Vec<usize>,
    temperature: f64,
    /// The steps of this round, and those that are left.
    round: (u64, u64),
    /// The positions that it has looked at.
    pub(super) effort: u64,
}

impl Annealing {
    /// The stops that a step removes on average, and the most in one run.
    const REMOVED: usize = 10;
    const LONGEST_RUN: usize = 10;
    const NEIGHBOURS: usize = 100;
    /// One position in so many is overlooked, so that the insertions do not always come out the same.
    const BLINKS: u64 = 100;
    /// A round begins at this many times the way to a near stop, and ends colder by e to this power.
    const HEAT: f64 = 1.0;
    const COOLING: f64 = 4.0;
    /// The steps of the first round for each stop. Each later round has twice as many as the last.
    const FIRST_ROUND: u64 = 8;

    /// It starts with every stop left out.
    pub(super) fn new(problem: Problem, limits: &mut Stop) -> Result<Self, Stopped> {
        let nearest = |stop: usize| {
            if limits.after(16 * problem.places) {
                return Err(Stopped);
            }
            let mut others: Vec<_> = (1..problem.places).collect();
            others.arrange_by_key(|&other| {
                (other != stop, problem.cost(stop, other).min(problem.cost(other, stop)))
            });
            Ok(others[..others.len().min(Self::NEIGHBOURS)].to_vec())
        };
        let plan = Plan::new(&problem, &[]);
        Ok(Self {
            neighbours: (0..problem.places).map(nearest).collect::<Result<_, _>>()?,
            best: plan.clone(),
            current: plan.clone(),
            trial: plan,
            changed: Vec::new(),
            route_of: vec![0; problem.places],
            temperature: 0.0,
            round: (Self::FIRST_ROUND * problem.places as u64 / 2, 1),
            effort: 16 * problem.costs.len() as u64,
            problem: problem.into(),
        })
    }

    /// Ruins and recreates once, and says whether that has given the best plan so far.
    pub(super) fn step(&mut self, random: &mut Random) -> bool {
        if self.round.1 == 0 {
            self.begin_round();
        }
        self.round.1 -= 1;
        self.effort += 64;
        self.temperature *= 1.0 - Self::COOLING / self.round.0 as f64;
        self.ruin(random);
        self.recreate(random);
        // Nearly minus the binary logarithm of a uniform number, and the same on every processor.
        let luck =
            159.0 - f64::from(((random.next() >> 32 | 1) as f32).to_bits()) / f64::from(1 << 23);
        if (self.trial.cost - self.current.cost) as f64 <= self.temperature * luck {
            self.current.follow(&self.trial, &self.changed);
        } else {
            self.trial.follow(&self.current, &self.changed);
        }
        self.locate();
        let is_best = self.current.cost < self.best.cost;
        if is_best {
            self.best = self.current.clone();
        }
        is_best
    }

    fn begin_round(&mut self) {
        (self.current, self.trial) = (self.best.clone(), self.best.clone());
        self.changed.extend(0..self.best.routes.len());
        self.locate();
        self.round = (2 * self.round.0, 2 * self.round.0);
        let to_fifth_nearest = |stop: usize| {
            let costs =
                self.neighbours[stop].iter().take(6).map(|&it| self.problem.cost(stop, it).abs());
            costs.filter(|&cost| cost < BARRED / 2).max()
        };
        let total: i64 = (1..self.problem.places).filter_map(to_fifth_nearest).sum();
        self.temperature = Self::HEAT * total as f64 / self.problem.places as f64;
    }

    /// Notes where the stops of the changed routes are now.
    fn locate(&mut self) {
        for at in self.changed.drain(..) {
            self.trial.routes[at].stops().iter().for_each(|&stop| self.route_of[stop] = at);
        }
    }

    fn ruin(&mut self, random: &mut Random) {
        let Self { problem, trial, changed, .. } = self;
        let visited = problem.places - 1 - trial.left_out.len();
        let longest = (visited / trial.vehicles().max(1)).clamp(1, Self::LONGEST_RUN);
        let runs = 1 + random.index(4 * Self::REMOVED / (1 + longest));
        for &stop in &self.neighbours[1 + random.index(problem.places - 1)] {
            let at = self.route_of[stop];
            let Some(route) = trial.routes.get_mut(at).filter(|_| !changed.contains(&at)) else {
                continue;
            };
            let Some(position) = route.stops().iter().position(|&it| it == stop) else { continue };
            let count = route.stops().len();
            let removed = 1 + random.index(longest.min(count));
            // Half of the runs spare some stops in their midst.
            let spared =
                if removed > 1 && random.one_in(2) { random.index(count - removed + 1) } else { 0 };
            let length = removed + spared;
            let lowest = (position + 1).saturating_sub(length);
            let first = 1 + lowest + random.index(position.min(count - length) - lowest + 1);
            let front = 1 + random.index(removed - 1);
            trial.left_out.extend(route.places.drain(first + front + spared..first + length));
            trial.left_out.extend(route.places.drain(first..first + front));
            route.refresh(problem);
            changed.push(at);
            if changed.len() == runs {
                break;
            }
        }
    }

    /// Inserts the stops at random, the most constrained first, or by their way from the depot.
    fn recreate(&mut self, random: &mut Random) {
        let (problem, mut stops) = (self.problem.clone(), std::mem::take(&mut self.trial.left_out));
        random.shuffle(&mut stops);
        match (random.index(11), problem.dimensions.get(random.index(problem.dimensions.len()))) {
            (0..4, Some(it)) => {
                stops.arrange_by_key(|&stop| it.limits[stop].1 - it.limits[stop].0 - it.steps[stop])
            }
            (4, _) => stops.arrange_by_key(|&stop| problem.cost(0, stop)),
            (5..7, _) => stops.arrange_by_key(|&stop| -problem.cost(0, stop)),
            _ => {}
        }
        // The first stop of a remote group may cost more than it earns, so now and then one is forced in.
        let absent = &self.current.left_out;
        let (forced, mut vehicles) =
            (absent.get(random.index(2 * absent.len())).copied(), self.trial.vehicles());
        stops.retain(|&stop| {
            let penalty = if Some(stop) == forced { BARRED } else { problem.penalties[stop] };
            !self.insert(stop, penalty.min(BARRED / 2), &mut vehicles, random)
        });
        self.trial.left_out = stops;
        self.trial.add_up(&problem);
    }

    /// Puts a stop where it costs least, unless that is more than the penalty.
    fn insert(
        &mut self,
        stop: usize,
        penalty: i64,
        vehicles: &mut usize,
        random: &mut Random,
    ) -> bool {
        let (problem, routes) = (&*self.problem, &mut self.trial.routes);
        if *vehicles == routes.len() && *vehicles < problem.vehicles.1 {
            routes.push(Route::new(problem, &[]));
            self.current.routes.push(Route::new(problem, &[]));
        }
        let (mut least, mut best) = (penalty, None);
        for (at, route) in routes.iter().enumerate() {
            let is_needed = *vehicles < problem.vehicles.0 && route.stops().is_empty();
            let bonus = if is_needed { BARRED / 4 } else { 0 };
            for (position, leg) in route.places.windows(2).enumerate() {
                let detour = problem.cost(leg[0], stop) + problem.cost(stop, leg[1])
                    - problem.cost(leg[0], leg[1])
                    - bonus;
                if detour < least
                    && route.has_room(problem, position, stop)
                    && !random.one_in(Self::BLINKS)
                {
                    (least, best) = (detour, Some((at, position)));
                }
            }
        }
        self.effort += (problem.places + 2 * routes.len()) as u64;
        let Some((at, position)) = best else { return false };
        *vehicles += usize::from(routes[at].stops().is_empty());
        routes[at].places.insert(position + 1, stop);
        routes[at].refresh(problem);
        self.effort += 16 + 2 * routes[at].places.len() as u64;
        self.changed.extend((!self.changed.contains(&at)).then_some(at));
        true
    }
}
