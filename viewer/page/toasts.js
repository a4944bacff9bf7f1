// Messages over the field.

import { button, byId, make } from "./dom.js";

const MOST = 3;
const NOTE_MS = 5000;

/**
 * Errors and warnings stay until they are dismissed.
 * @param {string} message
 * @param {"error" | "warning" | "note"} level
 */
export function toast(message, level = "error") {
  const list = byId("toasts");
  const close = button("Dismiss", () => element.remove(), "×");
  close.className = "plain";
  const element = make("div", { className: `card toast ${level}` }, make("span", {}, message), close);
  for (const old of [...list.children]) {
    if (old.textContent === element.textContent || list.childElementCount >= MOST) old.remove();
  }
  list.append(element);
  if (level === "note") setTimeout(() => element.remove(), NOTE_MS);
}

export function clearToasts() {
  byId("toasts").replaceChildren();
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function complain(error) {
  toast(messageOf(error));
}
