//! The cost of all routes, added up twice: over the arcs that leave the stops, and over those that
//! enter them. The default search is advised to build one route at a time by the cheapest arcs.

use std::sync::Arc;

use crate::constraints::circuit::indices;
use crate::constraints::element::post_function;
use crate::constraints::toolkit::{keep_within, post_sum};
use crate::constraints::{Arguments, Comparison, Family, Sum, weighted_sum};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Propagated, Propagator, Setup};
use crate::store::{Conflict, Ranges, Store};
use crate::var::IntVar;

/// `total` is the sum of the costs of the routes' arcs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TravelRule {
    /// These two are those of a [`RoutesRule`](super::RoutesRule).
    pub(crate) next: Vec<IntVar>,
    pub(crate) previous: Vec<IntVar>,
    pub(crate) costs: Arc<Vec<Vec<i64>>>,
    pub(crate) total: IntVar,
}

impl Family for TravelRule {
    fn kind(&self) -> &'static str {
        "travel"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments
            .vars(&self.next)
            .vars(&self.previous)
            .vars(&[self.total])
            .numbers(self.costs.iter().flatten().copied());
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.next.iter_mut().chain(&mut self.previous).chain([&mut self.total]).for_each(visit);
    }

    fn fault(&self) -> Option<String> {
        let is_too_low = self.costs.iter().flatten().any(|&cost| cost == i64::MIN);
        is_too_low.then(|| format!("no cost may be {}", i64::MIN))
    }

    fn post(&self, builder: &mut Builder) {
        let mut links = self.next.iter().chain(&self.previous);
        builder
            .narrow(|context| links.try_for_each(|&it| keep_within(context, it, self.next.len())));
        if builder.has_failed() {
            return;
        }
        self.post_total(builder, [&self.next, &self.previous], |a, b| self.costs[a][b]);
        self.post_total(builder, [&self.previous, &self.next], |a, b| self.costs[b][a]);
        builder.implied(CheapestArc(Arc::new(self.clone())));
    }
}

impl TravelRule {
    /// Each stop pays for the arc `ahead` of it, and for the one `behind` if that is the depot's.
    fn post_total(
        &self,
        builder: &mut Builder,
        [ahead, behind]: [&[IntVar]; 2],
        cost: impl Fn(usize, usize) -> i64,
    ) {
        let mut total = -Sum::from(self.total);
        for stop in 1..ahead.len() {
            let costs = indices(builder, ahead[stop]).map(|place| cost(stop, place));
            let paid = builder.int_in(&Ranges::of_values(costs));
            post_function(builder, ahead[stop], paid, |_, place| Some(cost(stop, place as usize)));
            let is_first = builder.indicator(Fact::equal(behind[stop], 0));
            total += weighted_sum([(1, paid), (cost(0, stop), is_first)]);
        }
        post_sum(builder, &total, Comparison::Equal, Fact::TRUE);
    }
}

/// It only advises.
#[derive(Clone)]
struct CheapestArc(Arc<TravelRule>);

impl Propagator for CheapestArc {
    fn setup(&mut self, setup: &mut Setup) {
        setup.offer_advice();
    }

    fn propagate(&mut self, _context: &mut Context) -> Result<Propagated, Conflict> {
        Ok(Propagated::Fixpoint)
    }

    /// Goes on from the end of a route that has begun, or else begins one at the farthest stop.
    fn advise(&mut self, store: &Store) -> Option<Fact> {
        let TravelRule { next, previous, costs, .. } = &*self.0;
        let may_be_first = || (1..next.len()).filter(|&stop| store.contains(previous[stop], 0));
        let after = |&stop: &usize| store.value(next[stop]).filter(|&it| it > 0).map(|it| it as _);
        let mut ends = may_be_first()
            .filter(|&stop| store.is_fixed(previous[stop]))
            .filter_map(|first| std::iter::successors(Some(first), after).take(next.len()).last());
        if let Some(end) = ends.find(|&end| !store.is_fixed(next[end])) {
            let stops = indices(store, next[end]).filter(|&place| place != 0);
            return Some(Fact::equal(next[end], stops.min_by_key(|&to| costs[end][to])? as i64));
        }
        let open = may_be_first().filter(|&stop| !store.is_fixed(previous[stop]));
        Some(Fact::equal(previous[open.max_by_key(|&stop| costs[0][stop])?], 0))
    }
}
