// Tells what one agent is doing, and why.

/** @import { AgentState, Inspected } from "../types.js" */
import { showInspected } from "../app.js";
import { button, byId, definitions, figure, make, swatch } from "../dom.js";
import { css, teamColour, teamName } from "../teams.js";
import { showTab } from "./sidebar.js";

/** The buttons stay while the text is made anew, so that a click on one is not lost. */
const facts = make("div");
const events = make("div");
const buttons = make(
  "div",
  { className: "buttons" },
  button("Go to it (C)", showInspected, "Show it"),
  button("Change the settings of the selection", () => showTab("tune"), "Its settings"),
);

/** @param {Inspected} agent */
export function agentName({ number, group }) {
  return group === null ? `Agent ${number}` : `Agent ${number} of ${group}`;
}

/** @param {string} name Such as `in_rank`. */
function inWords(name) {
  return name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** @param {AgentState} state */
function describe(state) {
  const [health, full] = state.health;
  const meter = make("meter", { max: full, value: health, low: 0.3 * full, high: 0.6 * full, optimum: full });
  const { target } = state;
  return definitions([
    ["Team", make("span", {}, swatch(css(teamColour(state.team))), ` ${teamName(state.team)}`)],
    ["State", inWords(state.activity)],
    ["Order", state.order],
    state.holdup === null ? ["Moving", `${Math.round(state.speed)} cm/s`] : ["Not moving", state.holdup],
    ["Target", target ? `Agent ${target.number}, ${target.in_range ? "in range" : "out of range"}` : "None"],
    ["Return", state.return],
    ["Health", full > 0 ? make("span", {}, meter, `${figure(health)} of ${figure(full)}`) : "It cannot be hurt"],
    ["Position", `${state.position.map(Math.round).join(", ")} cm`],
    ["Facing", `${Math.round(state.yaw)}°`],
  ]);
}

/**
 * @param {Inspected["events"][number]} event
 * @returns {[string, string]}
 */
function describeEvent({ tick, kind, other, amount }) {
  const parts = [inWords(kind), amount > 0 ? figure(amount) : "", other === null ? "" : `agent ${other}`];
  return [`tick ${tick}`, parts.filter(Boolean).join(" · ")];
}

/** @param {string} text */
function note(text) {
  return make("p", { className: "dim" }, text);
}

export function buildInspector() {
  byId("inspect").append(facts, buttons, events);
}

/** @param {Inspected | null} agent */
export function showInspector(agent) {
  buttons.hidden = !agent?.state;
  events.hidden = !agent;
  if (!agent) return facts.replaceChildren(note("Click a unit to see its order, its target and why it is not moving."));
  facts.replaceChildren(
    make("h2", {}, agentName(agent)),
    agent.state ? describe(agent.state) : note("It is not on the field."),
  );
  const list = agent.events.length > 0 ? definitions(agent.events.map(describeEvent)) : note("None yet.");
  events.replaceChildren(make("h3", {}, "Latest events"), list);
}
