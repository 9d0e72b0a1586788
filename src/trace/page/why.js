// Says why a value is gone, or what has become of a whole variable.

import { data, sizeOf, spell, spellRun, steps, valuesIn } from "./trace.js";

/**
 * @typedef {import("./trace.js").Position} Position
 * @typedef {import("./trace.js").Loss} Loss
 * @typedef {{ variable: number, value?: number }} Spot What the user is pointing at.
 * @typedef {{ text: string, lines?: string[], step?: number, overlay?: SVGElement }} Answer
 *
 * @typedef {object} Board
 * @property {(position: Position, box: HTMLElement) => Element} draw
 * @property {[string, SVGElement][]} legend
 * @property {string} hint
 * @property {(position: Position, spot: Spot) => Answer | undefined} [explain] Where it has better words.
 */

/** A variable's removals are listed up to this many, and its values singly up to this many. */
const [MOST_REMOVALS, MOST_SPELT] = [100, 12];

/** Until when a step's losses last. @param {number} step */
export const lasting = (step) =>
  steps[step].depth === 0 ? "It is gone for good." : `Only undoing step ${step} gives it back.`;

/** Why a forbidden value is still there. @param {Position} position */
export const delay = (position) =>
  position.isDeadEnd ? "Propagation stopped at the dead end before removing it." : "Propagation has yet to remove it.";

/** Whether a Boolean is named by one of its two outcomes. @param {number} variable */
const hasOutcomes = (variable) =>
  data.vocabulary[variable] !== null && spell(variable, 1) === data.variables[variable].name;

/** The length of a tour's leg, in brackets. @type {(from: number, to: number) => string} */
function away(from, to) {
  const length = data.lengths[from]?.[to] ?? null;
  return length === null ? "" : ` (${length} away)`;
}

/** @param {Loss} loss */
function cause({ step, rule }) {
  const { brief } = steps[step];
  const isNamed = rule === null || rule === "nogood" || brief.includes(rule);
  return `at step ${step}: ${brief}${isNamed ? "" : `, and the rule is “${rule}”`}`;
}

/** @type {(position: Position, variable: number, value: number) => Answer} */
function explainValue(position, variable, value) {
  const [{ name }, written] = [data.variables[variable], spell(variable, value) + away(variable, value)];
  const [loss, threat] = [position.lossOf(variable, value), position.threatTo(variable, value)];
  if (loss && hasOutcomes(variable)) {
    const text = `The search has had ${spell(variable, 1 - value)} since step ${loss.step}: ${steps[loss.step].brief}.`;
    return { text, step: loss.step };
  }
  if (loss) {
    const isWide = sizeOf(data.variables[variable].values) > MOST_SPELT;
    const lost = isWide ? spellRun(variable, loss.from, loss.to) : written;
    return { text: `${name} lost ${lost} ${cause(loss)}. ${lasting(loss.step)}`, step: loss.step };
  }
  if (threat) {
    const text = `${name} cannot be ${written}, because of ${data.variables[threat.by].name}: ${threat.rule}.`;
    return { text: `${text} ${delay(position)}`, step: threat.step };
  }
  const step = position.placedBy.get(variable);
  if (step !== undefined) return { text: `${name} is ${written} since step ${step}: ${steps[step].brief}.`, step };
  const until = position.isDeadEnd ? "when propagation stopped at the dead end" : "so far";
  return { text: `Nothing ${position.isDeadEnd ? "had" : "has"} removed ${written} from ${name} ${until}.` };
}

/**
 * What a variable has left, and each of its removals, the latest first.
 * @type {(position: Position, variable: number) => Answer}
 */
function explainVariable(position, variable) {
  const [left, [settled]] = [position.left(variable), position.losses[variable]];
  if (settled && hasOutcomes(variable)) return explainValue(position, variable, settled.from);
  const single = sizeOf(left) <= MOST_SPELT ? valuesIn(left) : [];
  const runs = single.length ? single.map((value) => [value, value]) : left;
  const words = runs.map(([from, to]) => `${spellRun(variable, from, to)}${from === to ? away(variable, from) : ""}`);
  const values = words.length > 1 ? `${words.slice(0, -1).join(", ")} or ${words.at(-1)}` : words[0];
  const state = values === undefined ? "has no value left" : `can ${sizeOf(left) > 1 ? "still" : "only"} be ${values}`;
  const threats = single.filter((value) => position.threatTo(variable, value));
  const losses = position.losses[variable].slice(-MOST_REMOVALS).reverse();
  const earlier = position.losses[variable].length - losses.length;
  const lines = [
    ...losses.map((loss) => `It lost ${spellRun(variable, loss.from, loss.to)} ${cause(loss)}.`),
    ...(earlier ? [`It had ${earlier} earlier removals, which the trail holds.`] : []),
    ...threats.map((value) => explainValue(position, variable, value).text),
  ];
  return { text: `${data.variables[variable].name} ${state}.`, lines, step: losses[0]?.step };
}

/** @type {(position: Position, spot: Spot) => Answer} */
export const explainSpot = (position, { variable, value }) =>
  value === undefined ? explainVariable(position, variable) : explainValue(position, variable, value);

/** The facts that are marked on the board, in words. @type {(position: Position) => Answer | undefined} */
export function explainFacts({ at, facts }) {
  const [{ failed, kind }, lesson] = [steps[at], steps[at].lessons?.at(-1)];
  const own = kind === "lesson" ? "No further solution has all of" : `Lesson ${lesson} forbids all of`;
  const list = facts.map(([text]) => data.texts[text]).join("; ");
  return facts.length ? { text: `${failed ? "The dead end comes from" : own}: ${list}.` } : undefined;
}
