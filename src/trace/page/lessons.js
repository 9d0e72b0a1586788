// The lessons that have been learnt so far, each with the steps that use it.

import { classes, html } from "./dom.js";
import { lessons, steps } from "./trace.js";
import { folded } from "./trail.js";

/** How many lessons, and uses of each, are drawn until more are asked for. */
const [MOST_LESSONS, MOST_USES] = [20, 8];

/** @type {(index: number, at: number) => HTMLElement} */
function drawLesson(index, at) {
  const [learnt, ...uses] = lessons[index];
  /** @type {(step: number, name: string, text: string) => HTMLElement} */
  const link = (step, name, text) => {
    const state = classes({ [name]: true, current: step === at, future: step > at });
    return html("button", { type: "button", class: state, "data-step": step, "data-stop": `step ${step}` }, [text]);
  };
  return html("div", { class: classes({ learnt: true, active: steps[at].lessons?.includes(index + 1) }) }, [
    link(learnt, "entry lesson", steps[learnt].sentence),
    html("p", {}, [
      uses.length > 0 && "used at",
      ...folded(`the uses of lesson ${index + 1}`, uses, MOST_USES, (step) => link(step, "use", `${step}`)),
    ]),
  ]);
}

/** @param {number} at The current step. */
export function drawLessons(at) {
  const known = [...lessons.keys()].filter((index) => lessons[index][0] <= at);
  if (known.length === 0) return [html("p", { class: "more" }, ["None so far. Each dead end teaches one."])];
  const drawn = folded("the lessons", known, MOST_LESSONS, (index) => drawLesson(index, at));
  const active = (steps[at].lessons?.at(-1) ?? 0) - 1;
  const isFolded = active >= 0 && !drawn.some((item) => item.classList.contains("active"));
  return isFolded ? [drawLesson(active, at), ...drawn] : drawn;
}
