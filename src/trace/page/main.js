// Shows one step at a time, and follows the buttons, the keys and the pointer.

import { gridBoard, piecesBoard, shadingBoard } from "./boards.js";
import { byId, dataAt, html, reveal, svg } from "./dom.js";
import { moveFocus, redraw } from "./focus.js";
import { ganttBoard } from "./gantt.js";
import { graphBoard, tourBoard } from "./graphs.js";
import { drawLessons } from "./lessons.js";
import { listBoard } from "./list.js";
import { square } from "./marks.js";
import { addressedStep, followTheme, rememberStep } from "./memory.js";
import { sheetBoard } from "./sheet.js";
import { Position, data, steps } from "./trace.js";
import { drawTrail, widen } from "./trail.js";
import { drawTree } from "./tree.js";
import { explainFacts, explainSpot } from "./why.js";

/** @typedef {import("./why.js").Spot} Spot */

/** A tap's click comes a little after the finger is lifted, so play waits this many milliseconds more. */
const CLICK_DELAY = 150;
/** @type {Record<string, string>} */
const KIND_NAMES = { refutation: "ruled out", backjump: "jump back" };

/** @returns {import("./why.js").Board} */
function chooseBoard() {
  switch (data.diagram?.kind) {
    case "pieces": return piecesBoard(data.diagram);
    case "grid": return gridBoard(data.diagram);
    case "shading": return shadingBoard(data.diagram);
    case "sheet": return sheetBoard(data.diagram);
    case "graph": return graphBoard(data.diagram);
    case "tour": return tourBoard(data.diagram);
    case "gantt": return ganttBoard(data.diagram);
    default: return listBoard();
  }
}

const [board, lastStep] = [chooseBoard(), steps.length - 1];
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const solutions = [...steps.keys()].filter((step) => steps[step].kind === "solution");
const optimises = steps.some(({ standing }) => standing);
/** The last solution of an optimisation, to which the star leads back from any later step. */
const best = optimises ? solutions.at(-1) : undefined;

let shown = new Position(0);
/** What the mouse is over. @type {Spot | null} */
let hovered = null;
/** What was last clicked, tapped or reached by key. @type {Spot | null} */
let pinned = null;
let isPlaying = false;
/** @type {number | undefined} */
let timer;

/** Each control's keys, and the step to which it leads. @type {Record<string, [string[], () => number]>} */
const MOVES = {
  first: [["Home"], () => 0],
  back: [["ArrowLeft", "PageUp"], () => Math.max(shown.at - 1, 0)],
  forward: [["ArrowRight", "PageDown"], () => Math.min(shown.at + 1, lastStep)],
  last: [["End"], () => lastStep],
  solution: [["s", "S"], () => solutions.find((step) => step > shown.at) ?? best ?? shown.at],
};

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function drawLists() {
  redraw(byId("trail"), drawTrail(shown));
  if (data.learns) redraw(byId("lessons"), drawLessons(shown.at));
}

/** @param {number} at */
function show(at) {
  const isNew = at !== shown.at;
  shown = new Position(at);
  if (isNew && shown.facts.length) pinned = null;
  const { kind, failed, sentence, standing } = steps[at];
  byId("kind").className = failed ? "failure" : kind;
  byId("kind").textContent = failed ? "dead end" : KIND_NAMES[kind] ?? kind;
  byId("sentence").textContent = sentence;
  byId("sentence").classList.toggle("long", sentence.length > 80);
  byId("bounds").textContent = standing ? capitalised(data.texts[standing[0]]) : "";
  byId("counter").textContent = `step ${at.toLocaleString("en")} of ${lastStep.toLocaleString("en")}`;
  slider.value = `${at}`;
  for (const [id, [, target]] of Object.entries(MOVES)) byId(id).toggleAttribute("disabled", target() === at);
  const star = best !== undefined && at >= best ? "Best solution" : "Next solution";
  byId("solution").setAttribute("aria-label", star);
  byId("solution").title = `${star} (S)`;
  byId("to-best").hidden = best === undefined || at <= best;
  redraw(byId("board"), [board.draw(shown, byId("board"))]);
  redraw(byId("tree"), [drawTree(at, byId("tree"))]);
  drawLists();
  reveal(byId("board"), document.querySelector("#board .changed"));
  const level = /** @type {HTMLElement} */ (byId("trail").lastElementChild);
  reveal(byId("trail"), level);
  reveal(level, level.lastElementChild);
  reveal(byId("tree"), document.querySelector(".node.current"));
  reveal(byId("lessons"), document.querySelector(".learnt.active") ?? byId("lessons").lastElementChild);
  explain();
  rememberStep(at);
}

/** Says why the value under the pointer is as it is, or else what the marked facts are. */
function explain() {
  const spot = hovered ?? pinned;
  const answer = spot ? board.explain?.(shown, spot) ?? explainSpot(shown, spot) : explainFacts(shown);
  const lines = (answer?.lines ?? []).map((line) => html("li", {}, [line]));
  const before = byId("why").textContent;
  byId("why").replaceChildren(answer?.text ?? board.hint, ...(lines.length ? [html("ul", {}, lines)] : []));
  if (byId("why").textContent !== before) byId("why").scrollTop = 0;
  byId("why").classList.toggle("answer", answer !== undefined);
  document.getElementById("attack")?.remove();
  if (answer?.overlay) {
    byId("board").firstElementChild?.append(svg("g", { id: "attack", class: "overlay" }, [answer.overlay]));
  }
  for (const entry of byId("trail").querySelectorAll("button")) {
    entry.classList.toggle("culprit", Number(entry.dataset.step) === answer?.step);
  }
  markPinned();
}

/** Frames what has been tapped, which a finger cannot show by staying there. */
function markPinned() {
  document.getElementById("pinned")?.remove();
  const [box, own] = [byId("board"), `[data-variable="${pinned?.variable}"]`];
  const same = pinned?.value === undefined ? null : box.querySelector(`${own}[data-value="${pinned.value}"]`);
  const element = same ?? box.querySelector(`${own}[data-stop]`);
  if (!element) return;
  const [outer, { left, top, width, height }] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  const [x, y] = [left - outer.left + box.scrollLeft, top - outer.top + box.scrollTop];
  box.append(html("div", { id: "pinned", style: `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px` }));
}

/** @type {(data: DOMStringMap | undefined) => Spot | null} */
const spotOf = (data) =>
  data ? { variable: Number(data.variable), value: data.value === undefined ? undefined : Number(data.value) } : null;

/** @param {PointerEvent} event */
function hover(event) {
  if (event.pointerType === "touch") return;
  hovered = spotOf(dataAt(event, "variable"));
  explain();
}

/** A value can be too small to tap, so this takes the whole cell around it. @param {Event} event */
function pin(event) {
  [hovered, pinned] = [null, spotOf(dataAt(event, "stop") ?? dataAt(event, "variable"))];
  explain();
}

/** @param {number} delay */
function playAfter(delay) {
  clearTimeout(timer);
  if (isPlaying) timer = setTimeout(playOn, delay);
}

/** @param {boolean} plays */
function setPlaying(plays) {
  isPlaying = plays;
  byId("play").textContent = plays ? "Pause" : "Play";
  playAfter(Number(speed.value));
}

function playOn() {
  show(shown.at < lastStep ? shown.at + 1 : 0);
  if (isPlaying && shown.at < lastStep) playAfter(Number(speed.value));
  else setPlaying(shown.at < lastStep);
}

const playOrPause = () => (isPlaying ? setPlaying(false) : playOn());

/** @param {number} at */
function goTo(at) {
  setPlaying(false);
  show(Math.min(at, lastStep));
}

/** @param {KeyboardEvent} event */
function followKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") pinned = null;
  if (moveFocus(event) || event.key === "Escape") {
    event.preventDefault();
    return explain();
  }
  const move = Object.values(MOVES).find(([keys]) => keys.includes(event.key));
  // The space bar presses a button that was reached by the keyboard.
  const isPlay = event.key === " " && !document.querySelector("button:focus");
  if (move) goTo(move[1]());
  if (isPlay) playOrPause();
  if (move || isPlay) event.preventDefault();
}

/** @param {MouseEvent} event */
function followClick(event) {
  const [step, list] = [dataAt(event, "step")?.step, dataAt(event, "more")?.more];
  // What the pointer has pressed must not keep the keys for itself.
  const pressed = /** @type {HTMLElement | null} */ (document.querySelector("button:focus, [data-stop]:focus"));
  if (event.detail > 0) pressed?.blur();
  if (step !== undefined) goTo(Number(step));
  if (list === undefined) return;
  setPlaying(false);
  widen(list);
  drawLists();
}

for (const [id, [, target]] of Object.entries(MOVES)) byId(id).addEventListener("click", () => goTo(target()));
byId("to-best").addEventListener("click", () => goTo(best ?? shown.at));
byId("play").addEventListener("click", playOrPause);
slider.addEventListener("input", () => goTo(slider.valueAsNumber));
byId("board").addEventListener("pointerover", hover);
byId("board").addEventListener("pointerleave", hover);
byId("board").addEventListener("click", pin);
document.addEventListener("focusin", (event) => byId("board").querySelector(":focus-visible") && pin(event));
// A click is lost if its element is replaced before the release, so play waits while a button is down.
byId("views").addEventListener("pointerdown", (event) => event.button === 0 && clearTimeout(timer));
for (const release of ["pointerup", "pointercancel"]) {
  addEventListener(release, () => playAfter(Math.max(Number(speed.value), CLICK_DELAY)));
}
addEventListener("click", followClick);
addEventListener("keydown", followKey);
addEventListener("hashchange", () => goTo(addressedStep()));
addEventListener("resize", () => show(shown.at));

followTheme();
document.title = `${data.title} · csp trace`;
document.body.classList.toggle("learns", data.learns);
document.body.classList.toggle("optimises", optimises);
byId("title").textContent = data.title;
byId("ending").textContent = capitalised(data.ending);
if (data.learns) board.legend.push(["to blame", square({ blamed: true }, [])]);
for (const [text, mark] of board.legend) {
  byId("legend").append(html("li", {}, [svg("svg", { viewBox: "0 0 100 100" }, [mark]), text]));
}
slider.max = `${lastStep}`;
goTo(addressedStep());
