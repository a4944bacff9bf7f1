// The time of each pass, stacked, for the latest steps.

/** @import { State } from "../types.js" */
import { byId, changeTest, make, setText, swatch, typedById } from "../dom.js";

const STEPS = 96;
/** The figures are means over so many steps, and change no more often than this, so that they can be read. */
const MEAN_STEPS = 30;
const REFRESH_MS = 250;
const LABEL_PIXELS = 15;

const canvas = typedById("chart", HTMLCanvasElement);
const namesChanged = changeTest();
const epochChanged = changeTest();

/** @type {number[][]} In ms. */
let steps = [];
/** @type {HTMLElement[]} */
let figures = [];
let drawnAt = 0;
let isStale = true;

/**
 * Neighbours get far-apart hues.
 * @param {number} pass
 */
function colour(pass) {
  return `hsl(${(pass * 137.5 + 200) % 360} 55% ${pass % 2 ? 66 : 56}%)`;
}

/** @param {number[]} times */
function sum(times) {
  return times.reduce((total, time) => total + time, 0);
}

/** @param {State} state */
export function recordSteps({ epoch, steps: added, pass_names }) {
  const isRenamed = namesChanged(pass_names);
  if (isRenamed) {
    figures = pass_names.map(() => make("span"));
    byId("passes").replaceChildren(
      ...pass_names.map((name, pass) => make("div", {}, swatch(colour(pass)), name, figures[pass])),
    );
  }
  if (epochChanged(epoch) || isRenamed) steps = [];
  else if (added.length === 0) return;
  steps = [...steps, ...added.map((passes) => passes.map((micros) => micros / 1000))].slice(-STEPS);
  isStale = true;
}

function drawBars() {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const tallest = Math.max(...steps.map(sum), 0.001);
  const edge = (/** @type {number} */ index) => Math.round(((STEPS - steps.length + index) * canvas.width) / STEPS);
  steps.forEach((passes, index) => {
    let top = canvas.height;
    passes.forEach((time, pass) => {
      const height = (time / tallest) * (canvas.height - LABEL_PIXELS * devicePixelRatio);
      top -= height;
      pen.fillStyle = colour(pass);
      pen.fillRect(edge(index), top, edge(index + 1) - edge(index), height);
    });
  });
  pen.font = `${10 * devicePixelRatio}px system-ui, sans-serif`;
  pen.fillStyle = "#dfe5ee";
  if (steps.length > 0) pen.fillText(`worst ${tallest.toFixed(2)} ms`, 4 * devicePixelRatio, 11 * devicePixelRatio);
}

/** @param {number} now */
export function showChart(now) {
  if (!isStale || now - drawnAt < REFRESH_MS || !canvas.checkVisibility()) return;
  isStale = false;
  drawnAt = now;
  drawBars();
  const latest = steps.slice(-MEAN_STEPS);
  const means = figures.map((_, pass) => sum(latest.map((passes) => passes[pass])) / Math.max(latest.length, 1));
  for (const [pass, element] of figures.entries()) setText(element, means[pass].toFixed(2));
  setText(byId("step-time"), latest.length > 0 ? `${sum(means).toFixed(2)} ms a step` : "");
}
