//! A trace as one web page that needs no network. `page/trace.js` reads what is written here.

use std::collections::HashMap;

use serde::Serialize;

use super::claim::{Claim, sign};
use super::variables::Vocabulary;
use super::{Diagram, Kind, Step, Threat, Trace, Variable};
use crate::puzzle::Decimal;

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// Each comes after those that it imports, so that they can be joined into one.
const MODULES: [&str; 15] = [
    include_str!("page/dom.js"),
    include_str!("page/trace.js"),
    include_str!("page/marks.js"),
    include_str!("page/why.js"),
    include_str!("page/boards.js"),
    include_str!("page/sheet.js"),
    include_str!("page/graphs.js"),
    include_str!("page/gantt.js"),
    include_str!("page/list.js"),
    include_str!("page/tree.js"),
    include_str!("page/trail.js"),
    include_str!("page/lessons.js"),
    include_str!("page/focus.js"),
    include_str!("page/memory.js"),
    include_str!("page/main.js"),
];

#[derive(Serialize)]
struct Data<'a> {
    title: &'a str,
    ending: String,
    learns: bool,
    diagram: Option<&'a Diagram>,
    variables: &'a [Variable],
    own: usize,
    vocabularies: &'a [Vocabulary],
    /// Each variable's position among those.
    vocabulary: Vec<Option<usize>>,
    lengths: &'a [Vec<Option<Decimal>>],
    rules: &'a [String],
    /// Sentences repeat, so steps refer to them by position.
    texts: Vec<&'a str>,
    steps: Vec<PackedStep<'a>>,
}

/// The fields that every `Step` in `page/trace.js` has, in their order there, and then the rest.
#[derive(Serialize)]
struct PackedStep<'a>(
    Kind,
    usize,
    usize,
    usize,
    Option<usize>,
    Option<usize>,
    Option<[usize; 2]>,
    &'a [usize],
    Vec<(usize, i64, i64, Option<usize>)>,
    Extras,
);

type PackedClaim = (usize, &'static str, i64);

#[derive(Serialize)]
struct Extras {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    threats: Vec<(usize, i64, usize, Option<usize>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    facts: Vec<(usize, Option<PackedClaim>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lessons: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    standing: Option<(usize, (i64, i64))>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    broken: Option<usize>,
}

/// The page. The title, like all the puzzle's text, reaches it only as data.
pub fn page(trace: &Trace, title: &str) -> String {
    let data =
        serde_json::to_string(&data(trace, title)).expect("the data has only strings as keys");
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // Without a `<`, no text can end the element that holds it. It goes in last, and is not searched.
    TEMPLATE.replacen("{{style}}", STYLE, 1).replacen("{{script}}", &script, 1).replacen(
        "{{data}}",
        &data.replace('<', "\\u003c"),
        1,
    )
}

fn data<'a>(trace: &'a Trace, title: &'a str) -> Data<'a> {
    let (mut texts, mut positions) = (Vec::new(), HashMap::new());
    let mut text = |text: &'a str| {
        *positions.entry(text).or_insert_with(|| {
            texts.push(text);
            texts.len() - 1
        })
    };
    let pack = |step: &'a Step| {
        let (first, is_givens) = (&step.events[0], step.kind() == Kind::Given);
        let threat = |Threat { by, loss }: &Threat| (loss.variable, loss.from, *by, loss.rule);
        let claim = |claim: Claim| (claim.variable, sign(claim.relation), claim.value);
        let bounds = step.events.last().and_then(|event| event.bounds);
        let extras = Extras {
            threats: step.threats.iter().map(threat).collect(),
            facts: step.facts().iter().map(|it| (text(&it.text), it.claim.map(claim))).collect(),
            lessons: step.lessons(),
            standing: step.standing.as_deref().map(&mut text).zip(bounds),
            failure: step.failure().map(|event| text(&event.text)),
            broken: step.failure().and_then(|event| event.rule),
        };
        PackedStep(
            step.kind(),
            text(&step.sentence),
            text(if is_givens { &step.sentence } else { &first.text }),
            step.depth,
            step.beneath,
            first.variable.filter(|_| !is_givens),
            step.label.as_ref().map(|(name, value)| [text(name), text(value)]),
            &step.placed,
            step.losses().map(|loss| (loss.variable, loss.from, loss.to, loss.rule)).collect(),
            extras,
        )
    };
    let steps = trace.steps.iter().map(pack).collect();
    let Trace { diagram, variables, rules, .. } = trace;
    Data {
        title,
        ending: trace.ending(),
        diagram: diagram.as_ref(),
        learns: trace.is_learning,
        variables: &variables.all,
        own: variables.own,
        vocabularies: &variables.vocabularies,
        vocabulary: variables.all.iter().map(|variable| variable.vocabulary).collect(),
        lengths: &variables.lengths,
        rules,
        texts,
        steps,
    }
}
