// The tabs of the sidebar, and the one that lists teams and groups.

/** @import { Tab } from "../app.js" */
/** @import { State } from "../types.js" */
import { app, select } from "../app.js";
import { button, byId, changeTest, figure, make, setText, swatch } from "../dom.js";
import { css, teamColour, teamName } from "../teams.js";

/** @type {[Tab, string][]} */
const TABS = [
  ["battle", "Battle"],
  ["inspect", "Inspect"],
  ["tune", "Tune"],
  ["command", "Command"],
];

const listChanged = changeTest();
/** @type {HTMLElement[]} */
let teamCounts = [];

/** @param {Tab} tab */
export function showTab(tab) {
  app.tab = tab;
  TABS.forEach(([id], index) => {
    byId(id).hidden = id !== tab;
    byId("tabs").children[index].ariaSelected = String(id === tab);
  });
  // The settings need the room.
  byId("timing").hidden = tab === "tune";
}

export function buildSidebar() {
  byId("tabs").append(
    ...TABS.map(([tab, name]) =>
      Object.assign(
        button("", () => showTab(tab), name),
        { role: "tab" },
      ),
    ),
  );
  showTab("battle");
}

/**
 * @param {object} pick
 * @param {(Node | string)[]} children
 */
function row(pick, ...children) {
  const onclick = (/** @type {MouseEvent} */ event) => select(pick, event.shiftKey);
  return make("button", { type: "button", className: "row", title: "Select them. Shift adds", onclick }, ...children);
}

/** @param {State} state */
export function showBattle({ teams, about: { battle, review } }) {
  const groups = review ? [] : (battle?.groups ?? []);
  const faults = review?.replays.flatMap(({ name, faults }) => faults.map((fault) => `${name}: ${fault}`)) ?? [];
  if (listChanged([teams.map(([team]) => team), groups, faults])) {
    teamCounts = teams.map(() => make("span", { className: "dim" }));
    byId("battle").replaceChildren(
      ...faults.map((fault) => make("p", { className: "fault" }, fault)),
      make("h3", {}, "Teams"),
      ...teams.map(([team], index) => row({ team }, swatch(css(teamColour(team))), teamName(team), teamCounts[index])),
      teams.length === 0 ? make("p", { className: "dim" }, "Nobody is on the field.") : "",
      groups.length > 0 ? make("h3", {}, "Groups, as spawned") : "",
      ...groups.map(([group, size]) =>
        row({ group }, make("span", {}, group), make("span", { className: "dim" }, figure(size))),
      ),
    );
  }
  for (const [index, [, living]] of teams.entries()) setText(teamCounts[index], figure(living));
}
