//! The forms that a file may take, and the messages for those that it may not.

use super::{run, solve};

const MODEL: &str = r#"% a comment with "a quote
predicate unused(array [int] of var int: xs, 1..5: k, var {1,3}: y, array [int,int] of float: f);
array [1..2] of int: weights = [0x10, -0o12];
set of int: allowed = {-1, 010};
float: pi = 3.14e0;
var -0x2..12: _a :: output_var :: mzn_path("50% \"grey\";");
var 10..infinity: variable :: output_var = _a;
array [1..2] of var bool: flags :: output_array([0..0, -3..-2]);
array [1..0] of var int: none :: output_array([1..0]) = [];
constraint set_in(_a, allowed) :: defines_var(_a) :: ctx_pos;
constraint bool_lin_eq(weights, flags, -10);
constraint bool_lt(flags[1], true);
solve :: seq_search([bool_search(flags, input_order, indomain_min, complete)]) satisfy;"#;

const ANSWER: &str = "_a = 10;
variable = 10;
flags = array2d(0..0, -3..-2, [false, true]);
none = array1d(1..0, []);
----------
==========
";

#[test]
fn the_whole_syntax_reads_the_same_however_it_is_saved() {
    for ending in ["\n", "\r\n", "\r", " \t\n\n"] {
        let text = MODEL.replace('\n', ending);
        let marked = format!("\u{feff}{text}");
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1 = [b"% caf\xe9\n", text.as_bytes()].concat();
        for bytes in [text.into_bytes(), marked.into_bytes(), utf16, latin1] {
            assert_eq!(solve(&["-a"], bytes), ANSWER);
        }
    }
}

#[test]
fn json_is_read_with_aliases_arrays_and_annotations() {
    let model = r#"{
      "version": "1.0", "later": [null, {"x": 1e3}],
      "variables": {
        "a": { "type": "int", "domain": [[0, 2], [5, 9]], "rhs": "b" },
        "\u0062": { "type": "int", "introduced": true, "ann": ["mzn_check_var"] },
        "on": { "type": "bool", "defined": true }
      },
      "arrays": { "both": { "a": ["a", 7] } },
      "constraints": [
        { "args": ["b", { "set": [[1, 6]] }], "id": "set_in",
          "ann": [{ "id": "mzn_path", "args": [{ "string": "a \"b\"" }] }] },
        { "id": "int_le_reif", "args": [5, "a", "on"], "defines": "on" }
      ],
      "output": ["both", "on"],
      "solve": { "method": "minimize", "objective": "a", "ann": [
        { "id": "int_search", "args": ["both", "input_order", "indomain_max", "complete"] }
      ] }
    }"#;
    let [first, second] =
        [6, 1].map(|a| format!("both = array1d(1..2, [{a}, 7]);\non = {};\n", a == 6));
    let output = solve(&["-i"], model);
    assert!(output.starts_with(&first) && output.ends_with(&(second + "----------\n==========\n")));
}

#[test]
fn refusals_name_the_cause_and_the_place() {
    let deep = |open: &str| open.repeat(100_000);
    let json = |member: &str| {
        format!(r#"{{{}, "solve": {{"method": "satisfy"}}}}"#, member.replace('@', "\n"))
    };
    let models = [
        "".to_owned(),
        "var 1..3: a;\nconstraint int_le(a, 2);\n".into(),
        "var 1..3: a;\r\nconstraint int_lin_le([1,2], [a,".into(),
        "var 1..3: a;\n\tconstraint int_le(a, ghost);\nsolve satisfy;".into(),
        "var 1..3: a;\nvar bool: a;".into(),
        "var 1..3: a\nvar bool: b;".into(),
        "constraint int_is_lucky(1);".into(),
        "constraint int_times_reif(1, 1, 1, true);".into(),
        "constraint int_plus(1, 2);".into(),
        "var bool: b; constraint int_le(1, b);".into(),
        "var int: x; constraint int_lin_le([x], [x], 1);".into(),
        "constraint int_lin_le([1, 2], [3], 1); solve satisfy;".into(),
        "constraint csp_table([1, 2], [1, 2, 3]); solve satisfy;".into(),
        "constraint csp_regular([1], 1..2, [1, 2], 1, {1}); solve satisfy;".into(),
        "var 0.0..1.0: x; solve satisfy;".into(),
        "var float: x; constraint int_le(x, 1);".into(),
        "constraint float_le(1.0, 1e999);".into(),
        "var set of 1..3: s;".into(),
        "var 0..9223372036854775808: x;".into(),
        "var 0..12abc: x;".into(),
        "array [1..2] of int: a = [1];".into(),
        "array [1..1] of int: a = [1]; constraint int_le(a[2], 1);".into(),
        "array [1..1] of int: a = [1]; constraint csp_all_different([a]);".into(),
        "array [1..99999999999] of var int: a;".into(),
        "array [1..1] of var int: a :: output_array([1..2]) = [1];".into(),
        "var bool: b :: note(\"open);\nsolve satisfy;".into(),
        "solve satisfy; solve satisfy;".into(),
        "solve minimize {1};".into(),
        "var bool: \u{1b}[2J;".into(),
        format!("solve :: {}", deep("f(")),
        format!("{{\"other\": {}", deep("[")),
        "{\"variables\": {}}".into(),
        "{\"variables\": {\"x\": {\"type\": \"float\"}}, \"solve\": {\"method\": \"satisfy\"}}"
            .into(),
        "{\"solve\": {\"method\": \"minimize\",\n \"objective\": \"x\"}}".into(),
        "{\"solve\": {\"method\": \"satisfy\"} \"output\": []}".into(),
        json(r#""constraints": [{"id": "int_le",@ "args": 5}]"#),
        json(r#""constraints": [@{"args": []}]"#),
        json(r#""constraints": [{"id": "int_le", "args": [1,@ 9223372036854775808]}]"#),
        json(r#""variables": {"x": {"type": "int"},@ "x": {"type": "int"}}"#),
        json(r#""variables": {"x": {"type": "int", "domain":@ [[1, "x"]]}}"#),
        json(r#""arrays": {"a": {"a": [1,@ [2]]}}"#),
        json(r#""output": [],@ "output": []"#),
        json(&format!(r#""constraints": [{{"id": "a", "ann": {}{}}}]"#, deep("["), deep("]"))),
        json(&format!(r#""output":@ "\u001b{}""#, deep("x"))),
        "var int: x; var int: y;\nconstraint int_lin_ne([9223372036854775807, 5], [x, y], 1); solve satisfy;".into(),
    ];
    let describe = |model: String| {
        let refusal = run(&[], &model);
        assert_eq!((refusal.code, &*refusal.out), (Some(2), ""), "{model:.80}");
        format!("{:.72}\n    {}", model.escape_debug().to_string(), refusal.err)
    };
    insta::assert_snapshot!(models.map(describe).concat());
}

#[test]
fn unknown_annotations_earn_one_warning_between_them() {
    let model = r#"var 1..2: a :: output_var :: shade("x", [1.5, {2}]);
        constraint int_le(a, 2) :: shade :: tag(inner(a));
        solve :: made_up([a]) :: int_search([a], cleverly, indomain_max, complete) satisfy;"#;
    let result = run(&[], model);
    assert_eq!(result.out, "a = 2;\n----------\n");
    let expected = "warning: ignoring the annotations `cleverly`, `made_up`, `shade`, `tag`\n";
    assert_eq!(result.err, expected);
}
