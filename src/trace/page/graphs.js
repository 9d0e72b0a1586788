// The boards that are graphs: a colouring, and a tour.

import { classes, label, svg, upTo } from "./dom.js";
import { arrow, palette, picture, spotAt, square, wholeOf } from "./marks.js";
import { data, sizeOf, valuesIn } from "./trace.js";

/**
 * @typedef {import("./trace.js").Position} Position
 * @typedef {import("./why.js").Board} Board
 */

/** More colours than this do not fit beside a vertex, and more legs than this hide a tour. */
const [MOST_SWATCHES, MOST_LEGS] = [10, 400];
/** With more legs than this on the board, only those that are taken show their lengths. */
const MOST_LENGTHS = 30;

/** @type {(at: number, count: number, radius: number) => [number, number]} */
const onCircle = (at, count, radius) =>
  [radius * Math.sin((2 * Math.PI * at) / count), -radius * Math.cos((2 * Math.PI * at) / count)];

/** @type {(at: Position, variable: number, text: string, xy: number[], size: number, fill?: string) => SVGElement} */
function drawVertex(position, variable, text, [x, y], size, fill) {
  const state = position.stateOf(variable);
  return svg("g", { class: classes({ vertex: true, ...state }), ...wholeOf(variable) }, [
    svg("circle", { class: "disc", cx: x, cy: y, r: size, style: fill ? `fill: ${fill}` : "" }),
    Object.values(state).some(Boolean) && svg("circle", { class: "ring", cx: x, cy: y, r: size + 5 }),
    label(text, x, y, size * Math.min(1.1, 2.6 / text.length), fill ? "on-colour" : "plain"),
  ]);
}

/** @param {import("./trace.js").Graph} diagram @returns {Board} */
export function graphBoard({ labels, edges }) {
  const [count, size, pitch] = [labels.length, 28, 38];
  const radius = Math.max(150, count * 12);
  const coloursOf = (/** @type {number} */ vertex) => data.variables[vertex].values;
  const most = Math.max(...upTo(count).map((vertex) => sizeOf(coloursOf(vertex))));
  const reach = radius + size + 14 + pitch * (most > MOST_SWATCHES ? 1 : most);

  /**
   * The colours that a vertex had, in a line that leads outwards.
   * @type {(position: Position, vertex: number) => SVGElement[]}
   */
  function drawSwatches(position, vertex) {
    const taken = position.placed(vertex);
    const colours = most <= MOST_SWATCHES ? valuesIn(coloursOf(vertex)) : taken === undefined ? [] : [taken];
    return colours.map((colour, at) => {
      const [x, y] = onCircle(vertex, count, radius + size + 10 + pitch * (at + 0.5));
      const loss = position.lossOf(vertex, colour);
      const state = classes({
        swatch: true,
        gone: loss,
        lost: loss?.step === position.at,
        regained: position.isRegained(vertex, colour),
        blamed: position.isBlamed(vertex, colour, colour),
      });
      return svg("g", { class: state, ...spotAt(vertex, colour) }, [
        svg("circle", { cx: x, cy: y, r: 16, fill: loss ? "transparent" : palette(colour) }),
        label(colour, x, y, 22, loss ? "struck" : "on-colour"),
      ]);
    });
  }

  return {
    draw: (position) => picture([-reach, -reach, 2 * reach, 2 * reach], [
      ...edges.map((ends) => {
        const [[x1, y1], [x2, y2]] = ends.map((vertex) => onCircle(vertex, count, radius));
        return svg("line", { class: "link", x1, y1, x2, y2 });
      }),
      ...labels.flatMap((text, vertex) => {
        const colour = position.placed(vertex);
        const fill = colour === undefined ? undefined : palette(colour);
        const disc = drawVertex(position, vertex, text, onCircle(vertex, count, radius), size, fill);
        return [disc, ...drawSwatches(position, vertex)];
      }),
    ]),
    legend: [
      ["colour left", svg("circle", { cx: 50, cy: 50, r: 45, fill: palette(1) })],
      ["removed", label(1, 50, 50, 80, "struck")],
      ["just narrowed", square({ lost: true }, [])],
      ["given back", square({ regained: true }, [])],
    ],
    hint: "Beside each vertex are its colours. Point at a vertex, or at a colour, to see what removed it.",
  };
}

/** Fits points into a square of a thousand, with north at the top. @param {[number, number][]} points */
function fitted(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => -y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const scale = 1000 / (Math.max(Math.max(...xs) - left, Math.max(...ys) - top) || 1);
  return xs.map((x, at) => [(x - left) * scale, (ys[at] - top) * scale]);
}

/** @param {import("./trace.js").Tour} diagram @returns {Board} */
export function tourBoard({ labels, positions }) {
  const places = fitted(positions ?? labels.map((_, at) => onCircle(at, labels.length, 1)));
  const size = Math.max(18, Math.min(44, 150 / Math.sqrt(labels.length)));
  const [width, height] = [0, 1].map((axis) => Math.max(...places.map((place) => place[axis])));

  /** The two directions run side by side. @type {(from: number, to: number, state: string) => SVGElement} */
  function drawLeg(from, to, state) {
    const [[x1, y1], [x2, y2]] = [places[from], places[to]];
    const length = Math.hypot(x2 - x1, y2 - y1) || 1;
    const [dx, dy, side] = [(x2 - x1) / length, (y2 - y1) / length, size / 5];
    const gap = Math.min(size + 4, length / 3);
    const start = [x1 + dx * gap - dy * side, y1 + dy * gap + dx * side];
    const end = [x2 - dx * gap - dy * side, y2 - dy * gap + dx * side];
    return arrow(start, end, size * (state === "open" ? 0.4 : 0.7), { class: `leg ${state}`, ...spotAt(from, to) });
  }

  /**
   * It stands nearer the leg's start, clear of that of the way back.
   * @type {(from: number, to: number, state: string) => SVGElement | false}
   */
  function drawLength(from, to, state) {
    const [[x1, y1], [x2, y2], length] = [places[from], places[to], data.lengths[from]?.[to] ?? null];
    const [x, y] = [x1 + (x2 - x1) * 0.4, y1 + (y2 - y1) * 0.4];
    return length !== null && label(length, x, y, size * (state === "open" ? 0.7 : 0.9), `length ${state}`);
  }

  /** @type {(position: Position, from: number, to: number) => string | undefined} */
  function stateOfLeg(position, from, to) {
    const [loss, blamed] = [position.lossOf(from, to), position.isBlamed(from, to, to) ? " blamed" : ""];
    if (loss) return loss.step === position.at || blamed ? `lost${blamed}` : undefined;
    if (position.placedBy.has(from) || blamed) return `taken${blamed}`;
    return position.isRegained(from, to) ? "regained" : "open";
  }

  return {
    draw(position) {
      const legs = labels.flatMap((_, from) => valuesIn(data.variables[from].values).flatMap((to) => {
        const state = to !== from && places[to] && stateOfLeg(position, from, to);
        return state ? [{ from, to, state }] : [];
      }));
      const drawn = ["open", "regained", "lost", "lost blamed", "taken", "taken blamed"].flatMap((state) => {
        const kind = legs.filter((leg) => leg.state === state);
        return kind.length > MOST_LEGS ? [] : kind.map(({ from, to }) => drawLeg(from, to, state));
      });
      const measured = legs.filter(({ state }) => legs.length <= MOST_LENGTHS || state.startsWith("taken"));
      const margin = size + 12;
      return picture([-margin, -margin, width + 2 * margin, height + 2 * margin], [
        ...drawn,
        ...measured.map(({ from, to, state }) => drawLength(from, to, state)),
        ...labels.map((text, at) => drawVertex(position, at, text, places[at], size)),
      ]);
    },
    legend: [["taken", "taken"], ["open", "open"], ["just removed", "lost"], ["given back", "regained"]].map(
      ([text, state]) => [text, arrow([0, 50], [100, 50], 45, { class: `leg ${state}` })],
    ),
    hint: "Arrows lead to where each place may go next, with their lengths. Point at a place to see its removals.",
  };
}
