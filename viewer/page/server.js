// Requests to the server. They go one after another, so that they apply in the order in which they were made.

/** @import { Status } from "./types.js" */
import { byId } from "./dom.js";
import { complain } from "./toasts.js";

const PATIENCE_MS = 600;

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Rejects with the server's own message.
 * @param {string} path
 * @param {BodyInit} [body]
 */
export function post(path, body) {
  const answer = queue.then(() => postNow(path, body));
  queue = answer.catch(() => {});
  return answer;
}

/**
 * @param {string} path
 * @param {BodyInit} [body]
 */
async function postNow(path, body) {
  const busy = byId("busy");
  const timer = setTimeout(() => busy.toggleAttribute("hidden", false), PATIENCE_MS);
  const response = await fetch(path, { method: "POST", body }).catch(() => null);
  clearTimeout(timer);
  busy.hidden = true;
  if (!response) throw new Error("The server does not answer.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string | object} request As src/bin/phalanx/view/request.rs has it.
 * @returns {Promise<Status>}
 */
export async function ask(request) {
  return (await post("request", JSON.stringify(request))).json();
}

/**
 * The same, but a refusal is shown.
 * @param {string | object} request
 */
export function tell(request) {
  return ask(request).catch(complain);
}

/** @param {string | object} what */
export function act(what) {
  return tell({ act: what });
}
