// Makes elements. Text only ever enters the page as text nodes, so names cannot become markup.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string | false | null | undefined} Child Those that are not content are left out. */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, children?: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, children = []) =>
  furnish(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, children?: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, children = []) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(text: string | number, x: number, y: number, size: number, name?: string) => SVGElement} */
export const label = (text, x, y, size, name = "") =>
  svg("text", { x, y, "font-size": size, class: name }, [`${text}`]);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The class attribute for the names that apply. @param {Record<string, unknown>} names */
export const classes = (names) => Object.keys(names).filter((name) => names[name]).join(" ");

/** @param {number} length */
export const upTo = (length) => Array.from({ length }, (_, index) => index);

/**
 * The data attributes of the nearest element, around an event's target, that has the given one.
 * @param {Event} event
 * @param {string} name
 */
export function dataAt(event, name) {
  const element = /** @type {Element} */ (event.target).closest(`[data-${name}]`);
  return /** @type {HTMLElement | null} */ (element)?.dataset;
}

/**
 * Scrolls a box, and nothing outside it, until an element is in view.
 * @param {HTMLElement} box
 * @param {Element | null} element
 */
export function reveal(box, element) {
  if (!element) return;
  const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right) {
    box.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += Math.min((inner.top + inner.bottom - outer.top - outer.bottom) / 2, inner.top - outer.top);
  }
}
