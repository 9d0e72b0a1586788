// The search tree. Only as much as fits is unfolded, around the current node, so a tree of any size
// is drawn in the same short time.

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

const [COLUMN, ROW, RADIUS, GUTTER] = [30, 52, 12.5, 60];
/** The tree is scaled to its box within these limits, in multiples of the page's font size. */
const [SMALLEST, LARGEST] = [0.042, 0.085];
const [MOST_ROWS, MOST_SIBLINGS] = [24, 25];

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
for (const node of [...new Set(nodeOf)].reverse()) {
  node.leaves ||= 1;
  if (!node.parent) continue;
  node.parent.leaves += node.leaves;
  node.parent.height = Math.max(node.parent.height, node.height + 1);
  node.parent.solvedAt = Math.min(node.parent.solvedAt, node.solvedAt);
}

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
  const isFolded = node.children.length > 0;
  const fold = isFolded ? [svg("path", { class: "fold", d: `M0 ${RADIUS}l11 20h-22z` })] : [];
  const y = RADIUS + (isFolded ? 29 : 11);
  if (node.solvedAt <= at) return [...fold, label("★", 0, y, 17, "verdict solution")];
  if (isFolded || node.end > at) return fold;
  return [steps[node.end].failed ? label("×", 0, y, 17, "verdict failure") : label("=", 0, y, 17)];
}

/**
 * @param {number} at The current step.
 * @param {HTMLElement} box
 */
export function drawTree(at, box) {
  const em = parseFloat(getComputedStyle(box).fontSize);
  const path = pathTo(nodeOf[at]);
  const widest = widestUnfolded(path, (box.clientWidth / (SMALLEST * em) - GUTTER) / COLUMN);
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
    const x = below.length ? (below[0] + below[below.length - 1]) / 2 : GUTTER + COLUMN * (columns++ + 0.5);
    const y = row * ROW;
    rows = Math.max(rows, row);
    children.forEach((child, index) => {
      const state = classes({ edge: true, "on-path": path[row + 1] === child, future: child.step > at });
      const d = `M${x} ${y}C${x} ${y + ROW * 0.6} ${below[index]} ${y + ROW * 0.3} ${below[index]} ${y + ROW}`;
      edges.append(svg("path", { class: state, d }));
    });
    const [current, text] = [node === nodeOf[at], steps[node.step].label ?? ""];
    const state = classes({ node: true, "on-path": onPath, current, future: node.step > at });
    nodes.append(svg("g", { class: state, transform: `translate(${x} ${y})`, "data-step": node.step }, [
      svg("title", {}, [`step ${node.step}: ${steps[node.step].sentence}`]),
      current && svg("circle", { class: "halo", r: RADIUS + 4.5 }),
      svg("circle", { r: RADIUS }),
      label(text, 0, 0, Math.min(16, 28 / Math.max(text.length, 1)), "label"),
      ...(children.length ? [] : verdict(node, at)),
    ]));
    return x;
  }
  place(path[0], 0, false);

  const names = path.map(({ step }, row) => {
    const { variable } = steps[step];
    const name = step === 0 ? "start" : variable === null ? "" : data.variables[variable].name;
    return label(name, 0, row * ROW, Math.min(16, (1.7 * GUTTER) / Math.max(name.length, 1)), "axis");
  });
  const [width, height] = [GUTTER + columns * COLUMN + 6, rows * ROW + 70];
  const fitting = Math.min(box.offsetWidth / width, box.offsetHeight / height) * 0.99;
  const scale = Math.min(Math.max(fitting, SMALLEST * em), LARGEST * em);
  const size = { viewBox: `0 -20 ${width} ${height}`, width: width * scale, height: height * scale };
  return svg("svg", { ...size, role: "img", "aria-label": "The search tree" }, [...names, edges, nodes]);
}
