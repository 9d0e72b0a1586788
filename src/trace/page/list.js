// The board of a puzzle that has no diagram: a row for each variable.

import { classes, html, upTo } from "./dom.js";
import { spotAt, square, wholeOf } from "./marks.js";
import { data, sizeOf, spellRun, valuesIn, without } from "./trace.js";

/** @typedef {import("./trace.js").Position} Position */

const [MOST_LISTED, MOST_VALUES] = [200, 32];

/**
 * Runs of values that share one fate: single values, unless there are many.
 * @type {(position: Position, variable: number) => number[][]}
 */
function runsOf(position, variable) {
  const declared = data.variables[variable].values;
  if (sizeOf(declared) <= MOST_VALUES) return valuesIn(declared).map((value) => [value, value]);
  // A restart can give a value back and remove it again.
  const regained = position.regained[variable];
  const back = regained.flatMap(({ from, to }) => {
    const again = position.losses[variable].filter((loss) => loss.from <= to && from <= loss.to);
    return without([[from, to]], again.map((loss) => ({ ...loss, to: Math.min(loss.to, to) })));
  });
  const kept = without(position.left(variable), back.map(([from, to]) => ({ from, to, rule: null, step: 0 })));
  return [...kept, ...back, ...position.losses[variable].map(({ from, to }) => [from, to])].sort(([a], [b]) => a - b);
}

/** @type {(position: Position, variable: number) => boolean} */
const hasChanged = (position, variable) =>
  position.isNarrowed(variable) || position.regained[variable].length > 0 || position.isBlamed(variable);

/** @type {(position: Position, variable: number) => HTMLElement} */
function drawListed(position, variable) {
  const { name } = data.variables[variable];
  const values = runsOf(position, variable).map(([from, to]) => {
    const [loss, text] = [position.lossOf(variable, from), spellRun(variable, from, to)];
    const lost = loss?.step === position.at;
    const state = classes({
      value: true,
      gone: loss && !lost,
      lost,
      regained: !loss && position.isRegained(variable, from),
      taken: !loss && position.placedBy.has(variable),
      threatened: position.threatTo(variable, from),
      blamed: position.isBlamed(variable, from, to),
    });
    return html("span", { class: state, ...spotAt(variable, from), "data-stop": `${name}: ${text}` }, [text]);
  });
  const state = classes({
    changed: hasChanged(position, variable),
    emptied: position.left(variable).length === 0,
    helper: variable >= data.own,
  });
  return html("tr", { class: state }, [html("th", wholeOf(variable), [name]), html("td", {}, values)]);
}

/** @returns {import("./why.js").Board} */
export const listBoard = () => ({
  draw(position) {
    const all = upTo(data.variables.length);
    const isKept = (/** @type {number} */ variable) =>
      all.length <= MOST_LISTED || position.at === 0 || (variable < data.own && data.own <= MOST_LISTED / 2);
    const shown = all.filter((variable) => isKept(variable) || hasChanged(position, variable)).slice(0, MOST_LISTED);
    const note = `${all.length - shown.length} of ${all.length} variables are not shown`;
    const caption = shown.length < all.length && html("caption", { class: "more" }, [note]);
    return html("table", {}, [caption, ...shown.map((variable) => drawListed(position, variable))]);
  },
  legend: [["just removed", square({ lost: true }, [])], ["given back", square({ regained: true }, [])]],
  hint: "Point at a value that is struck out to see what removed it, or at a name for all its removals.",
});
