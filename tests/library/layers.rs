//! The folders depend one way, as docs/architecture.md says, and no files import each other.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use super::imports::{tokens, uses};

/// The engine's files and folders in `src/`. Each uses only those before it.
const ENGINE: &[&str] = &[
    "error",
    "random",
    "var",
    "fact",
    "store",
    "propagation",
    "typed",
    "constraints",
    "model",
    "packed",
    "search",
    "solver",
    "testing",
];

/// What is built on the engine, in the same kind of order.
const FRONT_ENDS: &[&str] = &["files", "flatzinc", "puzzle", "trace", "cli", "problems", "lib"];

/// The private parts of the engine that FlatZinc may use, to build rule values and presolve them.
const OPEN_TO_FLATZINC: &[&str] = &["var", "fact", "store", "propagation", "constraints", "model"];

/// The folders whose files still import each other. Take one off the list once it is untied.
const TANGLED: &[&str] =
    &["src/packed/lanes", "src/propagation", "src/solver", "src/store", "src/testing"];

fn layer(file: &Path) -> usize {
    let top = Path::new(file.strip_prefix("src").unwrap_or(file).iter().next().unwrap());
    let position =
        ENGINE.iter().chain(FRONT_ENDS).position(|&name| top.file_stem().unwrap() == name);
    position.unwrap_or_else(|| panic!("{} is in no layer", file.display()))
}

#[test]
fn a_folder_uses_only_those_before_it() {
    for (file, used) in uses() {
        let later = used.iter().find(|used| layer(used) > layer(&file));
        assert_eq!(later, None, "used by {}", file.display());
    }
}

#[test]
fn the_front_ends_name_the_engine_as_another_crate_would() {
    // FlatZinc is translated to the engine's private rule values, so it is left out.
    for file in uses().keys().filter(|&file| layer(file) > layer(Path::new("flatzinc"))) {
        for path in tokens(file).windows(4).filter(|path| path[1] == "::") {
            let is_allowed = match path[0].as_str() {
                "crate"
                    if file.starts_with("src/flatzinc")
                        && OPEN_TO_FLATZINC.contains(&&*path[2]) =>
                {
                    true
                }
                "crate" => FRONT_ENDS.contains(&&*path[2]),
                "csp" => !ENGINE.contains(&&*path[2]) || path[3] != "::",
                _ => true,
            };
            assert!(is_allowed, "{}: {}", file.display(), path.concat());
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let uses = uses();
    let (main, run) = (Path::new("src/cli/mod.rs"), Path::new("src/cli/run.rs"));
    assert!(uses[main].contains(run) && uses[run].contains(Path::new("src/puzzle/problem.rs")));
    let shortest_circle = |start: &PathBuf| {
        let (mut user, mut queue) = (BTreeMap::new(), VecDeque::from([start]));
        while let Some(file) = queue.pop_front() {
            for used in &uses[file] {
                user.entry(used).or_insert_with(|| {
                    queue.push_back(used);
                    file
                });
            }
        }
        let users = std::iter::successors(Some(*user.get(start)?), |&file| Some(user[file]));
        let others = users.take_while(|&file| file != start).map(|file| file.display().to_string());
        Some(format!(
            "{} is used by {}",
            start.display(),
            others.collect::<Vec<_>>().join(", and that by ")
        ))
    };
    let is_checked = |file: &&PathBuf| !TANGLED.iter().any(|folder| file.starts_with(folder));
    let circles: Vec<String> = uses.keys().filter(is_checked).filter_map(shortest_circle).collect();
    assert!(
        circles.is_empty(),
        "each of these uses the last file on its line:\n{}",
        circles.join("\n")
    );
}
