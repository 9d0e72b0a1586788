// What is drawn on a square of 100 by 100. Each state has its own shape as well as its colour.

import { classes, label, svg } from "./dom.js";
import { data } from "./trace.js";

/** @typedef {import("./dom.js").Attributes} Attributes */

/** Makes an element stand for one value. @type {(variable: number, value: number) => Attributes} */
export const spotAt = (variable, value) => ({ "data-variable": variable, "data-value": value });

/** Makes an element stand for a whole variable, in reach of the keys. @type {(variable: number) => Attributes} */
export const wholeOf = (variable) => ({ "data-variable": variable, "data-stop": data.variables[variable].name });

/** @type {(box: number[], children: import("./dom.js").Child[]) => SVGElement} */
export const picture = (box, children) => svg("svg", { viewBox: box.join(" "), role: "group" }, children);

/** The colours of `--svg`: each is a golden angle from the last. @param {number} index */
export const palette = (index) => `hsl(${(index * 137 + 210) % 360}, 65%, 70%)`;

/** @type {(from: number[], to: number[], head: number, attributes: Attributes) => SVGElement} */
export function arrow([x1, y1], [x2, y2], head, attributes) {
  const [length, angle] = [Math.hypot(x2 - x1, y2 - y1), (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI];
  const neck = Math.max(length - head, 0);
  return svg("g", { transform: `translate(${x1} ${y1}) rotate(${angle})`, ...attributes }, [
    svg("path", { class: "shaft", d: `M0 0H${neck}`, "stroke-width": head / 4 }),
    svg("path", { class: "head", d: `M${length} 0L${neck} ${head / 2.4}V${-head / 2.4}z` }),
  ]);
}

/** @param {number} [width] */
export const ring = (width = 100) =>
  svg("rect", { class: "ring", x: 5, y: 5, width: width - 10, height: 90, rx: 10 });

export const cross = (name = "") => svg("path", { class: `cross ${name}`, d: "M35 35l30 30m0-30l-30 30" });

export const tried = () =>
  svg("path", { class: "cross", d: "M36 64l28-28a20 20 0 0 0-28 28a20 20 0 0 0 28-28" });

export const plus = () => label("+", 50, 48, 60, "given");

export const filled = () => svg("rect", { class: "filled", x: 8, y: 8, width: 84, height: 84, rx: 6 });

export const shade = () => svg("rect", { class: "shade", width: 100, height: 100 });

/** @type {(row: number, column: number) => string} */
export const moveTo = (row, column) => `translate(${column * 100} ${row * 100})`;

/**
 * A square with its marks, and a ring if it has just changed.
 * @param {Partial<Record<"odd" | "lost" | "regained" | "chosen" | "emptied" | "blamed", boolean>>} state
 * @param {import("./dom.js").Child[]} marks
 * @param {Attributes} [attributes]
 */
export function square({ odd, ...change }, marks, attributes = {}) {
  return svg("g", { class: classes(change), ...attributes }, [
    svg("rect", { class: classes({ square: true, odd }), width: 100, height: 100 }),
    ...marks,
    change.blamed && svg("path", { class: "flag", d: "M5 5h34L5 39z" }),
    Object.values(change).some(Boolean) && ring(),
  ]);
}

/**
 * The path around a grid, and between its cells after every few rows and columns.
 * @type {(rows: number, columns: number, every: [number, number]) => string}
 */
export function lattice(rows, columns, [down, across]) {
  let path = `M0 0H${columns * 100}V${rows * 100}H0z`;
  for (let row = down; row < rows; row += down) path += `M0 ${row * 100}H${columns * 100}`;
  for (let at = across; at < columns; at += across) path += `M${at * 100} 0V${rows * 100}`;
  return path;
}

/**
 * The lines between the cells of a grid, with a heavy one after every few rows and columns.
 * @type {(rows: number, columns: number, heavyEvery: [number, number]) => SVGElement[]}
 */
export const gridLines = (rows, columns, heavyEvery) => [
  svg("path", { class: "rules", d: lattice(rows, columns, [1, 1]) }),
  svg("path", { class: "rules heavy", d: lattice(rows, columns, heavyEvery) }),
];
