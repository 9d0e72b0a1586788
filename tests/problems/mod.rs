//! A puzzle from outside the package: `examples/own_puzzle.rs`, which docs/adding-a-puzzle.md shows.

use crate::common::example;

#[test]
fn the_page_shows_the_example() {
    let page = include_str!("../../docs/adding-a-puzzle.md");
    assert!(
        page.contains(&format!("```rust\n{}```", include_str!("../../examples/own_puzzle.rs")))
    );
}

#[test]
fn it_gets_every_command() {
    let run = |line: &str| example("own_puzzle", line).run();
    assert_eq!(run("run latin 4 --count").answer(), "576\n");
    assert_eq!(run("list").answer().split_whitespace().next(), Some("latin"));
    assert_eq!(run("run latin --example --all --json").values().len(), 576);
    assert!(run("trace latin 2 --all").answer().ends_with("complete: 2 solutions\n"));
    assert!(run("run latin 10").stderr.contains("expected a side from 1 to 9"));
    for line in ["--help", "run --help", "trace --help", "run latin --help", "completions bash"] {
        let help = run(line).answer();
        assert!(help.contains("own_puzzle") && help.contains("latin") && !help.contains("nqueens"));
    }
}

#[test]
fn it_gets_shards_and_checkpoints() {
    let csp = |line: &str| example("own_puzzle", line);
    let shard = |part| csp(&format!("run latin 4 --count --json --shard {part}/2")).run().answer();
    assert_eq!(csp("merge -").stdin(shard(0) + &shard(1)).run().answer(), "576\n");
    let folder = tempfile::tempdir().unwrap();
    let saved = |side| {
        csp(&format!("run latin {side} --count --checkpoint")).arg(folder.path().join("saved"))
    };
    assert_eq!([saved(4).run().answer(), saved(4).run().answer()], ["576\n"; 2]);
    assert_eq!(saved(3).run().status, 2);
}
