//! The puzzles that read files. Each answer is checked by code that shares nothing with the models.

mod coloring;
mod exactcover;
mod flexshop;
mod jobshop;
mod nonogram;
mod pencil;
mod tsp;

use crate::common::random::Random;
use crate::common::{Ran, words};

/// Runs `csp run ARGUMENTS` on one thread, with `text` as its input.
fn run(arguments: &str, text: &str) -> Ran {
    words(&format!("run {arguments} --threads 1")).stdin(text).run()
}

/// Each input and what the program makes of it, for one snapshot.
fn transcripts(arguments: &str, texts: &[&str]) -> String {
    let shown = |text: &&str| format!("< {text:?}\n{}", run(arguments, text).transcript());
    texts.iter().map(shown).collect()
}

/// The picture of an input's solution.
fn picture(problem: &str, text: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("picture.svg");
    let arguments = ["run", problem, "--threads", "1", "--svg", file.to_str().unwrap()];
    crate::common::csp(&arguments).stdin(text).run().answer();
    std::fs::read_to_string(file).unwrap()
}

/// Checks that `text` gives the same answer as other programs and people would write it.
#[track_caller]
fn assert_spellings_agree(arguments: &str, text: &str, title: &str) {
    let clean = run(arguments, text).answer();
    let spellings = [
        text.replace(' ', "\t"),
        text.replace(' ', ","),
        text.replace(' ', "; "),
        text.replace('\n', "  \r\n\r\n"),
        format!("\u{feff}{title}\n\n{text}"),
    ];
    for spelling in spellings {
        assert_eq!(run(arguments, &spelling).answer(), clean, "{spelling}");
    }
    let wide: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(words(&format!("run {arguments} --threads 1")).stdin(wide).run().answer(), clean);
}

fn spaced(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// The objective of a proved optimum and the values of the last solution, unless there is none.
fn optimum(problem: &str, text: &str) -> Option<(i64, Vec<i64>)> {
    let ran = run(&format!("{problem} --json"), text);
    let values = ran.values().pop();
    assert_eq!(ran.result()["status"], if values.is_some() { "optimal" } else { "unsatisfiable" });
    values.map(|values| (ran.result()["objective"].as_i64().unwrap(), values))
}
