//! A routing problem in plain numbers, and one route of it.

/// No limit, step or cost is further from zero, so that no sum along the routes overflows.
pub(super) const LARGEST: i64 = 1 << 32;
/// The cost of what no solution may do: take a missing road, leave out a stop, or use too few vehicles.
pub(super) const BARRED: i64 = 1 << 47;

/// Place 0 is the depot. Each matrix is row by row.
pub(super) struct Problem {
    pub(super) places: usize,
    /// Those from the depot include what a vehicle costs.
    pub(super) costs: Vec<i64>,
    /// What it costs to leave each stop out.
    pub(super) penalties: Vec<i64>,
    pub(super) dimensions: Vec<Dimension>,
    /// The fewest routes and the most.
    pub(super) vehicles: (usize, usize),
}

/// A load or a time, as [`accumulate`](crate::Model::accumulate) has it.
pub(super) struct Dimension {
    pub(super) limits: Vec<(i64, i64)>,
    pub(super) steps: Vec<i64>,
}

#[derive(Clone, Default)]
pub(super) struct Route {
    /// With the depot at both ends.
    pub(super) places: Vec<usize>,
    pub(super) cost: i64,
    /// Dimension by dimension, the level at each place, and the most that the rest of the route allows.
    levels: Vec<(i64, i64)>,
}

impl Problem {
    #[inline]
    pub(super) fn cost(&self, from: usize, to: usize) -> i64 {
        self.costs[from * self.places + to]
    }
}

impl Route {
    pub(super) fn new(problem: &Problem, stops: &[usize]) -> Self {
        let mut route = Self { places: [&[0], stops, &[0]].concat(), ..Self::default() };
        route.refresh(problem);
        route
    }

    pub(super) fn stops(&self) -> &[usize] {
        &self.places[1..self.places.len() - 1]
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.places.clone_from(&other.places);
        self.levels.clone_from(&other.levels);
        self.cost = other.cost;
    }

    /// Brings the cost and the levels up to date with the places. Passing a limit is barred.
    pub(super) fn refresh(&mut self, problem: &Problem) {
        let Self { places, cost, levels } = self;
        let (last, mut is_over) = (places.len() - 1, false);
        levels.resize(places.len() * problem.dimensions.len(), (0, 0));
        for (Dimension { limits, steps }, levels) in
            problem.dimensions.iter().zip(levels.chunks_mut(places.len()))
        {
            let step = |at: usize| steps[places[at - 1] * problem.places + places[at]];
            (levels[0].0, levels[last].1) = limits[0];
            for (ahead, behind) in (1..=last).zip((0..last).rev()) {
                levels[ahead].0 = (levels[ahead - 1].0 + step(ahead)).max(limits[places[ahead]].0);
                levels[behind].1 =
                    (levels[behind + 1].1 - step(behind + 1)).min(limits[places[behind]].1);
            }
            is_over |= last > 1 && levels[1..].iter().any(|(level, most)| level > most);
        }
        let legs = places.windows(2).map(|leg| problem.cost(leg[0], leg[1]));
        *cost = legs.sum::<i64>() + BARRED * i64::from(is_over);
    }

    /// Whether a stop keeps every limit if it comes right after the place at this position.
    #[inline]
    pub(super) fn has_room(&self, problem: &Problem, at: usize, stop: usize) -> bool {
        let (from, to, length) = (self.places[at], self.places[at + 1], self.places.len());
        problem.dimensions.iter().enumerate().all(|(index, Dimension { limits, steps })| {
            let arrival = self.levels[index * length + at].0 + steps[from * problem.places + stop];
            let level = arrival.max(limits[stop].0);
            level <= limits[stop].1
                && level + steps[stop * problem.places + to]
                    <= self.levels[index * length + at + 1].1
        })
    }
}
