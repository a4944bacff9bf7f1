// Obstacles and buildings.

/** @import { Building, Obstacle, Point, Rgb } from "../types.js" */
import { teamColour } from "../teams.js";
import { Marks, mix, Sketch } from "./marks.js";
import { Program, Records } from "./program.js";

/** @type {Rgb} */
const STONE = [58, 66, 82];
/** @type {Rgb} */
const WHITE = [255, 255, 255];

const VERTEX = `
layout(location = 0) in vec2 point;
layout(location = 1) in vec3 colour;
flat out vec3 tint;
void main() {
  tint = colour / 255.0;
  gl_Position = toClip(toPixels(point));
}`;

const FRAGMENT = `
flat in vec3 tint;
void main() { result = vec4(tint, 1.0); }`;

export class Polygons {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.program = new Program(gl, VERTEX, FRAGMENT);
    this.triangles = new Records(
      gl,
      [
        [2, gl.FLOAT],
        [3, gl.FLOAT],
      ],
      false,
    );
    this.outlines = new Marks(gl);
  }

  /**
   * @param {Obstacle[]} obstacles
   * @param {Building[]} buildings
   */
  set(obstacles, buildings) {
    const sketch = new Sketch();
    const filled = obstacles.flatMap(({ corners, colour }) => {
      sketch.outline(corners, { colour: mix(colour, WHITE, 0.1), alpha: 1, width: 1 });
      return fan(corners, colour);
    });
    const built = buildings.flatMap(({ corners, team, selected, dying }) => {
      const colour = selected ? WHITE : teamColour(team);
      sketch.outline(corners, { colour, alpha: dying ? 0.3 : 1, width: selected ? 2 : 1.5 });
      return fan(corners, mix(STONE, teamColour(team), dying ? 0 : 0.35));
    });
    this.triangles.set(new Float32Array(filled.concat(built)));
    this.outlines.show(sketch);
  }
}

/**
 * The vertices of the triangles that fill a convex polygon.
 * @param {Point[]} corners
 * @param {Rgb} colour
 */
function fan([first, ...rest], colour) {
  return rest.slice(1).flatMap((corner, index) => [first, rest[index], corner].flatMap((at) => [...at, ...colour]));
}
