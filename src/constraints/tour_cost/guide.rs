//! A cheap tour for the search to try first, found by iterated local search.
//!
//! A bound removes edges only below a ceiling, and the first tours of a depth-first search are poor
//! ones. The guide is only advice: it knows nothing of the model's other rules, and costs one node
//! if they refuse it.

use std::sync::Arc;

use crate::fact::Fact;
use crate::propagation::{Builder, Meaning, Stop};
use crate::random::Random;
use crate::sorting::Arrange;
use crate::var::IntVar;

/// For each node, the cost of going to each node.
pub(super) type Costs = Arc<Vec<Vec<i64>>>;

/// How many of a city's nearest successors the moves try.
const NEIGHBOURS: usize = 8;
const KICKS_PER_CITY: usize = 20;
const MOST_KICKS: usize = 5000;
/// The longest of the three stretches that a kick reorders.
const KICKED_STRETCH: usize = 30;

#[derive(Clone, Copy)]
pub(super) struct Guide {
    /// That the successors follow the tour.
    pub(super) followed: Fact,
    /// What it costs, unless it takes a missing arc.
    pub(super) length: Option<i64>,
}

/// Finds a tour, and posts a hidden Boolean for it. An arc that is not in the domains costs `missing`.
pub(super) fn post(
    builder: &mut Builder,
    successors: &[IntVar],
    costs: &Costs,
    missing: i64,
) -> Guide {
    let count = successors.len();
    let mut matrix = vec![missing; count * count];
    for (from, &successor) in successors.iter().enumerate() {
        for to in builder.values(successor).map(|to| to as usize) {
            matrix[from * count + to] = costs[from][to];
        }
    }
    let cost = |from: usize, to: usize| matrix[from * count + to];
    let symmetric = (0..count).all(|from| (0..from).all(|to| cost(from, to) == cost(to, from)));
    let tour = Search::new(count, cost, symmetric).run(&mut builder.stop);

    let arcs = successors.iter().enumerate();
    let arcs: Vec<_> = arcs.map(|(city, &var)| Fact::equal(var, tour.next(city) as i64)).collect();
    let followed = Fact::equal(builder.conjunction(&arcs), 1);
    builder.note_meaning(followed.id, Meaning::Suggestion);
    let leg = |city| Some(cost(city, tour.next(city))).filter(|&leg| leg != missing);
    Guide { followed, length: (0..count).map(leg).sum() }
}

#[derive(Clone)]
struct Tour {
    cities: Vec<usize>,
    places: Vec<usize>,
}

impl Tour {
    fn wrapped(&self, place: usize) -> usize {
        place.checked_sub(self.cities.len()).unwrap_or(place)
    }

    /// The city so many steps after another, less than once around.
    fn after(&self, city: usize, steps: usize) -> usize {
        self.cities[self.wrapped(self.places[city] + steps)]
    }

    fn next(&self, city: usize) -> usize {
        self.after(city, 1)
    }

    fn previous(&self, city: usize) -> usize {
        self.after(city, self.cities.len() - 1)
    }

    fn steps(&self, from: usize, to: usize) -> usize {
        self.wrapped(self.places[to] + self.cities.len() - self.places[from])
    }

    /// Turns round the path from `first` to `last`.
    fn reverse(&mut self, first: usize, last: usize) {
        let (start, steps) = (self.places[first], self.steps(first, last));
        for step in 0..steps.div_ceil(2) {
            let places = [step, steps - step].map(|step| self.wrapped(start + step));
            self.cities.swap(places[0], places[1]);
            places.into_iter().for_each(|place| self.places[self.cities[place]] = place);
        }
    }

    /// Takes paths that follow one another in the opposite order, each in its old direction.
    fn reorder(&mut self, paths: &[(usize, usize)]) {
        self.reverse(paths[0].0, paths[paths.len() - 1].1);
        paths.iter().for_each(|&(first, last)| self.reverse(last, first));
    }
}

struct Search<Cost> {
    cost: Cost,
    symmetric: bool,
    nearest: Vec<Vec<usize>>,
    tour: Tour,
    /// The cities at which a move may have become possible.
    active: Vec<usize>,
}

impl<Cost: Fn(usize, usize) -> i64> Search<Cost> {
    /// Starts from the tour that always goes to the nearest city left.
    fn new(count: usize, cost: Cost, symmetric: bool) -> Self {
        let mut cities: Vec<usize> = (0..count).collect();
        let mut places = vec![0; count];
        for place in 1..count {
            let nearest = (place..count).min_by_key(|&next| cost(cities[place - 1], cities[next]));
            cities.swap(place, nearest.unwrap_or(place));
            places[cities[place]] = place;
        }
        let nearest = |from: usize| {
            let mut others: Vec<usize> = (0..count).filter(|&to| to != from).collect();
            let kept = NEIGHBOURS.min(others.len());
            others.select_nth_unstable_by_key(kept - 1, |&to| (cost(from, to), to));
            others[..kept].arrange_by_key(|&to| (cost(from, to), to));
            others[..kept].to_vec()
        };
        let nearest = (0..count).map(nearest).collect();
        Self { cost, symmetric, nearest, active: cities.clone(), tour: Tour { cities, places } }
    }

    fn run(mut self, stop: &mut Stop) -> Tour {
        let (count, mut random) = (self.nearest.len(), Random::new(0));
        self.descend();
        let mut best = self.tour.clone();
        for _ in 0..MOST_KICKS.min(KICKS_PER_CITY * count) {
            if count < 4 || stop.after(count) {
                break;
            }
            let gain = self.kick(&mut random) + self.descend();
            let (kept, lost) =
                if gain >= 0 { (&self.tour, &mut best) } else { (&best, &mut self.tour) };
            lost.cities.copy_from_slice(&kept.cities);
            lost.places.copy_from_slice(&kept.places);
        }
        best
    }

    /// A double bridge, which no one move takes back. Returns how much cheaper the tour has become.
    fn kick(&mut self, random: &mut Random) -> i128 {
        let count = self.nearest.len();
        let longest = KICKED_STRETCH.min((count - 1) / 3);
        let before = random.index(count);
        let mut last = before;
        let paths = [(); 3].map(|()| {
            let first = self.tour.next(last);
            last = self.tour.after(first, random.index(longest));
            (first, last)
        });
        let tails = [before, paths[0].1, paths[1].1, paths[2].1];
        let old = self.wake(tails);
        self.tour.reorder(&paths);
        old - self.wake(tails)
    }

    /// Activates both ends of the arcs that leave these cities, and returns what the arcs cost.
    fn wake<const N: usize>(&mut self, tails: [usize; N]) -> i128 {
        let arcs = tails.map(|tail| [tail, self.tour.next(tail)]);
        self.active.extend(arcs.as_flattened());
        arcs.iter().map(|&[tail, head]| i128::from((self.cost)(tail, head))).sum()
    }

    /// Makes moves until none gains, and returns what they gained.
    fn descend(&mut self) -> i128 {
        let mut gain = 0;
        while let Some(city) = self.active.pop() {
            let turned = if self.symmetric { self.turn_path(city) } else { None };
            gain += i128::from(turned.or_else(|| self.swap_paths(city)).unwrap_or(0));
        }
        gain
    }

    /// 2-opt: leads `city` to a nearer one by turning round the path between them.
    fn turn_path(&mut self, city: usize) -> Option<i64> {
        let (cost, tour) = (&self.cost, &self.tour);
        let (before, after) = (tour.previous(city), tour.next(city));
        // One of the new arcs of a gainful move is shorter than the old one at its end.
        let longest = cost(before, city).max(cost(city, after));
        let nearer = self.nearest[city].iter().take_while(|&&near| cost(city, near) < longest);
        let moves = nearer.flat_map(|&near| [[city, near], [before, tour.previous(near)]]);
        let gain = |[a, b]: [usize; 2]| {
            let (after_a, after_b) = (tour.next(a), tour.next(b));
            cost(a, after_a) + cost(b, after_b) - cost(a, b) - cost(after_a, after_b)
        };
        let ([a, b], gain) = moves.map(|tails| (tails, gain(tails))).find(|&(_, gain)| gain > 0)?;
        let (a, b) = if tour.steps(a, b) <= tour.steps(b, a) { (a, b) } else { (b, a) };
        self.wake([a, b]);
        self.tour.reverse(self.tour.next(a), b);
        Some(gain)
    }

    /// Or-opt: leads `a` to a nearer city by swapping the two paths after it.
    fn swap_paths(&mut self, a: usize) -> Option<i64> {
        let (cost, tour) = (&self.cost, &self.tour);
        let after_a = tour.next(a);
        let (b, c, gain) = self.nearest[a].iter().find_map(|&after_b| {
            let b = tour.previous(after_b);
            let saved = Some(cost(a, after_a) - cost(a, after_b)).filter(|&saved| saved > 0)?;
            self.nearest[b].iter().find_map(|&after_c| {
                let c = tour.previous(after_c);
                let gain = saved + cost(b, after_b) - cost(b, after_c) + cost(c, after_c)
                    - cost(c, after_a);
                (gain > 0 && tour.steps(a, c) > tour.steps(a, b)).then_some((b, c, gain))
            })
        })?;
        let paths = [(after_a, b), (tour.next(b), c)];
        self.wake([a, b, c]);
        self.tour.reorder(&paths);
        Some(gain)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_move_gains_what_it_says() {
        let mut random = Random::new(1);
        for count in 4..40 {
            let symmetric = count % 2 == 0;
            let drawn: Vec<i64> = (0..count * count).map(|_| random.between(-9, 99)).collect();
            let cost = |a: usize, b: usize| {
                drawn[if symmetric { a.min(b) * count + a.max(b) } else { a * count + b }]
            };
            let length = |tour: &Tour| {
                (0..count).map(|city| i128::from(cost(city, tour.next(city)))).sum::<i128>()
            };
            let mut search = Search::new(count, cost, symmetric);
            for _ in 0..20 {
                let before = length(&search.tour);
                let gain = search.kick(&mut random) + search.descend();
                assert_eq!(length(&search.tour), before - gain);
                assert!((0..count).all(|city| search.tour.after(city, 0) == city));
            }
        }
    }
}
