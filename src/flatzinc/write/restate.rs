//! Restates a model so that FlatZinc has a predicate for each of its rules.
//!
//! Each new variable is a function of the stated ones, so the solutions stay the same in number.

use std::collections::BTreeSet;

use csp::{Error, Model};

use super::calls::are_certain;
use crate::constraints::{
    AccumulationRule, Condition, Constraint, DisjunctiveRule, Evaluator, ExactCoverRule,
    NoOverlapRule, Operator, RoutesRule, Rule, Shape, SpanRule, SubgraphRule, Sum, TravelRule,
    all_different, all_of, any_of, circuit, lookup, max_of, min_of, sum, table,
};
use crate::fact::Fact;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// The most combinations of values that are tried to make a rule's table.
const MOST_COMBINATIONS: u64 = 1 << 20;

pub fn restated(model: &Model) -> Result<Model, Error> {
    let (stated, mut plain) = (&*model.statement, model.variables_alone());
    for (position, required) in stated.rules.iter().enumerate() {
        let (rule, link) = match &required.rule {
            Rule::Reified(reified) => (&*reified.rule, Some((reified.guard, reified.is_exact))),
            rule => (rule, None),
        };
        let constraint = if has_predicate(rule, link.is_some()) {
            Constraint::from_rule(required.rule.clone())
        } else {
            let meaning =
                decomposed(rule, &mut plain).map_or_else(|| tabulated(rule, &stated.domains), Ok);
            let meaning = meaning.map_err(|why| {
                let name =
                    required.name.as_ref().map_or(format!("#{position}"), |it| format!("{it:?}"));
                let text = stated.rule_text(rule);
                Error::InvalidRequest(format!(
                    "the rule {name}, {text}, cannot be written as FlatZinc: {why}"
                ))
            })?;
            Constraint::from(match link {
                None => meaning,
                Some((guard, true)) => guard.iff(meaning),
                Some((guard, false)) => guard.implies(meaning),
            })
        };
        match &required.name {
            Some(name) => plain.require_named(&**name, constraint),
            None => plain.require(constraint),
        }
    }
    Ok(plain)
}

/// Only csp's own predicates have reified forms.
fn has_predicate(rule: &Rule, is_reified: bool) -> bool {
    match rule {
        Rule::Absolute(_)
        | Rule::Arithmetic(_)
        | Rule::Condition(_)
        | Rule::DomainEquation(_)
        | Rule::Element(_)
        | Rule::Extremum(_) => !is_reified,
        Rule::AllDifferent(_)
        | Rule::AllDifferentExcept(_)
        | Rule::Alternative(_)
        | Rule::BinPacking(_)
        | Rule::Cardinality(_)
        | Rule::Circuit(_)
        | Rule::Count(_)
        | Rule::Cumulative(_)
        | Rule::DistinctCount(_)
        | Rule::Inverse(_)
        | Rule::Lex(_)
        | Rule::Precedence(_)
        | Rule::Regions(_)
        | Rule::Regular(_) => true,
        Rule::Disjunctive(rule) => rule.setups.is_none(),
        Rule::NoOverlap(rule) => are_certain(&rule.rectangles),
        Rule::Subgraph(rule) => {
            rule.shape != Shape::Loop && rule.vertices.is_some() && rule.edges.is_some()
        }
        Rule::Table(rule) => rule.allows,
        _ => false,
    }
}

fn decomposed(rule: &Rule, model: &mut Model) -> Option<Condition> {
    Some(match rule {
        Rule::Absolute(rule) => rule.x.abs().equals(rule.magnitude),
        Rule::Accumulation(rule) => accumulation(rule),
        Rule::AllDifferentSum(rule) => {
            all_different(&rule.vars) & sum(&rule.vars).equals(rule.total)
        }
        Rule::Arithmetic(rule) => {
            let [x, y, result] = rule.vars;
            match rule.operator {
                Operator::Times => (x * y).equals(result),
                Operator::Div => (x / y).equals(result),
                Operator::Modulo => (x % y).equals(result),
                Operator::Distance => {
                    result.at_least(0) & ((x - y).equals(result) | (y - x).equals(result))
                }
                Operator::Pow => return None,
            }
        }
        Rule::Condition(condition) => condition.clone(),
        Rule::Disjunctive(rule) => setups(rule),
        Rule::DomainEquation(rule) => rule.sum.clone().equals(0),
        Rule::Element(rule) => lookup(rule.array.iter(), rule.index).equals(rule.result),
        Rule::ExactCover(rule) => exact_cover(rule),
        Rule::Extremum(rule) if rule.is_maximum => max_of(&rule.vars).equals(rule.result),
        Rule::Extremum(rule) => min_of(&rule.vars).equals(rule.result),
        Rule::Guarded(rule) => rule.condition(),
        Rule::NoOverlap(rule) => no_overlap(rule),
        Rule::Routes(rule) => routes(rule, model),
        Rule::Span(rule) => span(rule),
        Rule::Subgraph(rule) => subgraph(rule, model),
        Rule::Table(rule) => all_of(rule.values.chunks(rule.vars.len()).map(|row| {
            any_of(rule.vars.iter().zip(row).map(|(&var, &value)| Fact::not_equal(var, value)))
        })),
        Rule::Tour(rule) => {
            let arcs = rule.successors.iter().zip(rule.costs.iter());
            let costs = arcs.map(|(next, costs)| lookup(costs, next));
            circuit(&rule.successors) & sum(costs).equals(rule.total)
        }
        Rule::Travel(rule) => travel(rule),
        _ => return None,
    })
}

fn tabulated(rule: &Rule, domains: &[Ranges]) -> Result<Condition, String> {
    if let Rule::Custom(_) = rule {
        return Err("it is a propagator's code, or has arguments that a solver would refuse".into());
    }
    let ids: BTreeSet<VarId> = rule.vars().iter().map(|var| var.id).collect();
    let sizes = ids.iter().map(|id| domains[id.index()].size());
    if sizes.fold(1, u64::saturating_mul) > MOST_COMBINATIONS {
        return Err(format!("its table would be made of over {MOST_COMBINATIONS} combinations"));
    }
    let ids = Vec::from_iter(ids.into_iter().filter(|&id| id != VarId::ZERO));
    let mut rows = vec![Vec::new()];
    for id in &ids {
        let values = || domains[id.index()].values().take(MOST_COMBINATIONS as usize);
        let longer = rows
            .iter()
            .flat_map(|row: &Vec<i64>| values().map(|value| [row, &[value][..]].concat()));
        rows = longer.take(MOST_COMBINATIONS as usize).collect();
    }
    let mut values = vec![0; ids.last().map_or(1, |id| id.index() + 1)];
    rows.retain(|row| {
        ids.iter().zip(row).for_each(|(id, &value)| values[id.index()] = value);
        Evaluator::new(&values).holds(rule)
    });
    Ok(table(ids, rows).into())
}

fn is_present(presence: IntVar) -> Fact {
    Fact::at_least(presence, 1)
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|b| (0..b).map(move |a| (a, b)))
}

fn setups(rule: &DisjunctiveRule) -> Condition {
    let (tasks, setups) = (&rule.tasks, rule.setups.as_ref().expect("it has no predicate"));
    let precedes =
        |a: usize, b: usize| (tasks[a][0] + tasks[a][1] + setups[a][b]).at_most(tasks[b][0]);
    let apart = pairs(tasks.len()).map(|(a, b)| {
        !is_present(tasks[a][2]) | !is_present(tasks[b][2]) | precedes(a, b) | precedes(b, a)
    });
    Constraint::from_rule(DisjunctiveRule { setups: None, ..rule.clone() }) & all_of(apart)
}

fn no_overlap(rule: &NoOverlapRule) -> Condition {
    let all = &rule.rectangles;
    let is_exempt = |&[_, width, across, _, height, up]: &[IntVar; 6]| {
        let is_flat = [width, height].map(|size| Fact::at_most(size, 0));
        !is_present(across) | !is_present(up) | any_of(is_flat.into_iter().filter(|_| !rule.strict))
    };
    let precedes = |a: usize, b: usize| {
        any_of([0, 3].map(|axis| (all[a][axis] + all[a][axis + 1]).at_most(all[b][axis])))
    };
    let apart = pairs(all.len())
        .map(|(a, b)| is_exempt(&all[a]) | is_exempt(&all[b]) | precedes(a, b) | precedes(b, a));
    let sizes = all.iter().flat_map(|rectangle| [rectangle[1], rectangle[4]]);
    all_of(sizes.map(|size| Fact::at_least(size, 0))) & all_of(apart)
}

fn span(rule: &SpanRule) -> Condition {
    let [start, end, presence] = rule.whole;
    let is_inside = |part: &[IntVar; 3]| {
        is_present(part[2])
            .implies(is_present(presence) & start.at_most(part[0]) & part[1].at_most(end))
    };
    let is_reached = |side: usize| {
        any_of(
            rule.parts.iter().map(|part| is_present(part[2]) & part[side].equals(rule.whole[side])),
        )
    };
    all_of(rule.parts.iter().map(is_inside))
        & is_present(presence).implies(is_reached(0) & is_reached(1))
}

fn exact_cover(rule: &ExactCoverRule) -> Condition {
    let items = rule.entries.chunk_by(|a, b| a.0 == b.0);
    let held = items.clone().filter(|entries| entries[0].0 < rule.primary).count();
    let rows = items.map(|entries| {
        let chosen = sum(entries.iter().map(|entry| rule.chosen[entry.1]));
        if entries[0].0 < rule.primary { chosen.equals(1) } else { chosen.at_most(1) }
    });
    if held < rule.primary { Fact::FALSE.into() } else { all_of(rows) }
}

/// FlatZinc has a Boolean for each vertex and for each edge. A loop is connected, with degrees of two.
fn subgraph(rule: &SubgraphRule, model: &mut Model) -> Condition {
    let links = rule.graph.edges();
    let edges = rule.edges.clone().unwrap_or_else(|| {
        let is_chosen =
            |vertex: usize| is_present(rule.vertices.as_ref().expect("one list is given")[vertex]);
        links.iter().map(|&(from, to)| model.define(is_chosen(from) & is_chosen(to))).collect()
    });
    let mut arcs = vec![[Vec::new(), Vec::new()]; rule.graph.vertex_count()];
    for (&(from, to), &edge) in links.iter().zip(&edges) {
        arcs[from][0].push(edge);
        arcs[to][1].push(edge);
    }
    let vertices = rule.vertices.clone().unwrap_or_else(|| {
        arcs.iter()
            .map(|both| model.define(any_of(both.concat().into_iter().map(is_present))))
            .collect()
    });
    let is_passed = |([exits, entries], &vertex): (&[Vec<IntVar>; 2], &IntVar)| match rule
        .graph
        .is_directed()
    {
        true => sum(exits).equals(vertex) & sum(entries).equals(vertex),
        false => (sum(exits) + sum(entries)).equals(2 * vertex),
    };
    let (shape, degrees) = match rule.shape {
        Shape::Loop => (
            Shape::Connected,
            sum(&edges).at_least(1) & all_of(arcs.iter().zip(&vertices).map(is_passed)),
        ),
        shape => (shape, Fact::TRUE.into()),
    };
    let (vertices, edges) = (Some(vertices), Some(edges));
    Constraint::from_rule(SubgraphRule { shape, vertices, edges, ..rule.clone() }) & degrees
}

/// Each stop's place along its route rules out a cycle that misses the depot. Routes are never
/// reified, so these new variables are always defined.
fn routes(rule: &RoutesRule, model: &mut Model) -> Condition {
    let RoutesRule { next, previous, vehicles, visited } = rule;
    let stops = next.len() - 1;
    let places = [vec![0.into()], model.ints(stops, 1..=stops as i64)].concat();
    let leads_back = |there: &[IntVar], back: &[IntVar], stop: usize| {
        there[stop].is(0) | lookup(back, there[stop]).equals(stop as i64)
    };
    let links = (1..=stops).map(|stop| {
        let follows = (lookup(&places, previous[stop]) + 1).equals(places[stop]);
        let is_skipped = next[stop].is(stop as i64);
        let is_placed = match visited.get(stop) {
            Some(visited) => {
                visited.is(0).iff(is_skipped) & (follows | (is_skipped & places[stop].is(1)))
            }
            None => follows,
        };
        leads_back(next, previous, stop) & leads_back(previous, next, stop) & is_placed
    });
    all_of(links) & sum(previous[1..].iter().map(|link| link.is(0))).equals(vehicles)
}

fn accumulation(rule: &AccumulationRule) -> Condition {
    all_of((1..rule.next.len()).map(|stop| {
        let (from, level, (low, high)) =
            (rule.previous[stop], rule.levels[stop], rule.limits[stop]);
        let arrival =
            lookup(&rule.levels, from) + lookup(rule.steps.iter().map(|row| row[stop]), from);
        let comes_home = (Sum::from(level) + rule.steps[stop][0]).at_most(rule.limits[0].1);
        arrival.clone().at_most(level)
            & (arrival.at_least(level) | level.is(low))
            & level.at_most(high)
            & from.is(stop as i64).implies(level.is(low))
            & rule.next[stop].is(0).implies(comes_home)
    }))
}

fn travel(TravelRule { next, previous, costs, total }: &TravelRule) -> Condition {
    let stops = 1..next.len();
    let arcs =
        stops.map(|stop| lookup(&costs[stop], next[stop]) + previous[stop].is(0) * costs[0][stop]);
    sum(arcs).equals(total)
}
