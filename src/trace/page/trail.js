// The trail: the steps in force, in a column for each decision.

import { classes, html } from "./dom.js";
import { data, steps, without } from "./trace.js";

/** @typedef {import("./trace.js").Position} Position */

const [MOST_LEVELS, MOST_ENTRIES] = [40, 4];

/** A step in a few characters, where it is about one value. @type {(step: number, position: Position) => string} */
function shorthand(step, position) {
  const { kind, brief, variable, placed, losses } = steps[step];
  if (variable === null) return brief;
  const { diagram, variables } = data;
  /** @type {(relation: string, value: number) => string} */
  const fact = (relation, value) =>
    `${variables[variable].name} ${relation} ${diagram?.kind === "grid" ? diagram.symbols[value - 1] : value}`;
  const [left] = without(position.left(variable), position.regained[variable]);
  if (left && placed.includes(variable)) return fact("=", left[0]);
  const [, from, to] = losses[0] ?? [];
  return kind === "refutation" && from !== undefined && from === to ? fact("≠", from) : brief;
}

/** @type {(step: number, position: Position) => HTMLElement} */
function drawEntry(step, position) {
  const { kind, sentence, failed, losses } = steps[step];
  const [current, undone] = [step === position.at, position.undone.includes(step)];
  const count = losses.reduce((sum, [, from, to]) => sum + to - from + 1, 0);
  const state = classes({ entry: true, [kind]: true, failure: failed, current, undone });
  const amount = count.toLocaleString("en", { notation: "compact" });
  return html("button", { type: "button", class: state, "data-step": step, title: `step ${step}: ${sentence}` }, [
    html("span", {}, [shorthand(step, position)]),
    count > 0 && html("b", {}, [`${undone ? "+" : "−"}${amount}`]),
  ]);
}

/** The columns, and after them those that this step has undone. @param {Position} position */
export function drawTrail(position) {
  const { trail, undone } = position;
  /** @type {number[][]} */
  const levels = [];
  for (const step of [...trail.filter((step) => steps[step].kind !== "undo"), ...undone]) {
    (levels[steps[step].depth] ??= []).push(step);
  }
  return [...levels.entries()].slice(-MOST_LEVELS).map(([depth, level]) => {
    // The first entry is the decision, which says what the column is about.
    const hidden = level.splice(1, Math.max(0, level.length - MOST_ENTRIES)).length;
    const [first, ...rest] = level.map((step) => drawEntry(step, position));
    return html("div", { class: "level" }, [
      html("h3", {}, [`depth ${depth}`]),
      first,
      hidden > 0 && html("p", { class: "more" }, [`… ${hidden} more`]),
      ...rest,
    ]);
  });
}
