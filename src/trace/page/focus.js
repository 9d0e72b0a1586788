// The keyboard's way into the board, the tree and the lists. Each is one stop for Tab, and within it
// the arrow keys move among the elements that have a `data-stop`, which is also their name.

/** @typedef {HTMLElement | SVGElement} Stop */

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** How much further a stop seems for lying to one side. This keeps a move in its row or column. */
const SIDEWAYS_COST = 3;

/** @type {(box: Element) => Stop[]} */
const stopsIn = (box) => [.../** @type {NodeListOf<Stop>} */ (box.querySelectorAll("[data-stop]"))];

/** @type {(box: Element, chosen: Stop | undefined) => void} */
function makeTabStop(box, chosen) {
  for (const stop of box.querySelectorAll("button, [tabindex]")) stop.setAttribute("tabindex", "-1");
  chosen?.setAttribute("tabindex", "0");
  if (!chosen || chosen instanceof HTMLButtonElement) return;
  chosen.setAttribute("role", "button");
  chosen.setAttribute("aria-label", chosen.dataset.stop ?? "");
}

/**
 * Replaces a box's content, and keeps the focus on the same stop.
 * @type {(box: HTMLElement, children: Element[]) => void}
 */
export function redraw(box, children) {
  const focused = /** @type {Stop | null} */ (box.querySelector(":focus"));
  box.replaceChildren(...children);
  const stops = stopsIn(box);
  const same = focused && stops.find((stop) => stop.dataset.stop === focused.dataset.stop);
  const chosen = same ?? stops.find((stop) => stop.classList.contains("current")) ?? stops[0];
  makeTabStop(box, chosen);
  if (focused) chosen?.focus({ preventScroll: true });
}

/** @param {Element} element */
function middleOf(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return [(left + right) / 2, (top + bottom) / 2];
}

/** Follows a key that is pressed on a stop, and says whether it has. @param {KeyboardEvent} event */
export function moveFocus({ key, target }) {
  const from = /** @type {Stop} */ (target);
  const box = from.dataset?.stop === undefined ? null : from.closest(".stops");
  if (!box) return false;
  if (key === "Escape") from.blur();
  if (key === "Enter") from.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  if (!(key in DIRECTIONS)) return key === "Escape" || key === "Enter";
  const [[dx, dy], [x, y]] = [DIRECTIONS[key], middleOf(from)];
  let [nearest, least] = [from, Infinity];
  for (const stop of stopsIn(box)) {
    const [across, down] = middleOf(stop).map((at, axis) => at - [x, y][axis]);
    const ahead = across * dx + down * dy;
    const distance = ahead + SIDEWAYS_COST * Math.abs(across * dy + down * dx);
    if (ahead > 3 && distance < least) [nearest, least] = [stop, distance];
  }
  makeTabStop(box, nearest);
  nearest.focus();
  return true;
}
