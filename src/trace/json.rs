//! A trace's events as JSON Lines. Scripts depend on them: fields may be added, but never changed.

use serde::Serialize;

use super::event::Phrase;
use super::{Event, Kind, Loss, Trace, Variable};

#[derive(Serialize)]
struct EventRecord<'a> {
    #[serde(rename = "type")]
    kind: Kind,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    variable: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    helper: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<&'a [i64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objective: Option<i64>,
    step: usize,
    depth: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    variables: Option<&'a [Variable]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    helpers: &'a [Variable],
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<Removed<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed_from_helpers: Vec<Removed<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<(i64, i64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lesson: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    backjump: Option<usize>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    facts: &'a [Phrase],
}

#[derive(Serialize)]
struct Removed<'a> {
    variable: usize,
    from: i64,
    to: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
}

/// A line for each event, with its line break.
pub fn lines(trace: &Trace) -> impl Iterator<Item = String> {
    trace.steps.iter().enumerate().flat_map(move |(number, step)| {
        step.events.iter().map(move |event| {
            let line = record(trace, event, number);
            serde_json::to_string(&line).expect("a line has only strings as keys") + "\n"
        })
    })
}

fn record<'a>(trace: &'a Trace, event: &'a Event, step: usize) -> EventRecord<'a> {
    let (own, helpers) = trace.variables.all.split_at(trace.variables.own);
    let name = |rule: Option<usize>| rule.map(|rule| trace.rules[rule].as_str());
    let removal = |&Loss { variable, from, to, rule }: &Loss| Removed {
        variable,
        from,
        to,
        rule: name(rule),
    };
    let (removed, removed_from_helpers) =
        event.removed.iter().map(removal).partition(|removal| removal.variable < own.len());
    let is_start = event.kind == Kind::Start;
    EventRecord {
        kind: event.kind,
        text: &event.text,
        variable: event.variable.filter(|&at| at < own.len()),
        helper: event.variable.filter(|&at| at >= own.len()),
        values: event.values.as_deref(),
        objective: event.objective,
        step,
        depth: trace.steps[step].depth,
        variables: is_start.then_some(own),
        helpers: if is_start { helpers } else { &[] },
        rule: name(event.rule),
        removed,
        removed_from_helpers,
        bounds: event.bounds,
        lesson: event.lesson,
        backjump: event.backjump,
        facts: &event.facts,
    }
}
