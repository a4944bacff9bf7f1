// The keys, which work wherever the user is not typing.

/** @import { Action } from "./actions.js" */
import { ORDERS, TIME, TOOLS, VIEW } from "./actions.js";
import { camera, select } from "./app.js";
import { tell } from "./server.js";
import { toast } from "./toasts.js";

const PAN_PIXELS_PER_MS = 0.9;
const ZOOM_PER_MS = 0.002;

/** @type {Action[]} */
const ACTIONS = [...TOOLS, ...ORDERS, ...VIEW, ...TIME];
/** @type {Record<string, string>} */
const ALIASES = { " ": "Space", "=": "+", Backspace: "Delete" };
const CAMERA_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "PageUp", "PageDown"];

/** @type {Set<string>} */
const held = new Set();

/** @param {KeyboardEvent} event */
function keyName({ key, shiftKey }) {
  if (/^[a-z]$/i.test(key)) return `${shiftKey ? "Shift+" : ""}${key.toUpperCase()}`;
  return ALIASES[key] ?? key;
}

/** @param {KeyboardEvent} event */
function belongsToControl({ target, key }) {
  if (!(target instanceof HTMLElement)) return false;
  if (document.querySelector("dialog[open], :popover-open")) return true;
  if (target.matches("input[type=range]")) return CAMERA_KEYS.includes(key);
  if (target.matches("button, summary")) return key === " ";
  return target.matches("input, textarea, select");
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (belongsToControl(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const name = keyName(event);
  const action = ACTIONS.find(({ key }) => key === name) ?? ACTIONS.find(({ key }) => `Shift+${key}` === name);
  const digit = Number(/^Digit([1-9])$/.exec(event.code)?.[1]);
  if (CAMERA_KEYS.includes(name)) held.add(name);
  else if (action) run(action, event.repeat);
  else if (digit && event.shiftKey) remember(digit);
  else if (digit) select({ remembered: digit });
  else return;
  event.preventDefault();
}

/**
 * @param {Action} action
 * @param {boolean} isRepeat Only the steps repeat.
 */
function run(action, isRepeat) {
  if ((action.isReady?.() ?? true) && (!isRepeat || action.name.startsWith("Step"))) action.run();
}

/** @param {number} digit */
async function remember(digit) {
  if (await tell({ remember: digit })) toast(`Press ${digit} to select these again.`, "note");
}

/** @param {number} elapsed In ms. */
export function steerCamera(elapsed) {
  if (held.size === 0) return;
  const [left, right, up, down, nearer, farther] = CAMERA_KEYS.map((key) => (held.has(key) ? elapsed : 0));
  camera.pan([(left - right) * PAN_PIXELS_PER_MS, (up - down) * PAN_PIXELS_PER_MS]);
  camera.set(camera.center, camera.scale * Math.exp((nearer - farther) * ZOOM_PER_MS));
}

export function followKeyboard() {
  addEventListener("keydown", press);
  addEventListener("keyup", (event) => held.delete(event.key));
  addEventListener("blur", () => held.clear());
  // A control that was used with the mouse must not keep the keys: Space would press it again.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof Element)
      /** @type {HTMLElement | null} */ (target.closest("button, summary"))?.blur();
  });
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && target.matches(":hover")) target.blur();
  });
}
