// The bar at the top: opening, saving and replaying.

/** @import { State } from "../types.js" */
import { showHelp } from "../actions.js";
import { app, isLive, reopen } from "../app.js";
import { catalogue } from "../catalogue.js";
import { button, byId, make, setText, typedById } from "../dom.js";
import { post, tell } from "../server.js";
import { clearToasts, complain, toast } from "../toasts.js";

/** @type {[HTMLButtonElement, (state: State) => unknown][]} */
const conditional = [];

/**
 * @param {string} name
 * @param {string} about
 * @param {() => unknown} run
 * @param {(state: State) => unknown} [isReady]
 */
function item(name, about, run, isReady) {
  const choose = () => {
    element.parentElement?.hidePopover();
    run();
  };
  const element = button("", choose, make("span", {}, name), make("small", {}, about));
  if (isReady) conditional.push([element, isReady]);
  return element;
}

/**
 * @param {"open" | "compare"} path
 * @param {File[]} files
 */
async function upload(path, files) {
  if (files.length === 0) return;
  // The server would hang up before the browser had sent it all, and its message would be lost.
  if (files.reduce((sum, file) => sum + file.size, 0) > catalogue.upload_limit) {
    return toast(
      `That is more than the limit of ${catalogue.upload_limit >> 20} MiB. Give it to \`phalanx view\` instead.`,
    );
  }
  const form = new FormData();
  for (const file of files) form.append("file", file);
  clearToasts();
  await post(path, form).catch(complain);
}

/** @param {State} state */
function titleOf({ about: { review, battle } }) {
  return review?.replays[review.side].name ?? battle?.name ?? "";
}

/**
 * @param {"scene" | "tuning" | "replay"} what
 * @param {string} ending
 * @param {string} verb What the command does with it.
 */
async function save(what, ending, verb) {
  const title = app.state?.about.battle?.name ?? (app.state ? titleOf(app.state) : "");
  const name = `${title.replace(/^.*[/\\]/, "").replace(/(-played|-tuned)?\.[^.]*$/, "")}${ending}`;
  try {
    const address = URL.createObjectURL(await (await post(`save/${what}`)).blob());
    make("a", { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
    toast(`Saved. Play it with: phalanx ${verb} ${name}`, "note");
  } catch (error) {
    complain(error);
  }
}

export const saveTuning = () => save("tuning", "-tuned.toml", "run");

/**
 * @param {string} id
 * @param {"open" | "compare"} path
 */
function chooser(id, path) {
  const input = typedById(id, HTMLInputElement);
  input.onchange = () => {
    upload(path, [...(input.files ?? [])]);
    // So that the same file can be chosen again, once it is mended.
    input.value = "";
  };
  return () => input.click();
}

function acceptDrops() {
  const target = byId("field").parentElement;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    target?.classList.add("dropping");
  });
  addEventListener("dragleave", () => target?.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    target?.classList.remove("dropping");
    upload("open", [...event.dataTransfer.files]);
  });
}

export function buildMenus() {
  const example = (/** @type {{name: string, about: string}} */ { name, about }) =>
    item(name.replace(".toml", ""), about, () => tell({ example: name }));
  byId("examples").append(...catalogue.examples.map(example));
  byId("saves").append(
    item(
      "Scene as played",
      "With every order and change on its tick. It plays the very same battle.",
      () => save("scene", "-played.toml", "run"),
      (state) => state.about.battle,
    ),
    item(
      "Scene as tuned",
      "With only the changed settings, which apply from the start.",
      saveTuning,
      (state) => state.about.battle?.tuned,
    ),
    item("Replay", "All that has happened so far, with the hash of every tick.", () =>
      save("replay", ".replay", "replay"),
    ),
  );
  byId("replays").append(
    item(
      "Review this battle",
      "Scrub back and forth through it. The battle waits meanwhile.",
      () => reopen("review"),
      isLive,
    ),
    item(
      "Compare with a replay…",
      "Find the first tick, agent and field in which it differs from this one.",
      chooser("rival", "compare"),
    ),
  );
  // Each menu opens below its own button.
  for (const opener of document.querySelectorAll("button.drop")) {
    opener.addEventListener("click", () => {
      const right = Math.min(innerWidth - opener.getBoundingClientRect().right, innerWidth - 370);
      byId(opener.getAttribute("popovertarget") ?? "").style.right = `${right}px`;
    });
  }
  byId("open").onclick = chooser("files", "open");
  byId("resume").onclick = () => reopen("resume");
  byId("restart").onclick = () => reopen({ restart: { keep_tuning: false } });
  byId("show-help").onclick = showHelp;
  acceptDrops();
}

/** @param {State} state */
export function showMenus(state) {
  const { review, battle } = state.about;
  setText(byId("title"), titleOf(state));
  document.title = `${titleOf(state)} · Phalanx`;
  byId("badge").hidden = !review;
  byId("resume").hidden = !review || !battle;
  byId("restart").hidden = Boolean(review);
  for (const [element, isReady] of conditional) element.disabled = !isReady(state);
}
