//! The page under a mouse, a finger and a keyboard, in a real browser.

use serde_json::json;

use super::browser::Browser;
use super::page::{go_to, open, step};

#[test]
#[ignore = "needs chromium"]
fn a_click_during_fast_play_is_not_lost() {
    let browser = &mut Browser::launch();
    open(browser, "nqueens 9 --max-steps 3000", "");
    browser.evaluate("speed.value = 20");
    // Which entry is under the mouse is settled only when it is pressed.
    browser.evaluate(
        "addEventListener('pointerdown', ({ target }) => window.pressed = target.closest('[data-step]')?.dataset.step)",
    );
    let mut hits = 0;
    for selector in [".entry[data-step='0']", ".node.current"].repeat(4) {
        go_to(browser, 100);
        let place = browser.middle(selector);
        browser.press(" ");
        browser.click_slowly(&place, 150);
        if let Some(pressed) = browser.evaluate("window.pressed").as_str() {
            assert_eq!(
                (step(browser).to_string(), browser.text("#play")),
                (pressed.into(), "Play".into())
            );
            hits += 1;
        }
    }
    assert!(hits >= 4);

    // A press on anything else only delays the play.
    go_to(browser, 100);
    browser.press(" ");
    browser.click("#tree-panel h2");
    let pressed_at = step(browser);
    browser.wait_for(&format!("slider.valueAsNumber > {pressed_at}"));
}

#[test]
#[ignore = "needs chromium"]
fn the_trail_opens_and_cuts_nothing_off() {
    let browser = &mut Browser::launch();
    open(browser, "sudoku --example", "");
    go_to(browser, 40);
    assert!(browser.count(".entry") < 20);
    browser.click("#trail button.more");
    assert_eq!((browser.count(".entry"), browser.count("#trail .more")), (41, 0));

    open(browser, "tsp --example", "");
    browser.press("s");
    let is_cut = "[...document.querySelectorAll('.entry, .entry span')]
        .some((it) => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1)";
    assert_eq!(browser.evaluate(is_cut), false);
}

#[test]
#[ignore = "needs chromium"]
fn on_a_phone_nothing_covers_the_words_and_a_tap_lists_a_cells_removals() {
    let browser = &mut Browser::launch();
    let dark = json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]});
    browser.call("Emulation.setEmulatedMedia", dark);
    for (width, height) in [(375, 553), (667, 331), (844, 390)] {
        browser.resize(width, height);
        open(browser, "sudoku --example", "");
        go_to(browser, 12);
        let hidden = browser.evaluate(
            "['sentence', 'board', 'legend', 'why', 'play', 'speed', 'slider'].filter((id) => {
                const element = document.getElementById(id);
                const { left, right, top, bottom } = element.getBoundingClientRect();
                const corners = [[left + 6, top + 6], [right - 6, bottom - 6]];
                return !corners.every((at) => element.contains(document.elementFromPoint(...at)));
            })",
        );
        assert_eq!(hidden, json!([]), "{width} by {height}");
        browser.tap("#board g.lost");
        browser.wait_for("document.querySelector('#why li')");
        assert!(browser.text("#why").contains("at step 12"));
        assert!(browser.text("#why").contains("can still be") && browser.count("#pinned") == 1);
        browser.evaluate("why.scrollTop = 30");
        browser.tap("#board g.chosen");
        browser.wait_for("why.textContent.includes('can only be') && why.scrollTop === 0");
    }

    let contrast = browser.evaluate(
        "const light = (element) => getComputedStyle(element).fill.match(/\\d+/g).slice(0, 3)
            .map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4)
            .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
        Math.min(...[...board.querySelectorAll('.candidate')].map((figure) =>
            light(figure) / light(figure.closest('[data-stop]').querySelector('.square'))))",
    );
    assert!(contrast.as_f64().unwrap() >= 4.5, "{contrast}");
}

#[test]
#[ignore = "needs chromium"]
fn squares_and_nodes_are_reached_by_key() {
    let browser = &mut Browser::launch();
    open(browser, "nqueens 4", "");
    go_to(browser, 1);
    for key in ["Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight"] {
        browser.press(key);
    }
    assert!(browser.text("#why").starts_with("The queen at 0,0 removed 2,2"));
    browser.press("PageDown");
    let focused = "document.activeElement.dataset.stop";
    assert_eq!((step(browser), browser.evaluate(focused)), (2, json!("2,2")));

    for key in ["Tab", "ArrowUp", "Enter"] {
        browser.press(key);
    }
    assert_eq!((step(browser), browser.evaluate(focused)), (1, json!("step 1")));
    browser.press("Escape");
    browser.press("ArrowRight");
    assert_eq!(step(browser), 2);

    // The mouse leaves the arrows to the steps.
    browser.click("[data-stop='2,2']");
    browser.press("ArrowRight");
    assert_eq!(step(browser), 3);

    browser.evaluate("speed.value = 2400; speed.focus()");
    browser.press(" ");
    assert_eq!(browser.text("#play"), "Pause");
    assert_eq!(browser.count("select:open"), 0);
}

#[test]
#[ignore = "needs chromium"]
fn a_star_leads_to_its_solution_and_a_reload_keeps_the_step_and_the_theme() {
    let browser = &mut Browser::launch();
    let _file = open(browser, "nqueens 6", "");
    browser.press("End");
    browser.click(".verdict.solution");
    assert_eq!(browser.text("#sentence"), "solution 1");

    let solved = step(browser);
    browser.click("#theme");
    browser.wait_for(&format!("location.hash === '#{solved}'"));
    browser.reload();
    assert_eq!((step(browser), browser.count("html.dark")), (solved, 1));
}
