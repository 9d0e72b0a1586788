//! What the page's boards, tree and lessons say, in a real browser.

use serde_json::{Value, json};

use super::browser::Browser;
use super::page::{go_to, open, step};
use crate::common::words;

/// Opens a trace, and returns its events.
fn open_with_events(browser: &mut Browser, question: &str) -> Vec<Value> {
    open(browser, question, "");
    words(&format!("trace {question} --json")).run().json()
}

/// Goes to the first event that passes a test.
fn go_to_first<'a>(
    browser: &mut Browser,
    events: &'a [Value],
    test: impl Fn(&Value) -> bool,
) -> &'a Value {
    let event = events.iter().find(|event| test(event)).unwrap();
    go_to(browser, event["step"].as_u64().unwrap());
    event
}

#[test]
#[ignore = "needs chromium"]
fn each_node_of_the_tree_names_what_its_own_step_did() {
    let browser = &mut Browser::launch();
    open(browser, "nqueens 8 --max-steps 221", "");
    let nodes = browser.evaluate(
        "const seen = new Set();
        for (; !forward.disabled; forward.click()) {
            for (const node of document.querySelectorAll('.node')) {
                seen.add([...node.querySelectorAll('title, text')].map((it) => it.textContent).join('|'));
            }
        }
        [...seen]",
    );
    let nodes = nodes.as_array().unwrap().iter().map(|node| node.as_str().unwrap());
    let nodes: Vec<_> = nodes.filter(|node| !node.ends_with("|start")).collect();
    assert!(nodes.len() > 50);
    for node in nodes {
        let [sentence, row, value] = node.split('|').collect::<Vec<_>>()[..] else {
            panic!("{node}")
        };
        let did = match value.strip_prefix('≠') {
            Some(column) => format!("gives up column {column}"),
            None => format!("takes column {value}"),
        };
        let head = sentence.split_once(": ").unwrap().1.split([';', ',']).next().unwrap();
        assert!(head.starts_with(row) && head.ends_with(&did), "{node}");
    }

    open(browser, "jobshop --example", "");
    browser.press("s");
    let heights = "[...document.querySelectorAll('.node text')].map((it) => it.getBoundingClientRect().height)";
    assert!(browser.evaluate(&format!("Math.min(...{heights})")).as_f64().unwrap() >= 11.0);
}

#[test]
#[ignore = "needs chromium"]
fn a_square_that_propagation_did_not_reach_is_still_called_attacked() {
    let browser = &mut Browser::launch();
    open(browser, "nqueens 6", "");
    go_to(browser, 7);
    browser.point("[data-variable='5'][data-value='3']");
    assert_eq!(
        browser.text("#why"),
        "The queen at 3,1 attacks 5,3: no two queens share a falling diagonal. \
         Propagation stopped at the dead end before removing it."
    );
    assert_eq!(browser.count("[data-stop='5,3'] .cross.pending"), 1);
}

#[test]
#[ignore = "needs chromium"]
fn a_value_that_a_wide_domain_lost_long_ago_can_be_asked_about() {
    let browser = &mut Browser::launch();
    open(browser, "golomb 5", "");
    browser.press("s");
    browser.point(".gone[data-variable='3'][data-value='125']");
    let why = browser.text("#why");
    assert!(why.starts_with("mark 4 lost 125 at step") && why.ends_with("gone for good."), "{why}");
    assert_eq!(browser.text("#bounds"), "Mark 5: 12 here; the best so far is 12");
}

#[test]
#[ignore = "needs chromium"]
fn a_job_shop_has_time_windows_and_a_deadline() {
    let browser = &mut Browser::launch();
    let events = open_with_events(browser, "jobshop --example");
    assert_eq!((browser.count("#board .window"), browser.count("#board .certain")), (9, 0));
    go_to_first(browser, &events, |event| event["helper"].is_u64());
    assert_eq!(browser.count("#board .order"), 1);

    // In a solution each window is its task, drawn to the scale of the deadline.
    let solution = go_to_first(browser, &events, |event| event["type"] == "solution");
    let starts = browser.evaluate(&format!(
        "const [zero, end] = ['.tick', '.deadline'].map((it) => board.querySelector(it).getBBox().x);
        [...board.querySelectorAll('.task')]
            .sort((a, b) => a.dataset.variable - b.dataset.variable)
            .map((task) => Math.round((task.querySelector('.certain').getBBox().x - zero) / (end - zero) * {}))",
        solution["objective"]
    ));
    assert_eq!(starts, solution["values"]);
    let best = &solution["objective"];
    assert_eq!(
        browser.text("#bounds"),
        format!("The makespan: {best} here; the best so far is {best}")
    );
    browser.click("#board .task .name");
    assert!(browser.text("#why").starts_with("the start of job 1, step 1 can only be "));
    assert!(browser.count("#why li") > 0);
}

#[test]
#[ignore = "needs chromium"]
fn a_flexible_shop_shows_each_choice_until_it_is_ruled_out() {
    let browser = &mut Browser::launch();
    open(browser, "flexshop --example", "");
    assert_eq!(browser.count("#board .window.optional"), 15);
    browser.press("s");
    assert_eq!((browser.count("#board .certain"), browser.count("#board .absent")), (8, 7));
    browser.click("#board .absent .name");
    assert!(browser.text("#why").contains(" off machine "));
}

#[test]
#[ignore = "needs chromium"]
fn colourings_and_tours_are_graphs() {
    let browser = &mut Browser::launch();
    open(browser, "coloring --example", "");
    assert_eq!((browser.count("#board .vertex"), browser.count("#board .link")), (6, 10));
    browser.press("s");
    let fills = "new Set([...board.querySelectorAll('.disc')].map((disc) => disc.style.fill)).size";
    assert_eq!(browser.evaluate(fills), 4);
    browser.point(".swatch[data-variable='0'][data-value='2']");
    assert!(browser.text("#why").contains("\"vertices 1 and 5 differ\" removes colour 2"));

    let events = open_with_events(browser, "tsp --example");
    assert_eq!(browser.count("#board .leg.open"), 42);
    let solution = go_to_first(browser, &events, |event| event["type"] == "solution");
    let legs = "[...board.querySelectorAll('.leg')].map((leg) => Number(leg.dataset.value))";
    assert_eq!(browser.evaluate(legs), solution["values"]);
}

#[test]
#[ignore = "needs chromium"]
fn a_lesson_is_followed_from_its_dead_end_to_a_later_use() {
    let browser = &mut Browser::launch();
    let events = open_with_events(browser, "nqueens 6 --learning");
    let blamed = "[...board.querySelectorAll('.blamed')].map((square) => square.dataset.stop)";
    let is_lesson =
        |event: &Value| event["text"] == "lesson 2: never a queen at 0,0 with one at 1,2";
    let learnt = go_to_first(browser, &events, is_lesson)["step"].as_u64().unwrap();
    assert_eq!(browser.evaluate(blamed), json!(["0,0", "1,2"]));
    assert_eq!((browser.count(".learnt"), browser.count(".learnt.active")), (2, 1));

    browser.press("ArrowLeft");
    assert_eq!(browser.text("#kind"), "dead end");
    assert!(browser.text("#why").starts_with("The dead end comes from: "));
    assert!(browser.count("#board .blamed") >= 2);

    go_to(browser, learnt + 1);
    assert!(browser.text("#sentence").starts_with("jump back over 1 decision to depth 1"));
    assert!(browser.count("#board .regained") > 0 && browser.count(".entry.undone") > 0);

    browser.press("End");
    let later = browser.evaluate(
        "const use = document.querySelector('.use + .use');
        [Number(use.dataset.step), use.closest('.learnt').firstChild.textContent]",
    );
    browser.click(".use + .use");
    assert_eq!(step(browser), later[0]);
    let (name, lesson) = later[1].as_str().unwrap().split_once(": ").unwrap();
    assert!(browser.text("#sentence").contains(&format!("{name} ({lesson})")));
    assert!(browser.count("#board .blamed") > 0 && browser.count(".use.current") == 1);

    open(browser, "nqueens 6", "");
    assert_eq!(browser.evaluate("lessons.checkVisibility()"), false);
}

#[test]
#[ignore = "needs chromium"]
fn a_sheet_ends_with_the_lines_the_shading_and_the_digits_of_its_solution() {
    let browser = &mut Browser::launch();
    for (kind, mark) in [
        ("slitherlink", ".inside, #board .drawn"),
        ("nurikabe", "[data-stop] .block"),
        ("kakuro", "[data-stop] > text"),
    ] {
        let events = open_with_events(browser, &format!("{kind} --example"));
        let solution = go_to_first(browser, &events, |event| event["type"] == "solution");
        let written = solution["values"].as_array().unwrap().iter().filter(|value| **value != 0);
        assert_eq!(browser.count(&format!("#board {mark}")), written.count() as u64, "{kind}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_chart_shows_what_has_failed_and_leads_back_to_the_best() {
    let browser = &mut Browser::launch();
    let events = open_with_events(browser, "jobshop --example");
    go_to_first(browser, &events, |event| event["type"] == "bound");
    assert_eq!(browser.count("#board .deadline"), 1);
    let failure = go_to_first(browser, &events, |event| {
        event["type"] == "failure"
            && event["rule"].as_str().is_some_and(|it| it.starts_with("machine"))
    });
    let lane = browser.text("#board .emptied > .lane");
    assert!(failure["rule"].as_str().unwrap().starts_with(lane.split(':').next().unwrap()));

    let best = events.iter().rfind(|event| event["type"] == "solution").unwrap();
    for control in ["#to-best", "#solution"] {
        browser.press("End");
        browser.click(control);
        assert_eq!(best["step"], step(browser));
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_legs_of_a_tour_add_up_to_its_length() {
    let browser = &mut Browser::launch();
    let events = open_with_events(browser, "tsp --example");
    let solution = go_to_first(browser, &events, |event| event["type"] == "solution");
    let sum = "[...document.querySelectorAll('.length.taken')].reduce((sum, it) => sum + +it.textContent, 0)";
    assert_eq!(browser.evaluate(sum), solution["objective"]);
}
