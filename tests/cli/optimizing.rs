//! Bounds, gaps, hints and all optimal solutions.

use crate::common::{Ran, session, words};

fn with_hint(line: &str, hint: impl AsRef<[u8]>) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hint.json");
    std::fs::write(&path, hint).unwrap();
    words(line).arg("--hint").arg(path).run()
}

#[test]
fn an_optimisation_says_how_far_off_it_may_be() {
    let result = words("run golomb 7 --json").run().result();
    assert_eq!((&result["objective"], &result["bound"]), (&25.into(), &25.into()));
    let ran = words("run golomb 9 --gap 60% --threads 1 --json").run();
    let [best, bound] = ["objective", "bound"].map(|field| ran.result()[field].as_i64().unwrap());
    assert_eq!((ran.status, &ran.result()["status"]), (0, &"within_gap".into()));
    assert!(bound < 44 && 44 <= best && 10 * (best - bound) <= 6 * best, "{ran:?}");
    let remark = words("run golomb 9 --gap 0.6 --threads 1").run().stderr;
    assert!(remark.contains(&format!("best {best}, at least {bound}, gap ")), "{remark}");
}

#[test]
fn every_optimal_solution_and_the_flags_that_do_not_apply() {
    insta::assert_snapshot!(session(&[
        "run golomb 5 --all-optimal",
        "run golomb 6 --all-optimal --limit 2 --json",
        "run nqueens 6 --all-optimal",
        "run nqueens 6 --gap 1%",
        "run golomb 5 --gap 5",
        "run golomb 5 --gap 1% --shard 0/2",
        "run golomb 5 --all-optimal --first",
    ]));
}

#[test]
fn our_own_output_is_the_first_solution_of_the_next_run() {
    for problem in [
        "tsp --example",
        "jobshop --example",
        "flexshop --example",
        "coloring --example",
        "golomb 7",
        "langford 7 --first",
    ] {
        let line = format!("run {problem} --json --threads 1");
        let earlier = words(&line).run();
        let again = with_hint(&line, &earlier.stdout);
        assert_eq!(again.values(), earlier.values()[earlier.values().len() - 1..], "{problem}");
    }
}

#[test]
fn a_hint_may_be_partial_wrong_or_saved_in_another_way() {
    let first = |hint: &[u8]| with_hint("run nqueens 8 --first --json", hint).values().remove(0);
    let plain = br#"{"values":[null,null,7,1]}"#;
    assert_eq!(first(plain)[2..4], [7, 1]);
    let utf16: Vec<u8> =
        [0xff, 0xfe].into_iter().chain(plain.iter().flat_map(|&byte| [byte, 0])).collect();
    assert_eq!(first(&utf16), first(plain));
    assert_eq!(
        first(b"\xef\xbb\xbf{\r\n \"values\": [null, null,\r\n 7, 1]\r\n}\r\n"),
        first(plain)
    );
    assert_eq!(first(br#"{"values":[0,4,7,5,2,6,1,99,5,5]}"#), [0, 4, 7, 5, 2, 6, 1, 3]);
}

#[test]
fn a_bad_hint_is_refused_with_its_place() {
    for (hint, cause) in [
        ("", "expected a solution"),
        ("{\"values\":[1]}\n{\"values\":[1,x]}", "line 2 column 14"),
        ("92", "csp's --json output"),
    ] {
        let ran = with_hint("run golomb 5", hint);
        assert!(
            ran.status == 2 && ran.stderr.contains("hint.json") && ran.stderr.contains(cause),
            "{ran:?}"
        );
    }
}
