//! Finds which source files use which, by following each path to the file that defines its item.
//!
//! A `pub use` alone is no use: it only passes a name on. Tests are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A path such as `crate::store::Store`, in segments.
type Segments = Vec<String>;

const ITEM_KEYWORDS: [&str; 7] = ["struct", "enum", "trait", "type", "const", "static", "fn"];

#[derive(Default)]
struct Module {
    /// Its path from the package's folder.
    file: PathBuf,
    defined: BTreeSet<String>,
    /// Each name that a `use` brings in, and its path. A glob is called `*`.
    imported: Vec<(String, Segments)>,
    /// The paths that the file itself needs.
    mentioned: BTreeSet<Segments>,
}

/// The library's modules by their paths, with the puzzles under `problems`.
struct Modules(BTreeMap<Segments, Module>);

/// For each file, the other files that it uses.
pub fn uses() -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
    let mut modules = Modules(BTreeMap::new());
    modules.load(Vec::new(), "src/lib.rs".into());
    modules.load(vec!["problems".into()], "problems/mod.rs".into());
    let used = |(name, module): (&Segments, &Module)| {
        let homes = module.mentioned.iter().filter_map(|path| modules.home(name, path, 0));
        let files = homes.filter(|home| home != name).map(|home| modules.0[&home].file.clone());
        (module.file.clone(), files.collect())
    };
    modules.0.iter().map(used).collect()
}

/// The words and signs of a file, without its comments, its literals and its tests.
pub fn tokens(file: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
    let (mut rest, mut tokens) = (text.as_str(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let through =
            |start: usize, end: &str| rest[start..].find(end).unwrap() + start + end.len();
        let (length, is_kept) = match first {
            '/' if rest.starts_with("//") => (through(0, "\n"), false),
            'r' if rest.starts_with("r#\"") => (through(3, "\"#"), false),
            '"' => (string_length(rest), false),
            '\'' if rest.starts_with("'\\") => (through(3, "'"), false),
            '\'' if rest.chars().nth(2) == Some('\'') => (through(1, "'"), false),
            ':' if rest.starts_with("::") => (2, true),
            _ if is_word(first) => (rest.find(|next| !is_word(next)).unwrap(), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(is_kept.then(|| rest[..length].to_owned()));
        rest = &rest[length..];
    }
    without_tests(tokens)
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    let is_end = |character| {
        let is_end = character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_end
    };
    text.find(is_end).unwrap() + 1
}

/// Drops each module and import that is under `cfg(test)`.
fn without_tests(mut tokens: Vec<String>) -> Vec<String> {
    let mut start = 0;
    while start + 5 < tokens.len() {
        let rest = &tokens[start..];
        let is_test =
            rest[..4] == ["cfg", "(", "test", ")"] || rest[..5] == ["cfg", "(", "all", "(", "test"];
        let mut head = rest.iter().take_while(|token| !matches!(token.as_str(), ";" | "{"));
        if is_test && head.any(|token| token == "mod" || token == "use") {
            let mut depth = 0;
            let is_end = |token: &String| {
                depth += i32::from(token == "{") - i32::from(token == "}");
                depth == 0 && matches!(token.as_str(), ";" | "}")
            };
            let length = rest.iter().position(is_end).unwrap();
            tokens.drain(start..=start + length);
        }
        start += 1;
    }
    tokens
}

impl Modules {
    fn load(&mut self, name: Segments, file: PathBuf) {
        let tokens = tokens(&file);
        let word = |at: usize| tokens.get(at).map_or("", String::as_str);
        let mut module = Module { file: file.clone(), ..Module::default() };
        let (mut at, mut depth) = (0, 0);
        while at < tokens.len() {
            let (start, before) = (at, word(at.wrapping_sub(1)));
            match word(at) {
                "{" => depth += 1,
                "}" => depth -= 1,
                "mod" if word(at + 2) == ";" => {
                    let child = word(at + 1);
                    self.load([&name[..], &[child.to_owned()]].concat(), child_file(&file, child));
                }
                "use" if word(at + 1) != "<" => {
                    let (mut imported, is_passed_on) = (Vec::new(), matches!(before, "pub" | ")"));
                    at = use_tree(&tokens, at + 1, Vec::new(), &mut imported);
                    let needed = imported.iter().filter(|(name, _)| !is_passed_on && name != "*");
                    module.mentioned.extend(needed.map(|(_, path)| path.clone()));
                    module.imported.extend(imported);
                }
                item if ITEM_KEYWORDS.contains(&before) && word(at.wrapping_sub(2)) != "'" => {
                    module.defined.extend((depth == 0).then(|| item.to_owned()));
                }
                first if before != "." && first.starts_with(char::is_alphabetic) => {
                    while word(at + 1) == "::" && word(at + 2).starts_with(char::is_alphabetic) {
                        at += 2;
                    }
                    // A lone word in lower case that is not called is a local variable.
                    if at > start || first.starts_with(char::is_uppercase) || word(at + 1) == "(" {
                        module
                            .mentioned
                            .insert(tokens[start..=at].iter().step_by(2).cloned().collect());
                    }
                }
                _ => {}
            }
            at += 1;
        }
        self.0.insert(name, module);
    }

    /// The module that defines the item at `path`, as seen from `scope` after so many imports.
    fn home(&self, scope: &[String], path: &[String], hops: usize) -> Option<Segments> {
        /// Globs may import each other for ever. No real name is passed on this many times.
        const MOST_HOPS: usize = 6;
        let (first, rest) = path.split_first().filter(|_| hops < MOST_HOPS)?;
        let (module, child) = (&self.0[scope], [scope, &path[..1]].concat());
        match first.as_str() {
            "crate" | "csp" => return self.home(&[], rest, hops),
            "self" => return self.home(scope, rest, hops),
            "super" => return self.home(scope.split_last()?.1, rest, hops),
            _ if !rest.is_empty() && self.0.contains_key(&child) => {
                return self.home(&child, rest, hops);
            }
            _ if module.defined.contains(first) => return Some(scope.to_vec()),
            _ => {}
        }
        let follow = |(name, source): &(String, Segments)| match name.as_str() {
            "*" if source[0] != *first || rest.is_empty() => {
                self.home(scope, &[source, path].concat(), hops + 1)
            }
            _ if name == first => self.home(scope, &[source, rest].concat(), hops + 1),
            _ => None,
        };
        module.imported.iter().find_map(follow)
    }
}

fn child_file(parent: &Path, child: &str) -> PathBuf {
    let is_root = parent.ends_with("mod.rs") || parent.ends_with("lib.rs");
    let path =
        if is_root { parent.with_file_name(child) } else { parent.with_extension("").join(child) };
    let folder = path.join("mod.rs");
    if Path::new(env!("CARGO_MANIFEST_DIR")).join(&folder).exists() {
        folder
    } else {
        path.with_extension("rs")
    }
}

/// Adds what the `use` tree at `at` imports, and gives the position after the tree.
fn use_tree(
    tokens: &[String],
    mut at: usize,
    mut path: Segments,
    imported: &mut Vec<(String, Segments)>,
) -> usize {
    while tokens[at + 1] == "::" {
        path.push(tokens[at].clone());
        at += 2;
    }
    if tokens[at] == "{" {
        while tokens[at] != "}" {
            at += 1;
            if tokens[at] != "}" {
                at = use_tree(tokens, at, path.clone(), imported);
            }
        }
        return at + 1;
    }
    let last = &tokens[at];
    path.extend((last != "*" && last != "self").then(|| last.clone()));
    let (name, length) = match last.as_str() {
        _ if tokens[at + 1] == "as" => (&tokens[at + 2], 3),
        "*" => (last, 1),
        _ => (path.last().unwrap(), 1),
    };
    imported.push((name.clone(), path.clone()));
    at + length
}
