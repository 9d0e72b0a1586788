//! A trace as one web page that needs no network. `page/trace.js` reads what is written here.

use std::collections::HashMap;

use serde::Serialize;

use super::{Diagram, Kind, Step, Trace, Variable};

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// Each comes after those that it imports, so that they can be joined into one.
const MODULES: [&str; 7] = [
    include_str!("page/dom.js"),
    include_str!("page/trace.js"),
    include_str!("page/marks.js"),
    include_str!("page/boards.js"),
    include_str!("page/tree.js"),
    include_str!("page/trail.js"),
    include_str!("page/main.js"),
];

#[derive(Serialize)]
struct Data<'a> {
    title: &'a str,
    ending: String,
    diagram: Option<&'a Diagram>,
    variables: &'a [Variable],
    rules: &'a [String],
    /// Sentences repeat, so steps refer to them by position.
    texts: Vec<&'a str>,
    steps: Vec<PackedStep<'a>>,
}

/// The fields of `Step` in `page/trace.js`, in their order there.
#[derive(Serialize)]
struct PackedStep<'a>(
    Kind,
    usize,
    usize,
    usize,
    Option<usize>,
    Option<usize>,
    Option<&'a str>,
    bool,
    &'a [usize],
    Vec<(usize, i64, i64, Option<usize>)>,
);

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
        PackedStep(
            step.kind(),
            text(&step.sentence),
            text(if is_givens { &step.sentence } else { &first.text }),
            step.depth,
            step.beneath,
            first.variable.filter(|_| !is_givens),
            step.label.as_deref(),
            step.has_failed(),
            &step.placed,
            step.losses().map(|loss| (loss.variable, loss.from, loss.to, loss.rule)).collect(),
        )
    };
    let steps = trace.steps.iter().map(pack).collect();
    let Trace { diagram, variables, rules, .. } = trace;
    Data {
        title,
        ending: trace.ending(),
        diagram: diagram.as_ref(),
        variables,
        rules,
        texts,
        steps,
    }
}
