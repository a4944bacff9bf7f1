// The agents: one square each, in which the shader draws the body, the facing, the selection and the health.

/** @import { Camera } from "../camera.js" */
/** @import { Frame } from "../stream.js" */
/** @import { Layer } from "./program.js" */
import { catalogue } from "../catalogue.js";
import { UNAFFILIATED } from "../teams.js";
import { Motion, WORDS } from "./motion.js";
import { CORNER, Program, Records } from "./program.js";

const COLOURS = catalogue.team_colours.length;

/**
 * While nobody's radius is more than this many device pixels, the squares are points. A browser without a graphics card
 * draws those many times faster than instances, but they have a greatest size, and may vanish early at the edges.
 */
const POINT_RADIUS = 24;

const SHARED = `
uniform bool arePoints;
const uint SELECTED = 1u, DYING = 2u, FLYING = 4u, BUILDING = 8u, INSPECTED = 16u;
// Radii in CSS pixels: the least that is drawn, and the least that has room for details.
const float LEAST = 0.8, DETAILED = 3.0;
`;

const VERTEX = `${SHARED}
layout(location = 0) in vec4 path;
layout(location = 1) in uvec3 record;
uniform float progress;
uniform vec3 colours[${COLOURS}];
uniform sampler2D fog;
uniform vec4 area;
uniform uint fogTeam;
uniform uint inspected;
out vec2 corner;     // For a point, its half side.
flat out vec4 shape; // The half axes in pixels, and the facing.
flat out vec4 tint;
flat out vec3 bar;   // Its half width, its height above the centre, and the health.
flat out uint flags;

float size(uint code) { return uintBitsToFloat(((code & 255u) + (127u << 4)) << 19); }

void main() {
  vec2 point = mix(path.xy, path.zw, progress);
  uint team = record.x >> 21;
  bool isInspected = (record.x & 0x1fffffu) + 1u == inspected;
  flags = record.z | (isInspected ? INSPECTED : 0u);

  float turn = float(record.y & 255u) / 64.0;
  float x = abs(turn - 2.0) - 1.0;
  vec2 facing = normalize(vec2(x, (turn < 2.0 ? 1.0 : -1.0) * (1.0 - abs(x))));
  vec2 axes = vec2(size(record.y >> 16), size(record.y >> 24));
  shape = vec4(max(axes * scale, LEAST * ratio), facing);
  float reach = max(shape.x, shape.y);

  // Large agents are paler, to stand out from the soldiers of their team.
  vec3 colour = colours[team == ${UNAFFILIATED}u ? ${COLOURS - 1}u : team % ${COLOURS - 1}u];
  colour = mix(colour, vec3(1.0), clamp(max(axes.x, axes.y) / 60.0 - 1.0, 0.0, 0.35));
  float health = float((record.y >> 8) & 255u) / 255.0;
  bool isBuilding = (flags & BUILDING) != 0u, isDetailed = reach >= DETAILED * ratio;
  if (!isDetailed) colour = (flags & SELECTED) != 0u ? mix(colour, vec3(1.0), 0.7) : colour * (0.55 + 0.45 * health);
  bool isHidden = area.z > area.x && team != fogTeam && textureLod(fog, within(point, area), 0.0).r < 0.7;
  tint = vec4(colour, ((flags & DYING) != 0u ? 0.3 : 1.0) * (isHidden ? 0.12 : 1.0));

  bool hasBar = health < 1.0 && (flags & DYING) == 0u && (isBuilding || isDetailed);
  bar = vec3(!hasBar ? 0.0 : isBuilding ? max(reach, 14.0 * ratio) : 0.9 * reach, isBuilding ? 0.0 : reach + 2.0 * ratio, health);
  float room = isInspected ? reach + 9.0 * ratio : isDetailed ? reach + 4.5 * ratio : reach + 0.5;
  if ((flags & FLYING) != 0u) room += 0.7 * reach;
  room = max(room, bar.x + 1.0);
  corner = arePoints ? vec2(room) : (${CORNER}) * room;
  gl_PointSize = 2.0 * room;
  gl_Position = toClip(toPixels(point) + (arePoints ? vec2(0.0) : corner));
}`;

const FRAGMENT = `${SHARED}
in vec2 corner;
flat in vec4 shape;
flat in vec4 tint;
flat in vec3 bar;
flat in uint flags;

vec2 local(vec2 at) { return vec2(dot(at, shape.zw), dot(at, vec2(-shape.w, shape.z))); }
float toOutline(vec2 at) { return (length(local(at) / shape.xy) - 1.0) * min(shape.x, shape.y); }

float toChevron(vec2 offset) {
  vec2 at = local(offset);
  vec2 fromTip = vec2(at.x - 0.58 * shape.x, abs(at.y)), wing = vec2(-0.55, 0.45) * shape.y;
  return length(fromTip - wing * clamp(dot(fromTip, wing) / dot(wing, wing), 0.0, 1.0)) - 0.12 * shape.y;
}

void main() {
  vec2 offset = arePoints ? corner * (2.0 * gl_PointCoord - 1.0) : corner;
  result = vec4(0.0);
  if ((flags & BUILDING) == 0u) {
    float gap = toOutline(offset);
    if ((flags & FLYING) != 0u) result = over(result, vec3(0.0), 0.45 * cover(toOutline(offset - 0.6 * shape.y)));
    result = over(result, tint.rgb, cover(gap));
    if (max(shape.x, shape.y) >= DETAILED * ratio) {
      result = over(result, 0.25 * tint.rgb, cover(toChevron(offset)));
      if ((flags & SELECTED) != 0u) result = over(result, vec3(1.0), cover(abs(gap - 0.7 * ratio) - 0.6 * ratio));
    }
    if ((flags & INSPECTED) != 0u) result = over(result, vec3(0.62, 0.91, 0.71), cover(abs(gap - 5.0 * ratio) - ratio));
  }
  if (bar.x > 0.0) {
    float thickness = clamp(0.12 * bar.x, ratio, 2.0 * ratio);
    vec2 outside = abs(offset + vec2(0.0, bar.y)) - vec2(bar.x, thickness);
    vec3 left = mix(vec3(1.0, 0.36, 0.3), vec3(0.44, 0.84, 0.55), smoothstep(0.2, 0.7, bar.z));
    result = over(result, offset.x < (2.0 * bar.z - 1.0) * bar.x ? left : vec3(0.04), cover(max(outside.x, outside.y)));
  }
  result *= tint.a;
}`;

export class Agents {
  motion = new Motion();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.program = new Program(gl, VERTEX, FRAGMENT);
    this.records = new Records(
      gl,
      [
        [4, gl.FLOAT],
        [WORDS - 4, gl.UNSIGNED_INT],
      ],
      true,
    );
    this.colours = catalogue.team_colours.flat().map((channel) => channel / 255);
  }

  /** @param {Frame} frame */
  receive(frame) {
    this.records.set(this.motion.follow(frame, performance.now()));
  }

  /**
   * @param {Camera} camera
   * @param {Layer} fog
   * @param {{fogTeam: number | null, inspectedSlot: number | null}} emphasis
   */
  draw(camera, fog, { fogTeam, inspectedSlot }) {
    const { gl, program } = this;
    program.use(camera);
    fog.bind(program);
    gl.uniform1f(program.uniform("progress"), this.motion.progress(performance.now()));
    gl.uniform3fv(program.uniform("colours"), this.colours);
    gl.uniform1ui(program.uniform("fogTeam"), fogTeam ?? 0);
    gl.uniform1ui(program.uniform("inspected"), inspectedSlot === null ? 0 : inspectedSlot + 1);
    const arePoints = this.motion.largestRadius * camera.scale * devicePixelRatio <= POINT_RADIUS;
    gl.uniform1i(program.uniform("arePoints"), Number(arePoints));
    if (arePoints) this.records.drawPoints();
    else this.records.draw();
  }
}
