//! `--checkpoint`: kills, signals, refusals and failed writes.

use std::process::{Child, Command};
use std::time::Duration;

use serde_json::Value;

use super::{Folder, LONG_ANSWER, LONG_COUNT, saved_nodes, wait_until};
use crate::common::Ran;

const ENDLESS: &str = "run nqueens 24 --threads 1 --checkpoint @saved";

/// Starts a run, and waits until it has saved more than there was.
fn spawn_until_saved(folder: &Folder, line: &str) -> Child {
    let before = saved_nodes(&folder.path("saved"));
    let mut child = folder.csp(&format!("{line} --checkpoint-every 1ms")).spawn();
    wait_until(|| {
        saved_nodes(&folder.path("saved")) > before || child.try_wait().unwrap().is_some()
    });
    child
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

fn saved(folder: &Folder) -> Value {
    serde_json::from_str(&folder.read("saved")).unwrap()
}

/// Kills a command again and again at odd moments, with other settings each time. Returns its
/// answer, and how much was done after each kill.
fn under_kills(command: &str, kills: u64) -> (String, Vec<f64>) {
    let (folder, mut done) = (Folder::new(), Vec::new());
    let command = format!("{command} --checkpoint @saved");
    for round in 0..kills {
        let (threads, simd) = (1 + round % 3, if round % 2 == 0 { "" } else { "--no-simd" });
        let child = spawn_until_saved(&folder, &format!("{command} --threads {threads} {simd}"));
        std::thread::sleep(Duration::from_micros(round * 7919 % 3000));
        kill(child);
        done.push(saved(&folder)["done"].as_f64().unwrap());
    }
    (folder.run(&command).answer(), done)
}

#[test]
fn a_count_survives_thirty_kills() {
    for (command, expected) in [(LONG_COUNT, LONG_ANSWER), ("run nqueens 15", "2279184\n")] {
        let (answer, done) = under_kills(command, 30);
        assert_eq!(answer, expected);
        // Shares are stored to five digits.
        assert!(done.is_sorted_by(|before, after| before - after < 1e-3), "{done:?}");
        assert!(done[0] < done[29], "{done:?}");
    }
}

#[test]
fn classes_and_optima_survive_kills() {
    assert_eq!(under_kills("run nqueens 13 --up-to-symmetry", 8).0, "9233\n");
    assert_eq!(under_kills("run golomb 9", 8).0, "0 1 5 12 25 27 35 41 44\n");
}

#[test]
fn a_finished_checkpoint_answers_without_searching() {
    for command in
        ["nqueens 9", "nqueens 3", "nqueens 9 --limit 50", "golomb 6", "langford 7 --count"]
    {
        let folder = Folder::new();
        let plain = folder.run(&format!("run {command} --threads 1")).answer();
        let command = format!("run {command} --threads 1 --checkpoint @saved");
        assert_eq!(folder.run(&command).answer(), plain);
        let finished = folder.read("saved");
        assert_eq!(folder.run(&command).answer(), plain);
        assert_eq!(folder.run(&format!("{command} --json")).result()["stats"]["nodes"], 0);
        assert_eq!(folder.read("saved"), finished);
        assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1, "files are left behind");
    }
}

#[test]
fn a_signal_saves_at_once() {
    for signal in ["-INT", "-TERM"] {
        let folder = Folder::new();
        let child = folder.csp(&format!("{ENDLESS} --checkpoint-every 1h")).spawn();
        wait_until(|| folder.path("saved").exists());
        std::thread::sleep(Duration::from_millis(300));
        assert!(
            Command::new("kill")
                .args([signal, &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        let ran = Ran::wait_for(child);
        assert!(
            ran.status == 3 && ran.stdout.is_empty() && ran.stderr.contains("saved"),
            "{ran:?}"
        );
        assert!(saved_nodes(&folder.path("saved")) > 0);
    }
}

#[test]
fn a_second_process_is_refused_until_the_first_has_gone() {
    let folder = Folder::new();
    let first = spawn_until_saved(&folder, ENDLESS);
    let second = folder.run(&format!("{ENDLESS} --time-limit 5s"));
    kill(first);
    assert!(second.status == 2 && second.stderr.contains("another process"), "{second:?}");
    assert_eq!(folder.run(&format!("{ENDLESS} --time-limit 50ms")).status, 3);
}

#[test]
fn a_failed_write_is_reported_and_keeps_the_last_checkpoint() {
    let folder = Folder::new();
    kill(spawn_until_saved(&folder, &format!("{LONG_COUNT} --checkpoint @saved")));
    let good = folder.read("saved");
    let limited = format!("ulimit -f 0; exec \"$0\" {LONG_COUNT} --checkpoint \"$1\"");
    let mut shell = Command::new("sh");
    shell.args(["-c", &limited, env!("CARGO_BIN_EXE_csp")]).arg(folder.path("saved"));
    let output = shell.output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), LONG_ANSWER.as_bytes()));
    assert!(String::from_utf8(output.stderr).unwrap().contains("cannot write"));
    assert_eq!(folder.read("saved"), good);

    let nowhere = folder.run("run nqueens 24 --checkpoint @missing/saved");
    assert!(nowhere.status == 1 && nowhere.stderr.contains("missing/saved"), "{nowhere:?}");
}

#[test]
fn a_file_that_does_not_match_is_refused_and_left_alone() {
    let folder = Folder::new();
    folder.run("run nqueens 8 --checkpoint @saved").answer();
    let good = folder.read("saved");
    for (other, why) in [
        ("nqueens 9", "another input"),
        ("nqueens 8 --place 0,0", "other options"),
        ("langford 8 --count", "another problem"),
        ("nqueens 8 --up-to-symmetry", "another request"),
        ("nqueens 8 --limit 5", "another request"),
        ("nqueens 8 --shard 0/2", "split into 1, not 2"),
    ] {
        folder.assert_refused(&format!("run {other} --checkpoint @saved"), &["saved", why]);
        assert_eq!(folder.read("saved"), good);
    }
    for (text, why) in [
        (good.replace("\"count\": 92", "\"count\": 93"), "checksum"),
        (good[..good.len() / 2].to_owned(), "cut short"),
        (good.replace("\"version\": 1", "\"version\": 2"), "later csp"),
        (good.repeat(2), "several"),
        ("{}".to_owned(), "not a checkpoint"),
        ("{\"a\":".repeat(100_000), "damaged"),
        ("my notes\n".to_owned(), "not the JSON"),
    ] {
        folder.write("saved", &text);
        folder.assert_refused("run nqueens 8 --checkpoint @saved", &["saved", why]);
        assert_eq!(folder.read("saved"), text);
    }
    folder.assert_refused("run nqueens 8 --checkpoint @", &["not a regular file"]);
}

#[test]
fn only_one_count_or_optimisation_can_be_a_long_run() {
    let folder = Folder::new();
    folder.assert_refused("run nqueens 8 --all --checkpoint @saved", &["--count"]);
    folder.assert_refused("run golomb 6 --first --checkpoint @saved", &["--first"]);
    folder.assert_refused("run nqueens 8 --checkpoint-every 1s", &["--checkpoint"]);
    folder.assert_refused("run --shard 0/2 golomb 6 --all", &["--shard", "--all"]);
    folder.write("two", format!("{0}\n{0}\n", ".".repeat(81)));
    folder.assert_refused("run sudoku @two --count --shard 0/2", &["--shard needs one puzzle"]);
    assert!(!folder.path("saved").exists());
}
