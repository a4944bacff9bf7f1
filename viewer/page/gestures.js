// What a click or a drag does with each tool, and how it is shown before it is done.

/** @import { Sketch, Pen } from "./draw/marks.js" */
/** @import { Point } from "./types.js" */
import { app, camera, isLive, select, selectedCount } from "./app.js";
import { clamp, perAxis } from "./camera.js";
import {
  blockSide,
  buildingCorners,
  placeBuilding,
  placeUnits,
  placeWall,
  SPACING,
  strip,
  wallCorners,
} from "./placing.js";
import { act } from "./server.js";

/**
 * @typedef {object} Stroke
 * @property {Point} from
 * @property {Point | null} to Null unless it is a drag.
 */

/**
 * @typedef {object} Gesture
 * @property {(stroke: Stroke, event: MouseEvent) => unknown} finish
 * @property {(stroke: Stroke, sketch: Sketch) => void} [preview]
 */

/** How far a click may miss, in pixels: to select, and to attack rather than move. */
const SELECT_SLACK = 7;
const ATTACK_SLACK = 3;
const ARROW_PIXELS = 30;
const MOST_PREVIEWED_SLOTS = 1500;

/** @type {Pen} */
export const GREEN = { colour: [159, 232, 180], alpha: 0.9, width: 1.5 };
/** @type {Pen} */
export const RED = { colour: [255, 133, 119], alpha: 0.9, width: 1.5 };

/**
 * @param {Point} at
 * @param {number} pixels
 */
function spot(at, pixels) {
  return { at, slack: pixels / camera.scale };
}

/**
 * @param {Stroke} stroke
 * @returns {Point}
 */
function direction({ from, to }) {
  if (!to) return [1, 0];
  return perAxis((axis) => (to[axis] - from[axis]) / Math.hypot(to[0] - from[0], to[1] - from[1]));
}

/**
 * @param {Point} from
 * @param {Point} toward
 * @param {number} distance
 */
function ahead(from, toward, distance) {
  return perAxis((axis) => from[axis] + toward[axis] * distance);
}

/**
 * @param {Sketch} sketch
 * @param {Point} from
 * @param {Point} toward
 * @param {Pen} pen
 */
function arrow(sketch, from, toward, pen) {
  sketch.arrow(from, ahead(from, toward, ARROW_PIXELS / camera.scale), pen);
}

/**
 * The slots as the server will lay them out on open ground.
 * @param {Stroke} stroke
 * @param {Sketch} sketch
 * @param {Pen} pen
 */
function previewLine({ from, to }, sketch, pen) {
  if (!to || !app.state) return;
  const [count, radius] = app.state.selected;
  const spacing = SPACING * radius;
  const along = direction({ from, to });
  /** @type {Point} */
  const facing = [along[1], -along[0]];
  const middle = perAxis((axis) => (from[axis] + to[axis]) / 2);
  const files = clamp(Math.floor(Math.hypot(to[0] - from[0], to[1] - from[1]) / spacing + 1), 1, count);
  sketch.line(from, to, pen);
  arrow(sketch, middle, facing, pen);
  if (count > MOST_PREVIEWED_SLOTS) {
    return sketch.outline(
      strip(middle, ahead(middle, facing, -Math.ceil(count / files) * spacing), files * spacing),
      pen,
    );
  }
  for (let slot = 0; slot < count; slot++) {
    const rank = Math.floor(slot / files);
    const inRank = Math.min(files, count - rank * files);
    const front = ahead(middle, along, ((slot % files) - (inRank - 1) / 2) * spacing);
    sketch.ring(ahead(front, facing, -rank * spacing), radius, { ...pen, alpha: 0.5, width: 1 });
  }
}

/**
 * @param {boolean} attack
 * @returns {Gesture}
 */
function order(attack) {
  return {
    finish({ from, to }, event) {
      const manner = { attack, queue: event.shiftKey };
      return act(to ? { line: { ends: [from, to], manner } } : { go: { spot: spot(from, ATTACK_SLACK), manner } });
    },
    preview: (stroke, sketch) => previewLine(stroke, sketch, attack ? RED : GREEN),
  };
}

/** @type {Gesture} */
export const MOVE = order(false);
/** @type {Gesture} The pointer moves the camera itself. */
export const PAN = { finish() {} };

/** @type {Record<import("./app.js").Tool, Gesture>} */
export const GESTURES = {
  select: {
    finish({ from, to }, event) {
      const kind = event.altKey ? "alone" : event.ctrlKey || event.metaKey || event.detail > 1 ? "alike" : "at";
      return select(to ? { box: [from, to] } : { [kind]: spot(from, SELECT_SLACK) }, event.shiftKey);
    },
  },
  pan: PAN,
  attack: order(true),
  patrol: { finish: ({ from, to }, event) => act({ patrol: { to: to ?? from, queue: event.shiftKey } }) },
  units: {
    finish: (stroke) => placeUnits(stroke.from, direction(stroke)),
    preview(stroke, sketch) {
      const toward = direction(stroke);
      const side = blockSide();
      const front = ahead(stroke.from, toward, side / 2);
      sketch.outline(strip(ahead(stroke.from, toward, -side / 2), front, side), GREEN);
      arrow(sketch, front, toward, GREEN);
    },
  },
  wall: {
    finish: ({ from, to }) => placeWall(wallCorners(from, to)),
    preview: ({ from, to }, sketch) => sketch.outline(wallCorners(from, to), GREEN),
  },
  building: {
    finish: ({ from, to }) => placeBuilding(buildingCorners(from, to)),
    preview: ({ from, to }, sketch) => sketch.outline(buildingCorners(from, to), GREEN),
  },
  erase: { finish: ({ from, to }) => act({ erase: spot(to ?? from, ATTACK_SLACK) }) },
};

/** @param {number} button As a mouse event numbers them. */
export function gestureOf(button) {
  if (button === 0) return GESTURES[app.tool];
  return button === 2 && app.tool === "select" && isLive() && selectedCount() > 0 ? MOVE : PAN;
}
