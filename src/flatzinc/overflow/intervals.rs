//! Bounds propagation over all the integers, which assumes no limit to their size.

use std::collections::VecDeque;

use csp::IntVar;

use super::laws::Law;
use crate::constraints::{Comparison, Row};
use crate::flatzinc::predicate::Global;
use crate::flatzinc::program::{Domain, LIMIT};
use crate::store::Conflict;
use crate::var::VarId;

/// Stands for every integer above the 64-bit ones, so as an upper bound it is none.
pub const BEYOND: i128 = LIMIT as i128 + 1;
/// How often a propagation may read each law, on average. Bounds can creep for ever.
const MOST_SWEEPS: usize = 32;
/// The steps that all probes may take together: some tens of milliseconds.
const MOST_STEPS_OF_PROBES: usize = 1 << 22;
/// A probe asks whether a variable can pass these powers of two. A tight bound keeps more of what
/// depends on it within 64 bits.
const PROBED_BITS: [u32; 5] = [10, 20, 31, 45, 61];

type Result<T = ()> = std::result::Result<T, Conflict>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Interval(i128, i128);

impl Interval {
    pub const ZERO: Self = Self(0, 0);

    pub fn of(Domain { values, is_open }: &Domain) -> Self {
        let (low, high) = values.bounds().unwrap_or_default();
        let end = |is_open, end: i64, beyond| if is_open { beyond } else { end.into() };
        Self(end(is_open[0], low, -BEYOND), end(is_open[1], high, BEYOND))
    }

    /// That of a view whose scale is 1 or -1.
    pub fn of_view(view: IntVar, intervals: &[Self]) -> Self {
        let (Self(low, high), offset) = (intervals[view.id.index()], i128::from(view.offset));
        if view.scale > 0 {
            Self(offset + low, offset + high)
        } else {
            Self(offset - high, offset - low)
        }
    }

    /// The greatest magnitude.
    pub fn reach(self) -> i128 {
        self.1.max(-self.0)
    }

    pub fn is_open(self) -> bool {
        self.reach() == BEYOND
    }

    /// The least magnitude.
    fn gap(self) -> i128 {
        self.0.max(-self.1).max(0)
    }
}

pub struct Propagation<'a> {
    laws: &'a [Law],
    pub intervals: Vec<Interval>,
    watchers: Vec<Vec<u32>>,
    /// The steps that each law takes, and all of them.
    sizes: Vec<usize>,
    size: usize,
    steps: usize,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    trail: Vec<(VarId, Interval)>,
}

impl<'a> Propagation<'a> {
    pub fn new(laws: &'a [Law], intervals: Vec<Interval>) -> Self {
        let (mut watchers, mut sizes) = (vec![Vec::new(); intervals.len()], Vec::new());
        for (law, at) in laws.iter().zip(0..) {
            let views = if let Law::Compared { .. } = law { Vec::new() } else { law.views() };
            let variables = views.iter().filter(|view| view.constant().is_none());
            variables.for_each(|view| watchers[view.id.index()].push(at));
            sizes.push(views.len() + 1);
        }
        let (size, is_queued) = (sizes.iter().sum(), vec![true; laws.len()]);
        let (queue, trail) = ((0..laws.len() as u32).collect(), Vec::new());
        Self { laws, intervals, watchers, sizes, size, steps: 0, queue, is_queued, trail }
    }

    /// Runs the laws that are waiting, which at first are all of them.
    pub fn run(&mut self) -> Result {
        let (end, mut result) = (self.steps + MOST_SWEEPS * self.size, Ok(()));
        while let Some(at) = self.queue.pop_front() {
            self.is_queued[at as usize] = false;
            if result.is_ok() && self.steps < end {
                self.steps += self.sizes[at as usize];
                result = self.apply(&self.laws[at as usize]);
            }
        }
        result
    }

    /// Bounds each open end past which propagation fails. That sees through a choice of definitions.
    pub fn probe(&mut self) -> Result {
        let end = self.steps + MOST_STEPS_OF_PROBES;
        let variables = (0..self.intervals.len() as u32).map(|id| IntVar::from(VarId(id)));
        for view in variables.flat_map(|view| [view, -view]) {
            for bound in PROBED_BITS.map(|bits| 1 << bits) {
                if self.get(view).1 < BEYOND || self.steps >= end {
                    break;
                }
                self.trail.clear();
                let result = self.narrow(view, bound, BEYOND).and_then(|()| self.run());
                for (id, interval) in self.trail.drain(..).rev() {
                    self.intervals[id.index()] = interval;
                }
                if result.is_err() {
                    self.narrow(view, -BEYOND, bound - 1).and_then(|()| self.run())?;
                }
            }
        }
        Ok(())
    }

    fn get(&self, view: IntVar) -> Interval {
        Interval::of_view(view, &self.intervals)
    }

    pub fn narrow(&mut self, view: IntVar, low: i128, high: i128) -> Result {
        let old = self.get(view);
        let (low, high) = (low.clamp(old.0, BEYOND), high.clamp(-BEYOND, old.1));
        if low > high {
            return Err(Conflict(()));
        } else if Interval(low, high) != old {
            let offset = i128::from(view.offset);
            let new = match view.scale {
                1 => Interval(low - offset, high - offset),
                _ => Interval(offset - high, offset - low),
            };
            let old = std::mem::replace(&mut self.intervals[view.id.index()], new);
            self.trail.push((view.id, old));
            let watchers = &self.watchers[view.id.index()];
            self.steps += watchers.len();
            let is_idle = |at: &&u32| !std::mem::replace(&mut self.is_queued[**at as usize], true);
            self.queue.extend(watchers.iter().filter(is_idle));
        }
        Ok(())
    }

    fn limit(&mut self, view: IntVar, reach: i128) -> Result {
        self.narrow(view, -reach, reach)
    }

    fn apply(&mut self, law: &Law) -> Result {
        match *law {
            Law::Row { guard, is_exact, ref row } => {
                self.implication(guard, row)?;
                if is_exact { self.implication(1 - guard, &!row.clone()) } else { Ok(()) }
            }
            Law::Function(global, views) => self.function(global, views),
            Law::Among(ref views) => {
                let options = views[1..].iter().map(|&view| self.get(view));
                let hull = options.reduce(|a, b| Interval(a.0.min(b.0), a.1.max(b.1)));
                hull.map_or(Err(Conflict(())), |Interval(low, high)| {
                    self.narrow(views[0], low, high)
                })
            }
            Law::Compared { .. } => Ok(()),
        }
    }

    fn implication(&mut self, guard: IntVar, row: &Row) -> Result {
        let Interval(is_required, is_possible) = self.get(guard);
        let signs: &[i128] = match row.comparison {
            _ if is_possible == 0 => &[],
            Comparison::AtMost => &[1],
            Comparison::Equal => &[1, -1],
            Comparison::NotEqual => {
                let &[(id, weight @ (-1 | 1))] = &row.terms[..] else { return Ok(()) };
                let (view, value) = (IntVar::from(id) * weight, row.constant);
                return match self.get(view) {
                    _ if value.abs() >= BEYOND => Ok(()),
                    only if only == Interval(value, value) => self.narrow(guard, 0, 0),
                    _ if is_required == 0 => Ok(()),
                    Interval(low, high) => self.narrow(
                        view,
                        low + i128::from(low == value),
                        high - i128::from(high == value),
                    ),
                };
            }
        };
        signs.iter().try_for_each(|&sign| self.inequality(guard, row, sign))
    }

    /// `sign` times the row's sum is at most `sign` times its constant, if the guard is 1.
    fn inequality(&mut self, guard: IntVar, row: &Row, sign: i128) -> Result {
        let terms = row.terms.iter().map(|&(id, weight)| {
            (i128::from(weight.abs()), IntVar::from(id) * (weight.signum() * sign as i64))
        });
        let terms: Vec<_> = terms.map(|(weight, view)| (weight, view, self.get(view).0)).collect();
        let is_endless = |least: i128| least == -BEYOND;
        let endless = terms.iter().filter(|term| is_endless(term.2)).count();
        let mut finite = terms.iter().filter(|term| !is_endless(term.2));
        let slack = finite.try_fold(sign * row.constant, |rest, it| rest.checked_sub(it.0 * it.2));
        let Some(slack) = slack else { return Ok(()) };
        if endless == 0 && slack < 0 {
            return self.narrow(guard, 0, 0);
        } else if self.get(guard).0 == 1 {
            for (weight, view, least) in terms {
                if endless == usize::from(is_endless(least)) {
                    let base = if is_endless(least) { 0 } else { least };
                    self.narrow(view, -BEYOND, slack.div_euclid(weight).saturating_add(base))?;
                }
            }
        }
        Ok(())
    }

    fn function(&mut self, global: Global, views @ [x, y, z]: [IntVar; 3]) -> Result {
        let [a, b, c] = views.map(|view| self.get(view));
        let is_natural = match global {
            Global::Times => x == y,
            Global::Div => a.0 >= 0 && b.0 >= 0,
            Global::Mod => a.0 >= 0,
            _ => a.0 >= 0 || y.constant().is_some_and(|exponent| exponent % 2 == 0),
        };
        if is_natural {
            self.narrow(z, 0, BEYOND)?;
        }
        match global {
            Global::Times => {
                let corners = [a.0 * b.0, a.0 * b.1, a.1 * b.0, a.1 * b.1].into_iter();
                self.narrow(
                    z,
                    corners.clone().fold(BEYOND, i128::min),
                    corners.fold(-BEYOND, i128::max),
                )?;
                for (factor, other) in [(x, b), (y, a)].into_iter().filter(|_| !c.is_open()) {
                    if x == y {
                        self.limit(factor, c.reach().isqrt())?;
                    } else if other.gap() > 0 || c.gap() > 0 {
                        self.limit(factor, c.reach() / other.gap().max(1))?;
                    }
                }
                Ok(())
            }
            Global::Div => {
                self.limit(z, if a.is_open() { BEYOND } else { a.reach() / b.gap().max(1) })?;
                self.limit(y, if c.gap() > 0 { a.reach() } else { BEYOND })?;
                self.limit(x, (c.reach() + 1) * b.reach())
            }
            Global::Mod => self.limit(z, a.reach().min(b.reach())),
            _ => {
                let exponent = b.1.clamp(0, i64::BITS.into()) as u32;
                self.limit(z, a.reach().max(1).saturating_pow(exponent))?;
                self.limit(x, if b.0 > 0 { c.reach() } else { BEYOND })?;
                let is_growing = a.gap() > 1 && !c.is_open();
                self.narrow(y, -BEYOND, if is_growing { i64::BITS.into() } else { BEYOND })?;
                self.narrow(y, if a.gap() > 1 && c.gap() > 0 { 0 } else { -BEYOND }, BEYOND)
            }
        }
    }
}
