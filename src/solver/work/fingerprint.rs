//! Fingerprints of questions and splits. They are stored, so how they are made must never change.
//!
//! A question's fingerprint covers what decides its answer. It leaves out the names and the order
//! of the rules, their repeats, how strongly they are propagated, and the branchers.

use super::Goal;
use super::older::ByPosition;
use super::tiles::Context;
use crate::automorphisms::Allowance;
use crate::constraints::{Arguments, Rule};
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::model::Statement;
use crate::propagation::Stop;
use crate::search::{Group, Unit};
use crate::solver::Query;
use crate::solver::query::Interruption;
use crate::solver::symmetry::found_classes;
use crate::sorting::Arrange;
use crate::store::Ranges;

pub(super) fn mismatch() -> Error {
    Error::InvalidWork("the work is for another model or another request".into())
}

pub(super) fn of(query: &Query, goal: Goal) -> Result<u64, Error> {
    of_question(query, goal, of_model(query))
}

/// What is asked of the model that has this fingerprint.
pub(super) fn of_question(query: &Query, goal: Goal, model: u64) -> Result<u64, Error> {
    match goal {
        Goal::Count => of_count(query, model),
        Goal::Optimize => Ok(of_optimization(query, model)),
    }
}

fn of_count(query: &Query, model: u64) -> Result<u64, Error> {
    let options = &query.options;
    let projection = options.projection.iter().flatten().map(|id| id.0.into());
    let projection = digest(projection.chain(options.projection.is_some().then_some(-1)));
    let classes = if options.up_to_symmetry { of_classes(query)? } else { 0 };
    let limit = [options.limit as u64, (options.limit >> 64) as u64];
    Ok(of_list([of_text("count"), model, projection, classes, of_list(limit)]))
}

/// The members of the declared group, or its generators if they are too many. What is found may grow
/// from one release to the next, and is known by its order.
fn of_classes(query: &Query) -> Result<u64, Error> {
    let vars = |group: &Group| digest(group.vars.iter().map(|id| id.0.into()));
    if query.statement.symmetries.is_empty() {
        return match found_classes(query) {
            Ok(group) => Ok(of_text(&group.map_or("1".into(), |it| it.order().to_string()))),
            Err(Interruption::Error(error)) => Err(error),
            // It has no root or no time left. The answer must not depend on that.
            Err(Interruption::Stopped) => of_classes(&query.unlimited()?),
        };
    }
    Ok(Group::new(&query.statement)?.map_or(0, |mut group| {
        let is_closed = group.close(&mut Allowance::new(u64::MAX, Stop::default())).is_ok();
        let members =
            group.members().filter(|_| is_closed).unwrap_or_else(|| group.generators.clone());
        of_list([
            of_set(members.iter().map(|images| digest(images.iter().map(|&to| to.into())))),
            vars(&group),
        ])
    }))
}

fn of_optimization(query: &Query, model: u64) -> u64 {
    let mut cost = Arguments::new();
    query.statement.cost().inspect(|sum| sum.describe(&mut cost));
    let sign = query.statement.objective_for(1) as u64;
    of_list([of_text("optimize"), model, cost.digest, sign])
}

/// The variables, the rules and the givens.
fn of_model(query: &Query) -> u64 {
    let Statement { domains, rules, .. } = &*query.statement;
    let model = of_list([
        of_list(domains.iter().map(of_domain)),
        of_set(rules.iter().map(|required| of_rule(&required.rule))),
        of_set(query.options.givens.iter().map(of_fact)),
    ]);
    // A list such as 2, 1, 0 has the same domain by positions, where each fact means another.
    ByPosition::of(&query.statement).map_or(model, |_| of_list([of_text("by value"), model]))
}

pub(super) fn of_domain(domain: &Ranges) -> u64 {
    Arguments::new().ranges(domain).digest
}

pub(super) fn of_rule(rule: &Rule) -> u64 {
    let kind = match rule.kind() {
        "all_different_bounds" | "all_different_domain" => "all_different",
        kind => kind,
    };
    of_list([of_text(kind), rule.digest()])
}

/// Some units in order, without their bookmarks.
pub(super) fn of_units(units: &[Unit]) -> u64 {
    let mut context = Context::default();
    of_list(units.iter().map(|unit| {
        let orbits = unit.orbits.iter().flatten().flat_map(|&(id, value)| [id.0.into(), value]);
        let path = of_list(unit.path.iter().map(of_fact));
        let factor = unit.factor.words().first().copied().unwrap_or(0);
        let tile = unit.tile.as_ref().map(|tile| context.fingerprint(tile));
        of_list([path, digest(orbits), factor, unit.chain as u64].into_iter().chain(tile))
    }))
}

pub(super) fn of_fact(fact: &Fact) -> u64 {
    let relation = match fact.relation {
        Relation::Equal => 0,
        Relation::NotEqual => 1,
        Relation::AtMost => 2,
        Relation::AtLeast => 3,
    };
    digest([fact.id.0.into(), relation, fact.value])
}

pub(super) fn of_text(text: &str) -> u64 {
    digest(text.bytes().map(i64::from))
}

pub(super) fn of_list(members: impl IntoIterator<Item = u64>) -> u64 {
    digest(members.into_iter().map(|member| member as i64))
}

pub(super) fn of_set(members: impl IntoIterator<Item = u64>) -> u64 {
    let mut members = Vec::from_iter(members);
    members.arrange();
    members.dedup();
    of_list(members)
}

pub(super) fn digest(numbers: impl IntoIterator<Item = i64>) -> u64 {
    Arguments::new().numbers(numbers).digest
}
