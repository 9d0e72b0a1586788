//! The routes themselves: successors and predecessors agree, and no stops form a cycle of their own.
//!
//! A lost arc costs constant time, and a fixed one a walk along its chain.

use std::sync::Arc;

use crate::constraints::{Arguments, CountRule, Family};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Reason, Setup};
use crate::store::{Cells, Conflict, Past, ones};
use crate::var::IntVar;

/// Each stop is on one route that leaves the depot and returns to it, or else is its own successor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RoutesRule {
    /// The place after each place, and the one before it. The depot's own entries are zero.
    pub(crate) next: Vec<IntVar>,
    pub(crate) previous: Vec<IntVar>,
    /// The number of routes.
    pub(crate) vehicles: IntVar,
    /// For each place, 1 if it is on a route and else 0. It is empty if every stop must be.
    pub(crate) visited: Vec<IntVar>,
}

impl Family for RoutesRule {
    fn kind(&self) -> &'static str {
        "routes"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.next).vars(&self.previous).vars(&[self.vehicles]);
        if !self.visited.is_empty() {
            arguments.vars(&self.visited);
        }
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        let links = self.next.iter_mut().chain(&mut self.previous);
        links.chain([&mut self.vehicles]).chain(&mut self.visited).for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let places = self.next.len();
        for side in [&self.next, &self.previous] {
            builder.narrow(|context| {
                side.iter().zip(0_i64..).skip(1).try_for_each(|(&link, stop)| {
                    context.set_min(link, 0)?;
                    context.set_max(link, places as i64 - 1)?;
                    if self.visited.is_empty() { context.remove(link, stop) } else { Ok(()) }
                })
            });
            let vars = side[1..].to_vec();
            CountRule { vars, value: 0.into(), total: self.vehicles }.post(builder);
        }
        let has_stop = places > 1 && self.visited.is_empty();
        builder.clause([Fact::at_least(self.vehicles, has_stop.into())]);
        for ((&next, &visited), stop) in self.next.iter().zip(&self.visited).zip(0..).skip(1) {
            let (is_visited, loops) = (Fact::at_least(visited, 1), Fact::equal(next, stop));
            builder.clause([is_visited, loops]);
            builder.clause([!is_visited, !loops]);
            builder.clause([!is_visited, Fact::at_least(self.vehicles, 1)]);
        }
        let links = [&self.next[..], &self.previous].concat().into();
        builder.propagator(Links { links, places, seen: Cells::default(), chain: Vec::new() });
    }
}

#[derive(Clone)]
struct Links {
    /// The successors, and then the predecessors.
    links: Arc<[IntVar]>,
    places: usize,
    /// For each link, as bits, the stops whose loss it has yet to pass on.
    seen: Cells,
    chain: Vec<Fact>,
}

/// A hint has a bit that says whether the link lost a stop or took it, 32 for the stop, and the link.
fn hint(link: usize, stop: usize, is_taken: bool) -> u64 {
    ((link as u64) << 32 | stop as u64) << 1 | u64::from(is_taken)
}

impl Links {
    /// Tells the stops that a link has lost, and the one that it has taken.
    fn pass_on(&self, context: &mut Context, link: usize) -> Result<(), Conflict> {
        let (var, place, words) = (self.links[link], link % self.places, self.places.div_ceil(64));
        let opposite = &self.links[if link < self.places { self.places } else { 0 }..];
        for word in 0..words {
            let cell = self.seen.at(link * words + word);
            let lost = context.get(cell) & !context.bits(var, 64 * word as i64);
            if lost != 0 {
                context.set(cell, context.get(cell) & !lost);
            }
            for stop in ones(lost).map(|bit| 64 * word + bit) {
                context.hint(hint(link, stop, false));
                context.remove(opposite[stop], place as i64)?;
            }
        }
        if let Some(stop @ 1..) = context.value(var) {
            context.hint(hint(link, stop as usize, true));
            context.fix(opposite[stop as usize], place as i64)?;
        }
        context.check_limits(words)
    }

    /// Follows fixed links from a stop, short of the depot and of `barred`. Returns the last stop.
    fn walk(&mut self, context: &Context, side: usize, mut stop: usize, barred: usize) -> usize {
        // Two arcs into one stop could lead round for ever, until they are refuted.
        for _ in 0..self.places {
            let link = self.links[side + stop];
            let Some(beyond) = context.value(link).filter(|&it| it != 0 && it != barred as i64)
            else {
                break;
            };
            self.chain.push(Fact::equal(link, beyond));
            stop = beyond as usize;
        }
        stop
    }

    /// Keeps the chain through a stop from closing.
    fn keep_open(&mut self, context: &mut Context, stop: usize) -> Result<(), Conflict> {
        self.chain.clear();
        let first = self.walk(context, self.places, stop, stop);
        let last = self.walk(context, 0, stop, first);
        context.check_limits(self.chain.len())?;
        let closing = Fact::equal(self.links[last], first as i64);
        if context.refutes(closing) {
            return Ok(());
        }
        context.because(self.chain.iter().copied());
        context.enforce(!closing)
    }
}

impl Propagator for Links {
    fn setup(&mut self, setup: &mut Setup) {
        for (link, &var) in self.links.iter().enumerate() {
            if link % self.places != 0 {
                setup.watch_tagged(var, Event::Any, link as u32);
            }
        }
        let mut stops = vec![0; self.places.div_ceil(64)];
        (1..self.places).for_each(|stop| stops[stop / 64] |= 1 << (stop % 64));
        self.seen = setup.cells(stops.repeat(self.links.len()));
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        while let Some(link) = context.next_tag() {
            self.pass_on(context, link)?;
            let leads_on = |next: i64| next > 0 && next != link as i64;
            if link < self.places && context.value(self.links[link]).is_some_and(leads_on) {
                self.keep_open(context, link)?;
            }
        }
        Ok(Propagated::Partly)
    }

    fn explain(&self, _fact: Option<Fact>, hint: u64, _past: &Past, why: &mut Reason) -> bool {
        let arc = Fact::equal(self.links[(hint >> 33) as usize], i64::from((hint >> 1) as u32));
        why.add(if hint % 2 == 1 { arc } else { !arc });
        true
    }
}
