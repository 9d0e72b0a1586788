//! `--estimate` and the table of `--stats`.

use crate::common::words;

#[test]
fn the_table_of_rules_adds_up() {
    let ran = words("run nqueens 8 --stats --json --engine general --no-symmetry").run();
    let mut table =
        ran.stderr.lines().skip_while(|line| !line.starts_with("rule")).map(str::split_whitespace);
    assert_eq!(Vec::from_iter(table.next().unwrap()), ["rule", "runs", "prunings", "failures"]);
    let row: Vec<_> = table.next().unwrap().collect();
    let stats = &ran.result()["stats"];
    assert_eq!(
        [row[0], row[1], row[3]],
        ["all_different", &stats["propagations"].to_string(), &stats["failures"].to_string()]
    );
}

#[test]
fn a_long_count_is_predicted_with_a_range() {
    let line = words("run nqueens 24 --estimate --json --threads 1").run().json().remove(0);
    assert_eq!((&line["type"], &line["threads"]), (&"estimate".into(), &1.into()));
    for figure in ["nodes", "seconds"] {
        let [low, likely, high] =
            ["low", "likely", "high"].map(|end| line[figure][end].as_f64().unwrap());
        assert!(0.0 < low && low < likely && likely < high && high > 3600.0, "{line}");
    }
}

#[test]
fn an_estimate_is_never_printed_as_an_answer() {
    let ran = words("run nqueens 4 --estimate").run();
    let labels: Vec<_> = ran.stdout.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!((labels, ran.status), (vec!["nodes", "time"], 0));
    let refused = words("run sudoku --generate 2 --estimate").run();
    assert!(refused.status == 2 && refused.stderr.contains("--estimate needs one puzzle"));
}
