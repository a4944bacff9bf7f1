// Plays any command of a scene, for what has no button.

import { button, byId, make } from "../dom.js";
import { ask } from "../server.js";
import { messageOf, toast } from "../toasts.js";

const SAMPLES = {
  "Turn on fog": 'do = "set_fog"\ncell_size = 200',
  "Make peace": 'do = "set_attitude"\nfrom = 1\nto = 2\nis = "neutral"',
  Blast: 'do = "damage_area"\ncenter = [0, 0]\nradius = 800\namount = 80',
};

export function buildCommand() {
  const text = make("textarea", {
    rows: 7,
    spellcheck: false,
    ariaLabel: "The keys of a command",
    placeholder: SAMPLES.Blast,
  });
  const fault = make("p", { className: "fault", role: "alert" });
  const apply = async () => {
    fault.textContent = await ask({ act: { command: { text: text.value } } }).then(() => "", messageOf);
    if (fault.textContent === "") toast("The command was applied.", "note");
  };
  text.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) apply();
  };
  const sample = (/** @type {[string, string]} */ [name, keys]) =>
    button("", () => Object.assign(text, { value: keys }), name);
  byId("command").append(
    make(
      "p",
      { className: "dim" },
      "The keys of one of a scene's [[commands]]. It applies now, and is saved with the scene and the replay.",
    ),
    text,
    fault,
    make(
      "div",
      { className: "buttons" },
      Object.assign(button("Ctrl+Enter", apply, "Apply"), { className: "primary" }),
    ),
    make("h3", {}, "Start from"),
    make("div", { className: "buttons" }, ...Object.entries(SAMPLES).map(sample)),
  );
}
