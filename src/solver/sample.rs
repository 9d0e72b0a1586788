//! Draws solutions uniformly, by giving each a rank and finding those of random ranks.
//!
//! A solution's rank is its place in a depth-first search in a fixed order. At each decision, the
//! count of the first branch says on which side a rank lies. All the draws go down the tree together,
//! so no branch is counted twice, and where the count has filled a cache most are looked up.

use std::ops::Range;
use std::sync::Arc;

use super::count::{self, Counter, Memory, Plan};
use super::pool::Worker;
use super::query::{Interruption, Query};
use super::{Outcome, Solver, Statistics, Status};
use crate::count::Count;
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::model::Solution;
use crate::propagation::Remainder;
use crate::random::Random;
use crate::search::{Anchor, Frontier, Stopped, Tree, Unit};

/// A larger domain is halved, since taking its values one by one would count as many branches.
const MOST_SINGLED_OUT: u64 = 16;

impl Solver {
    /// Draws solutions independently, each as likely as any other, so one may come twice. The draws
    /// depend on the [seed](Self::seed), and not on the threads, the engine or the cache.
    ///
    /// Solutions are told apart as by [`count`](Self::count), and the outcome is that of a count
    /// without a limit, which this makes first. There are no draws if there is no solution, or if
    /// the outcome is [`Stopped`](Status::Stopped).
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let seats = model.ints(5, 0..5);
    /// model.require(csp::all_different(&seats));
    /// let (seatings, outcome) = model.solver()?.seed(7).sample(3)?;
    /// assert_eq!((seatings.len(), outcome.exact()), (3, Some(120)));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn sample(&mut self, draws: usize) -> Result<(Vec<Solution>, Outcome), Error> {
        let mut query = self.query()?;
        Arc::make_mut(&mut query.options).limit = u128::MAX;
        let mut statistics = Statistics::default();
        let (solutions, status, total) = match sample(&query, draws, &mut statistics) {
            Ok((solutions, total)) => {
                (solutions, Status::of_total(&total, u128::MAX, false), total)
            }
            Err(Interruption::Stopped) => (Vec::new(), Status::Stopped, Count::ZERO),
            Err(Interruption::Error(error)) => return Err(error),
        };
        Ok((solutions, query.outcome(status, total, statistics)?))
    }
}

fn sample(
    query: &Query,
    draws: usize,
    statistics: &mut Statistics,
) -> Result<(Vec<Solution>, Count), Interruption> {
    let Some(mut plan) = Plan::new(query, statistics)? else {
        return Ok((Vec::new(), Count::ZERO));
    };
    plan.tree.chooser.defers_auxiliaries = true;
    let mut units = vec![Unit::whole()];
    let mut memory = None;
    let mut totals = Vec::new();
    if plan.classes.is_some() {
        plan.forgo_join();
        units = plan.lasting_units(query, false, statistics)?;
    } else {
        memory = count::run(query, &plan, statistics)?;
        totals.push(plan.total()?);
    }
    let own_frontier = match memory.is_none() {
        true => Some(Frontier::new(&query.statement, &plan.tree.space)?),
        false => None,
    };
    let mut ranker = Ranker {
        tree: plan.tree.clone(),
        counter: match &memory {
            Some(memory) => Counter::caching(query, &plan, memory.clone()),
            None => Counter::new(query, &plan),
        },
        frontier: memory.as_ref().map(|memory| &memory.frontier).or(own_frontier.as_ref()),
        memory: memory.as_deref(),
        key: Remainder::default(),
    };
    for unit in &units[totals.len()..] {
        totals.push(ranker.count(unit)?);
    }
    let total: Count = totals.iter().cloned().sum();

    let mut random = Random::new(query.options.seed);
    let draws = if total == 0 { 0 } else { draws };
    let mut ranks: Vec<_> =
        (0..draws).map(|draw| (total.random_below(&mut random), draw)).collect();
    ranks.sort_unstable();
    let (mut solutions, mut first) = (vec![None; draws], Count::ZERO);
    for (unit, count) in units.iter().zip(totals) {
        let end = &first + &count;
        ranker.find(unit, first..end.clone(), &ranks, |draw, values| {
            solutions[draw] = Some(query.verified(query.readout().solution(values.to_vec())));
        })?;
        first = end;
    }
    statistics.add(ranker.counter.statistics());
    Ok((solutions.into_iter().flatten().collect::<Result<_, _>>()?, total))
}

/// Follows ranks down a tree.
struct Ranker<'a> {
    tree: Tree,
    counter: Counter<'a>,
    /// The order, unless the model has a propagator that may rely on the default one.
    frontier: Option<&'a Frontier>,
    memory: Option<&'a Memory>,
    key: Remainder,
}

impl Ranker<'_> {
    /// Gives `found` each draw whose rank is among those of the unit, with its solution's values.
    fn find(
        &mut self,
        unit: &Unit,
        ranks: Range<Count>,
        draws: &[(Count, usize)],
        mut found: impl FnMut(usize, &[i64]),
    ) -> Result<(), Stopped> {
        self.tree.begin_unit(unit);
        if !self.tree.visit(&mut ())? {
            return Ok(());
        }
        let mut branches: Vec<(Anchor, Fact, _)> = vec![(self.tree.nest([]).1, Fact::TRUE, ranks)];
        let mut values = Vec::new();
        while let Some((anchor, fact, ranks)) = branches.pop() {
            let [start, end] =
                [&ranks.start, &ranks.end].map(|rank| draws.partition_point(|draw| draw.0 < *rank));
            if start == end {
                continue;
            }
            self.tree.unnest(anchor);
            self.tree.nest([fact]);
            self.tree.visit(&mut ())?;
            let Some(fact) = self.decision() else {
                self.tree.witness(u64::MAX, &mut values)?;
                draws[start..end].iter().for_each(|&(_, draw)| found(draw, &values));
                continue;
            };
            let anchor = self.tree.nest([fact]).1;
            let middle = &ranks.start + &self.count_node(unit)?;
            branches.extend([
                (anchor, !fact, middle.clone()..ranks.end),
                (anchor, fact, ranks.start..middle),
            ]);
        }
        Ok(())
    }

    /// The next decision, if any tells solutions apart.
    fn decision(&mut self) -> Option<Fact> {
        let id = match self.frontier {
            Some(frontier) => frontier.decision(&self.tree, 0)?.id,
            None => self.tree.choose().filter(|decision| !decision.is_auxiliary)?.fact.id,
        };
        let domain = self.tree.space.store.domain(id);
        let reach =
            if domain.size() > MOST_SINGLED_OUT { domain.max.abs_diff(domain.min) / 2 } else { 0 };
        Some(Fact::raw(id, Relation::AtMost, domain.min.wrapping_add_unsigned(reach)))
    }

    /// The solutions under the node that the tree is about to visit.
    fn count_node(&mut self, unit: &Unit) -> Result<Count, Stopped> {
        if !self.tree.visit(&mut ())? {
            return Ok(Count::ZERO);
        }
        if let Some(Memory { frontier, cache }) = self.memory {
            let space = &self.tree.space;
            frontier.write_key(space, frontier.first_open(&space.store, 0), &mut self.key);
            if let Some(subtree) = cache.get(self.key.words()) {
                return Ok(subtree.solutions);
            }
        }
        self.count(&unit.piece(self.tree.path.iter().map(|step| step.fact), 0.0))
    }

    fn count(&mut self, unit: &Unit) -> Result<Count, Stopped> {
        self.counter.begin(unit)?;
        while !self.counter.walk(u32::MAX.into())? {}
        Ok(self.counter.take_tally().at_least())
    }
}
