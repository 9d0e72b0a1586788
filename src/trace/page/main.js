// Shows one step at a time, and follows the buttons, the keys and the pointer.

import { chooseBoard } from "./boards.js";
import { byId, dataAt, html, reveal, svg } from "./dom.js";
import { Position, data, steps } from "./trace.js";
import { drawTrail } from "./trail.js";
import { drawTree } from "./tree.js";

const [board, lastStep] = [chooseBoard(), steps.length - 1];
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const solutions = [...steps.keys()].filter((step) => steps[step].kind === "solution");

let shown = new Position(0);
/** @type {import("./boards.js").Spot | null} */
let pointed = null;
/** @type {number | undefined} */
let timer;

/** Each control's keys, and the step to which it leads. @type {Record<string, [string[], () => number]>} */
const MOVES = {
  first: [["Home"], () => 0],
  back: [["ArrowLeft", "PageUp"], () => Math.max(shown.at - 1, 0)],
  forward: [["ArrowRight", "PageDown"], () => Math.min(shown.at + 1, lastStep)],
  last: [["End"], () => lastStep],
  solution: [["s", "S"], () => solutions.find((step) => step > shown.at) ?? shown.at],
};

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} at */
function show(at) {
  shown = new Position(at);
  const { kind, failed, sentence } = steps[at];
  byId("kind").className = failed ? "failure" : kind;
  byId("kind").textContent = failed ? "dead end" : kind === "refutation" ? "ruled out" : kind;
  byId("sentence").textContent = sentence;
  byId("counter").textContent = `step ${at.toLocaleString("en")} of ${lastStep.toLocaleString("en")}`;
  slider.value = `${at}`;
  for (const [id, [, target]] of Object.entries(MOVES)) byId(id).toggleAttribute("disabled", target() === at);
  byId("board").replaceChildren(board.draw(shown));
  byId("trail").replaceChildren(...drawTrail(shown));
  byId("tree").replaceChildren(drawTree(at, byId("tree")));
  reveal(byId("board"), document.querySelector("#board .changed"));
  reveal(byId("trail"), document.querySelector(".level:last-child .entry:last-child"));
  reveal(byId("tree"), document.querySelector(".node.current"));
  explain();
}

/** Says why the value under the pointer is as it is. */
function explain() {
  const answer = pointed && board.explain(shown, pointed);
  byId("why").textContent = answer?.text ?? board.hint;
  byId("why").classList.toggle("answer", answer !== null);
  document.getElementById("attack")?.remove();
  if (answer?.overlay) {
    byId("board").firstElementChild?.append(svg("g", { id: "attack", class: "overlay" }, [answer.overlay]));
  }
  for (const entry of byId("trail").querySelectorAll("button")) {
    entry.classList.toggle("blamed", Number(entry.dataset.step) === answer?.step);
  }
}

/** @param {Event} event */
function point(event) {
  const spot = dataAt(event, "variable");
  pointed = spot ? { variable: Number(spot.variable), value: Number(spot.value) } : null;
  explain();
}

function pause() {
  clearTimeout(timer);
  timer = undefined;
  byId("play").textContent = "Play";
}

function playOn() {
  show(shown.at < lastStep ? shown.at + 1 : 0);
  byId("play").textContent = "Pause";
  if (shown.at < lastStep) timer = setTimeout(playOn, Number(speed.value));
  else pause();
}

const playOrPause = () => (timer === undefined ? playOn() : pause());

/** @param {number} at */
function goTo(at) {
  pause();
  show(at);
}

/** Goes to the step that the address names, as in `page.html#12`. */
const followAddress = () => goTo(Math.min(Math.max(parseInt(location.hash.slice(1), 10) || 0, 0), lastStep));

/** @param {KeyboardEvent} event */
function followKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const move = Object.values(MOVES).find(([keys]) => keys.includes(event.key));
  // The space bar presses a control that was reached by the keyboard.
  const isPlay = event.key === " " && !document.querySelector("button:focus, select:focus");
  if (move) goTo(move[1]());
  if (isPlay) playOrPause();
  if (move || isPlay) event.preventDefault();
}

/** @param {MouseEvent} event */
function followClick(event) {
  const step = dataAt(event, "step")?.step;
  if (step !== undefined) goTo(Number(step));
  if (event.detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
}

const { classList: theme } = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
theme.toggle("dark", prefersDark.matches);
prefersDark.addEventListener("change", () => theme.toggle("dark", prefersDark.matches));
byId("theme").addEventListener("click", () => theme.toggle("dark"));

for (const [id, [, target]] of Object.entries(MOVES)) byId(id).addEventListener("click", () => goTo(target()));
byId("play").addEventListener("click", playOrPause);
slider.addEventListener("input", () => goTo(slider.valueAsNumber));
byId("board").addEventListener("pointerover", point);
// A finger leaves as soon as it is lifted, and its answer should stay.
byId("board").addEventListener("pointerleave", (event) => event.pointerType === "mouse" && point(event));
addEventListener("click", followClick);
addEventListener("keydown", followKey);
addEventListener("hashchange", followAddress);
addEventListener("resize", () => show(shown.at));

document.title = `${data.title} · csp trace`;
byId("title").textContent = data.title;
byId("ending").textContent = capitalised(data.ending);
for (const [text, mark] of board.legend) {
  byId("legend").append(html("li", {}, [svg("svg", { viewBox: "0 0 100 100" }, [mark]), text]));
}
slider.max = `${lastStep}`;
followAddress();
