//! A puzzle from outside the package: `examples/own_puzzle.rs`. And the guide to writing one.

use crate::common::example;

#[test]
fn the_guide_quotes_slitherlink_as_it_is() {
    let blocks = include_str!("../../docs/adding-a-puzzle.md").split("```rust\n").skip(1);
    let code: Vec<_> = blocks.filter_map(|block| block.split("```").next()).collect();
    assert!(
        code.len() > 1 && include_str!("../../problems/slitherlink.rs").ends_with(&code.join("\n"))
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
