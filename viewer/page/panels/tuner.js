// Changes the settings of the selection, which it shows as the inspected agent has them.

/** @import { State, Values } from "../types.js" */
import { isLive, reopen, selectedCount } from "../app.js";
import { catalogue } from "../catalogue.js";
import { button, byId, figure, make, setText } from "../dom.js";
import { ask } from "../server.js";
import { agentName } from "./inspector.js";
import { saveTuning } from "./menus.js";
import { members } from "./settings.js";

const editors = members(catalogue.settings, "", (values) => {
  const [[key, value]] = Object.entries(values);
  return ask({ act: { change: { key, value } } });
});
const defaults = Object.fromEntries(catalogue.settings.map((setting) => [setting.key, setting.default]));

const subject = make("div", { className: "dim" });
// What was typed before the settings had come would be lost.
const fields = make("fieldset", { disabled: true }, ...editors.elements);
const nothing = make("p", { className: "dim", hidden: true }, "No setting has that in its name or its meaning.");
const buttons = make(
  "div",
  { className: "buttons", hidden: true },
  button(
    "Start the scene again, with the changed settings",
    () => reopen({ restart: { keep_tuning: true } }),
    "Restart as tuned",
  ),
  button("Save the scene with the changed settings", saveTuning, "Save as tuned"),
);
/** @type {Values | null} */
let shown = null;

export function buildTuner() {
  const search = make("input", { type: "search", placeholder: "Find a setting", ariaLabel: "Find a setting" });
  search.oninput = () => {
    nothing.hidden = editors.filter(search.value.trim().toLowerCase());
  };
  byId("tune").append(make("div", { className: "sticky" }, search, subject), fields, nothing, buttons);
}

/** @param {State} state */
function describeSubject({ inspected, settings }) {
  if (!inspected || !settings) return "These are the defaults. Select units to change theirs.";
  if (!isLive()) return `${agentName(inspected)}. A replay cannot be changed.`;
  const others = selectedCount() > 1 ? ` Changes go to all ${figure(selectedCount())} selected.` : "";
  return `${agentName(inspected)}.${others}`;
}

/** @param {State} state */
export function showTuner(state) {
  setText(subject, describeSubject(state));
  fields.disabled = !isLive() || !state.settings;
  buttons.hidden = !isLive() || !state.about.battle?.tuned;
  const values = state.settings ?? defaults;
  if (values !== shown) editors.show(values);
  shown = values;
}
