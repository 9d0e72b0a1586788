// Each kind of board: how it is drawn, what its signs mean, and why a value is gone.

import { classes, html, label, svg, upTo } from "./dom.js";
import { cross, filled, gridLines, moveTo, plus, ring, shade, square, tried } from "./marks.js";
import { data, steps, without } from "./trace.js";

/**
 * @typedef {import("./trace.js").Position} Position
 * @typedef {import("./trace.js").Loss} Loss
 * @typedef {{ variable: number, value: number }} Spot What the user is pointing at.
 *
 * @typedef {object} Board
 * @property {(position: Position) => Element} draw
 * @property {[string, SVGElement][]} legend
 * @property {string} hint
 * @property {(position: Position, spot: Spot) => { text: string, step?: number, overlay?: SVGElement }} explain
 */

/** @type {(variable: number, value: number) => import("./dom.js").Attributes} */
const spotAt = (variable, value) => ({ "data-variable": variable, "data-value": value });

/** @type {(box: number[], children: import("./dom.js").Child[]) => SVGElement} */
const picture = (box, children) =>
  svg("svg", { viewBox: box.join(" "), role: "img", "aria-label": "The board" }, children);

/** Until when a step's losses last. @param {number} step */
const lasting = (step) =>
  steps[step].depth === 0 ? "It is gone for good." : `Only undoing step ${step} gives it back.`;

/** @type {(position: Position, spot: Spot, written: string) => { text: string, step?: number }} */
function explainValue(position, { variable, value }, written) {
  const [{ name }, loss] = [data.variables[variable], position.lossOf(variable, value)];
  if (!loss) {
    const step = position.placedBy.get(variable);
    if (step === undefined) return { text: `${name} can still be ${written}.` };
    return { text: `${name} is ${written} since step ${step}: ${steps[step].brief}.`, step };
  }
  const { step, rule } = loss;
  const { brief } = steps[step];
  const by = rule === null || brief.includes(rule) ? "" : `, and the rule is “${rule}”`;
  return { text: `${name} lost ${written} at step ${step}: ${brief}${by}. ${lasting(step)}`, step };
}

/** @param {import("./trace.js").Pieces} diagram @returns {Board} */
function piecesBoard({ name, symbol }) {
  const [size, piece] = [data.variables.length, () => label(symbol, 50, 48, 84)];
  /** The row of the piece that caused a loss, if one did. @param {number} row @param {Loss} loss */
  const attacker = (row, { step, rule }) =>
    rule !== null ? steps[step].variable : steps[step].kind === "refutation" ? null : row;

  /** @type {(position: Position, row: number, column: number) => SVGElement} */
  function drawSquare(position, row, column) {
    const [odd, loss] = [(row + column) % 2 === 1, position.lossOf(row, column)];
    const attributes = { transform: moveTo(row, column), ...spotAt(row, column) };
    if (loss) {
      const [by, lost] = [attacker(row, loss), loss.step === position.at];
      const marks = [shade(), by === null ? tried() : cross(), by !== null && label(by, 78, 77, 22)];
      return square({ odd, lost }, marks, attributes);
    }
    if (position.placedBy.has(row)) {
      return square({ odd, chosen: position.placedBy.get(row) === position.at }, [piece()], attributes);
    }
    const regained = position.isRegained(row, column);
    return square({ odd, regained }, [regained && plus()], attributes);
  }

  const [margin, lines] = [Math.max(36, size * 8), upTo(size)];
  return {
    draw: (position) => picture([-margin, -margin, size * 100 + margin + 6, size * 100 + margin + 6], [
      ...lines.map((at) => label(at, at * 100 + 50, -margin / 2, Math.min(56, margin * 0.6), "axis")),
      ...lines.map((at) => label(at, -margin / 2, at * 100 + 50, Math.min(56, margin * 0.6), "axis")),
      ...lines.flatMap((row) => lines.map((column) => drawSquare(position, row, column))),
      ...lines.filter((row) => position.left(row).length === 0).map((row) =>
        svg("g", { class: "emptied overlay", transform: moveTo(row, 0) }, [ring(size * 100)])),
    ]),
    legend: [
      ["attacked", square({}, [shade(), cross()])],
      ["tried", square({}, [shade(), tried()])],
      ["just removed", square({ lost: true }, [shade(), cross()])],
      ["given back", square({ regained: true }, [plus()])],
    ],
    hint: `A cross carries the row of the ${name} that removed its square. Point at one to see why.`,
    explain(position, spot) {
      const { variable: row, value: column } = spot;
      const loss = position.lossOf(row, column);
      const by = loss ? attacker(row, loss) : null;
      const from = by === null ? undefined : position.placed(by);
      if (!loss || by === null || from === undefined) {
        return explainValue(position, spot, `column ${column}`);
      }
      const rule = loss.rule ?? `a row holds one ${name}`;
      const culprit = `The ${name} at ${by},${from} removed ${row},${column} at step ${loss.step}`;
      const [x1, y1, x2, y2] = [from, by, column, row].map((at) => at * 100 + 50);
      const ends = [moveTo(by, from), moveTo(row, column)];
      return {
        text: `${culprit}: ${rule}. ${lasting(loss.step)}`,
        step: loss.step,
        overlay: svg("g", { class: "chosen" }, [
          svg("line", { class: "attack", x1, y1, x2, y2 }),
          ...ends.map((transform) => svg("g", { transform }, [ring()])),
        ]),
      };
    },
  };
}

/** @param {import("./trace.js").Grid} diagram @returns {Board} */
function gridBoard({ boxes, symbols }) {
  const side = symbols.length;
  const across = Math.ceil(Math.sqrt(side));
  const pitch = 84 / across;

  /** @type {(position: Position, cell: number, value: number) => SVGElement} */
  function drawCandidate(position, cell, value) {
    const loss = position.lossOf(cell, value);
    const [lost, regained] = [loss?.step === position.at, position.isRegained(cell, value)];
    const [x, y] = [(value - 1) % across, Math.floor((value - 1) / across)].map((at) => 8 + at * pitch);
    const name = classes({ "lost struck": lost, "regained back": regained, axis: !lost && !regained });
    return svg("g", spotAt(cell, value), [
      svg("rect", { x, y, width: pitch, height: pitch, fill: "transparent" }),
      (!loss || lost) && label(symbols[value - 1], x + pitch / 2, y + pitch / 2, pitch * 0.95, name),
    ]);
  }

  /** @type {(position: Position, cell: number) => SVGElement} */
  function drawCell(position, cell) {
    const transform = moveTo(Math.floor(cell / side), cell % side);
    const [value, step] = [position.placed(cell), position.placedBy.get(cell) ?? 0];
    if (value !== undefined) {
      const odd = steps[step].kind === "given";
      const chosen = !odd && step === position.at || steps[position.at].variable === cell;
      const digit = label(symbols[value - 1], 50, 52, 64, classes({ given: odd }));
      return square({ odd, chosen }, [digit], { transform, ...spotAt(cell, value) });
    }
    const candidates = symbols.map((_, index) => drawCandidate(position, cell, index + 1));
    const emptied = position.left(cell).length === 0;
    const [lost, regained] = [position.isNarrowed(cell), position.regained[cell].length > 0];
    return square(emptied ? { emptied } : { lost, regained }, candidates, { transform });
  }

  return {
    draw: (position) => picture([-4, -4, side * 100 + 8, side * 100 + 8], [
      ...upTo(side * side).map((cell) => drawCell(position, cell)),
      ...gridLines(side, side, boxes),
    ]),
    legend: [
      ["given", square({ odd: true }, [label(symbols[0], 50, 52, 70, "given")])],
      ["just removed", square({ lost: true }, [label(symbols[1], 50, 52, 64, "struck")])],
      ["given back", square({ regained: true }, [label(symbols[2], 50, 48, 60, "back")])],
    ],
    hint: "Small figures are the values left. Point at the place of a missing one to see what removed it.",
    explain: (position, spot) => explainValue(position, spot, symbols[spot.value - 1]),
  };
}

/** @param {import("./trace.js").Shading} diagram @returns {Board} */
function shadingBoard({ rows, columns }) {
  const pitch = 70;
  const [left, top] = [rows, columns].map((clues) => pitch * Math.max(...clues.map((clue) => clue.length)) + 10);
  /** @type {(clue: number[], place: (offset: number) => [number, number]) => SVGElement[]} */
  const drawClue = (clue, place) =>
    clue.map((run, index) => label(run, ...place((index + 0.4 - clue.length) * pitch), 52));

  /** @type {(position: Position, cell: number) => SVGElement} */
  function drawCell(position, cell) {
    const value = position.placed(cell);
    const state = { lost: position.isNarrowed(cell), regained: position.regained[cell].length > 0 };
    const transform = moveTo(Math.floor(cell / columns.length), cell % columns.length);
    const marks = [value === 1 && filled(), value === 0 && cross()];
    return square(state, marks, { transform, ...spotAt(cell, value ?? 1) });
  }

  return {
    draw: (position) => picture([-left, -top, columns.length * 100 + left + 4, rows.length * 100 + top + 4], [
      ...rows.flatMap((clue, row) => drawClue(clue, (offset) => [offset, row * 100 + 50])),
      ...columns.flatMap((clue, column) => drawClue(clue, (offset) => [column * 100 + 50, offset])),
      ...data.variables.map((_, cell) => drawCell(position, cell)),
      ...gridLines(rows.length, columns.length, [5, 5]),
    ]),
    legend: [
      ["filled", square({}, [filled()])],
      ["blank", square({}, [cross()])],
      ["just settled", square({ lost: true }, [])],
      ["just cleared", square({ regained: true }, [])],
    ],
    hint: "Point at a cell to see what settled it.",
    explain: (position, spot) => explainValue(position, spot, spot.value ? "filled" : "blank"),
  };
}

/** A row for each variable. @returns {Board} */
function listBoard() {
  const [mostRows, mostValues] = [200, 32];

  /**
   * Runs of values that share one fate: single values, unless there are many.
   * @type {(position: Position, variable: number) => number[][]}
   */
  function runsOf(position, variable) {
    const declared = data.variables[variable].values;
    if (declared.reduce((sum, [from, to]) => sum + to - from + 1, 0) <= mostValues) {
      return declared.flatMap(([from, to]) => upTo(to - from + 1).map((at) => [from + at, from + at]));
    }
    const regained = position.regained[variable];
    const lost = position.losses[variable].filter(({ step }) => step === position.at);
    const changed = [...lost, ...regained].map(({ from, to }) => [from, to]);
    return [...without(position.left(variable), regained), ...changed].sort(([a], [b]) => a - b);
  }

  /** @type {(position: Position, variable: number) => boolean} */
  const hasChanged = (position, variable) =>
    position.isNarrowed(variable) || position.regained[variable].length > 0;

  /** @type {(position: Position, variable: number) => HTMLElement} */
  function drawRow(position, variable) {
    const values = runsOf(position, variable).map(([from, to]) => {
      const loss = position.lossOf(variable, from);
      const lost = loss?.step === position.at;
      const [regained, taken] = [position.isRegained(variable, from), !loss && position.placedBy.has(variable)];
      const state = classes({ value: true, gone: loss && !lost, lost, regained, taken });
      return html("span", { class: state, ...spotAt(variable, from) }, [from === to ? `${from}` : `${from}..${to}`]);
    });
    const state = classes({ changed: hasChanged(position, variable), emptied: position.left(variable).length === 0 });
    return html("tr", { class: state }, [html("th", {}, [data.variables[variable].name]), html("td", {}, values)]);
  }

  return {
    draw(position) {
      const all = upTo(data.variables.length);
      const isWhole = all.length <= mostRows || position.at === 0;
      const shown = all.filter((variable) => isWhole || hasChanged(position, variable)).slice(0, mostRows);
      const note = `${all.length - shown.length} of ${all.length} variables are not shown`;
      const caption = shown.length < all.length && html("caption", { class: "more" }, [note]);
      return html("table", {}, [caption, ...shown.map((variable) => drawRow(position, variable))]);
    },
    legend: [["just removed", square({ lost: true }, [])], ["given back", square({ regained: true }, [])]],
    hint: "Point at a value that is struck out to see what removed it.",
    explain: (position, spot) => explainValue(position, spot, `${spot.value}`),
  };
}

/** The board that the puzzle has asked for. */
export function chooseBoard() {
  switch (data.diagram?.kind) {
    case "pieces": return piecesBoard(data.diagram);
    case "grid": return gridBoard(data.diagram);
    case "shading": return shadingBoard(data.diagram);
    default: return listBoard();
  }
}
