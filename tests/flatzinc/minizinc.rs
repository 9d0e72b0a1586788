//! The installed solver, driven by MiniZinc itself.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::CSP;

/// A home folder, with a space in its name, in which the solver is installed.
pub fn installed() -> TempDir {
    let home = tempfile::Builder::new().prefix("a home").tempdir().unwrap();
    let mut install = Command::new(CSP);
    install.args(["minizinc", "install"]).env("HOME", home.path()).env("APPDATA", home.path());
    assert!(install.output().unwrap().status.success());
    home
}

/// The folder that holds the configuration and the library.
pub fn solvers(home: &TempDir) -> PathBuf {
    home.path().join(".minizinc/solvers")
}

/// What MiniZinc prints for `model`, on standard output and on standard error.
fn minizinc(home: &TempDir, flags: &[&str], model: &str) -> [String; 2] {
    let file = home.path().join("model.mzn");
    fs::write(&file, format!("include \"globals.mzn\";\n{model}")).unwrap();
    let mut command = Command::new("minizinc");
    let output =
        command.args(["--solver", "csp"]).args(flags).arg(file).env("HOME", home.path()).output();
    let output = output.unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn installing_writes_the_configuration_and_the_whole_library() {
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().join("new/solvers");
    assert!(
        Command::new(CSP)
            .args(["minizinc", "install"])
            .arg(&target)
            .output()
            .unwrap()
            .status
            .success()
    );
    let configuration: Value =
        serde_json::from_slice(&fs::read(target.join("csp.msc")).unwrap()).unwrap();
    assert_eq!(configuration["executable"], json!(fs::canonicalize(CSP).unwrap()));
    let library = target.join(configuration["mznlib"].as_str().unwrap());
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/flatzinc/library");
    for file in fs::read_dir(source).unwrap().map(Result::unwrap) {
        assert_eq!(
            fs::read(library.join(file.file_name())).unwrap(),
            fs::read(file.path()).unwrap()
        );
    }
}

#[test]
#[ignore = "needs minizinc"]
fn set_variables_work() {
    let home = installed();
    let model = "var set of 1..4: s; constraint card(s) = 2 /\\ 1 in s;
        solve :: set_search([s], input_order, indomain_min, complete) maximize sum(i in s)(i);";
    assert_eq!(minizinc(&home, &[], model), ["s = {1,4};\n----------\n==========\n", ""]);
}

#[test]
fn the_program_takes_minizincs_flags_with_or_without_its_command() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("model.fzn");
    fs::write(&file, "var 1..1: x :: output_var; solve satisfy;").unwrap();
    for (words, expected) in [
        (&[][..], "x = 1;\n----------\n"),
        (&["-f", "-f", "-p", "2", "-p", "1", "-a"], "x = 1;\n----------\n==========\n"),
        (&["fzn", "-f", "-f"], "x = 1;\n----------\n"),
        (&["fzn", "--count"], "1\n"),
    ] {
        let output = Command::new(CSP).args(words).arg(&file).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), expected, "{words:?}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn minizinc_shows_a_count_and_an_unbounded_objective() {
    let home = installed();
    for flags in
        [&["--count"][..], &["--fzn-flags", "--count"], &["--count", "-f", "--fzn-flags", "-f"]]
    {
        let count = "%%%mzn-stat: nSolutions=3\n%%%mzn-stat-end\n==========\n";
        assert_eq!(minizinc(&home, flags, "var 1..3: x;"), [count, ""]);
    }
    let model = "var int: x; constraint x > 0; solve maximize x;";
    assert_eq!(minizinc(&home, &[], model), ["=====UNBOUNDED=====\n", ""]);
}

#[test]
#[ignore = "needs minizinc"]
fn floats_work_where_integers_determine_them() {
    let home = installed();
    let model = "array[1..3] of float: price = [0.1, 2.35, 1.1]; array[1..3] of var 0..5: n;
        var float: total :: add_to_output = sum(i in 1..3)(price[i] * n[i]);
        constraint total <= 10.0 /\\ n[1] / 3 >= 1 /\\ price[n[2]] > 2;
        solve maximize total - if n[1] > 3 then n[1] / 2 elseif n[3] > 3 then 0.25 else 0.0 endif;";
    assert_eq!(minizinc(&home, &[], model), ["total = 9.4;\n----------\n==========\n", ""]);
    let [_, error] = minizinc(&home, &[], "var 0.0..1.0: f; solve maximize f;");
    assert!(error.contains("use `div` to divide integers, or scale"), "{error}");
}

#[test]
#[ignore = "needs minizinc"]
fn sets_are_ordered_as_their_sorted_lists() {
    let home = installed();
    for sizes in ["card(a) = 2 /\\ card(b) = 2", "card(a) = 1 /\\ card(b) = 2", "true"] {
        let model = format!(
            "var set of 1..4: a; var set of {{0, 2, 3}}: b; var bool: less; var bool: more;
            constraint {sizes}; constraint less = (a < b) /\\ more = (a >= b);
            output [show(fix(less) = (fix(a) < fix(b)) /\\ fix(more) != fix(less))];"
        );
        let [output, errors] = minizinc(&home, &["-a", "--non-unique"], &model);
        assert!(output.matches("true").count() >= 12 && !output.contains("false"), "{errors}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn minizinc_passes_an_explanation_on() {
    let model = r#"array[1..3] of var 1..5: x;
        constraint :: "apart" all_different(x);
        constraint forall(i in 1..3)((x[i] <= 2) :: "early \(i)");
        constraint :: "ordered" x[1] <= x[2];"#;
    let [out, _] = minizinc(&installed(), &["--explain", "-g"], model);
    let names = Vec::from_iter(out.lines().filter_map(|line| line.strip_prefix("%   ")));
    assert!(out.contains("=====UNSATISFIABLE====="), "{out}");
    assert!(names.contains(&"apart") && names.contains(&"early 3"), "{out}");
}
