// What the parts of the page share.

/** @import { State } from "./types.js" */
import { Camera } from "./camera.js";
import { tell } from "./server.js";

/** @typedef {"select" | "pan" | "units" | "wall" | "building" | "erase" | "attack" | "patrol"} Tool */
/** @typedef {"battle" | "inspect" | "tune" | "command"} Tab */

export const camera = new Camera();

export const app = {
  /** @type {State | null} Null until the first frame. */
  state: null,
  /** @type {Tool} What the left button does. */
  tool: "select",
  /** @type {Tab} */
  tab: "battle",
  /** @type {Set<string>} */
  overlays: new Set(),
  /** @type {number | null} */
  fogTeam: null,
  /** The next epoch shows the same field, so the camera should stay. */
  keepsCamera: false,
  /** The camera goes to the inspected agent once a seek has ended. */
  seeksInspected: false,
};

/** Whether the user can give orders, which a replay does not take. */
export function isLive() {
  return app.state !== null && !app.state.about.review;
}

export function selectedCount() {
  return app.state?.selected[0] ?? 0;
}

export async function showAll() {
  const status = await tell("survey");
  if (status)
    camera.fit(
      status.extent ?? [
        [-2000, -2000],
        [2000, 2000],
      ],
    );
}

export function showInspected() {
  const agent = app.state?.inspected?.state;
  // Near enough to see its facing.
  if (agent) camera.set([agent.position[0], agent.position[1]], Math.max(camera.scale, 8 / agent.radius));
}

/**
 * For a request that opens the same field again.
 * @param {string | object} request
 */
export async function reopen(request) {
  app.keepsCamera = true;
  const status = await tell(request);
  if (!status) app.keepsCamera = false;
  return status;
}

/**
 * @param {string | object} pick
 * @param {boolean} add
 */
export function select(pick, add = false) {
  return tell({ select: { pick, add } });
}
