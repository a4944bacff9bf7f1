// Where two replays first differ.

/** @import { Difference, Review } from "../types.js" */
import { app } from "../app.js";
import { button, byId, changeTest, definitions, make } from "../dom.js";
import { tell } from "../server.js";

const SIDES = ["A", "B"];
const changed = changeTest();

async function jump() {
  app.seeksInspected = true;
  await tell("show_difference");
}

/** @param {Difference} difference */
function describe({ tick, agent, field, values, note }) {
  return [
    make("h2", {}, "First difference"),
    definitions([
      ["Tick", String(tick)],
      ["Agent", agent === null ? "None: it is the world's" : String(agent)],
      ["Field", field],
      ["In A", values[0]],
      ["In B", values[1]],
    ]),
    note ? make("p", { className: "dim" }, note) : "",
    make("div", {}, Object.assign(button("", jump, "Jump to it"), { className: "primary" })),
  ];
}

/** @param {Review} review */
function agreement({ replays }) {
  const first = Math.max(...replays.map((replay) => replay.first));
  const last = Math.min(...replays.map((replay) => replay.last));
  return [
    make("h2", {}, "No difference"),
    make("p", { className: "dim" }, `They are the same in ticks ${first} to ${last}.`),
  ];
}

/** @param {Review | undefined} review */
export function showDifference(review) {
  if (!changed(review)) return;
  const card = byId("difference");
  card.hidden = !review?.difference;
  if (!review?.difference) return;
  const sides = review.replays.map(({ name }, side) => {
    const element = button("Show this one, at the same tick", () => tell({ side }), make("b", {}, SIDES[side]), name);
    return Object.assign(element, { className: "row", ariaPressed: String(side === review.side) });
  });
  card.replaceChildren(
    make("div", {}, ...sides),
    ...(review.difference.same ? agreement(review) : describe(review.difference)),
  );
}
