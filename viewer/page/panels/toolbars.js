// What lies over the field: the tools, the orders, the overlays, the hint and the scale.

/** @import { Action } from "../actions.js" */
/** @import { State } from "../types.js" */
import { FIT, ORDERS, TOOLS } from "../actions.js";
import { app, camera, isLive, selectedCount } from "../app.js";
import { button, byId, changeTest, figure, icon, make, setText, swatch } from "../dom.js";
import { OVERLAY_COLOURS } from "../draw/marks.js";
import { showPalette } from "../placing.js";
import { css, teamName } from "../teams.js";

const OVERLAYS = [
  ["routes", "Routes", "The way that each walker has before it"],
  ["fields", "Fields", "The flow field of a group's route round walls"],
  ["slots", "Slots", "Places in formations and squads, goals and posts"],
  ["sight", "Sight", "Sight cones"],
  ["targets", "Targets", "Who goes after whom"],
];

const HINTS = {
  pan: "Drag to pan · Wheel to zoom",
  units: "Click to place · Drag to set the facing · Esc when done",
  wall: "Drag from one end to the other · Esc when done",
  building: "Click to place · Drag to set the size · Esc when done",
  erase: "Click a unit, a building or a wall · Esc when done",
  attack: "Click where to attack-move · Drag for a line · Shift queues",
  patrol: "Click where to patrol to · Hold Shift for more points",
};

/** @type {[Action, HTMLButtonElement][]} */
const buttons = [];
const count = make("b");
const fog = make("select", { ariaLabel: "Fog" });
const toolChanged = changeTest();
const teamsChanged = changeTest();

/**
 * @param {Action} action
 * @param {(Node | string)[]} children
 */
function actionButton(action, ...children) {
  const element = button(`${action.about} (${action.key})`, action.run, ...children);
  element.ariaLabel = action.name;
  buttons.push([action, element]);
  return element;
}

/** @param {string[]} overlay */
function overlayButton([key, name, about]) {
  const toggle = () => {
    if (!app.overlays.delete(key)) app.overlays.add(key);
    element.ariaPressed = String(app.overlays.has(key));
  };
  const element = button(
    `${about}. For the selection, or else for a sample`,
    toggle,
    swatch(css(OVERLAY_COLOURS[key])),
    name,
  );
  element.ariaPressed = "false";
  return element;
}

export function buildToolbars() {
  const tools = TOOLS.map((action) => actionButton(action, icon(action.tool), action.name));
  byId("tools").append(...tools, actionButton(FIT, icon("fit"), FIT.name));
  const cap = (/** @type {string} */ key) => make("kbd", {}, key.replace("Shift+", "⇧").replace("Delete", "Del"));
  byId("orders").append(count, ...ORDERS.map((action) => actionButton(action, action.name, cap(action.key))));
  byId("overlays").append(...OVERLAYS.map(overlayButton), fog);
  fog.onchange = () => {
    app.fogTeam = fog.value === "" ? null : Number(fog.value);
  };
}

/** @param {State} state */
function listFogs({ teams, about }) {
  if (!about.has_fog) app.fogTeam = null;
  const shown = new Set([...teams.map(([team]) => team), ...(app.fogTeam === null ? [] : [app.fogTeam])]);
  if (!teamsChanged([[...shown], about.has_fog])) return;
  const options = [...shown].map((team) => new Option(`Fog of ${teamName(team).toLowerCase()}`, String(team)));
  fog.replaceChildren(new Option("No fog", ""), ...options);
  fog.value = String(app.fogTeam ?? "");
  fog.disabled = !about.has_fog;
  fog.title = about.has_fog ? "Show what a team sees" : "This scene has no [fog]";
}

function hint() {
  if (app.tool !== "select") return HINTS[app.tool];
  if (!isLive()) return "Drag the timeline to scrub · Click a unit to inspect it · Right-drag to pan";
  if (selectedCount() === 0) return "Drag to select · Right-drag to pan · Wheel to zoom · ? for help";
  return "Right-click to move or attack · Right-drag for a line · Shift queues · Middle-drag to pan";
}

function showScale() {
  const most = 80 / camera.scale;
  const power = 10 ** Math.floor(Math.log10(most));
  const length = power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
  byId("scale").style.width = `${Math.round(length * camera.scale)}px`;
  setText(byId("scale"), `${figure(length / 100)} m`);
}

/** @param {State} state */
export function showToolbars(state) {
  for (const [action, element] of buttons) {
    const isReady = action.isReady?.() ?? true;
    element.toggleAttribute("disabled", !isReady);
    if (action.tool === app.tool && !isReady) app.tool = "select";
    const pressed = action.tool ? String(action.tool === app.tool) : null;
    if (element.ariaPressed !== pressed) element.ariaPressed = pressed;
  }
  if (toolChanged(app.tool)) showPalette();
  byId("orders").hidden = !isLive() || selectedCount() === 0;
  setText(count, `${figure(selectedCount())} selected`);
  setText(byId("hint"), hint());
  listFogs(state);
  showScale();
}
