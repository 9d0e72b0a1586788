// The trail: the steps in force, in a column for each decision.

import { classes, html } from "./dom.js";
import { data, isTrailed, lessons, steps, without } from "./trace.js";

/** @typedef {import("./trace.js").Position} Position */

/** How many columns, and entries in each, are drawn until more are asked for. */
const [MOST_LEVELS, MOST_ENTRIES] = [40, 12];

/** How many times the user has asked for more of each list. @type {Map<string, number>} */
const widenings = new Map();

/** Lets ten times as much of a list be drawn. @param {string} list */
export const widen = (list) => widenings.set(list, (widenings.get(list) ?? 0) + 1);

/**
 * The end of a list, after a button that opens more of it.
 * @template T
 * @param {string} list
 * @param {T[]} items
 * @param {number} most
 * @param {(item: T) => HTMLElement} draw
 */
export function folded(list, items, most, draw) {
  const hidden = Math.max(0, items.length - most * 10 ** (widenings.get(list) ?? 0));
  const attributes = { type: "button", class: "more", "data-more": list, "data-stop": `more of ${list}` };
  return [...(hidden ? [html("button", attributes, [`… ${hidden} more`])] : []), ...items.slice(hidden).map(draw)];
}

/** A step in a few characters, where it is about one number. @type {(step: number, position: Position) => string} */
function shorthand(step, position) {
  const { kind, variable, placed, losses, failure } = steps[step];
  // One rule may prune and another then fail, and it is that one which a red entry must name.
  const hasFailed = failure !== undefined && kind === "pruning" && variable === null;
  const brief = hasFailed ? data.texts[failure] : steps[step].brief;
  const lesson = steps[step].lessons?.at(hasFailed ? -1 : 0);
  // The list of lessons has its words.
  if (lesson && variable === null) {
    return brief.replace(` (${steps[lessons[lesson - 1][0]].brief.replace(/^.*?: /, "")})`, "");
  }
  if (variable === null || data.vocabulary[variable] !== null) return brief;
  const diagram = variable < data.own ? data.diagram : null;
  /** @type {(relation: string, value: number) => string} */
  const fact = (relation, value) =>
    `${data.variables[variable].name} ${relation} ${diagram?.kind === "grid" ? diagram.symbols[value - 1] : value}`;
  // An undone step's value is what the undone steps up to it had left.
  const undone = position.regained[variable].filter((loss) => loss.step <= step);
  const kept = position.losses[variable].filter((loss) => loss.step <= step);
  const [left] = without(data.variables[variable].values, [...kept, ...undone]);
  if (left && placed.includes(variable)) return fact("=", left[0]);
  const [, from, to] = losses[0] ?? [];
  return kind === "refutation" && from !== undefined && from === to ? fact("≠", from) : brief;
}

/** @type {(step: number, position: Position) => HTMLElement} */
function drawEntry(step, position) {
  const { kind, sentence, failed, losses } = steps[step];
  const [current, undone] = [step === position.at, position.undone.includes(step)];
  const count = losses.reduce((sum, [variable, from, to]) => sum + (variable < data.own ? to - from + 1 : 0), 0);
  const state = classes({ entry: true, [kind]: true, failure: failed, current, undone });
  const amount = count.toLocaleString("en", { notation: count < 1e15 ? "compact" : "scientific" });
  const attributes = { "data-step": step, "data-stop": `step ${step}`, title: `step ${step}: ${sentence}` };
  return html("button", { type: "button", class: state, ...attributes }, [
    html("span", {}, [shorthand(step, position)]),
    count > 0 && html("b", {}, [`${undone ? "+" : "−"}${amount}`]),
  ]);
}

/** The columns, with the steps that this one has undone. @param {Position} position */
export function drawTrail(position) {
  /** @type {number[][]} */
  const levels = [];
  for (const step of [...position.trail.filter(isTrailed), ...position.undone]) {
    (levels[steps[step].depth] ??= []).push(step);
  }
  const isTerse = data.diagram?.kind === "pieces" || data.diagram?.kind === "grid";
  // The first entry is the decision, which says what the column is about.
  return folded("the trail", [...levels.entries()], MOST_LEVELS, ([depth, [first, ...rest]]) =>
    html("div", { class: classes({ level: true, terse: isTerse }) }, [
      html("h3", {}, [`depth ${depth}`]),
      drawEntry(first, position),
      ...folded(`depth ${depth}`, rest, MOST_ENTRIES, (step) => drawEntry(step, position)),
    ]));
}
