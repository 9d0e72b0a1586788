// A Gantt chart of time windows. It is drawn in pixels, so that its text stays legible however many
// tasks there are.

import { classes, label, svg } from "./dom.js";
import { arrow, palette, spotAt, wholeOf } from "./marks.js";
import { data, steps, without } from "./trace.js";

/**
 * @typedef {import("./trace.js").Position} Position
 * @typedef {import("./trace.js").Bar} Bar
 * @typedef {{ x: (time: number) => number, row: number }} Scale
 */

/** @type {(name: string, fill?: string) => SVGElement} */
const sample = (name, fill = "") =>
  svg("rect", { class: name, y: 20, width: 100, height: 60, style: fill && `fill: ${fill}` });

/** A task's row, whose middle is at height 0. @type {(position: Position, bar: Bar, scale: Scale) => SVGElement[]} */
function drawWindow(position, { start, duration, group, presence }, { x, row }) {
  const height = 0.76 * row;
  /** @type {(from: number, to: number, attributes: import("./dom.js").Attributes) => SVGElement} */
  const span = (from, to, attributes) =>
    svg("rect", { x: x(from), y: -height / 2, width: Math.max(x(to) - x(from), 1.5), height, ...attributes });
  if (presence && position.lossOf(...presence)) return [];
  const left = position.left(start);
  const [first, last] = [left[0]?.[0] ?? Infinity, left.at(-1)?.[1] ?? Infinity];
  /**
   * Late starts are lost at the end of the window.
   * @type {(loss: import("./trace.js").Loss, late: number, name: string) => SVGElement}
   */
  const drawLoss = ({ from, to }, late, name) => {
    const shift = from > late ? duration - 1 : 0;
    return span(from + shift, to + 1 + shift, { class: name, ...spotAt(start, from) });
  };
  const isOptional = presence && position.placed(presence[0]) === undefined;
  const style = `fill: ${palette(group)}`;
  const middle = without(left, position.regained[start])[0]?.[0] ?? first;
  return [
    ...(left.length ? [span(first, last + duration, { class: isOptional ? "window optional" : "window", style })] : []),
    ...(!isOptional && last < first + duration ? [span(last, first + duration, { class: "certain", style })] : []),
    ...position.losses[start].map((loss) => drawLoss(loss, last, loss.step === position.at ? "cut lost" : "cut")),
    ...position.regained[start].map((loss) => drawLoss(loss, middle, "cut regained")),
  ];
}

/** @param {import("./trace.js").Gantt} diagram @returns {import("./why.js").Board} */
export function ganttBoard({ lanes, bars, orderings, has_makespan: hasMakespan }) {
  const declared = (/** @type {Bar} */ bar) => data.variables[bar.start].values.flat();
  const origin = Math.min(...bars.map((bar) => declared(bar)[0] ?? 0));
  const horizon = Math.max(origin + 1, ...bars.map((bar) => (declared(bar).at(-1) ?? 0) + bar.duration));
  const boundsAt = (/** @type {number} */ step) => (hasMakespan ? steps[step].standing?.[1] : undefined);
  const solved = steps.findIndex(({ kind }) => kind === "solution");
  /**
   * The least makespan and the deadline. A deadline that fails at once never reaches the domain.
   * @param {number} at
   */
  function limitsAt(at) {
    const [least, most] = boundsAt(at) ?? [];
    const latest = (/** @type {string} */ kind, /** @type {number} */ end) =>
      steps.slice(0, end + 1).map((step) => step.kind).lastIndexOf(kind);
    const beaten = latest("solution", latest("bound", at));
    if (least === undefined || most === undefined) return [];
    return [least, Math.min(most, ((beaten >= 0 && boundsAt(beaten)?.[0]) || Infinity) - 1)];
  }
  const byName = new Map(data.variables.map(({ name }, variable) => [name, variable]));
  /** Each lane's name takes a row, and then each of its tasks. */
  const rows = lanes.flatMap((name, lane) => [name, ...bars.filter((bar) => bar.lane === lane)]);
  const longest = Math.min(20, Math.max(...bars.map((bar) => bar.label.length)));

  /**
   * The orders that this step has set or blames.
   * @type {(position: Position, scale: Scale, y: (bar: Bar) => number) => SVGElement[]}
   */
  const drawOrders = (position, { x, row }, y) => orderings.flatMap(({ name, bars: pair }) => {
    const variable = byName.get(name) ?? 0;
    if (!byName.has(name) || !(position.isNarrowed(variable) || position.isBlamed(variable))) return [];
    const isForward = position.left(variable)[0]?.[0] !== 0;
    const [before, after] = (isForward ? pair : [pair[1], pair[0]]).map((at) => bars[at]);
    const earliest = (/** @type {Bar} */ bar) => position.left(bar.start)[0]?.[0] ?? origin;
    const end = earliest(before) + before.duration;
    const state = `order ${position.isBlamed(variable) ? "blamed" : "chosen"}`;
    const ends = [[x(end), y(before)], [x(Math.max(end, earliest(after))), y(after)]];
    return [arrow(ends[0], ends[1], row * 0.45, { class: state, ...wholeOf(variable) })];
  });

  /** @type {(position: Position, box: HTMLElement) => SVGElement} */
  function draw(position, box) {
    const em = parseFloat(getComputedStyle(box).fontSize);
    const [font, top] = [Math.max(11, 0.8 * em), 1.4 * em];
    const row = Math.min(2.2 * em, Math.max(1.35 * font, (box.clientHeight - top - 4) / rows.length));
    const [width, height, gutter] = [box.clientWidth, top + rows.length * row, (longest * 0.62 + 1.2) * font];
    // Once there is a solution, no later time is of use.
    const end = Math.max(origin + 1, (solved >= 0 && position.at >= solved && boundsAt(solved)?.[1]) || horizon);
    const fraction = (/** @type {number} */ time) => Math.min(Math.max((time - origin) / (end - origin), 0), 1.02);
    const scale = { x: (/** @type {number} */ time) => gutter + fraction(time) * (width - gutter - 2 * em), row };
    const y = (/** @type {Bar | string} */ item) => top + (rows.indexOf(item) + 0.5) * row;
    /** @type {(time: number, name: string) => SVGElement} */
    const upright = (time, name) => svg("path", { class: name, d: `M${scale.x(time)} ${top}V${height}` });

    const unit = 10 ** Math.floor(Math.log10(Math.max((end - origin) / 4, 1)));
    const tick = unit * ([1, 2, 5].find((times) => (end - origin) / (unit * times) <= 7) ?? 10);
    const axis = [];
    for (let time = Math.ceil(origin / tick) * tick; time <= end; time += tick) {
      const text = time.toLocaleString("en", { notation: time < 1e5 ? "standard" : "compact" });
      axis.push(upright(time, "tick"), label(text, scale.x(time), top / 2, font, "axis"));
    }
    const { broken } = steps[position.at];
    const drawn = rows.map((item, at) => {
      const transform = `translate(0 ${top + (at + 0.5) * row})`;
      if (typeof item === "string") {
        const hasFailed = broken !== undefined && `${data.rules[broken]} `.startsWith(`${item} `);
        const tasks = bars.filter((bar) => lanes[bar.lane] === item).length;
        const frame = { class: "frame", x: 1, y: -row / 2, width: width - 2, height: (tasks + 1) * row, rx: 4 };
        return svg("g", { transform, class: classes({ emptied: hasFailed }) }, [
          hasFailed && svg("rect", frame),
          label(hasFailed ? `${item}: no room` : item, 4, 0, font, "lane"),
        ]);
      }
      const absence = item.presence && position.lossOf(...item.presence);
      const state = position.stateOf(item.start);
      state.blamed ||= item.presence !== null && position.isBlamed(item.presence[0]);
      state.lost = absence ? absence.step === position.at : state.lost;
      const spot = absence && item.presence ? spotAt(...item.presence) : wholeOf(item.start);
      const name = classes({ task: true, changed: Object.values(state).some(Boolean), absent: absence, ...state });
      return svg("g", { class: name, transform, ...spot, "data-stop": `${lanes[item.lane]}, ${item.label}` }, [
        svg("rect", { class: "track", x: 1, y: -row / 2, width: width - 2, height: row }),
        label(item.label.slice(0, longest), 0.6 * font, 0, font, "name"),
        ...drawWindow(position, item, scale),
      ]);
    });
    const limits = limitsAt(position.at).map((time, at) =>
      time <= end && upright(time, at ? "deadline" : "least"));
    const size = { class: "gantt", viewBox: `0 0 ${width} ${height}`, width, height };
    return svg("svg", { ...size, role: "group" }, [...axis, ...drawn, ...limits, ...drawOrders(position, scale, y)]);
  }

  /** @type {[string, SVGElement][]} */
  const limits = [["least makespan", "least"], ["deadline", "deadline"]].map(
    ([text, name]) => [text, svg("path", { class: name, d: "M50 0v100" })],
  );
  return {
    draw,
    legend: [
      ["may run", sample("window", palette(0))],
      ["runs for certain", sample("certain", palette(0))],
      ["just removed", sample("cut lost")],
      ["given back", sample("cut regained")],
      ...(hasMakespan ? limits : []),
    ],
    hint: "A window runs from a task's earliest start to its latest end. Point at one to see what narrowed it.",
  };
}
