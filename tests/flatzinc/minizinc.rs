//! The installed solver, driven by MiniZinc itself.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{COMPLETE, CSP, split};

/// A home folder, with a space in its name, in which the solver is installed.
fn installed() -> TempDir {
    let home = tempfile::Builder::new().prefix("a home").tempdir().unwrap();
    let mut install = Command::new(CSP);
    install.args(["minizinc", "install"]).env("HOME", home.path()).env("APPDATA", home.path());
    assert!(install.output().unwrap().status.success());
    home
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
    assert_eq!(configuration["executable"], json!([fs::canonicalize(CSP).unwrap(), "fzn"]));
    let library = target.join(configuration["mznlib"].as_str().unwrap());
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/flatzinc/library");
    for file in fs::read_dir(source).unwrap().map(Result::unwrap) {
        assert_eq!(
            fs::read(library.join(file.file_name())).unwrap(),
            fs::read(file.path()).unwrap()
        );
    }
}

/// Each use of a global, with the native predicate that it must become.
const GLOBALS: &[(&str, &str)] = &[
    ("all_different(x)", "csp_all_different"),
    ("all_different(x) :: domain", "csp_all_different"),
    ("alldifferent_except(x, {0, 2})", "csp_all_different_except"),
    ("alldifferent_except_0(x)", "csp_all_different_except"),
    ("bin_packing(3, x, array1d(-1..2, [2, 0, 2, 1]))", "csp_bin_packing"),
    ("bin_packing_capa(array1d(0..1, [2, 3]), x, array1d(-1..2, [2, 0, 2, 1]))", "csp_bin_packing"),
    ("bin_packing_load(array1d(0..1, y), x, array1d(-1..2, [1, 0, 2, 1]))", "csp_bin_packing"),
    ("circuit(x)", "csp_circuit"),
    ("subcircuit(x)", "csp_subcircuit"),
    ("subcircuit(x) :: domain", "csp_subcircuit"),
    ("count(x, y[2], y[3])", "csp_count"),
    ("count_geq(x, 1, y[2]) /\\ count_lt(x, 0, y[3])", "csp_count"),
    ("count_leq(x, y[3], 2) /\\ count_gt(x, 0, y[2])", "csp_count"),
    ("cumulative(array1d(x), [2, y[2], 1, 0], [1, 2, y[3], 9], 2)", "csp_cumulative"),
    ("disjunctive(array1d(x), [2, y[2], 1, 0])", "csp_disjunctive"),
    ("disjunctive_strict(array1d(x), [2, y[2], 1, 0])", "csp_disjunctive_strict"),
    ("diffn([x[0], x[1]], [x[2], x[-1]], [y[2], 3], [2, y[3]])", "csp_no_overlap_strict"),
    ("diffn([x[0], x[1]], [x[2], x[-1]], [y[2] - 1, 3], [2, 2])", "int_lin_le_reif"),
    ("diffn_nonstrict([x[0], x[1]], [x[2], x[-1]], [y[2], 3], [2, y[3]])", "csp_no_overlap"),
    ("global_cardinality(x, [0, 2], array1d(y))", "csp_global_cardinality"),
    ("global_cardinality_closed(x, [0, 2], [1, 0], [2, 3])", "csp_global_cardinality"),
    ("inverse(array1d(1..2, [x[0], x[1]]), array1d(0..1, [y[2], y[3]]))", "csp_inverse"),
    ("lex_less(x, y) /\\ lex_lesseq(y, [x[1]])", "csp_lex_less"),
    (
        "lex_less([x[0] = 1], [y[2] = 1, y[3] = 1]) /\\ lex_lesseq([v > 0 | v in x], [true, false])",
        "csp_lex_less",
    ),
    ("regular(x, 2, 2, [| 1, 2 | 1, 0 |], 1, {2})", "csp_regular"),
    ("regular(x, 2, 0..1, array2d(1..2, 0..1, [1, 2, 1, 0]), 2, {1})", "csp_regular"),
    ("table(y, array2d(1..3, 2..3, [0, 1, 2, 2, 7, 0]))", "csp_table"),
    ("table([x[0] = 1, y[2] = 1], [| true, false | false, true |])", "csp_table"),
    ("value_precede(2, 0, x)", "csp_value_precedence"),
    ("value_precede_chain([1, -1, 2], x)", "csp_value_precedence"),
    ("max(x) = y[2] /\\ min(x) < y[3] /\\ pow(x[0], 2) = y[2]", "array_int_maximum"),
];

#[test]
#[ignore = "needs minizinc"]
fn each_global_is_native_and_means_what_its_standard_decomposition_does() {
    let home = installed();
    for (constraint, native) in GLOBALS {
        let model = format!(
            "array[-1..2] of var -1..2: x; array[2..3] of var 0..2: y; constraint {constraint};"
        );
        let [flat, warnings] = minizinc(&home, &["-c", "--output-fzn-to-stdout", "-O-"], &model);
        assert!(flat.contains(&format!("constraint {native}(")), "{constraint}: {warnings}");
        assert_eq!(warnings, "");
        let solutions = |flags: &[&str]| {
            let [output, errors] = minizinc(&home, flags, &model);
            let (mut solutions, ending) = split(&output);
            assert_eq!(ending, COMPLETE, "{constraint}: {errors}");
            solutions.sort_unstable();
            solutions.concat()
        };
        assert!(
            solutions(&["-a", "--non-unique"]) == solutions(&["-a", "-G", "std"]),
            "{constraint}"
        );
    }
}

#[test]
#[ignore = "needs minizinc"]
fn set_variables_work_and_floats_are_refused() {
    let home = installed();
    let model = "var set of 1..4: s; constraint card(s) = 2 /\\ 1 in s;
        solve :: set_search([s], input_order, indomain_min, complete) maximize sum(i in s)(i);";
    assert_eq!(minizinc(&home, &[], model), ["s = {1,4};\n----------\n==========\n", ""]);
    let [_, error] = minizinc(&home, &[], "var 0.0..1.0: f; solve maximize f;");
    assert!(error.contains("csp does not support float variables"), "{error}");
}
