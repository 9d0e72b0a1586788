//! The page, in a real browser.

use serde_json::json;
use tempfile::NamedTempFile;

use super::browser::Browser;
use crate::common::{csp, words};

pub fn open(browser: &mut Browser, arguments: &str, input: &str) -> NamedTempFile {
    let page = tempfile::Builder::new().suffix(".html").tempfile().unwrap();
    let mut line: Vec<_> = arguments.split(' ').collect();
    line.splice(0..0, ["trace", "--html", page.path().to_str().unwrap()]);
    assert_eq!(csp(&line).stdin(input).run().answer(), "");
    browser.open(page.path());
    page
}

pub fn go_to(browser: &mut Browser, step: u64) {
    browser.evaluate(&format!("slider.value = {step}; slider.dispatchEvent(new Event('input'))"));
}

pub fn step(browser: &mut Browser) -> u64 {
    browser.evaluate("document.getElementById('slider').valueAsNumber").as_u64().unwrap()
}

/// The board as `--ascii` draws it, without spaces.
const BOARD_AS_TEXT: &str = "
    [...document.querySelectorAll('#board [data-variable]')].map((square) => {
        const cross = square.querySelector('.cross');
        const sign = square.textContent === '♛' ? 'Q' : !cross ? '.' : cross.getAttribute('d').includes('a') ? '-' : 'x';
        const { classList } = square;
        if (classList.contains('blamed')) return `{${sign}}`;
        return classList.contains('lost') ? `[${sign}]` : classList.contains('regained') ? `(${sign})` : sign;
    }).join('')";

#[test]
#[ignore = "needs chromium"]
fn every_step_shows_the_board_of_the_printed_trace() {
    let mut browser = Browser::launch();
    for question in ["nqueens 6", "nqueens 6 --learning --first"] {
        open(&mut browser, question, "");
        let printed = words(&format!("trace {question} --ascii")).run().answer();
        let steps: Vec<_> = printed.split("\n\n").filter(|it| it.starts_with("step")).collect();
        assert!(steps.len() > 50);
        for block in steps {
            let sentence = block.lines().next().unwrap().split_once(": ").unwrap().1;
            let rows = block.lines().skip(2).take(6);
            let board: String = rows.flat_map(|row| row[5..].split(' ')).collect();
            assert_eq!(browser.text("#sentence"), sentence);
            // Only the page marks a lesson's facts again when it is used.
            if !sentence.contains(" (") {
                assert_eq!(browser.evaluate(BOARD_AS_TEXT), board, "{block}");
            }
            assert_eq!(browser.count(".node.current"), 1, "{block}");
            browser.press("ArrowRight");
        }
    }
}

#[test]
#[ignore = "needs chromium"]
fn buttons_keys_and_the_pointer_work() {
    let browser = &mut Browser::launch();
    open(browser, "nqueens 4", "");
    browser.click("#forward");
    browser.click("#forward");
    assert_eq!(browser.text("#sentence"), "row 1 takes column 2; row 2 has no square left; undo");
    assert_eq!(browser.count(".level"), 3);

    // Both queens attack 2,2, and lifting the second leaves it attacked.
    browser.click("#forward");
    assert_eq!(browser.count(".entry.undone"), 1);
    browser.point("[data-variable='2'][data-value='2']");
    assert!(browser.text("#why").starts_with(
        "The queen at 0,0 removed 2,2 at step 1: no two queens share a falling diagonal."
    ));
    assert_eq!((browser.count("#attack line"), browser.count(".entry.culprit")), (1, 1));
    browser.press("ArrowRight");
    assert_eq!(browser.count(".level"), 2);

    browser.click(".node[data-step='1']");
    assert_eq!(step(browser), 1);
    browser.press("s");
    assert_eq!(browser.text("#sentence"), "solution 1");
    browser.click(".entry[data-step='0']");
    browser.press("ArrowLeft");
    assert_eq!(step(browser), 0);
    browser.press("End");
    let last = step(browser);
    browser.click("#slider");
    assert!(step(browser).abs_diff(last / 2) <= 1);

    browser.click("#first");
    browser.evaluate("document.getElementById('speed').value = 2400");
    browser.press(" ");
    assert_eq!(browser.text("#play"), "Pause");
    browser.click("#play");
    assert_eq!(browser.text("#play"), "Play");
    browser.evaluate("document.getElementById('speed').value = 20");
    browser.click("#play");
    browser.wait_for("play.textContent === 'Play'");
    assert_eq!(step(browser), last);
}

#[test]
#[ignore = "needs chromium"]
fn every_problem_plays_on_a_phone_in_the_dark() {
    let browser = &mut Browser::launch();
    browser.resize(360, 740);
    let dark = json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]});
    browser.call("Emulation.setEmulatedMedia", dark);
    for line in words("list").run().answer().lines() {
        let problem = line.split(' ').next().unwrap();
        for flags in ["--max-steps 200", "--max-steps 200 --learning"] {
            open(browser, &format!("{problem} --example {flags}"), "");
            (0..200).step_by(23).for_each(|step| go_to(browser, step));
            go_to(browser, 0);
            for key in ["ArrowRight", "s", "End", "ArrowLeft"] {
                browser.press(key);
                let widths = "[document.documentElement.scrollWidth, views.scrollWidth <= views.clientWidth]";
                assert_eq!(browser.evaluate(widths), json!([360, true]), "{problem}");
            }
        }
        browser.click("#board [data-stop]");
        assert_eq!((browser.count("#why.answer"), browser.count("html.dark")), (1, 1), "{problem}");
    }
    browser.click("#theme");
    assert_eq!(browser.count("html.dark"), 0);
}

#[test]
#[ignore = "needs chromium"]
fn a_red_entry_of_the_trail_names_the_rule_that_failed() {
    let browser = &mut Browser::launch();
    open(browser, "jobshop --example", "");
    let events = words("trace jobshop --example --json").run().json();
    let mut failures = 0;
    for (before, event) in events.iter().zip(&events[1..]) {
        if before["type"] == "pruning" && event["type"] == "failure" {
            go_to(browser, event["step"].as_u64().unwrap());
            assert_eq!(browser.text("#trail .entry.failure span"), event["text"]);
            failures += 1;
        }
    }
    assert!(failures > 0);
}

#[test]
#[ignore = "needs chromium"]
fn a_page_of_many_steps_draws_only_what_is_near() {
    let browser = &mut Browser::launch();
    open(browser, "nqueens 12", "");
    browser.press("End");
    assert_eq!(step(browser), 100_000);
    assert!(browser.text("#ending").contains("limit of 100000 steps"));
    assert!(browser.count("*") < 3_000);
}

#[test]
#[ignore = "needs chromium"]
fn names_from_a_file_stay_text() {
    let name = "</script><img/src=x/onerror=console.error(1)>";
    let browser = &mut Browser::launch();
    open(browser, "exactcover", &format!("{name} b\n{name}\nb\n{name} b\n"));
    browser.press("ArrowRight");
    assert!(browser.text("#board").contains(name));
    assert_eq!(browser.count("img"), 0);
}
