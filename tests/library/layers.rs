//! The library's folders depend one way, as docs/architecture.md says.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 13] = [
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

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn a_folder_uses_only_those_before_it() {
    for (position, layer) in LAYERS.iter().enumerate() {
        let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
        for file in files
            .iter()
            .filter(|file| !file.iter().any(|part| part == "tests" || part == "tests.rs"))
        {
            let text = std::fs::read_to_string(file).unwrap();
            let code = text.split("mod tests {").next().unwrap();
            for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
                let later = LAYERS[position + 1..]
                    .iter()
                    .find(|later| line.contains(&format!("crate::{later}")));
                assert_eq!(later, None, "{}: {line}", file.display());
            }
        }
    }
}
