// What outlasts a reload: the step, in the address, and the theme, in the browser's storage.

import { byId } from "./dom.js";

/** Browsers refuse a page that changes its address more often than this, in milliseconds. */
const ADDRESS_INTERVAL = 350;
const THEME_KEY = "csp-trace-theme";

/** The step that the address names, as in `page.html#12`. */
export const addressedStep = () => Math.max(parseInt(location.hash.slice(1), 10) || 0, 0);

let [latestStep, isResting] = [0, false];

/** @param {number} step */
export function rememberStep(step) {
  latestStep = step;
  if (isResting || step === addressedStep()) return;
  history.replaceState(null, "", `#${step}`);
  isResting = true;
  setTimeout(() => {
    isResting = false;
    if (latestStep !== step) rememberStep(latestStep);
  }, ADDRESS_INTERVAL);
}

/**
 * Storage can be forbidden, and the theme then lasts only as long as the page.
 * @param {() => string | null | void} use
 */
function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** Follows the system's theme until the user chooses the other one. */
export function followTheme() {
  const [{ classList }, prefersDark] = [document.documentElement, matchMedia("(prefers-color-scheme: dark)")];
  const stored = () => withStorage(() => localStorage.getItem(THEME_KEY));
  const apply = () => classList.toggle("dark", stored() ? stored() === "dark" : prefersDark.matches);
  prefersDark.addEventListener("change", apply);
  byId("theme").addEventListener("click", () => {
    const isDark = classList.toggle("dark");
    if (isDark === prefersDark.matches) withStorage(() => localStorage.removeItem(THEME_KEY));
    else withStorage(() => localStorage.setItem(THEME_KEY, isDark ? "dark" : "light"));
  });
  apply();
}
