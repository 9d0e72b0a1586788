//! Finds a routing problem in a model.

use super::problem::{BARRED, Dimension, LARGEST, Problem};
use crate::constraints::{RoutesRule, Rule};
use crate::fact::Fact;
use crate::model::Statement;
use crate::propagation::{Space, Stopped};
use crate::search::linear::Objective;
use crate::store::Store;
use crate::var::{IntVar, VarId};

/// The parts of the cost that have yet to be understood.
type Terms = Vec<(VarId, i128)>;

/// The first routes that a model states.
pub(crate) fn routes(statement: &Statement) -> Option<&RoutesRule> {
    statement
        .rules
        .iter()
        .find_map(|it| if let Rule::Routes(rule) = &it.rule { Some(rule) } else { None })
}

/// The problem, unless its numbers are huge, and whether it has all of the model's cost.
pub(super) fn read(
    statement: &Statement,
    rule: &RoutesRule,
    space: &mut Space,
) -> Result<Option<(Problem, bool)>, Stopped> {
    let (flat, cost) = (statement.flat_rules(), statement.cost().unwrap_or_default());
    let objective = Objective::new(&cost, flat.iter().map(AsRef::as_ref), &space.store);
    let Some(Objective { mut terms, .. }) = objective else { return Ok(None) };
    let problem = with_every_stop(statement, rule, &mut terms, &space.store);
    let Some(mut problem) = problem else { return Ok(None) };
    for (penalty, &is_visited) in problem.penalties.iter_mut().zip(&rule.visited) {
        *penalty = price_of_skipping(is_visited, &mut terms, space)?;
    }
    Ok(Some((problem, terms.is_empty())))
}

/// What leaving a stop out adds to the cost, by the terms that this alone decides. It takes those.
fn price_of_skipping(
    is_visited: IntVar,
    terms: &mut Terms,
    space: &mut Space,
) -> Result<i64, Stopped> {
    let (mut sides, level) = (Vec::new(), space.store.level());
    for value in [0, 1] {
        if !space.suppose(&[Fact::equal(is_visited, value)])? {
            return Ok(if value == 0 { BARRED } else { 0 });
        }
        sides.push(Vec::from_iter(terms.iter().map(|term| space.store.value(term.0.into()))));
        space.undo_to(level);
    }
    let (mut values, mut price) = (sides[0].iter().zip(&sides[1]), 0_i128);
    terms.retain(|&(_, weight)| {
        let Some((&Some(without), &Some(with))) = values.next() else { return true };
        price = price.saturating_add(weight * (i128::from(without) - i128::from(with)));
        false
    });
    Ok(price.clamp((-LARGEST).into(), LARGEST.into()) as i64)
}

/// It takes the terms that are travel or vehicles.
fn with_every_stop(
    statement: &Statement,
    rule: &RoutesRule,
    terms: &mut Terms,
    store: &Store,
) -> Option<Problem> {
    let fitted = |number: i128| (number.abs() <= LARGEST.into()).then_some(number as i64);
    let mut weight = |var: IntVar| {
        terms.iter().position(|term| term.0 == var.id).map_or(0, |at| terms.swap_remove(at).1)
    };
    let (places, mut dimensions) = (rule.next.len(), Vec::new());
    let mut costs = vec![0; places * places];
    costs[1..places].fill(fitted(weight(rule.vehicles))?);
    for required in &statement.rules {
        match &required.rule {
            Rule::Travel(travel) if travel.next == rule.next => {
                let weight = weight(travel.total);
                for (cost, &more) in costs.iter_mut().zip(travel.costs.iter().flatten()) {
                    *cost = fitted(i128::from(*cost) + weight * i128::from(more))?;
                }
            }
            Rule::Accumulation(load) if load.next == rule.next => {
                let limits = load.limits.iter().zip(&load.levels).enumerate();
                let limits = limits.map(|(place, (&(low, high), &level))| {
                    let high = if place == 0 { high } else { store.max(level) };
                    Some((fitted(low.into())?, high.clamp(-BARRED, BARRED)))
                });
                let steps = load.steps.iter().flatten().map(|&step| fitted(step.into()));
                let (limits, steps) =
                    (limits.collect::<Option<_>>()?, steps.collect::<Option<_>>()?);
                dimensions.push(Dimension { limits, steps });
            }
            _ => {}
        }
    }
    for (arc, cost) in costs.iter_mut().enumerate() {
        let is_open = match (arc / places, arc % places) {
            (from, to) if from == to => true,
            (0, to) => store.contains(rule.previous[to], 0),
            (from, to) => store.contains(rule.next[from], to as i64),
        };
        *cost = if is_open { *cost } else { BARRED };
    }
    let (fewest, most) = store.bounds(rule.vehicles);
    let (penalties, vehicles) = (vec![BARRED; places], (fewest as usize, most as usize));
    Some(Problem { places, costs, penalties, dimensions, vehicles })
}
