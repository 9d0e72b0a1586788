//! No output is written over an input or over another output, however the two are named.

use std::fs;
use std::process::Command;

const GRAPH: &str = "p edge 2 1\ne 1 2\n";

/// Runs a shell's command line in a new folder. Gives its status, its errors and the folder.
fn shell(line: &str) -> (i32, String, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("graph"), GRAPH).unwrap();
    let links = "ln graph hard; ln -s graph soft; ln -s new dangling; ln -s . here";
    let script = format!("{links}; cp graph saved.saving; \"$0\" {line}");
    let mut shell = Command::new("sh");
    let ran = shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_csp")])
        .current_dir(&folder)
        .output()
        .unwrap();
    (ran.status.code().unwrap(), String::from_utf8(ran.stderr).unwrap(), folder)
}

#[test]
fn a_file_in_two_roles_is_refused_and_left_alone() {
    let mut lines = Vec::new();
    for name in ["graph", "./graph", "hard", "soft", "here/graph"] {
        for command in ["run coloring --svg", "run coloring --checkpoint", "trace coloring --html"]
        {
            lines.extend([format!("{command} {name} graph"), format!("{command} {name} <graph")]);
        }
        lines.extend(
            ["run coloring", "trace coloring", "merge"]
                .map(|verb| format!("{verb} graph >>{name}")),
        );
    }
    for name in ["new", "./new", "dangling", "here/new", "new.lock", "new.saving"] {
        lines.push(format!("run coloring graph --checkpoint new --svg {name}"));
    }
    lines.push("run coloring saved.saving --checkpoint saved".to_owned());
    lines.push("run coloring --example --checkpoint graph >>hard".to_owned());
    lines.push("run coloring --example --svg graph >>hard".to_owned());
    for line in lines {
        let (status, errors, folder) = shell(&line);
        assert!(status == 2 && errors.contains("would overwrite"), "{line}: {errors}");
        assert_eq!(fs::read_to_string(folder.path().join("graph")).unwrap(), GRAPH, "{line}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 6, "{line}");
    }
}

#[test]
fn different_files_and_shared_devices_are_allowed() {
    for line in [
        "run coloring graph --svg picture --checkpoint new >answer 2>&1",
        "run coloring graph --svg /dev/null >/dev/null",
        "run coloring graph --svg /dev/stdout",
        "trace coloring graph --html /dev/stdout >page",
        "run nqueens 8 --svg 8",
    ] {
        let (status, errors, _) = shell(line);
        assert_eq!(status, 0, "{line}: {errors}");
    }
}
