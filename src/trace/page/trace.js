// The trace that `html.rs` wrote into the page, and the state of the search at any step.

import { byId } from "./dom.js";

/**
 * @typedef {{ kind: "pieces", name: string, symbol: string }} Pieces
 * @typedef {{ kind: "grid", boxes: [number, number], symbols: string[] }} Grid
 * @typedef {{ kind: "shading", rows: number[][], columns: number[][] }} Shading
 * @typedef {[variable: number, from: number, to: number, rule: number | null]} PackedLoss
 *
 * @typedef {object} Step
 * @property {string} kind
 * @property {string} sentence
 * @property {string} brief The start of the sentence.
 * @property {number} depth
 * @property {number | null} beneath The last earlier step that has not been undone.
 * @property {number | null} variable What is decided, or what causes the losses.
 * @property {string | null} label If it begins a branch of the tree.
 * @property {boolean} failed
 * @property {number[]} placed
 * @property {PackedLoss[]} losses
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {string} ending
 * @property {Pieces | Grid | Shading | null} diagram
 * @property {{ name: string, values: [number, number][] }[]} variables
 * @property {string[]} rules
 * @property {string[]} texts
 * @property {[string, number, number, number, number | null, number | null, string | null, boolean,
 *   number[], PackedLoss[]][]} steps
 */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent ?? "");

/** @type {Step[]} */
export const steps = data.steps.map(
  ([kind, sentence, brief, depth, beneath, variable, label, failed, placed, losses]) => ({
    kind, sentence: data.texts[sentence], brief: data.texts[brief],
    depth, beneath, variable, label, failed, placed, losses,
  }),
);

/** @typedef {{ from: number, to: number, rule: string | null, step: number }} Loss */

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

/** Each loss lies within one of the ranges. @type {(ranges: number[][], losses: Loss[]) => number[][]} */
export function without(ranges, losses) {
  const [cuts, left] = [[...losses].sort((a, b) => b.from - a.from), /** @type {number[][]} */ ([])];
  for (const [low, high] of ranges) {
    let from = low;
    for (let cut; (cut = cuts.at(-1)) && cut.to <= high; cuts.pop()) {
      left.push([from, cut.from - 1]);
      from = cut.to + 1;
    }
    left.push([from, high]);
  }
  return left.filter(([low, high]) => low <= high);
}

/** The search just after one step. */
export class Position {
  /** @param {number} at */
  constructor(at) {
    const { beneath } = steps[at];
    this.at = at;
    this.trail = trailOf(at);
    /** The steps that this one has taken back. */
    this.undone = beneath === null ? [] : trailOf(at - 1).filter((step) => step > beneath);
    this.losses = lossesOf(this.trail);
    this.regained = lossesOf(this.undone);
    /** The step that placed each variable. @type {Map<number, number>} */
    this.placedBy = new Map();
    for (const step of this.trail) {
      for (const variable of steps[step].placed) this.placedBy.set(variable, step);
    }
  }

  /** What removed a value, if anything has. @type {(variable: number, value: number) => Loss | undefined} */
  lossOf = (variable, value) => covering(this.losses[variable], value);

  /** @type {(variable: number, value: number) => boolean} */
  isRegained = (variable, value) => covering(this.regained[variable], value) !== undefined;

  /** Whether this step has narrowed a variable. @param {number} variable */
  isNarrowed = (variable) => this.losses[variable].at(-1)?.step === this.at;

  /** The ranges that a variable has left. @param {number} variable */
  left = (variable) => without(data.variables[variable].values, this.losses[variable]);

  /** A variable's value, once the search has come round to it. @param {number} variable */
  placed(variable) {
    return this.placedBy.has(variable) ? this.left(variable)[0]?.[0] : undefined;
  }
}
