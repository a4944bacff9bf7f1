// The part of the world that is shown, with X to the right and Y down.

/** @import { Point } from "./types.js" */

/** In pixels for a cm. */
const LEAST_SCALE = 1e-4;
const MOST_SCALE = 8;
const WORLD = 2e6;
/** For so long after a move, agents beyond the edges are fetched too, so that none is missing while it pans. */
const SETTLE_MS = 250;

export class Camera {
  /** @type {Point} */
  center = [0, 0];
  /** CSS pixels for a cm. */
  scale = 0.1;
  /** @type {Point} In CSS pixels. */
  size = [1, 1];
  /** Whether it has changed since it was last drawn. */
  isDirty = true;
  #movedAt = Number.NEGATIVE_INFINITY;

  /**
   * @param {Point} center
   * @param {number} scale
   */
  set([x, y], scale = this.scale) {
    this.center = [clamp(x, -WORLD, WORLD), clamp(y, -WORLD, WORLD)];
    this.scale = clamp(scale, LEAST_SCALE, MOST_SCALE);
    this.isDirty = true;
    this.#movedAt = performance.now();
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  toWorld(pixel) {
    return perAxis((axis) => this.center[axis] + (pixel[axis] - this.size[axis] / 2) / this.scale);
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toPixel(point) {
    return perAxis((axis) => (point[axis] - this.center[axis]) * this.scale + this.size[axis] / 2);
  }

  /** @param {Point} pixels How far the world moves on the screen. */
  pan([x, y]) {
    this.set([this.center[0] - x / this.scale, this.center[1] - y / this.scale]);
  }

  /**
   * @param {number} factor
   * @param {Point} pixel What is there stays there.
   */
  zoom(factor, pixel) {
    const point = this.toWorld(pixel);
    this.set(this.center, this.scale * factor);
    const [x, y] = this.toPixel(point);
    this.pan([pixel[0] - x, pixel[1] - y]);
  }

  /** @param {[Point, Point]} corners */
  fit([low, high]) {
    // The toolbars cover the edges, and a lone agent should not fill the screen.
    const room = (/** @type {number} */ axis) => Math.max(this.size[axis] - 150, this.size[axis] / 2);
    const scales = perAxis((axis) => room(axis) / Math.max(high[axis] - low[axis], 1500));
    this.set([(low[0] + high[0]) / 2, (low[1] + high[1]) / 2], Math.min(...scales));
  }

  /** The corners of what frames should hold. */
  view() {
    const margin = performance.now() - this.#movedAt < SETTLE_MS ? 0.25 : 0;
    const [width, height] = this.size;
    return {
      low: this.toWorld([-margin * width, -margin * height]),
      high: this.toWorld([(1 + margin) * width, (1 + margin) * height]),
    };
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * @param {(axis: number) => number} coordinate
 * @returns {Point}
 */
export function perAxis(coordinate) {
  return [coordinate(0), coordinate(1)];
}
