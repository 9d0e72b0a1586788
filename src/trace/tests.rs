//! The board at each step is the engine's own state, every step is in its puzzle's words, and a
//! puzzle's names are only ever text.

use std::ops::ControlFlow;

use csp::{
    Fact, IntVar, Model, Observation, Order, Relation, Restarts, Solver, VariableOrder,
    all_different,
};

use super::claim::Claim;
use super::position::position;
use super::{Kind, Request, Terminal, Trace, Values, json_lines, page, record};
use crate::problems::REGISTRY;
use crate::puzzle::{Entry, Input, Puzzle, Task, name_values};
use crate::solver::check_blame;

/// How a test searches.
#[derive(Clone, Copy, Debug)]
struct Way {
    is_learning: bool,
    has_order: bool,
}

const WAYS: [Way; 4] = [
    Way { is_learning: false, has_order: false },
    Way { is_learning: true, has_order: false },
    Way { is_learning: false, has_order: true },
    Way { is_learning: true, has_order: true },
];

/// Inputs that reach parts of a model that its example does not.
const MORE_INPUTS: [(&str, &str); 7] = [
    ("cryptarithm", "TWO + TWO = FOUR"),
    ("cryptarithm", "AB * C = DE + F"),
    ("exactcover", "a b c | x\na x:1\nb x:1\nc x:2\na x:2\nb c\nb x\nc\n"),
    ("jobshop", "2 3\n0 2 1 1 0 3\n1 2 0 2 2 1\n"),
    ("nonogram", "width 3\nheight 3\nrows\n1\n1\n1\ncolumns\n1\n1\n1\n"),
    ("sudoku", "1...\n....\n....\n....\n"),
    ("tsp", "9\n0 0\n0 9\n9 5\n40 0\n40 9\n31 5\n20 40\n16 31\n24 31\n"),
];

fn read(entry: &Entry, text: &'static str) -> Box<dyn Puzzle> {
    let options = (entry.add_options)(clap::Command::new(entry.name)).get_matches_from([""]);
    match (entry.read)(&options, &mut Input::from_text(text)) {
        Ok(Task::Solve(puzzle, _)) => puzzle,
        _ => panic!("{text} is not a puzzle of {}", entry.name),
    }
}

fn trace(puzzle: &dyn Puzzle, way: Way, most_steps: usize) -> (Trace, Solver) {
    let mut model = Model::new();
    let views = &puzzle.state_with_names(&mut model);
    if way.has_order {
        model.branch(Order::new(views).variable(VariableOrder::FirstFail));
    }
    let givens = puzzle.givens().into_iter().map(|(at, value)| Fact::equal(views[at], value));
    let mut solver = model.solver().unwrap();
    solver.assume(givens).unwrap().restarts(Restarts::Luby(3));
    let Way { is_learning, .. } = way;
    let request = Request { puzzle, model: &model, views, most_steps, is_learning };
    (record(request, &mut solver).unwrap().unwrap(), solver)
}

/// Searches again, and compares the domains at the end of each step with its board.
fn check_boards(trace: &Trace, solver: &mut Solver) {
    let is_dead_end = |step: usize| {
        trace.steps[step].failure().is_some() || trace.steps[step].kind() == Kind::Lesson
    };
    let boards = (0..=trace.last_step()).filter(|&step| !is_dead_end(step));
    let mut boards = boards.map(|step| (step, position(trace, step))).peekable();
    let observer = |seen: &Observation| {
        let domains: Vec<Values> =
            trace.variables.all.iter().map(|it| seen.domains.ranges(it.view).into()).collect();
        boards.next_if(|(step, states)| {
            trace.steps[*step].depth == seen.depth && states.iter().map(|it| &it.left).eq(&domains)
        });
        if boards.peek().is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let _ = match trace.is_learning {
        true => solver.observe_learning(observer).unwrap(),
        false => solver.observe(observer).unwrap(),
    };
    assert_eq!(boards.next().map(|it| it.0), None, "the engine never had this step's domains");
}

/// Whether a claim is true of all the values.
fn is_true(claim: Claim, values: &Values) -> bool {
    values.ends().is_none_or(|(min, max)| match claim.relation {
        Relation::Equal => values.only() == Some(claim.value),
        Relation::NotEqual => !values.contains(claim.value),
        Relation::AtMost => max <= claim.value,
        Relation::AtLeast => min >= claim.value,
    })
}

/// Each cause of a failure, and each fact of a lesson, can be seen on the board of its step.
fn check_facts(trace: &Trace) {
    for (number, step) in trace.steps.iter().enumerate().filter(|it| !it.1.facts().is_empty()) {
        let states = position(trace, number);
        for claim in step.facts().iter().filter_map(|phrase| phrase.claim) {
            let state = &states[claim.variable];
            let is_shown = claim.relation != Relation::Equal || state.placed() == Some(claim.value);
            assert!(is_shown && is_true(claim, &state.left), "step {number}: {}", step.sentence);
        }
    }
}

/// No solution breaks a lesson, but for earlier ones where it speaks of further solutions.
fn check_lessons(trace: &Trace) {
    let steps = || trace.steps.iter().enumerate();
    let boards =
        steps().filter(|it| it.1.kind() == Kind::Solution).map(|(at, _)| (at, position(trace, at)));
    let solutions: Vec<_> = boards.collect();
    for (number, step) in steps().filter(|it| it.1.kind() == Kind::Lesson) {
        let is_of_further = step.sentence.contains("further solution");
        assert_eq!(is_of_further, solutions.first().is_some_and(|first| first.0 < number));
        for (at, states) in solutions.iter().filter(|it| it.0 > number) {
            let holds = |claim: Claim| is_true(claim, &states[claim.variable].left);
            let is_broken = step.facts().iter().all(|phrase| phrase.claim.is_some_and(holds));
            assert!(!is_broken, "step {at} breaks {}", step.sentence);
        }
    }
}

/// No text falls back on the engine's names, and each dead end blames a rule or the objective.
fn check_words(trace: &Trace, context: &str) {
    for event in trace.steps.iter().flat_map(|step| &step.events) {
        for text in event.facts.iter().map(|phrase| &phrase.text).chain([&event.text]) {
            let is_raw =
                ["#", "variable", "the objective", "allows that"].map(|it| text.contains(it));
            assert_eq!(is_raw, [false; 4], "{context}: {text}");
        }
        let is_by_bound = event.bounds.is_some() && event.text.starts_with("here ");
        let is_explained = event.kind != Kind::Failure || event.rule.is_some() || is_by_bound;
        assert!(is_explained, "{context}: {}", event.text);
    }
    assert!(!trace.rules.iter().any(|rule| rule.contains('#')), "{context}: {:?}", trace.rules);
}

#[test]
fn every_problem_is_traced_truly_and_in_its_own_words() {
    for entry in REGISTRY {
        let more = MORE_INPUTS.iter().filter(|it| it.0 == entry.name).map(|it| it.1);
        for (text, way) in more.chain([entry.example]).flat_map(|text| WAYS.map(|way| (text, way)))
        {
            let context = format!("{}, {way:?}", entry.name);
            let (trace, mut solver) = trace(&*read(entry, text), way, 250);
            assert!(trace.last_step() > 0, "{context}");
            check_boards(&trace, &mut solver);
            check_facts(&trace);
            check_lessons(&trace);
            check_blame(&mut solver, way.is_learning, &context);
            check_words(&trace, &context);
            let terminal = Terminal::new(&trace, true, false);
            let mut steps = (0..=trace.last_step()).step_by(20);
            assert!(steps.all(|step| terminal.step(step).is_ascii()), "{context}");
        }
    }
}

#[test]
fn a_square_that_a_placed_queen_attacks_is_never_shown_as_free() {
    let queens = read(REGISTRY.iter().find(|entry| entry.name == "nqueens").unwrap(), "7");
    for way in WAYS {
        let (trace, _) = trace(&*queens, way, 300);
        let mut pending = 0;
        for step in 0..=trace.last_step() {
            let states = position(&trace, step);
            let rows = || states.iter().zip(0i64..);
            let placed: Vec<_> = rows().filter_map(|(it, row)| Some((row, it.placed()?))).collect();
            for (state, row) in rows() {
                for column in state.left.iter() {
                    let attacks = |&(y, x): &(i64, i64)| {
                        y != row && (x == column || x.abs_diff(column) == y.abs_diff(row))
                    };
                    let is_attacked = placed.iter().any(attacks);
                    assert_eq!(state.threatened.contains(&column), is_attacked, "step {step}");
                    pending += usize::from(is_attacked);
                }
            }
        }
        assert!(pending > 0);
    }
}

#[test]
fn after_a_solution_only_queens_on_the_board_are_blamed() {
    let queens = read(REGISTRY.iter().find(|entry| entry.name == "nqueens").unwrap(), "7");
    for way in WAYS.into_iter().filter(|way| way.is_learning) {
        let (trace, _) = trace(&*queens, way, 900);
        check_facts(&trace);
        check_lessons(&trace);
        assert!(trace.solutions() > 5);
    }
}

#[test]
fn a_length_with_decimals_ends_the_trace_as_it_is() {
    let tsp = REGISTRY.iter().find(|entry| entry.name == "tsp").unwrap();
    let (trace, _) = trace(&*read(tsp, "0 0\n0 0.5\n0.25 0\n0.25 0.5\n"), WAYS[0], 100);
    assert_eq!(trace.ending(), "the search is complete: the best is 1.5");
}

const HOSTILE: &str = "é\x1b[2J</script><!--{{data}}";

/// Six pigeons in five holes, shown through views, with helper variables and a huge one.
struct Awkward;

impl Puzzle for Awkward {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let (pigeons, huge) = (model.ints(6, 0..5), model.int(..));
        model.require_named(HOSTILE, all_different(pigeons.iter().map(|&pigeon| 2 * pigeon)));
        model.require_named(HOSTILE, huge.at_least(pigeons[0]));
        name_values(model, HOSTILE, pigeons[3], |_| HOSTILE.to_owned());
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
    for way in WAYS {
        let (trace, mut solver) = trace(&Awkward, way, 400);
        check_boards(&trace, &mut solver);
        check_facts(&trace);
        assert!(trace.steps.iter().any(|step| step.kind() == Kind::Restart));
    }
}

#[test]
fn names_stay_text() {
    let (trace, _) = trace(&Awkward, WAYS[1], 50);
    let terminal = Terminal::new(&trace, false, false);
    let text: String = (0..=50).map(|step| terminal.step(step)).chain(json_lines(&trace)).collect();
    assert!(text.contains("</script>") && !text.contains('\x1b'));
    assert!(Terminal::new(&trace, true, false).step(1).is_ascii());
    let page = page(&trace, HOSTILE);
    assert_eq!((page.matches("</script>").count(), page.matches("<!--").count()), (2, 0));
}
