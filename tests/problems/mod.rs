//! The puzzle of docs/adding-a-puzzle.md, compiled and run.

mod latin;

use csp::puzzle::{Entry, Input, Task};

#[test]
fn the_page_shows_this_code() {
    let page = include_str!("../../docs/adding-a-puzzle.md");
    assert!(page.contains(&format!("```rust\n{}```", include_str!("latin.rs"))));
}

#[test]
fn the_puzzle_counts_latin_squares() {
    let entry = Entry::of::<latin::Latin>();
    for (arguments, side, expected) in
        [(&["latin"][..], "4", 576), (&["latin", "--diagonal"], "2", 0)]
    {
        let options =
            (entry.add_options)(clap::Command::new(entry.name)).get_matches_from(arguments);
        let Ok(Task::Solve(puzzle, None)) = (entry.read)(&options, &mut Input::from_text(side))
        else {
            panic!("{side} is not read as one puzzle");
        };
        let mut model = csp::Model::new();
        puzzle.state(&mut model);
        assert_eq!(model.solver().unwrap().count().unwrap().exact(), Some(expected));
    }
}
