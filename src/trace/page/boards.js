// The boards of squares: pieces, a grid of candidates, and shading.

import { classes, label, svg, upTo } from "./dom.js";
import { cross, filled, gridLines, moveTo, picture, plus, ring, shade, square, tried } from "./marks.js";
import { spotAt, wholeOf } from "./marks.js";
import { data, spell, steps } from "./trace.js";
import { delay, lasting } from "./why.js";

/**
 * @typedef {import("./trace.js").Position} Position
 * @typedef {import("./trace.js").Loss} Loss
 * @typedef {import("./why.js").Board} Board
 */

/** @param {import("./trace.js").Pieces} diagram @returns {Board} */
export function piecesBoard({ name, symbol }) {
  const [size, piece] = [data.own, () => label(symbol, 50, 48, 84)];
  /** The row of the piece that caused a loss, if one did. @param {number} row @param {Loss} loss */
  const attacker = (row, { step, rule }) =>
    rule !== null ? steps[step].variable : steps[step].kind === "refutation" ? null : row;

  /** @type {(position: Position, row: number, column: number) => SVGElement} */
  function drawSquare(position, row, column) {
    const [loss, threat] = [position.lossOf(row, column), position.threatTo(row, column)];
    const state = { odd: (row + column) % 2 === 1, blamed: position.isBlamed(row, column, column) };
    const attributes = { transform: moveTo(row, column), ...spotAt(row, column), "data-stop": `${row},${column}` };
    if (loss) {
      const [by, isTried] = [attacker(row, loss), loss.rule === null && steps[loss.step].kind === "refutation"];
      const sign = isTried ? tried() : cross();
      const source = by ?? (loss.rule?.startsWith("lesson ") ? `L${steps[loss.step].lessons?.[0]}` : null);
      const marks = [shade(), sign, source !== null && label(source, 76, 79, 22)];
      return square({ ...state, lost: loss.step === position.at }, marks, attributes);
    }
    if (position.placedBy.has(row)) {
      return square({ ...state, chosen: position.placedBy.get(row) === position.at }, [piece()], attributes);
    }
    if (threat) return square(state, [cross("pending"), label(threat.by, 76, 79, 22)], attributes);
    const regained = position.isRegained(row, column);
    return square({ ...state, regained }, [regained && plus()], attributes);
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
      ["not yet removed", square({}, [cross("pending")])],
      ["tried", square({}, [shade(), tried()])],
      ["just removed", square({ lost: true }, [shade(), cross()])],
      ["given back", square({ regained: true }, [plus()])],
    ],
    hint: `A cross carries the row of the ${name} that removed its square. Point at one to see why.`,
    explain(position, { variable: row, value: column = 0 }) {
      const [loss, threat] = [position.lossOf(row, column), position.threatTo(row, column)];
      const by = loss ? attacker(row, loss) : threat?.by ?? null;
      const from = by === null ? undefined : position.placed(by);
      if (by === null || from === undefined) return undefined;
      const [culprit, rule] = [`The ${name} at ${by},${from}`, (loss ?? threat)?.rule ?? `a row holds one ${name}`];
      const text = loss
        ? `${culprit} removed ${row},${column} at step ${loss.step}: ${rule}. ${lasting(loss.step)}`
        : `${culprit} attacks ${row},${column}: ${rule}. ${delay(position)}`;
      const [x1, y1, x2, y2] = [from, by, column, row].map((at) => at * 100 + 50);
      const ends = [moveTo(by, from), moveTo(row, column)];
      return {
        text,
        step: (loss ?? threat)?.step,
        overlay: svg("g", { class: "chosen" }, [
          svg("line", { class: "attack", x1, y1, x2, y2 }),
          ...ends.map((transform) => svg("g", { transform }, [ring()])),
        ]),
      };
    },
  };
}

/**
 * A cell that shows its value, or else in small figures those of some values that it has left.
 * @type {(position: Position, cell: number, values: number[], transform: string) => SVGElement}
 */
export function numberSquare(position, cell, values, transform) {
  const across = Math.ceil(Math.sqrt(values.length));
  const pitch = 84 / across;

  /** @type {(value: number, index: number) => SVGElement} */
  function drawCandidate(value, index) {
    const loss = position.lossOf(cell, value);
    const [lost, regained] = [loss?.step === position.at, position.isRegained(cell, value)];
    const blamed = position.isBlamed(cell, value, value);
    const [x, y] = [index % across, Math.floor(index / across)].map((at) => 8 + at * pitch);
    const change = { "lost struck": lost, "regained back": regained, "blamed struck": blamed && loss };
    const name = classes({ candidate: true, ...change });
    return svg("g", spotAt(cell, value), [
      svg("rect", { x, y, width: pitch, height: pitch, fill: "transparent" }),
      (!loss || lost || blamed) && label(spell(cell, value), x + pitch / 2, y + pitch / 2, pitch * 0.95, name),
    ]);
  }

  const [value, step] = [position.placed(cell), position.placedBy.get(cell) ?? 0];
  const attributes = { transform, ...wholeOf(cell) };
  if (value === undefined) return square(position.stateOf(cell), values.map(drawCandidate), attributes);
  const odd = steps[step].kind === "given";
  const chosen = !odd && step === position.at || steps[position.at].variable === cell;
  const digit = label(spell(cell, value), 50, 52, 64, classes({ given: odd }));
  return square({ odd, chosen, blamed: position.isBlamed(cell) }, [digit], attributes);
}

/** @param {import("./trace.js").Grid} diagram @returns {Board} */
export function gridBoard({ boxes, symbols }) {
  const [side, values] = [symbols.length, symbols.map((_, index) => index + 1)];
  return {
    draw: (position) => picture([-4, -4, side * 100 + 8, side * 100 + 8], [
      ...upTo(side * side).map((cell) =>
        numberSquare(position, cell, values, moveTo(Math.floor(cell / side), cell % side))),
      ...gridLines(side, side, boxes),
    ]),
    legend: [
      ["given", square({ odd: true }, [label(symbols[0], 50, 52, 70, "given")])],
      ["just removed", square({ lost: true }, [label(symbols[1], 50, 52, 64, "struck")])],
      ["given back", square({ regained: true }, [label(symbols[2], 50, 48, 60, "back")])],
    ],
    hint: "Small figures are the values left. Click or tap a cell to list its removals.",
  };
}

/** @param {import("./trace.js").Shading} diagram @returns {Board} */
export function shadingBoard({ rows, columns }) {
  const pitch = 70;
  const [left, top] = [rows, columns].map((clues) => pitch * Math.max(...clues.map((clue) => clue.length)) + 10);
  /** @type {(clue: number[], place: (offset: number) => [number, number]) => SVGElement[]} */
  const drawClue = (clue, place) =>
    clue.map((run, index) => label(run, ...place((index + 0.4 - clue.length) * pitch), 52));

  /** @type {(position: Position, cell: number) => SVGElement} */
  function drawCell(position, cell) {
    const value = position.placed(cell);
    const transform = moveTo(Math.floor(cell / columns.length), cell % columns.length);
    const spot = value === undefined ? {} : spotAt(cell, value);
    const marks = [value === 1 && filled(), value === 0 && cross()];
    return square(position.stateOf(cell), marks, { transform, ...wholeOf(cell), ...spot });
  }

  return {
    draw: (position) => picture([-left, -top, columns.length * 100 + left + 4, rows.length * 100 + top + 4], [
      ...rows.flatMap((clue, row) => drawClue(clue, (offset) => [offset, row * 100 + 50])),
      ...columns.flatMap((clue, column) => drawClue(clue, (offset) => [column * 100 + 50, offset])),
      ...upTo(data.own).map((cell) => drawCell(position, cell)),
      ...gridLines(rows.length, columns.length, [5, 5]),
    ]),
    legend: [
      ["filled", square({}, [filled()])],
      ["blank", square({}, [cross()])],
      ["just settled", square({ lost: true }, [])],
      ["just cleared", square({ regained: true }, [])],
    ],
    hint: "Point at a cell to see what settled it.",
  };
}
