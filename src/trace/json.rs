//! A trace's events as JSON Lines. Scripts depend on them: fields may be added, but never changed.

use serde::Serialize;

use super::{Event, Kind, Loss, Trace, Variable};

#[derive(Serialize)]
struct EventRecord<'a> {
    #[serde(flatten)]
    event: &'a Event,
    step: usize,
    depth: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    variables: Option<&'a [Variable]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<Removed<'a>>,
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
    let name = |rule: Option<usize>| rule.map(|rule| trace.rules[rule].as_str());
    let removed = move |&Loss { variable, from, to, rule }: &Loss| Removed {
        variable,
        from,
        to,
        rule: name(rule),
    };
    trace.steps.iter().enumerate().flat_map(move |(number, step)| {
        step.events.iter().map(move |event| {
            let line = EventRecord {
                event,
                step: number,
                depth: step.depth,
                variables: (event.kind == Kind::Start).then_some(&trace.variables[..]),
                rule: name(event.rule),
                removed: event.removed.iter().map(removed).collect(),
            };
            serde_json::to_string(&line).expect("a line has only strings as keys") + "\n"
        })
    })
}
