//! The folders depend one way, as docs/architecture.md says.

use std::fs;
use std::path::{Path, PathBuf};

/// The engine's files and folders in `src/`. Each uses only those before it.
const ENGINE: &[&str] = &[
    "error",
    "random",
    "sorting",
    "count",
    "var",
    "fact",
    "store",
    "propagation",
    "automorphisms",
    "typed",
    "constraints",
    "model",
    "packed",
    "search",
    "solver",
    "moves",
    "testing",
];

/// What is built on the engine, in the same kind of order.
const FRONT_ENDS: &[&str] = &["files", "flatzinc", "puzzle", "trace", "cli"];

/// What every layer may use.
const PLUMBING: &[&str] = &["random", "sorting"];

/// The private parts of the engine that FlatZinc may use, to build rule values and presolve them.
const OPEN_TO_FLATZINC: &[&str] = &["var", "fact", "store", "propagation", "constraints", "model"];

/// The source files at `path`, a file or a folder, but for those that hold only tests.
fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        _ if path.file_stem().is_some_and(|name| name == "tests" || name == "testing") => vec![],
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then_some(path)),
    }
}

/// What follows each `crate::` in a file, outside its comments and its tests.
fn named(file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let code = text.split("mod tests {").next().unwrap().lines();
    let paths = code.flat_map(|line| line.split("//").next().unwrap().split("crate::").skip(1));
    paths.map(|path| path.chars().take_while(|c| c.is_alphanumeric()).collect()).collect()
}

#[test]
fn a_folder_uses_only_those_before_it() {
    let (layers, mut faults, mut uses) = ([ENGINE, FRONT_ENDS].concat(), Vec::new(), 0);
    for path in fs::read_dir("src").unwrap().map(|entry| entry.unwrap().path()) {
        let layer = path.file_stem().unwrap().to_str().unwrap();
        let allowed = match layers.iter().position(|&name| name == layer) {
            None if ["lib", "main"].contains(&layer) => continue,
            None => panic!("{layer} is in no layer"),
            Some(at) if at < ENGINE.len() => layers[..=at].to_vec(),
            // The front ends name the engine as another crate would, by `csp::`.
            Some(at) if layer == "flatzinc" => {
                [PLUMBING, OPEN_TO_FLATZINC, &layers[ENGINE.len()..=at]].concat()
            }
            Some(at) => [PLUMBING, &layers[ENGINE.len()..=at]].concat(),
        };
        for file in sources(path.clone()) {
            for name in named(&file).into_iter().filter(|name| layers.contains(&&**name)) {
                uses += 1;
                faults.extend((!allowed.contains(&&*name)).then(|| (file.clone(), name)));
            }
        }
    }
    assert!(faults.is_empty() && uses > 100, "{faults:#?}");
}
