//! Finds and builds the programs that are measured.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::Program;
use crate::report;

/// A path under `target/` for a file that a suite makes.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// The program at `path`, with the words of `arguments`.
pub fn program(path: impl AsRef<Path>, arguments: &str) -> Program {
    let mut command = Command::new(path.as_ref());
    command.args(arguments.split_whitespace());
    Program::new(command)
}

/// The `csp` that Cargo has just built, with the words of `arguments`.
pub fn csp(arguments: &str) -> Program {
    program(env!("CARGO_BIN_EXE_csp"), arguments)
}

/// Compiles a C or C++ file of `benches/peers/` for this very processor, or reports why not.
pub fn build_peer(source: &str, libraries: &[&str]) -> Option<PathBuf> {
    let compiler = if source.ends_with(".c") { "cc" } else { "c++" };
    let built = scratch(source).with_extension("");
    let mut command = Command::new(compiler);
    command.args(["-O3", "-march=native", "-o"]).arg(&built);
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers").join(source));
    command.args(libraries.iter().map(|library| format!("-l{library}")));
    let reason = match command.output() {
        Ok(output) if output.status.success() => return Some(built),
        Ok(output) => {
            let errors = String::from_utf8_lossy(&output.stderr);
            errors.lines().find(|line| line.contains("error")).unwrap_or("it failed").to_owned()
        }
        Err(error) => error.to_string(),
    };
    report::skipped(source, &format!("{compiler}: {reason}"));
    None
}

/// CP-SAT with the words of `arguments`.
pub fn cp_sat(arguments: &str) -> Option<Program> {
    python_peer("ortools", "cp_sat.py", arguments)
}

/// A script of `benches/peers/` with the words of `arguments`, or a report that Python lacks its package.
pub fn python_peer(package: &str, script: &str, arguments: &str) -> Option<Program> {
    let import = Command::new("python3").args(["-c", &format!("import {package}")]).output();
    if !import.is_ok_and(|output| output.status.success()) {
        report::skipped(script, &format!("`pip install {package}` installs its solver"));
        return None;
    }
    let mut command = Command::new("python3");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers").join(script));
    command.args(arguments.split_whitespace());
    Some(Program::new(command))
}

/// Whether `name` is on the search path. Reports it if not.
pub fn installed(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(name).is_file());
    if !found {
        report::skipped(name, "not installed");
    }
    found
}
