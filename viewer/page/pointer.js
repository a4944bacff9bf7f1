// Follows the mouse over the field.

/** @import { Gesture, Stroke } from "./gestures.js" */
/** @import { Point } from "./types.js" */
import { app, camera } from "./app.js";
import { byId } from "./dom.js";
import { Sketch } from "./draw/marks.js";
import { GESTURES, GREEN, gestureOf, MOVE, PAN, RED } from "./gestures.js";

/** A press that moves less than this many pixels is a click. */
const DRAG_PIXELS = 6;
const PING_MS = 350;

const field = byId("field");

/** @type {{gesture: Gesture, button: number, from: Point, start: Point, isDrag: boolean} | null} */
let press = null;
/** @type {Point | null} In pixels, while it is over the field or pressed. */
let pointer = null;
/** @type {{at: Point, time: number, isAttack: boolean} | null} Acknowledges the last order. */
let ping = null;

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
function pixelOf(event) {
  const { left, top } = field.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {MouseEvent} event */
function begin(event) {
  // Clicks on the field must give the keys back to it, and the middle button must not start scrolling.
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  pointer = pixelOf(event);
  // A second button calls the gesture off.
  if (press) cancelGesture();
  else
    press = {
      gesture: gestureOf(event.button),
      button: event.button,
      from: camera.toWorld(pointer),
      start: pointer,
      isDrag: false,
    };
}

/** @param {MouseEvent} event */
function move(event) {
  const [x, y] = pixelOf(event);
  if (press && pointer) {
    press.isDrag ||= Math.hypot(x - press.start[0], y - press.start[1]) > DRAG_PIXELS;
    if (press.gesture === PAN) camera.pan([x - pointer[0], y - pointer[1]]);
  }
  pointer = press || event.target === field ? [x, y] : null;
}

/** @param {MouseEvent} event */
function end(event) {
  const done = stroke();
  if (!press || !done || event.button !== press.button) return;
  const { gesture, isDrag } = press;
  press = null;
  gesture.finish(done, event);

  const isAimed = gesture === GESTURES.attack || gesture === GESTURES.patrol;
  if ((isAimed || gesture === MOVE) && !isDrag) ping = { at: done.from, time: performance.now(), isAttack: isAimed };
  if ((isAimed && !event.shiftKey) || (event.button === 2 && !isDrag)) app.tool = "select";
}

/** @param {WheelEvent} event */
function zoom(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
  // A pinch on a touchpad comes as small turns with Ctrl.
  camera.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.008 : 0.002)), pixelOf(event));
}

/** @returns {Stroke | null} */
function stroke() {
  if (!pointer) return null;
  const at = camera.toWorld(pointer);
  if (!press) return { from: at, to: null };
  const hasLength = press.isDrag && (at[0] !== press.from[0] || at[1] !== press.from[1]);
  return { from: press.from, to: hasLength ? at : null };
}

/** Tells whether there was one. */
export function cancelGesture() {
  const wasPressed = press !== null;
  press = null;
  return wasPressed;
}

/** Shows the gesture that is under way, and gives the part of it that lies on the field. */
export function sketchGesture() {
  const sketch = new Sketch();
  const gesture = press?.gesture ?? GESTURES[app.tool];
  const present = stroke();
  if (present) gesture.preview?.(present, sketch);
  showBox(gesture === GESTURES.select && present?.to ? [present.from, present.to] : null);
  field.style.cursor = gesture === PAN ? (press ? "grabbing" : "grab") : app.tool === "select" ? "" : "crosshair";

  const left = ping ? 1 - (performance.now() - ping.time) / PING_MS : 0;
  if (ping && left > 0) sketch.ring(ping.at, (4 + 14 * left) / camera.scale, ping.isAttack ? RED : GREEN);
  return sketch;
}

/** @param {Point[] | null} corners */
function showBox(corners) {
  const box = byId("box");
  box.hidden = !corners;
  if (!corners) return;
  const [[x0, y0], [x1, y1]] = corners.map((corner) => camera.toPixel(corner));
  box.style.left = `${Math.min(x0, x1)}px`;
  box.style.top = `${Math.min(y0, y1)}px`;
  box.style.width = `${Math.abs(x1 - x0)}px`;
  box.style.height = `${Math.abs(y1 - y0)}px`;
}

export function followPointer() {
  field.addEventListener("mousedown", begin);
  field.addEventListener("wheel", zoom, { passive: false });
  byId("field").parentElement?.addEventListener("contextmenu", (event) => {
    if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
  });
  addEventListener("mousemove", move);
  addEventListener("mouseup", end);
  addEventListener("blur", cancelGesture);
}
