//! Translates work between positions and values.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::positions::ByPosition;
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::model::Statement;
use crate::packed::{Ranking, Tile};
use crate::search::{Bookmark, Pending, Unit};
use crate::solver::Query;
use crate::solver::work::fingerprint::{self, of_domain, of_fact, of_list, of_rule, of_set};
use crate::solver::work::{Goal, Work};
use crate::store::Ranges;
use crate::var::VarId;

/// A change of numbers, from positions to values or the other way.
pub(in crate::solver::work) struct Translation {
    /// The fingerprint that goes with the new numbers.
    question: u64,
    /// For each variable whose numbers change, the new one for each old one.
    numbers: HashMap<VarId, BTreeMap<i64, i64>>,
}

impl Translation {
    /// The translations to values and back, if the work is of this question by positions.
    pub(in crate::solver::work) fn both_ways(
        query: &Query,
        work: &Work,
    ) -> Result<Option<[Self; 2]>, Error> {
        let Some(by_position) = ByPosition::of(&query.statement) else { return Ok(None) };
        let Some(model) = of_model(query, &by_position) else {
            return Ok(None);
        };
        if fingerprint::of_question(query, work.goal, model)? != work.question {
            return Ok(None);
        }
        let ids = (0..query.statement.domains.len() as u32).map(VarId);
        let moved = ids.filter(|&id| by_position.moves(id));
        let way = |question, orient: fn((i64, i64)) -> (i64, i64)| {
            let numbers = moved.clone().map(|id| (id, by_position.pairs(id).map(orient).collect()));
            Self { question, numbers: numbers.collect() }
        };
        let to_values = way(fingerprint::of(query, work.goal)?, |(code, at)| (at, code));
        let means_the_same = match work.goal {
            // A class is counted by its least solution, which another order of values would change.
            Goal::Count if query.options.up_to_symmetry => {
                to_values.numbers.values().all(|numbers| numbers.values().is_sorted())
            }
            Goal::Count => true,
            Goal::Optimize => (query.statement.cost().iter())
                .all(|cost| !cost.terms.iter().any(|(_, view)| by_position.moves(view.id))),
        };
        Ok(means_the_same.then(|| [to_values, way(work.question, |pair| pair)]))
    }

    pub(in crate::solver::work) fn work(&self, work: &Work) -> Work {
        let mut work = Work { question: self.question, ..work.clone() };
        for (value, id) in work.best.iter_mut().flat_map(|best| &mut best.values).zip(1..) {
            *value = self.number(VarId(id), *value).unwrap_or(*value);
        }
        let mut latest = None;
        for unit in &mut work.units {
            let tile = unit.tile.take().map(|tile| self.tile(*tile, &mut latest).into());
            *unit = Unit { tile, ..self.unit(unit) };
        }
        work
    }

    /// `latest` is the last ranking, with its translation.
    fn tile(&self, tile: Tile, latest: &mut Option<[Arc<Ranking>; 2]>) -> Tile {
        let rename = |(id, old)| (id, self.number(id, old).unwrap_or(old));
        latest.take_if(|[old, _]| !Arc::ptr_eq(old, &tile.ranking));
        let translate = || [tile.ranking.clone(), tile.ranking.renamed(&rename).into()];
        Tile { ranking: latest.get_or_insert_with(translate)[1].clone(), ..tile }
    }

    fn number(&self, id: VarId, old: i64) -> Option<i64> {
        self.numbers.get(&id).map_or(Some(old), |numbers| numbers.get(&old).copied())
    }

    /// Facts that together say the same. The two numberings need not be in one order, so a bound
    /// becomes the list of the values that it rules out.
    fn facts(&self, fact: Fact) -> Vec<Fact> {
        let Fact { id, relation, value, .. } = fact;
        let Some(numbers) = self.numbers.get(&id) else { return vec![fact] };
        match (relation, numbers.get(&value)) {
            (Relation::Equal | Relation::NotEqual, Some(&new)) => {
                vec![Fact::raw(id, relation, new)]
            }
            _ => {
                let ruled_out = numbers.iter().filter(|&(&old, _)| !fact.admits(old));
                ruled_out.map(|(_, &new)| Fact::raw(id, Relation::NotEqual, new)).collect()
            }
        }
    }

    fn unit(&self, unit: &Unit) -> Unit {
        // Where each old fact starts in the new path, and where the last one ends.
        let (mut path, mut starts) = (Vec::new(), vec![0]);
        for &fact in &unit.path {
            path.extend(self.facts(fact));
            starts.push(path.len());
        }
        let mut bookmarks = Vec::new();
        for &Bookmark { at, ref factor, share, ref pending } in &unit.bookmarks {
            match pending {
                // The opposite of several facts is, for each, its opposite with those before it.
                Pending::Opposite => {
                    let steps = starts[at]..starts[at + 1];
                    let share = share / steps.len() as f64;
                    let open = |at| Bookmark {
                        at,
                        factor: factor.clone(),
                        share,
                        pending: Pending::Opposite,
                    };
                    bookmarks.extend(steps.map(open));
                }
                Pending::Multiply { found, facts } => {
                    let facts = facts.iter().flat_map(|&fact| self.facts(fact)).collect();
                    let pending = Pending::Multiply { found: found.clone(), facts };
                    bookmarks.push(Bookmark {
                        at: starts[at],
                        factor: factor.clone(),
                        share,
                        pending,
                    });
                }
            }
        }
        let orbits = unit.orbits.iter().map(|orbit| {
            orbit.iter().filter_map(|&(id, old)| Some((id, self.number(id, old)?))).collect()
        });
        Unit {
            path,
            bookmarks,
            orbits: orbits.collect(),
            chain: starts[unit.chain],
            factor: unit.factor.clone(),
            tile: None,
            ..*unit
        }
    }
}

/// The fingerprint of a model as it reads by positions, if it then means what it does now.
fn of_model(query: &Query, by_position: &ByPosition) -> Option<u64> {
    let Statement { domains, rules, .. } = &*query.statement;
    let domains =
        domains.iter().zip((0..).map(VarId)).map(|(domain, id)| match by_position.moves(id) {
            true => of_domain(&Ranges::of_values(by_position.pairs(id).map(|(_, at)| at))),
            false => of_domain(domain),
        });
    let rules = rules.iter().map(|required| Some(of_rule(&by_position.rule(&required.rule)?)));
    let givens = query.options.givens.iter().map(|&fact| Some(of_fact(&by_position.fact(fact)?)));
    let (rules, givens): (Option<Vec<_>>, Option<Vec<_>>) = (rules.collect(), givens.collect());
    Some(of_list([of_list(domains), of_set(rules?), of_set(givens?)]))
}
