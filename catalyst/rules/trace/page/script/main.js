// Starts the page, and moves it from step to step.

import { button, byId, element, selectById } from "./dom.js";
import { drawStep } from "./draw.js";
import { changes, deselect, firstChange, moveSelection } from "./inspector.js";
import { drawPruning } from "./pruning.js";
import { state, steps, traces } from "./trace.js";

/** @param {number} index */
function openTrace(index) {
  state.trace = index;
  const trace = traces[index];
  document.title = byId("title").textContent = trace?.title || "Trace";
  selectById("traces").selectedIndex = index;
  byId("show-pruning").hidden = !trace?.pruning;
  byId("steps").replaceChildren();
  byId("jump").replaceChildren();
  let batch = "";
  for (const [i, step] of steps().entries()) {
    if (!step.landmark && step.depth === 0 && step.batch !== batch) byId("steps").append(element("h3", "", step.batch));
    if (step.depth === 0) batch = step.batch;
    const kind = step.landmark ? "landmark" : step.depth > 0 ? "nested" : "";
    const pass = element("small", "", step.iteration > 1 ? `pass ${step.iteration}` : "");
    byId("steps").append(button(kind, () => go(i), element("span", "", step.rule), pass));
    byId("jump").append(new Option(step.rule));
  }
}

/** @param {number} index */
function go(index, before = false) {
  const last = steps().length - 1;
  state.step = Math.max(Math.min(index, last), 0);
  showPruning(false);
  deselect();
  byId("position").textContent = `${Math.min(state.step, last) + 1} / ${last + 1}`;
  byId("previous").toggleAttribute("disabled", state.step === 0);
  byId("next").toggleAttribute("disabled", state.step >= last);
  byId("failure").textContent = state.step >= last ? (traces[state.trace]?.failure ?? "") : "";
  const step = steps()[state.step];
  byId("tools").hidden = !step || Boolean(step.landmark);
  byId("canvas").hidden = !step;
  byId("rule").textContent = step?.rule ?? "No rule changed the tree";
  byId("doc").textContent = (step?.doc ?? "") + (step?.laws ? ` By ${step.laws.join(", ")}.` : "");
  byId("where").textContent = step ? placeOf(step) : "";
  if (!step) return;

  state.before = before && !step.landmark;
  byId("show-before").ariaPressed = String(state.before);
  byId("show-after").ariaPressed = String(!state.before);
  selectById("jump").selectedIndex = state.step;
  byId("steps").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const entry = byId("steps").querySelectorAll("button")[state.step];
  entry.ariaCurrent = "step";
  entry.scrollIntoView({ block: "nearest" });
  drawStep(step);
  revealChange();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${state.trace + 1}.${state.step + 1}`), 200);
}

/** Delays writing the step into the address, since browsers refuse to do so as fast as a key repeats. */
let addressTimer = 0;

/** @param {Step} step */
function placeOf({ phase, batch, iteration, depth, landmark }) {
  const rest = landmark ? [] : [`batch ${batch}`, `iteration ${iteration}`];
  return [phase, ...rest, depth > 0 && "run by another rule on a part of the tree"].filter(Boolean).join(" · ");
}

function revealChange() {
  const canvas = byId("canvas");
  canvas.scrollTo(0, 0);
  const change = (firstChange() ?? byId("removed").firstElementChild)?.getBoundingClientRect();
  const view = canvas.getBoundingClientRect();
  if (change && change.bottom > view.bottom - 40) canvas.scrollTop = change.top - view.top - view.height / 4;
  if (change && change.right > view.right)
    canvas.scrollLeft = Math.min(change.right - view.right + 16, change.left - view.left);
}

/** @param {boolean} show */
function showPruning(show) {
  const pruning = show ? traces[state.trace]?.pruning : undefined;
  state.pruning = Boolean(pruning);
  byId("pruning").replaceChildren(...(pruning ? drawPruning(pruning) : []));
  document.body.classList.toggle("pruning", state.pruning);
  byId("show-pruning").ariaPressed = String(state.pruning);
  if (pruning) byId("pruning").focus();
}

/** Goes to the next landmark in a direction, or else to that end. @param {1 | -1} by */
function goToLandmark(by) {
  let index = state.step + by;
  while (steps()[index] && !steps()[index].landmark) index += by;
  go(index);
}

/** Opens the step that an address such as #1.12 names. */
function followAddress() {
  const [trace, step] = location.hash
    .slice(1)
    .split(".")
    .map((number) => Number.parseInt(number, 10) - 1);
  openTrace(traces[trace] ? trace : 0);
  go(step || 0);
}

/** @type {Record<string, () => void>} */
const keys = {
  ArrowLeft: () => go(state.step - 1),
  ArrowRight: () => go(state.step + 1),
  ArrowUp: () => moveSelection(-1),
  ArrowDown: () => moveSelection(1),
  Home: () => go(0),
  End: () => go(Infinity),
  Escape: () => (state.pruning ? showPruning(false) : deselect()),
  "[": () => goToLandmark(-1),
  "]": () => goToLandmark(1),
  b: () => go(state.step, !state.before),
  f: () => document.querySelector(".selected + .fold")?.dispatchEvent(new Event("click")),
  n: () => moveSelection(1, changes),
  p: () => showPruning(!state.pruning),
};

document.addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  const scrolls = state.pruning && ["ArrowUp", "ArrowDown", "Home", "End"].includes(event.key);
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(event.key);
  if (!action || scrolls || shortcut || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  action();
});
byId("previous").addEventListener("click", keys.ArrowLeft);
byId("next").addEventListener("click", keys.ArrowRight);
byId("show-pruning").addEventListener("click", keys.p);
byId("show-before").addEventListener("click", () => go(state.step, true));
byId("show-after").addEventListener("click", () => go(state.step));
byId("close").addEventListener("click", deselect);
byId("jump").addEventListener("change", () => go(selectById("jump").selectedIndex));
byId("traces").addEventListener("change", () => {
  openTrace(selectById("traces").selectedIndex);
  go(0);
  byId("traces").blur();
});
window.addEventListener("hashchange", followAddress);

for (const [i, trace] of traces.entries()) byId("traces").append(new Option(trace.title || `Trace ${i + 1}`));
byId("traces").hidden = traces.length < 2;
byId("title").hidden = traces.length >= 2;
followAddress();
