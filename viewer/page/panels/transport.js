// The bar at the bottom: play, step, speed and the timeline.

/** @import { State } from "../types.js" */
import { SPEEDS, stepBack, togglePlay } from "../actions.js";
import { app, isLive, reopen } from "../app.js";
import { byId, changeTest, figure, icon, setText, typedById } from "../dom.js";
import { tell } from "../server.js";

const timeline = typedById("timeline", HTMLInputElement);
const speed = typedById("speed", HTMLSelectElement);
const playChanged = changeTest();
const speedChanged = changeTest();

let isHeld = false;
let isSeeking = false;
/** @type {number | null} */
let wanted = null;

/**
 * A drag asks for many ticks, of which only the latest is sent whenever the server is ready.
 * @param {number} tick
 */
async function seek(tick) {
  wanted = tick;
  if (isSeeking) return;
  isSeeking = true;
  if (isLive() && app.state && tick < app.state.tick) await reopen("review");
  while (wanted !== null) {
    const next = wanted;
    wanted = null;
    await tell({ seek: next });
  }
  isSeeking = false;
}

export function buildTransport() {
  byId("back").append(icon("back"));
  byId("step").append(icon("step"));
  byId("back").onclick = stepBack;
  byId("play").onclick = togglePlay;
  byId("step").onclick = () => tell({ step: 1 });
  speed.append(...SPEEDS.map((factor) => new Option(factor === null ? "Max" : `${factor}×`, String(factor))));
  speed.onchange = () => tell({ speed: SPEEDS[speed.selectedIndex] });

  timeline.onpointerdown = () => {
    isHeld = true;
  };
  for (const kind of ["pointerup", "pointercancel"]) {
    addEventListener(kind, () => {
      isHeld = false;
    });
  }
  // A battle cannot come back from a tick that it has gone to, so it waits for the end of the drag.
  timeline.oninput = () => isLive() || seek(timeline.valueAsNumber);
  timeline.onchange = () => isLive() && seek(timeline.valueAsNumber);
}

/** @param {State} state */
function showTimeline({ about: { review, battle }, tick, goal }) {
  const { first, last } = review?.replays[review.side] ?? {
    first: 0,
    last: Math.max(battle?.ticks ?? 0, goal ?? tick),
  };
  if (!isHeld && !isSeeking) {
    timeline.min = String(first);
    timeline.max = String(last);
    timeline.value = String(goal ?? tick);
  }
  const difference = review?.difference;
  byId("flag").hidden = !difference || difference.same;
  if (difference)
    byId("flag").style.setProperty("--share", String((difference.tick - first) / Math.max(last - first, 1)));
  byId("back").toggleAttribute("disabled", tick <= first);
}

/** @param {State} state */
export function showTransport(state) {
  const isRunning = state.playing || state.goal !== null;
  if (playChanged(isRunning)) {
    byId("play").replaceChildren(icon(isRunning ? "pause" : "play"));
    byId("play").ariaLabel = isRunning ? "Pause" : "Play";
  }
  if (speedChanged(state.speed)) speed.value = String(state.speed);
  showTimeline(state);
  const tenths = Math.floor((10 * state.tick) / state.about.tick_rate);
  setText(byId("clock"), `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`);
  setText(byId("tick"), String(state.tick));
  setText(byId("agents"), figure(state.agents));
  setText(byId("hash"), state.hash ?? "");
}
