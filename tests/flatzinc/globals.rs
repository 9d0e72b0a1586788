//! Every global of the library, in every context, on the oldest and the newest MiniZinc.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::minizinc::{installed, solvers};
use super::{COMPLETE, UNSATISFIABLE, solve, split};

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
    ("disjunctive([maybe(x[0]), maybe(x[1]), x[2]], [2, y[2], 1])", "csp_disjunctive_optional"),
    (
        "disjunctive_strict([maybe(x[0]), maybe(x[1]), x[2]], [2, y[2], 1])",
        "csp_disjunctive_strict_optional",
    ),
    (
        "cumulative([maybe(x[0]), maybe(x[1]), x[2]], [2, y[2], 1], [1, 2, y[3]], 2)",
        "csp_cumulative_optional",
    ),
    ("alternative(maybe(x[2]), y[3], [maybe(x[0]), maybe(x[1])], [2, y[2]])", "csp_alternative"),
    (
        "alternative(x[2], y[3], [maybe(x[0]), maybe(x[1])], [2, 1]) /\\
        disjunctive([maybe(x[0]), x[-1]], [2, y[2]])",
        "csp_alternative",
    ),
    ("diffn([x[0], x[1]], [x[2], x[-1]], [y[2], 3], [2, y[3]])", "csp_no_overlap_strict"),
    ("diffn([x[0], x[1]], [x[2], x[-1]], [y[2] - 1, 3], [2, 2])", "int_lin_le_reif"),
    ("diffn_nonstrict([x[0], x[1]], [x[2], x[-1]], [y[2], 3], [2, y[3]])", "csp_no_overlap"),
    ("global_cardinality(x, [0, 2], array1d(y))", "csp_global_cardinality"),
    ("global_cardinality_closed(x, [0, 2], [1, 0], [2, 3])", "csp_global_cardinality"),
    ("inverse(array1d(1..2, [x[0], x[1]]), array1d(0..1, [y[2], y[3]]))", "csp_inverse"),
    ("lex_less(x, y) /\\ lex_lesseq(y, [x[1]])", "csp_lex_less"),
    (
        "lex_less([x[0] = 1], [y[2] = 1, y[3] = 1]) /\\ lex_lesseq([e > 0 | e in x], [true, false])",
        "csp_lex_less",
    ),
    ("nvalue(y[2] + 1, x)", "csp_nvalue"),
    ("seq_precede_chain(x)", "csp_value_precedence"),
    ("regular(x, 2, 2, [| 1, 2 | 1, 0 |], 1, {2})", "csp_regular"),
    ("regular(x, 2, 0..1, array2d(1..2, 0..1, [1, 2, 1, 0]), 2, {1})", "csp_regular"),
    ("table(y, array2d(1..3, 2..3, [0, 1, 2, 2, 7, 0]))", "csp_table"),
    ("table([x[0] = 1, y[2] = 1], [| true, false | false, true |])", "csp_table"),
    ("value_precede(2, 0, x)", "csp_value_precedence"),
    ("value_precede_chain([1, -1, 2], x)", "csp_value_precedence"),
    ("value_precede(1, 1, x)", "csp_value_precedence"),
    ("value_precede_chain([2], x) /\\ value_precede_chain([0, 1], y)", "csp_value_precedence"),
    ("circuit(array1d(0..2, [x[0], x[1], y[2]]))", "csp_circuit"),
    ("subcircuit(array1d(0..2, [x[0], x[1], y[2]]))", "csp_subcircuit"),
    ("cumulative([x[0] * 9000, x[1], 0], [y[2], 2, 1], [2, y[3], 1], x[2] + 1)", "csp_cumulative"),
    (
        "table(array1d(x) ++ array1d(y), [| 0,1,2,2,0,1 | 0,1,2,2,0,1 | -1,1,0,0,2,2 |])",
        "csp_table",
    ),
    (SHORT, "csp_all_different"),
    ("(all_different(x) -> y[2] = 0) /\\ (y[3] = 0 -> all_different(x))", "csp_all_different_imp"),
    ("y[3] = 0 -> all_different(x) \\/ all_different(y)", "csp_all_different_imp"),
    ("(y[3] = 0 -> all_different(x)) /\\ (all_different(x) -> y[2] = 0)", "csp_all_different_imp"),
    ("dpath(3, 4, from, to, y[2] + 1, y[3], nodes, edges)", "csp_path"),
    ("dpath(from, to, y[2] + 1, 3 - y[3], nodes, edges)", "csp_path"),
    ("path(3, 4, from, to, y[2] + 1, y[3], nodes, edges)", "csp_path"),
    ("path(from, to, y[2] + 1, 3 - y[3], nodes, edges)", "csp_path"),
    ("dtree(3, 4, from, to, y[2], nodes, edges) /\\ tree(from, to, 1, nodes, edges)", "csp_tree"),
    ("tree(3, 4, from, to, y[2], nodes, edges) /\\ dtree(from, to, 1, nodes, edges)", "csp_tree"),
    ("dreachable(3, 4, from, to, y[2], nodes, edges)", "csp_connected"),
    ("reachable(from, to, y[2] + 1, nodes, edges)", "csp_connected"),
    ("connected(from, to, nodes, edges)", "csp_connected"),
    ("dconnected(from, to, nodes, edges)", "csp_connected"),
    ("reachable(3, 4, from, to, y[2], nodes, edges)", "csp_connected"),
    ("dreachable(from, to, y[2] + 1, nodes, edges)", "csp_connected"),
    ("steiner(3, 4, from, to, [1, 0, 2, 1], nodes, edges, y[2])", "csp_tree"),
    ("dsteiner(3, 4, from, to, [1, 0, 2, 1], y[3], nodes, edges, y[2])", "csp_tree"),
    ("weighted_spanning_tree(3, 4, from, to, [1, 0, 2, 1], edges, y[2])", "csp_tree"),
    ("d_weighted_spanning_tree(3, 4, from, to, [1, 0, 2, 1], y[3], edges, y[2])", "csp_tree"),
    ("bounded_dpath(3, 4, from, to, [1, 0, 2, 1], 1, y[3], nodes, edges, y[2])", "csp_path"),
    ("max(x) = y[2] /\\ min(x) < y[3] /\\ pow(x[0], 2) = y[2]", "array_int_maximum"),
];

/// Too short to be worth a conditional propagator.
const SHORT: &str = "all_different([x[0], x[1], y[2]])";
/// The natives that have a conditional form.
const CONDITIONAL: [&str; 6] =
    ["all_different", "circuit", "cumulative", "disjunctive", "inverse", "overlap"];

/// Only `v` is printed. Its last element is the flag of a reified global.
const VARIABLES: &str = "include \"globals.mzn\";
    array[1..7] of var -1..2: v;
    array[-1..2] of var int: x = array1d(-1..2, v[1..4]);
    array[2..3] of var 0..2: y = array1d(2..3, v[5..6]);
    var 0..1: flag = v[7];
    array[int] of int: from = [1, 2, 3, 1];
    array[int] of int: to = [2, 3, 2, 3];
    array[int] of var bool: nodes = [x[i] mod 2 = 0 | i in 0..2];
    array[int] of var bool: edges = [e > 0 | e in x];
    function var opt int: maybe(var int: e) = if e >= 0 then e else <> endif;";

/// Where a global can stand, with `@` in its place, and which flags go with a true and a false one.
const CONTEXTS: [(&str, &[i64], &[i64]); 4] = [
    ("flag = 1 /\\ (@)", &[1], &[]),
    ("flag = 1 <-> (@)", &[1], &[0]),
    ("flag = 1 -> (@)", &[0, 1], &[0]),
    ("flag = 1 /\\ not (@)", &[], &[1]),
];

#[derive(Clone, Copy)]
enum Compiler {
    /// The installed MiniZinc, with its own decompositions.
    Standard,
    Installed,
    Newest,
}

impl Compiler {
    /// The FlatZinc for each of `constraints`, none of which may earn a warning.
    fn compile(self, constraints: &[String]) -> Vec<String> {
        let home = installed();
        let file = |at: usize| home.path().join(format!("{at}.mzn"));
        let files: Vec<PathBuf> = (0..constraints.len()).map(file).collect();
        for (file, constraint) in files.iter().zip(constraints) {
            fs::write(file, format!("{VARIABLES} constraint {constraint};")).unwrap();
        }
        if let Self::Newest = self {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/minizinc/compile.js");
            let status = Command::new("node").arg(script).arg(solvers(&home)).args(&files).status();
            assert!(status.unwrap().success());
        } else {
            let library: &[&str] = if let Self::Standard = self { &["-G", "std"] } else { &[] };
            for file in &files {
                let mut minizinc = Command::new("minizinc");
                minizinc.args(["--solver", "csp", "-c", "-O-"]).args(library).arg(file);
                let output = minizinc.env("HOME", home.path()).output().unwrap();
                fs::write(file.with_extension("log"), output.stderr).unwrap();
            }
        }
        let flat = |(file, constraint): (&PathBuf, &String)| {
            let read = |extension| fs::read_to_string(file.with_extension(extension)).unwrap();
            assert_eq!(read("log"), "", "{constraint}");
            read("fzn")
        };
        files.iter().zip(constraints).map(flat).collect()
    }
}

fn solutions(flat: &str) -> BTreeSet<Vec<i64>> {
    let output = solve(&["-a"], flat);
    let (solutions, ending) = split(&output);
    assert!([COMPLETE, UNSATISFIABLE].contains(&ending));
    let values = |solution: &&str| {
        let list = solution.split(['[', ']']).nth(1).unwrap();
        list.split(", ").map(|value| value.parse().unwrap()).collect()
    };
    solutions.iter().map(values).collect()
}

/// How many solutions there are if the variables that the compiler has introduced count too.
fn count_with_hidden(flat: &str) -> usize {
    let reveal = |line: &str| match line.strip_suffix(';') {
        Some(item) if item.starts_with("var ") && !item.contains('=') => {
            format!("{item} :: output_var;\n")
        }
        _ => format!("{line}\n"),
    };
    solve(&["--count"], flat.lines().map(reveal).collect::<String>()).trim().parse().unwrap()
}

fn check_globals(compiler: Compiler) {
    let place = |context: &str, global: &str| context.replace('@', global);
    let plain = |global| place(CONTEXTS[0].0, global);
    let everything = solutions(&Compiler::Standard.compile(&[plain("true")])[0]);
    let references: Vec<_> = GLOBALS.iter().map(|(global, _)| plain(global)).collect();
    let references = Compiler::Standard.compile(&references);
    let uses =
        GLOBALS.iter().flat_map(|(global, _)| CONTEXTS.map(|(text, ..)| place(text, global)));
    let flats = compiler.compile(&uses.collect::<Vec<_>>());

    let mut faults = Vec::new();
    for (at, (global, native)) in GLOBALS.iter().enumerate() {
        let (satisfying, flats) = (solutions(&references[at]), &flats[at * CONTEXTS.len()..]);
        if !flats[0].contains(&format!("constraint {native}(")) {
            faults.push(format!("{global} does not reach {native}"));
        }
        let is_conditional =
            |flat: &str| flat.contains("constraint csp_") && flat.contains("_imp(");
        if CONDITIONAL.iter().any(|stem| native.contains(stem)) && *global != SHORT {
            let missed = flats[1..3].iter().any(|flat| !is_conditional(flat));
            faults.extend(missed.then(|| format!("{global} is only decomposed under a condition")));
        }
        // A Boolean that only switches a constraint on may be false where that holds.
        let is_free = |context: &str, flat: &str| {
            place(context, global).contains(" -> ") && is_conditional(flat)
        };
        for ((context, if_true, if_false), flat) in CONTEXTS.into_iter().zip(flats) {
            let flagged = |values: &Vec<i64>| {
                let flags = if satisfying.contains(values) { if_true } else { if_false };
                flags.iter().map(|&flag| [&values[..6], &[flag]].concat()).collect::<Vec<_>>()
            };
            let expected: BTreeSet<_> = everything.iter().flat_map(flagged).collect();
            if let Some(values) = solutions(flat).symmetric_difference(&expected).next() {
                faults.push(format!("{} is wrong about {values:?}", place(context, global)));
            } else if !is_free(context, flat) && count_with_hidden(flat) != expected.len() {
                faults.push(format!("{} leaves a variable free", place(context, global)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs minizinc"]
fn each_global_is_native_and_right_in_every_context_on_the_installed_minizinc() {
    check_globals(Compiler::Installed);
}

#[test]
#[ignore = "needs minizinc, Node, and `npm install --prefix .ci/minizinc`"]
fn each_global_is_native_and_right_in_every_context_on_the_newest_minizinc() {
    check_globals(Compiler::Newest);
}

#[test]
#[ignore = "needs minizinc, Node, and `npm install --prefix .ci/minizinc`"]
fn floats_mean_what_their_scaled_forms_do_on_both() {
    let (floats, scaled): (Vec<_>, Vec<_>) = [
        ("x[0] / 2 >= y[2]", "x[0] >= 2 * y[2]"),
        ("flag = 1 <-> x[0] / 3 + x[1] / 6 = 0.5", "flag = 1 <-> 2 * x[0] + x[1] = 3"),
        ("sum(e in x)(0.1 * e) + 100.1 <= 100.3", "sum(x) <= 2"),
        ("[0.1, 0.25][y[2]] * x[0] > 0.2", "[10, 25][y[2]] * x[0] > 20"),
        ("abs(x[0] / 2 - y[2]) <= max(x[1] / 4, 0.25)", "abs(2 * x[0] - 4 * y[2]) <= max(x[1], 1)"),
        (
            "if x[0] > 0 then 0.5 elseif x[1] > 0 then x[2] / 2 else 1.5 endif >= y[2]",
            "if x[0] > 0 then 1 elseif x[1] > 0 then x[2] else 3 endif >= 2 * y[2]",
        ),
        (
            "if x[0] > 0 then 0.5 else 1.5 endif < y[2]",
            "if x[0] > 0 then 1 else 3 endif < 2 * y[2]",
        ),
    ]
    .map(|(floats, scaled)| (floats.to_owned(), scaled.to_owned()))
    .into_iter()
    .unzip();
    let references = Compiler::Standard.compile(&scaled);
    for compiler in [Compiler::Installed, Compiler::Newest] {
        for (at, flat) in compiler.compile(&floats).iter().enumerate() {
            assert!(solutions(flat) == solutions(&references[at]), "{}", floats[at]);
        }
    }
}
