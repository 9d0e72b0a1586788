// The board of a pencil puzzle: what is printed, and numbers, shading and lines on top of that.

import { numberSquare } from "./boards.js";
import { classes, label, svg } from "./dom.js";
import { cross, lattice, moveTo, picture, spotAt, square, wholeOf } from "./marks.js";
import { data, sizeOf, valuesIn } from "./trace.js";

/**
 * @typedef {import("./trace.js").Position} Position
 * @typedef {import("./trace.js").SheetSpot} SheetSpot
 */

/** More values than this do not fit in a cell. */
const MOST_FIGURES = 25;

/** @type {(name: string) => SVGElement} */
const wash = (name) => svg("rect", { class: name, width: 100, height: 100 });

const dot = () => svg("circle", { class: "dot", cx: 50, cy: 50, r: 7 });

/** @param {import("./trace.js").Mark} mark */
function drawMark(mark) {
  if (mark.kind === "clue") return [label(mark.text, 50, 52, Math.min(60, 130 / mark.text.length), "printed")];
  if (mark.kind !== "split") return mark.kind === "block" ? [wash("block")] : [];
  const [below, right] = mark.text;
  const diagonal = svg("path", { class: "diagonal", d: "M0 0L100 100" });
  return [wash("block"), diagonal, label(below, 30, 76, 36, "on-block"), label(right, 70, 27, 36, "on-block")];
}

/** A level line through the middle of a square, or the cross that rules it out. @param {number | undefined} value */
const stroke = (value) =>
  svg("path", value === 0 ? { class: "barred", d: "M41 41l18 18m0-18l-18 18" } :
    { class: value ? "drawn" : "undrawn", d: "M0 50H100" });

/** @type {(position: Position, variable: number, spot: SheetSpot) => SVGElement} */
function drawLine(position, variable, { layer, x, y }) {
  const isLevel = (y % 2 === 0) === (layer === "sides");
  const transform = `translate(${x * 50} ${y * 50}) rotate(${isLevel ? 0 : 90}) translate(-50 -50)`;
  const state = position.stateOf(variable);
  return svg("g", { class: classes({ stroke: true, ...state }), transform, ...wholeOf(variable) }, [
    svg("path", { fill: "transparent", d: "M0 50L24 26H76L100 50L76 74H24z" }),
    stroke(position.placed(variable)),
    Object.values(state).some(Boolean) && svg("rect", { class: "ring", x: 14, y: 34, width: 72, height: 32, rx: 16 }),
  ]);
}

/** @type {(position: Position, variable: number, spot: SheetSpot, isMarked: boolean) => SVGElement | false} */
function drawPlace(position, variable, { layer, x, y }, isMarked) {
  const [transform, value] = [moveTo((y - 1) / 2, (x - 1) / 2), position.placed(variable)];
  if (layer === "numbers") {
    const { values } = data.variables[variable];
    const figures = sizeOf(values) <= MOST_FIGURES ? valuesIn(values) : [];
    return !isMarked && numberSquare(position, variable, figures, transform);
  }
  const marks = layer === "inside"
    ? [value !== undefined && wash(value ? "inside" : "outside")]
    : [value === 1 && wash("block"), value === 0 && !isMarked && dot()];
  const spot = value === undefined ? {} : spotAt(variable, value);
  return square(position.stateOf(variable), marks, { transform, ...wholeOf(variable), ...spot });
}

/** @param {import("./trace.js").Sheet} diagram @returns {import("./why.js").Board} */
export function sheetBoard({ grid: { rows, columns }, marks, spots }) {
  const isLine = (/** @type {SheetSpot} */ { layer }) => layer === "sides" || layer === "links";
  const isMarked = (/** @type {SheetSpot} */ { x, y }) => marks[(y >> 1) * columns + (x >> 1)].kind !== "empty";
  /** @type {Record<string, [string, SVGElement][]>} */
  const signs = {
    shading: [["shaded", wash("block")], ["clear", square({}, [dot()])]],
    inside: [["inside", square({}, [wash("inside")])], ["outside", square({}, [wash("outside")])]],
    sides: [["drawn", stroke(1)], ["empty", cross()]],
    links: [["drawn", stroke(1)], ["empty", cross()]],
  };
  const at = (/** @type {number} */ cell) => ({ transform: moveTo(Math.floor(cell / columns), cell % columns) });
  const margin = spots.some(({ layer }) => layer === "sides") ? 26 : 4;
  return {
    draw: (position) => picture([-margin, -margin, columns * 100 + 2 * margin, rows * 100 + 2 * margin], [
      svg("rect", { class: "square", width: columns * 100, height: rows * 100 }),
      ...spots.map((spot, variable) => !isLine(spot) && drawPlace(position, variable, spot, isMarked(spot))),
      svg("g", { class: "overlay" }, marks.map((mark, cell) =>
        mark.kind !== "empty" && svg("g", at(cell), drawMark(mark)))),
      svg("path", { class: "rules", d: lattice(rows, columns, [1, 1]) }),
      ...spots.map((spot, variable) => isLine(spot) && drawLine(position, variable, spot)),
    ]),
    legend: [
      ...[...new Set(spots.map(({ layer }) => layer))].flatMap((layer) => signs[layer] ?? []),
      ["just narrowed", square({ lost: true }, [])],
      ["given back", square({ regained: true }, [])],
    ],
    hint: `Point at a cell${spots.some(isLine) ? " or a line" : ""} to see what settled it.`,
  };
}
