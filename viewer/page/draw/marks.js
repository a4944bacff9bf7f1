// Lines, rings and cones: overlays, projectiles, outlines and the previews of gestures.

/** @import { Frame } from "../stream.js" */
/** @import { Point, Rgb } from "../types.js" */
import { teamColour } from "../teams.js";
import { CORNER, Program, Records } from "./program.js";

const LINE = 0;
const RING = 1;
const CONE = 2;
/** The shader does not know it, since a sketch makes it of lines. */
const ARROW = 3;

/** @typedef {{colour: Rgb, alpha: number, width: number}} Pen Its width is in CSS pixels. */

/** @type {Record<string, Rgb>} */
export const OVERLAY_COLOURS = {
  routes: [112, 214, 140],
  fields: [78, 218, 214],
  slots: [206, 212, 222],
  sight: [244, 196, 88],
  targets: [255, 140, 200],
};

/**
 * By the kinds of src/bin/phalanx/view/frame/marks.rs.
 * @type {[number, Pen][]}
 */
const KINDS = [
  [LINE, { colour: OVERLAY_COLOURS.routes, alpha: 0.45, width: 1 }],
  [ARROW, { colour: OVERLAY_COLOURS.fields, alpha: 0.8, width: 1.2 }],
  [LINE, { colour: OVERLAY_COLOURS.targets, alpha: 0.75, width: 1.2 }],
  [LINE, { colour: [159, 232, 180], alpha: 0.45, width: 1 }],
  [RING, { colour: OVERLAY_COLOURS.slots, alpha: 0.55, width: 1 }],
  [RING, { colour: [159, 232, 180], alpha: 0.9, width: 2 }],
  [CONE, { colour: OVERLAY_COLOURS.sight, alpha: 0.35, width: 1 }],
];
const MARK_BYTES = 24;
const PROJECTILE_BYTES = 10;

const VERTEX = `
layout(location = 0) in vec3 start; // The shape, and a point.
layout(location = 1) in vec4 rest;  // The other end, or the radius, yaw and half angle. Then the width.
layout(location = 2) in vec4 colour;
out vec2 offset;
flat out vec4 shape;
flat out vec4 tint;
void main() {
  vec2 corner = ${CORNER}, from = toPixels(start.yz);
  float halfWidth = 0.5 * rest.w * ratio;
  tint = colour;
  shape = vec4(start.x, halfWidth, max(rest.x * scale, 2.0 * ratio), rest.z);
  if (start.x == ${LINE}.0) {
    vec2 span = toPixels(rest.xy) - from, along = length(span) > 1e-3 ? normalize(span) : vec2(1.0, 0.0);
    offset = corner * vec2(halfWidth, halfWidth + 1.0);
    gl_Position = toClip(from + (0.5 + 0.5 * corner.x) * span + along * offset.x + vec2(-along.y, along.x) * offset.y);
  } else {
    vec2 along = vec2(cos(rest.y), sin(rest.y));
    offset = corner * (shape.z + halfWidth + 1.0);
    // A cone that looks ahead needs no pixels behind it.
    if (start.x == ${CONE}.0 && rest.z <= 1.571) offset.x = max(offset.x, -1.0);
    gl_Position = toClip(from + along * offset.x + vec2(-along.y, along.x) * offset.y);
  }
}`;

const FRAGMENT = `
in vec2 offset;
flat in vec4 shape; // The shape, the half width, the radius and the half angle.
flat in vec4 tint;
void main() {
  float gap = shape.x == ${LINE}.0 ? offset.y : length(offset) - shape.z, fill = 0.0;
  if (shape.x == ${CONE}.0) {
    if (shape.w < 3.14) gap = max(gap, length(offset) * sin(clamp(atan(abs(offset.y), offset.x) - shape.w, -1.57, 1.57)));
    fill = 0.06 * cover(gap);
  }
  result = vec4(tint.rgb, 1.0) * tint.a * max(fill, cover(abs(gap) - shape.y));
}`;

/** Marks to be drawn together. */
export class Sketch {
  /** @type {number[]} */
  words = [];

  /**
   * @param {number} shape
   * @param {number[]} numbers A point, and three more.
   * @param {Pen} pen
   */
  add(shape, numbers, { colour: [red, green, blue], alpha, width }) {
    this.words.push(shape, ...numbers, width, red / 255, green / 255, blue / 255, alpha);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {Pen} pen
   */
  line(from, to, pen) {
    this.add(LINE, [...from, ...to, 0], pen);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {Pen} pen
   */
  arrow(from, to, pen) {
    const [x, y] = [0.25 * (from[0] - to[0]), 0.25 * (from[1] - to[1])];
    this.line(from, to, pen);
    for (const side of [-0.7, 0.7]) this.line([to[0] + x - side * y, to[1] + y + side * x], to, pen);
  }

  /**
   * @param {Point} center
   * @param {number} radius
   * @param {Pen} pen
   */
  ring(center, radius, pen) {
    this.add(RING, [...center, radius, 0, 0], pen);
  }

  /**
   * @param {Point[]} corners
   * @param {Pen} pen
   */
  outline(corners, pen) {
    for (const [index, corner] of corners.entries()) this.line(corner, corners[(index + 1) % corners.length], pen);
  }
}

/** @param {Frame} frame */
export function overlaysOf(frame) {
  const sketch = new Sketch();
  const marks = frame.part("marks");
  for (let at = 0; at < marks.byteLength; at += MARK_BYTES) {
    const [shape, pen] = KINDS[marks.getFloat32(at, true)];
    const numbers = [4, 8, 12, 16, 20].map((offset) => marks.getFloat32(at + offset, true));
    if (shape === ARROW) sketch.arrow([numbers[0], numbers[1]], [numbers[2], numbers[3]], pen);
    else sketch.add(shape, numbers, pen);
  }
  return sketch;
}

/** @param {Frame} frame */
export function projectilesOf(frame) {
  const sketch = new Sketch();
  const records = frame.part("projectiles");
  const [[left, top], [stepX, stepY]] = frame.header.grid;
  /** @type {(at: number) => Point} */
  const point = (at) => [left + stepX * records.getUint16(at, true), top + stepY * records.getUint16(at + 2, true)];
  for (let at = 0; at < records.byteLength; at += PROJECTILE_BYTES) {
    const colour = mix(teamColour(records.getUint16(at + 8, true)), [255, 255, 255], 0.7);
    sketch.line(point(at), point(at + 4), { colour, alpha: 0.95, width: 1.4 });
  }
  return sketch;
}

/**
 * @param {Rgb} from
 * @param {Rgb} to
 * @param {number} share
 */
export function mix(from, to, share) {
  return /** @type {Rgb} */ (from.map((channel, index) => channel + share * (to[index] - channel)));
}

/** @param {WebGL2RenderingContext} gl */
export function marksProgram(gl) {
  return new Program(gl, VERTEX, FRAGMENT);
}

export class Marks extends Records {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    super(
      gl,
      [
        [3, gl.FLOAT],
        [4, gl.FLOAT],
        [4, gl.FLOAT],
      ],
      true,
    );
  }

  /** @param {Sketch} sketch */
  show(sketch) {
    this.set(new Float32Array(sketch.words));
  }
}
