// The trace that `html.rs` wrote into the page, and the state of the search at any step.

import { byId } from "./dom.js";

/**
 * @typedef {{ kind: "pieces", name: string, symbol: string }} Pieces
 * @typedef {{ kind: "grid", boxes: [number, number], symbols: string[] }} Grid
 * @typedef {{ kind: "shading", rows: number[][], columns: number[][] }} Shading
 * @typedef {{ kind: "empty" } | { kind: "block" } | { kind: "clue", text: string } |
 *   { kind: "split", text: [below: string, right: string] }} Mark
 * @typedef {{ layer: "numbers" | "shading" | "inside" | "sides" | "links", x: number, y: number }} SheetSpot
 * @typedef {{ kind: "sheet", grid: { rows: number, columns: number }, marks: Mark[], spots: SheetSpot[] }} Sheet
 * @typedef {{ kind: "graph", labels: string[], edges: [number, number][] }} Graph
 * @typedef {{ kind: "tour", labels: string[], positions: [number, number][] | null }} Tour
 * @typedef {{ label: string, lane: number, group: number, start: number, duration: number,
 *   presence: [variable: number, value: number] | null }} Bar
 * @typedef {{ kind: "gantt", lanes: string[], bars: Bar[], has_makespan: boolean,
 *   orderings: { name: string, bars: [number, number] }[] }} Gantt
 *
 * @typedef {[variable: number, from: number, to: number, rule: number | null]} PackedLoss
 * @typedef {[variable: number, relation: "=" | "!=" | "<=" | ">=", value: number]} Claim
 *
 * @typedef {object} Extras
 * @property {[variable: number, value: number, by: number, rule: number][]} [threats]
 *   What the variables that it places forbid, and propagation has yet to remove.
 * @property {[text: number, claim: Claim | null][]} [facts] The causes of a failure, or a lesson's facts.
 * @property {number[]} [lessons] The numbers of those that it learns or uses.
 * @property {[text: number, bounds: [number, number]]} [standing] The objective.
 * @property {number} [failure] The text of the dead end in which it ends.
 * @property {number} [broken] The rule that fails there.
 *
 * @typedef {object} Basics
 * @property {string} kind
 * @property {string} sentence
 * @property {string} brief The start of the sentence.
 * @property {number} depth
 * @property {number | null} beneath The last earlier step that has not been undone.
 * @property {number | null} variable What is decided, or what causes the losses.
 * @property {[name: number, value: number] | null} label If it begins a branch of the tree.
 * @property {boolean} failed
 * @property {number[]} placed
 * @property {PackedLoss[]} losses
 *
 * @typedef {Basics & Extras} Step
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {string} ending
 * @property {boolean} learns
 * @property {Pieces | Grid | Shading | Sheet | Graph | Tour | Gantt | null} diagram
 * @property {{ name: string, values: [number, number][] }[]} variables
 * @property {number} own How many of the variables are the puzzle's. The rest are helpers.
 * @property {Record<number, string>[]} vocabularies
 * @property {(number | null)[]} vocabulary
 * @property {(number | null)[][]} lengths Of the legs of a tour.
 * @property {string[]} rules
 * @property {string[]} texts
 * @property {[string, number, number, number, number | null, number | null, [number, number] | null,
 *   number[], PackedLoss[], Extras][]} steps
 */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");

/** @type {Step[]} */
export const steps = data.steps.map(
  ([kind, sentence, brief, depth, beneath, variable, label, placed, losses, extras]) => ({
    kind, sentence: data.texts[sentence], brief: data.texts[brief],
    depth, beneath, variable, label, failed: "failure" in extras, placed, losses, ...extras,
  }),
);

/** For each lesson, the step that learns it and then those that use it. @type {number[][]} */
export const lessons = [];
for (const [at, step] of steps.entries()) {
  for (const number of new Set(step.lessons)) (lessons[number - 1] ??= []).push(at);
}

/** A value as the puzzle writes it. @type {(variable: number, value: number) => string} */
export function spell(variable, value) {
  const [diagram, words] = [variable < data.own ? data.diagram : null, data.vocabulary[variable]];
  if (diagram?.kind === "pieces") return `column ${value}`;
  if (diagram?.kind === "grid") return diagram.symbols[value - 1];
  if (diagram?.kind === "shading") return value ? "filled" : "blank";
  if (words !== null) return data.vocabularies[words][value];
  return Number.isSafeInteger(value) ? `${value}` : value.toExponential(1);
}

/** @type {(variable: number, from: number, to: number) => string} */
export const spellRun = (variable, from, to) =>
  from === to ? spell(variable, from) : `${spell(variable, from)}..${spell(variable, to)}`;

/** @param {number[][]} ranges */
export const sizeOf = (ranges) => ranges.reduce((sum, [from, to]) => sum + to - from + 1, 0);

/** @param {number[][]} ranges */
export const valuesIn = (ranges) =>
  ranges.flatMap(([from, to]) => Array.from({ length: to - from + 1 }, (_, at) => from + at));

/**
 * @typedef {{ from: number, to: number, rule: string | null, step: number }} Loss
 * @typedef {{ by: number, rule: string, step: number }} Threat
 */

/** A step and those beneath it, the earliest first. @param {number} top */
function trailOf(top) {
  const trail = [];
  for (let /** @type {number | null} */ at = top; at !== null; at = steps[at].beneath) trail.push(at);
  return trail.reverse();
}

/** What some steps have removed from each variable. @param {number[]} numbers */
function lossesOf(numbers) {
  const losses = data.variables.map(() => /** @type {Loss[]} */ ([]));
  for (const step of numbers) {
    for (const [variable, from, to, rule] of steps[step].losses) {
      losses[variable].push({ from, to, rule: rule === null ? null : data.rules[rule], step });
    }
  }
  return losses;
}

/** @type {(losses: Loss[], value: number) => Loss | undefined} */
const covering = (losses, value) => losses.find(({ from, to }) => from <= value && value <= to);

/**
 * Each loss lies within one of the ranges. Ends are compared before they are moved by one, which
 * does nothing to a huge number.
 * @type {(ranges: number[][], losses: Loss[]) => number[][]}
 */
export function without(ranges, losses) {
  const [cuts, left] = [[...losses].sort((a, b) => b.from - a.from), /** @type {number[][]} */ ([])];
  for (const [low, high] of ranges) {
    let from = low;
    for (let cut; (cut = cuts.at(-1)) && cut.to <= high; cuts.pop()) {
      if (from < cut.from) left.push([from, cut.from - 1]);
      from = cut.to < high ? cut.to + 1 : Infinity;
    }
    if (from <= high) left.push([from, high]);
  }
  return left;
}

/** Whether a step stays in force until it is undone. A lesson outlasts that. @param {number} step */
export const isTrailed = (step) => !["undo", "backjump", "lesson"].includes(steps[step].kind);

/** The search just after one step. */
export class Position {
  /** @param {number} at */
  constructor(at) {
    const [{ kind, beneath, facts, failed }, lesson] = [steps[at], steps[at].lessons?.at(-1)];
    this.at = at;
    this.trail = trailOf(at);
    /** The steps that this one has taken back. */
    this.undone = beneath === null ? [] : trailOf(at - 1).filter((step) => step > beneath && isTrailed(step));
    this.losses = lossesOf(this.trail);
    // A lesson may name a value that its variable had until the dead end.
    for (const [, claim] of kind === "lesson" ? facts ?? [] : []) {
      if (claim?.[1] === "=" && this.left(claim[0]).length === 0) this.losses[claim[0]].pop();
    }
    this.regained = lossesOf(this.undone);
    this.isDeadEnd = this.trail.some((step) => steps[step].failed);
    /** The causes of this dead end, or else the facts of the lesson that is learnt or used. */
    this.facts = facts ?? (lesson && !failed ? steps[lessons[lesson - 1][0]].facts : undefined) ?? [];
    /** The step that placed each variable. @type {Map<number, number>} */
    this.placedBy = new Map();
    /** @type {Map<string, Threat>} */
    this.threats = new Map();
    for (const step of [...this.trail].reverse()) {
      for (const variable of steps[step].placed) this.placedBy.set(variable, step);
      for (const [variable, value, by, rule] of steps[step].threats ?? []) {
        // A failure can take a placed variable's value away again.
        if (this.isDeadEnd && this.left(by).length === 0) continue;
        this.threats.set(`${variable} ${value}`, { by, rule: data.rules[rule], step });
      }
    }
  }

  /** What removed a value, if anything has. @type {(variable: number, value: number) => Loss | undefined} */
  lossOf = (variable, value) => covering(this.losses[variable], value);

  /** What forbids a value that is still there. @type {(variable: number, value: number) => Threat | undefined} */
  threatTo = (variable, value) => (this.lossOf(variable, value) ? undefined : this.threats.get(`${variable} ${value}`));

  /** @type {(variable: number, value: number) => boolean} */
  isRegained = (variable, value) => covering(this.regained[variable], value) !== undefined;

  /** Whether this step has narrowed a variable. @param {number} variable */
  isNarrowed = (variable) => this.losses[variable].at(-1)?.step === this.at;

  /**
   * Whether one of the facts is about a variable, or is that it takes or lacks some of the values.
   * @type {(variable: number, from?: number, to?: number) => boolean}
   */
  isBlamed = (variable, from = -Infinity, to = Infinity) =>
    this.facts.some(([, claim]) => {
      if (claim?.[0] !== variable) return false;
      const [, relation, value] = claim;
      return relation === "<=" ? to > value : relation === ">=" ? from < value : from <= value && value <= to;
    });

  /** The ranges that a variable has left. @param {number} variable */
  left = (variable) => without(data.variables[variable].values, this.losses[variable]);

  /** A variable's value, once the search has come round to it. @param {number} variable */
  placed(variable) {
    return this.placedBy.has(variable) ? this.left(variable)[0]?.[0] : undefined;
  }

  /** How a whole variable is marked. @param {number} variable */
  stateOf = (variable) => ({
    lost: this.isNarrowed(variable),
    regained: this.regained[variable].length > 0,
    emptied: this.left(variable).length === 0,
    blamed: this.isBlamed(variable),
  });
}
