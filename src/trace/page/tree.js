// The search tree. Only as much as fits is unfolded, around the current node, so a tree of any size
// is drawn in the same short time. Each node names its own variable, since neighbours at one depth
// need not have decided the same one.

import { classes, label, svg } from "./dom.js";
import { data, steps } from "./trace.js";

/**
 * @typedef {object} TreeNode
 * @property {number} step Where its branch begins.
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children
 * @property {number} leaves
 * @property {number} height
 * @property {number} end The step at which it fails or is solved.
 * @property {number} solvedAt The first step that finds a solution in or beneath it.
 */

/** The sizes of a node's name and value, and the most that a character takes of its size. */
const [NAME, VALUE, ADVANCE] = [11, 13, 0.62];
/** The tree is scaled to its box within these limits, in multiples of the page's font size, but never shrunk. */
const [SMALLEST, LARGEST] = [0.06, 0.085];
const [MOST_ROWS, MOST_SIBLINGS, MOST_LETTERS, MOST_LINES] = [24, 25, 18, 3];

/** The node in which each step lies. @type {TreeNode[]} */
const nodeOf = [];
for (const [step, { kind, beneath, label, failed }] of steps.entries()) {
  let node = beneath === null ? null : nodeOf[beneath];
  if (node === null || label !== null) {
    const parent = node;
    node = { step, parent, children: [], leaves: 0, height: 0, end: Infinity, solvedAt: Infinity };
    parent?.children.push(node);
  }
  nodeOf.push(node);
  if (failed || kind === "solution" || kind === "duplicate") node.end = step;
  if (kind === "solution") node.solvedAt = step;
}
const treeNodes = [...new Set(nodeOf)];
for (const node of [...treeNodes].reverse()) {
  node.leaves ||= 1;
  if (!node.parent) continue;
  node.parent.leaves += node.leaves;
  node.parent.height = Math.max(node.parent.height, node.height + 1);
  node.parent.solvedAt = Math.min(node.parent.solvedAt, node.solvedAt);
}

/** A text in a few short lines, in which a number stays with the word before it. @param {string} text */
function wrapped(text) {
  const line = new RegExp(`\\S.{0,${MOST_LETTERS - 1}}(?= \\D|$)|\\S.{0,${MOST_LETTERS - 1}}`, "gu");
  const lines = text.match(line) ?? [];
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES - 1), `${lines[MOST_LINES - 1]}…`] : lines;
}

/** @type {Map<string, { lines: [string, number][], width: number, height: number }>} */
const faces = new Map();

/** A node's lines, each with its size, and the room that they take. @param {TreeNode} node */
function faceOf({ step }) {
  const [name, value] = steps[step].label?.map((text) => data.texts[text]) ?? ["start", ""];
  const known = faces.get(`${name}\n${value}`);
  if (known) return known;
  /** @type {(text: string, size: number) => [string, number][]} */
  const sized = (text, size) => wrapped(text).map((line) => [line, size]);
  const lines = [...sized(name, NAME), ...sized(value, VALUE)];
  const width = Math.max(...lines.map(([line, size]) => line.length * size * ADVANCE), 20) + 4;
  const face = { lines, width, height: lines.reduce((sum, [, size]) => sum + size + 1, 6) };
  faces.set(`${name}\n${value}`, face);
  return face;
}

const COLUMN = treeNodes.reduce((most, node) => Math.max(most, node.parent ? faceOf(node).width : 0), 30) + 5;
const ROW = treeNodes.reduce((most, node) => Math.max(most, faceOf(node).height), 0) + 15;

/** The last few nodes on the way to one. @param {TreeNode} node */
function pathTo(node) {
  const path = [node];
  while (path[0].parent && path.length < MOST_ROWS) path.unshift(path[0].parent);
  return path;
}

/**
 * The highest node of a path whose whole subtree fits beside the folded branches above it.
 * @param {TreeNode[]} path
 * @param {number} columns
 */
function widestUnfolded(path, columns) {
  let folded = 0;
  return path.find((node) => {
    const fits = node.leaves <= Math.max(columns - folded, columns / 3) && node.height <= MOST_ROWS;
    folded += node.children.length - 1;
    return fits;
  });
}

/** What lies beneath a node that is drawn without children. @type {(node: TreeNode, at: number) => SVGElement[]} */
function verdict(node, at) {
  const [isFolded, bottom] = [node.children.length > 0, faceOf(node).height / 2];
  const fold = isFolded ? [svg("path", { class: "fold", d: `M0 ${bottom}l10 14h-20z` })] : [];
  /** @type {(sign: string, name: string, step: number) => SVGElement} */
  const mark = (sign, name, step) => {
    const y = bottom + (isFolded ? 25 : 12);
    return svg("g", { class: `verdict ${name}`, "data-step": step, "data-stop": `${name} at step ${step}` }, [
      svg("rect", { x: -14, y: y - 11, width: 28, height: 24 }),
      label(sign, 0, y, 17),
    ]);
  };
  if (node.solvedAt <= at) return [...fold, mark("★", "solution", node.solvedAt)];
  if (isFolded || node.end > at) return fold;
  return [steps[node.end].failed ? mark("×", "failure", node.end) : mark("=", "duplicate", node.end)];
}

/** @type {(node: TreeNode, state: Record<string, boolean>) => SVGElement} */
function drawNode(node, state) {
  const { lines, width, height } = faceOf(node);
  let y = 3 - height / 2;
  const texts = lines.map(([line, size]) => {
    y += size + 1;
    return label(line, 0, y - (size + 1) / 2, size, size === VALUE ? "label" : "name");
  });
  const { step } = node;
  return svg("g", { class: classes({ node: true, ...state }), "data-step": step, "data-stop": `step ${step}` }, [
    svg("title", {}, [`step ${step}: ${steps[step].sentence}`]),
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 7 }),
    ...texts,
  ]);
}

/**
 * @param {number} at The current step.
 * @param {HTMLElement} box
 */
export function drawTree(at, box) {
  const em = parseFloat(getComputedStyle(box).fontSize);
  const [path, smallest] = [pathTo(nodeOf[at]), Math.max(1, SMALLEST * em)];
  const widest = widestUnfolded(path, box.clientWidth / smallest / COLUMN);
  const [edges, nodes] = [svg("g"), svg("g")];
  let [columns, rows] = [0, 0];

  /**
   * Draws a subtree, and returns where its top is.
   * @type {(node: TreeNode, row: number, isWhole: boolean) => number}
   */
  function place(node, row, isWhole) {
    const onPath = path[row] === node;
    isWhole ||= node === widest;
    let children = isWhole || onPath ? node.children : [];
    if (!isWhole && children.length > MOST_SIBLINGS) {
      const first = Math.max(0, children.indexOf(path[row + 1]) - (MOST_SIBLINGS >> 1));
      children = children.slice(first, first + MOST_SIBLINGS);
    }
    const below = children.map((child) => place(child, row + 1, isWhole));
    const x = below.length ? (below[0] + below[below.length - 1]) / 2 : COLUMN * (columns++ + 0.5);
    const y = row * ROW;
    rows = Math.max(rows, row);
    children.forEach((child, index) => {
      const state = classes({ edge: true, "on-path": path[row + 1] === child, future: child.step > at });
      const d = `M${x} ${y}V${y + ROW / 2}H${below[index]}V${y + ROW}`;
      edges[state.includes("future") ? "prepend" : "append"](svg("path", { class: state, d }));
    });
    nodes.append(svg("g", { transform: `translate(${x} ${y})` }, [
      drawNode(node, { "on-path": onPath, current: node === nodeOf[at], future: node.step > at }),
      ...(children.length ? [] : verdict(node, at)),
    ]));
    return x;
  }
  place(path[0], 0, false);
  edges.append(...edges.querySelectorAll(".on-path"));

  const [width, height] = [columns * COLUMN + 8, (rows + 1) * ROW + 30];
  const fitting = Math.min(box.offsetWidth / width, box.offsetHeight / height) * 0.99;
  const scale = Math.max(Math.min(fitting, LARGEST * em), smallest);
  const size = { viewBox: `-4 ${-ROW / 2} ${width} ${height}`, width: width * scale, height: height * scale };
  return svg("svg", { ...size, role: "group", "aria-label": "The search tree" }, [edges, nodes]);
}
