// What buttons and keys do. The toolbars and the help are made from these lists.

/** @import { Tool } from "./app.js" */
import { app, isLive, reopen, select, selectedCount, showAll, showInspected } from "./app.js";
import { clamp } from "./camera.js";
import { typedById } from "./dom.js";
import { cancelGesture } from "./pointer.js";
import { act, tell } from "./server.js";
import { clearToasts } from "./toasts.js";

/**
 * @typedef {object} Action
 * @property {string} name
 * @property {string} key As `keyName` in keyboard.js gives it.
 * @property {string} about
 * @property {() => unknown} run
 * @property {() => boolean} [isReady]
 * @property {Tool} [tool] The tool that it takes up.
 */

/** Null is as fast as the machine goes. */
export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, null];

const canOrder = () => isLive() && selectedCount() > 0;

/**
 * @template {Tool} Which
 * @param {Which} tool
 * @param {string} name
 * @param {string} key
 * @param {string} about
 * @param {() => boolean} [isReady]
 */
function tool(tool, name, key, about, isReady) {
  return { tool, name, key, about, isReady, run: () => Object.assign(app, { tool }) };
}

/**
 * @param {string} what
 * @param {string} name
 * @param {string} key
 * @param {string} about
 * @returns {Action}
 */
function order(what, name, key, about) {
  return { name, key, about, isReady: canOrder, run: () => act(what) };
}

export const TOOLS = [
  tool("select", "Select", "V", "Select units and give them orders"),
  tool("pan", "Pan", "M", "Move the view with the left button"),
  tool("units", "Units", "U", "Place a block of units", isLive),
  tool("wall", "Wall", "W", "Draw a wall", isLive),
  tool("building", "Building", "B", "Place a house or a tower", isLive),
  tool("erase", "Erase", "E", "Take away a unit, a building or a wall", isLive),
];

/** @type {Action[]} */
export const ORDERS = [
  tool("attack", "Attack-move", "A", "Then click or drag: go there, and fight on the way", canOrder),
  tool("patrol", "Patrol", "P", "Then click: patrol between here and there", canOrder),
  order("stop", "Stop", "S", "Drop all orders"),
  order("hold", "Hold", "H", "Stand this ground"),
  order("form_squad", "Form squad", "G", "March and fight as one body"),
  order("disband", "Disband", "Shift+G", "Leave the squad"),
  order("remove", "Remove", "Delete", "Take the selection off the field"),
];

/** @type {Action} */
export const FIT = { name: "Fit", key: "F", about: "Show the whole field", run: showAll };

/** @type {Action[]} */
export const VIEW = [
  FIT,
  { name: "Centre", key: "C", about: "Go to the inspected agent", run: showInspected },
  { name: "Cancel", key: "Escape", about: "Call off a drag, a tool or the selection", run: cancel },
  { name: "Help", key: "?", about: "Show these controls", run: showHelp },
];

/** @type {Action[]} */
export const TIME = [
  { name: "Play", key: "Space", about: "Play or pause", run: togglePlay },
  { name: "Step", key: ".", about: "One tick on", run: () => tell({ step: 1 }) },
  { name: "Step back", key: ",", about: "One tick back, in the replay", run: stepBack },
  { name: "Faster", key: "+", about: "Faster", run: () => changeSpeed(1) },
  { name: "Slower", key: "-", about: "Slower", run: () => changeSpeed(-1) },
];

export function showHelp() {
  typedById("help", HTMLDialogElement).showModal();
}

export function togglePlay() {
  // A seek that is under way is stopped too.
  return tell({ play: !app.state?.playing && app.state?.goal === null });
}

export async function stepBack() {
  if (!isLive() || (await reopen("review"))) await tell({ step: -1 });
}

/** @param {number} by */
function changeSpeed(by) {
  const present = SPEEDS.indexOf(app.state ? app.state.speed : 1);
  return tell({ speed: SPEEDS[clamp(present + by, 0, SPEEDS.length - 1)] });
}

function cancel() {
  clearToasts();
  if (cancelGesture()) return;
  if (app.tool === "select") select("nobody");
  app.tool = "select";
}
