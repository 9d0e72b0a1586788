//! The board at each step is the engine's own state, and a puzzle's names are only ever text.

use std::ops::ControlFlow;

use csp::{Fact, IntVar, Model, Restarts, Solver, all_different};

use super::position::position;
use super::{Kind, Terminal, Trace, Values, json_lines, page, record};
use crate::problems::REGISTRY;
use crate::puzzle::{Input, Puzzle, Task};

fn compile(puzzle: &dyn Puzzle) -> (Solver, Vec<IntVar>) {
    let mut model = Model::new();
    let views = puzzle.state(&mut model);
    let givens = puzzle.givens().into_iter().map(|(at, value)| Fact::equal(views[at], value));
    let mut solver = model.solver().unwrap();
    solver.assume(givens).unwrap().restarts(Restarts::Luby(3));
    (solver, views)
}

/// Searches again, and compares the domains at the end of each step with its board.
fn check_boards(puzzle: &dyn Puzzle) -> Trace {
    let (mut solver, views) = compile(puzzle);
    let trace = record(puzzle, &mut solver, &views, 400).unwrap().unwrap();
    let mut boards =
        (0..=trace.last_step()).filter(|&step| !trace.steps[step].has_failed()).peekable();
    let _ = solver.observe(|seen| {
        let domains: Vec<Values> =
            views.iter().map(|&view| seen.domains.ranges(view).into()).collect();
        boards.next_if(|&step| {
            trace.steps[step].depth == seen.depth
                && position(&trace, step).iter().map(|state| &state.left).eq(&domains)
        });
        if boards.peek().is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(boards.next(), None, "the engine never had this step's domains");
    trace
}

#[test]
fn the_boards_of_every_problem_are_the_engines_domains() {
    for entry in REGISTRY {
        let options =
            (entry.add_options)(clap::Command::new(entry.name)).get_matches_from([entry.name]);
        let Ok(Task::Solve(puzzle, _)) =
            (entry.read)(&options, &mut Input::from_text(entry.example))
        else {
            panic!("the example of {} is not a puzzle", entry.name);
        };
        let trace = check_boards(&*puzzle);
        assert!(trace.last_step() > 0, "{}", entry.name);
        let terminal = Terminal::new(&trace, true, false);
        assert!(
            (0..=trace.last_step()).all(|step| terminal.step(step).is_ascii()),
            "{}",
            entry.name
        );
    }
}

const HOSTILE: &str = "é\x1b[2J</script><!--{{data}}";

/// Six pigeons in five holes, shown through views, with helper variables and a huge one.
struct Awkward;

impl Puzzle for Awkward {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let (pigeons, huge) = (model.ints(6, 0..5), model.int(..));
        model.require_named(HOSTILE, all_different(pigeons.iter().map(|&pigeon| 2 * pigeon)));
        model.require_named(HOSTILE, huge.at_least(pigeons[0]));
        vec![-pigeons[0], pigeons[1] * 3, pigeons[1] + 1, pigeons[2], 7.into(), huge]
    }

    fn draw(&self, _: &[i64]) -> String {
        String::new()
    }

    fn variable_name(&self, _: usize) -> String {
        HOSTILE.to_owned()
    }
}

#[test]
fn views_helpers_and_restarts_are_followed() {
    let trace = check_boards(&Awkward);
    assert!(trace.steps.iter().any(|step| step.kind() == Kind::Restart));
}

#[test]
fn names_stay_text() {
    let (mut solver, views) = compile(&Awkward);
    let trace = record(&Awkward, &mut solver, &views, 50).unwrap().unwrap();
    let terminal = Terminal::new(&trace, false, false);
    let text: String = (0..=50).map(|step| terminal.step(step)).chain(json_lines(&trace)).collect();
    assert!(text.contains("</script>") && !text.contains('\x1b'));
    assert!(Terminal::new(&trace, true, false).step(1).is_ascii());
    let page = page(&trace, HOSTILE);
    assert_eq!((page.matches("</script>").count(), page.matches("<!--").count()), (2, 0));
}
