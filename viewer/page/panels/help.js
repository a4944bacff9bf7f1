// The list of all controls.

/** @import { Action } from "../actions.js" */
import { ORDERS, TIME, TOOLS, VIEW } from "../actions.js";
import { catalogue } from "../catalogue.js";
import { button, definitions, make, typedById } from "../dom.js";

/**
 * @param {Action[]} actions
 * @returns {[string, string][]}
 */
function keys(actions) {
  return actions.map(({ key, about }) => [key, about]);
}

/** @type {Record<string, [string, string][]>} */
const SECTIONS = {
  Look: [
    ["Wheel, Page Up, Down", "Zoom"],
    ["Middle-drag, arrows", "Pan"],
    ["Right-drag", "Pan, while nobody is selected"],
    ...keys(VIEW),
  ],
  Select: [
    ["Click, drag", "A unit with its squad, or all in a box"],
    ["Double-click", "A unit's whole group"],
    ["Alt+click", "One member of a squad"],
    ["Shift+click or drag", "Add, or take out"],
    ["Shift+1 to 9", "Keep the selection under that digit"],
  ],
  Time: [...keys(TIME), ["Timeline", "Go to any tick; going back opens the replay"]],
  Order: [
    ["Right-click", "Move there, or attack that enemy"],
    ["Right-drag", "Form a line of that width. Dragged from left to right, it faces up"],
    ["Shift+order", "Queue it"],
    ...keys(ORDERS),
  ],
  Tools: keys(TOOLS),
};

export function buildHelp() {
  const dialog = typedById("help", HTMLDialogElement);
  const sections = Object.entries(SECTIONS).map(([name, rows]) =>
    make("section", {}, make("h3", {}, name), definitions(rows)),
  );
  dialog.append(
    make("h2", {}, "Controls"),
    make("div", { className: "columns" }, ...sections),
    make(
      "p",
      { className: "dim" },
      `Drop a scene with its map, or one or two replays, on the page to open them. Phalanx ${catalogue.version}.`,
    ),
    button("", () => dialog.close(), "Close"),
  );
  dialog.onclick = ({ clientX, clientY, detail }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (detail > 0 && (clientX < left || clientX > right || clientY < top || clientY > bottom)) dialog.close();
  };
}
