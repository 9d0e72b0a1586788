//! The examples at the foot of the help. They are made from the problems that the program has.

use std::path::Path;

use super::output::columns;
use crate::puzzle::{Entry, Source, joined};

/// The name by which the program was started.
pub fn program() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_stem().map_or("csp".into(), |name| name.to_string_lossy().into_owned())
}

/// The examples of `csp` and of `csp run`.
pub fn run(problems: &[Entry]) -> String {
    let mut rows = Vec::new();
    if let Some(first) = problems.first() {
        rows.push((format!("run {}", example(first)), "solve a small example"));
        rows.push((format!("run {} --first --json", example(first)), "one solution, as JSON"));
        rows.push((format!("run {} --help", first.name), "a problem's input and options"));
    }
    if let Some(entry) = problems.iter().find(|entry| matches!(entry.source, Source::File { .. })) {
        rows.push((format!("run {} puzzles.txt", entry.name), "solve what a file holds"));
        rows.push((format!("run {} --example", entry.name), "try a problem's built-in example"));
    }
    rows.push(("minizinc install".to_owned(), "then: minizinc --solver csp model.mzn"));
    examples(&rows)
}

/// The examples of `csp trace`.
pub fn trace(problems: &[Entry]) -> String {
    let Some(first) = problems.first().map(example) else { return String::new() };
    examples(&[
        (format!("trace {first} --first"), "print each step with its board"),
        (format!("trace {first} --step"), "move forward and back by key"),
        (format!("trace {first} --html search.html"), "save a page that plays the search"),
    ])
}

/// The example of one problem, under the command `verb`.
pub fn problem(verb: &str, entry: &Entry) -> String {
    let command = format!("Example:\n  {} {verb} {}", program(), example(entry));
    match entry.source {
        Source::Text { .. } => command,
        Source::File { .. } => {
            let file = joined(entry.example.trim_end().lines(), "\n  ");
            format!("{command}\n\nreads this file:\n  {file}")
        }
    }
}

/// The words that choose a problem and its example.
fn example(entry: &Entry) -> String {
    let (name, example) = (entry.name, entry.example.trim_end());
    match entry.source {
        Source::Text { .. } if example.contains(' ') => format!("{name} \"{example}\""),
        Source::Text { .. } => format!("{name} {example}"),
        Source::File { .. } => format!("{name} --example"),
    }
}

fn examples(rows: &[(String, &str)]) -> String {
    let program = program();
    let lines: Vec<_> = rows.iter().map(|(words, _)| format!("  {program} {words}")).collect();
    let table = columns(lines.iter().zip(rows).map(|(line, row)| (line.as_str(), row.1)));
    format!("Examples:\n{}", table.trim_end())
}
