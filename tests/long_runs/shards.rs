//! `--shard` and `csp merge`.

use super::{Folder, LONG_ANSWER, LONG_COUNT};

const SETTINGS: [&str; 4] =
    ["--threads 1", "--threads 3 --no-simd", "--engine general", "--seed 5"];

/// Runs every shard, each with other settings, into the files `NAME0`, `NAME1` and so on. Returns
/// their names as words of a command line, the last first.
fn run_shards(folder: &Folder, name: &str, problem: &str, shards: usize) -> String {
    let run = |shard: usize| {
        let settings = SETTINGS[shard % SETTINGS.len()];
        let result =
            folder.run(&format!("run {problem} {settings} --shard {shard}/{shards} --json"));
        folder.write(&format!("{name}{shard}"), result.answer());
        format!(" @{name}{shard}")
    };
    (0..shards).rev().map(run).collect()
}

#[test]
fn any_number_of_shards_merge_to_the_same_count() {
    for shards in [1, 7, 64] {
        let folder = Folder::new();
        let files = run_shards(&folder, "part", "nqueens 11", shards);
        assert_eq!(folder.run(&format!("merge {files}")).answer(), "2680\n");
        let result = folder.run(&format!("merge --json {files}")).result();
        assert_eq!((&result["status"], &result["count"]), (&"complete".into(), &2680.into()));
    }
}

#[test]
fn merge_prints_what_a_single_run_does() {
    for problem in [
        "nqueens 1",
        "nqueens 3",
        "nqueens 9 --up-to-symmetry",
        "nqueens 9 --place 0,4",
        "nqueens 9 --limit 100",
        "langford 7 --count",
        "sudoku --example --count",
        "golomb 10",
    ] {
        let folder = Folder::new();
        let files = run_shards(&folder, "part", problem, 3);
        let (merge, run) = (format!("merge {files}"), format!("run {problem}"));
        assert_eq!(folder.run(&merge).answer(), folder.run(&run).answer(), "{problem}");
        let [merged, single] = [merge, run].map(|line| folder.run(&format!("{line} --json")));
        assert_eq!(merged.values().last(), single.values().last(), "{problem}");
        for field in ["status", "objective"] {
            assert_eq!(merged.result()[field], single.result()[field], "{problem}");
        }
    }
}

#[test]
fn a_shard_says_that_it_is_only_a_part() {
    let folder = Folder::new();
    let text = folder.run("run nqueens 8 --shard 1/3").answer();
    assert!(text.starts_with("shard 1/3, only a part"), "{text}");
    for shard in ["3/3", "0/0", "-1/3", "1", "a/b", "0/100001"] {
        folder.assert_refused(&format!("run nqueens 8 --shard {shard}"), &["--shard"]);
    }
}

#[test]
fn merge_names_what_is_wrong() {
    let folder = Folder::new();
    run_shards(&folder, "part", "nqueens 8", 3);
    let good = folder.read("part2");
    let output = |line: &str| folder.run(&format!("run {line} --json")).stdout;
    folder.assert_refused("merge @part0 @part2", &["shard 1 is missing"]);
    folder.assert_refused("merge @part1", &["shards 0, 2 are missing"]);
    folder.assert_refused("merge @part0 @part1 @part2 @absent", &["absent"]);
    folder.run("run nqueens 8 --shard 2/3 --checkpoint @saved").answer();
    for (text, why) in [
        (folder.read("part1"), "shard 1 is repeated"),
        (output("nqueens 9 --shard 2/3"), "another input"),
        (output("langford 8 --count --shard 2/3"), "another problem"),
        (output("nqueens 8 --shard 2/3 --up-to-symmetry"), "another request"),
        (output("nqueens 8 --shard 2/3 --no-symmetry"), "split in another way"),
        (output("nqueens 8 --shard 2/4"), "split into 4, not 3"),
        (output("nqueens 24 --shard 2/3 --time-limit 100ms"), "unfinished"),
        (String::new(), "unfinished"),
        (output("nqueens 8"), "not a shard result"),
        (folder.read("saved"), "is a checkpoint"),
        (good.replace("\"found ", "\"found 1"), "damaged"),
        (good[..good.len() - 9].to_owned(), "damaged"),
    ] {
        folder.write("odd", text);
        folder.assert_refused("merge @part0 @part1 @odd", &["odd", why]);
    }
}

#[test]
fn results_may_be_joined_reformatted_and_recoded() {
    let folder = Folder::new();
    run_shards(&folder, "part", "nqueens 8", 2);
    let second: serde_json::Value = serde_json::from_str(&folder.read("part1")).unwrap();
    let both = format!("\u{feff}{}\n{second:#}", folder.read("part0")).replace('\n', "\r\n");
    let utf16: Vec<u8> = both.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [both.into_bytes(), utf16] {
        assert_eq!(folder.csp("merge -").stdin(bytes).run().answer(), "92\n");
    }
}

#[test]
fn a_shard_resumes_from_its_own_checkpoint() {
    let folder = Folder::new();
    let command =
        |shard, file| format!("{LONG_COUNT} --shard {shard}/2 --json --checkpoint @saved{file}");
    for shard in 0..2 {
        let run = |round: u32| {
            folder.run(&format!("{} --time-limit {}ms", command(shard, shard), 20 * round))
        };
        let last = (1..).map(run).find(|ran| ran.status != 3).unwrap();
        folder.write(&format!("part{shard}"), last.answer());
    }
    assert_eq!(folder.run("merge @part0 @part1").answer(), LONG_ANSWER);
    folder.assert_refused(&command(0, 1), &["for shard 1, not 0"]);
}
