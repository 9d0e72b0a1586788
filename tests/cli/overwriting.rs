//! No output is written over an input or over another output, however the two are named, nor over
//! a file of another kind.

use std::fs;
use std::process::Command;

const GRAPH: &str = "p edge 2 1\ne 1 2\n";

/// Runs a shell's command line in a new folder. Gives its status, its errors and the folder.
fn shell(line: &str) -> (i32, String, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("graph"), GRAPH).unwrap();
    let links = "ln graph hard; ln -s graph soft; ln -s new dangling; ln -s . here";
    let script = format!("{links}; cp graph saved.lock; \"$0\" {line}");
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
    for name in ["new", "./new", "dangling", "here/new", "new.lock"] {
        lines.push(format!("run coloring graph --checkpoint new --svg {name}"));
    }
    lines.push("run coloring saved.lock --checkpoint saved".to_owned());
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

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let commands = ["run coloring --example --svg", "trace coloring --example --html"];
    for command in commands {
        for line in [format!("{command} graph"), format!("{command} soft")] {
            let (status, errors, folder) = shell(&line);
            assert!(status == 2 && errors.contains("will not replace"), "{line}: {errors}");
            assert_eq!(fs::read_to_string(folder.path().join("graph")).unwrap(), GRAPH, "{line}");
        }
        let (status, errors, folder) =
            shell(&format!("{command} new && \"$0\" {command} dangling"));
        assert!(status == 0 && folder.path().join("dangling").is_symlink(), "{errors}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 7, "a draft is left behind");
    }
    let (status, errors, _) = shell(&format!("{} new && \"$0\" {} new", commands[0], commands[1]));
    assert!(status == 2 && errors.contains("not a page"), "{errors}");
}

#[test]
fn an_output_is_tried_before_the_search_and_written_whole() {
    for (line, expected) in [
        ("run golomb 40 --svg missing/picture", 1),
        ("run golomb 40 --svg here", 1),
        ("run langford 500 --svg picture", 2),
        ("trace golomb 40 --max-steps 1000000000 --html missing/page", 1),
    ] {
        assert_eq!(shell(line).0, expected, "{line}");
    }
    let draw = "run nqueens 8 --svg picture";
    let line = format!("{draw}; cp picture good; (ulimit -f 1; \"$0\" {draw} --place 0,5)");
    let (status, errors, folder) = shell(&line);
    assert!(status == 1 && errors.contains("cannot write picture"), "{errors}");
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(read("picture") == read("good") && fs::read_dir(&folder).unwrap().count() == 8);
}

#[test]
fn files_beside_a_checkpoint_and_in_a_solver_folder_are_left_alone() {
    for (name, command, expected) in [
        ("saved.saving", "run nqueens 6 --checkpoint saved", 0),
        ("saved.lock", "run nqueens 6 --checkpoint saved", 0),
        ("csp.msc", "minizinc install .", 2),
        ("csp-library/redefinitions.mzn", "minizinc install .", 2),
    ] {
        let line = format!("list; mkdir csp-library; cp graph {name}; \"$0\" {command}");
        let (status, errors, folder) = shell(&line);
        assert_eq!(status, expected, "{name}: {errors}");
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), GRAPH, "{name}");
        assert!(!folder.path().join("csp-library/fzn_circuit.mzn").exists());
    }
    let older = "minizinc install . && echo '% older' >>csp-library/redefinitions.mzn";
    assert_eq!(shell(&format!("{older} && \"$0\" minizinc install .")).0, 0);
}
