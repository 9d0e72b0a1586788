//! Files of format version 1, which every release must go on reading. Never write them afresh: if
//! one of these tests fails, so do the files that people have stored.

use super::Folder;

#[test]
fn stored_checkpoints_resume() {
    for (stored, problem, answer) in [
        (include_str!("fixtures/count.checkpoint"), "nqueens 13", "73712\n"),
        (include_str!("fixtures/classes.checkpoint"), "nqueens 12 --up-to-symmetry", "1787\n"),
        (include_str!("fixtures/optimum.checkpoint"), "golomb 9", "0 1 5 12 25 27 35 41 44\n"),
    ] {
        assert!(stored.contains("\"open "), "{problem} was not stopped inside a unit");
        let folder = Folder::new();
        folder.write("saved", stored);
        assert_eq!(folder.run(&format!("run {problem} --checkpoint @saved")).answer(), answer);
    }
}

#[test]
fn stored_shard_results_merge() {
    for (stored, answer) in [
        (include_str!("fixtures/count.shards"), "724\n"),
        (include_str!("fixtures/optimum.shards"), "0 1 5 12 25 27 35 41 44\n"),
    ] {
        assert_eq!(Folder::new().csp("merge -").stdin(stored).run().answer(), answer);
    }
}
