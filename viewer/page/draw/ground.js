// The map below everything, and the fog over it.

/** @import { Camera } from "../camera.js" */
/** @import { Frame } from "../stream.js" */
import { CORNER, Layer, Program } from "./program.js";

/** Lines on the ground are a power of ten of cm apart, and at least this many pixels. */
const GRID_PIXELS = 24;

const WHOLE_VIEW = `
out vec2 point;
void main() {
  vec2 pixels = (${CORNER}) * halfSize;
  point = center + pixels / scale;
  gl_Position = toClip(pixels);
}`;

const GROUND = `
in vec2 point;
uniform sampler2D image;
uniform vec4 area;
uniform float pitch;
const vec3 BEYOND = vec3(13, 16, 22) / 255.0, OPEN = vec3(27, 33, 43) / 255.0, WALL = vec3(92, 102, 121) / 255.0;
void main() {
  vec4 ground = vec4(OPEN, 0.0);
  float inside = 1.0;
  if (area.z > area.x) {
    ground = texture(image, within(point, area));
    float texelPixels = scale * (area.z - area.x) / float(textureSize(image, 0).x);
    ground.a = cover((0.5 - ground.a) * max(texelPixels, 1.0));
    vec2 beyond = max(area.xy - point, point - area.zw) * scale;
    inside = cover(max(beyond.x, beyond.y));
  }
  vec2 gap = abs(fract(point / pitch + 0.5) - 0.5) * pitch * scale;
  vec3 lined = ground.rgb + 0.022 * cover(min(gap.x, gap.y) - 0.5 * ratio);
  result = vec4(mix(BEYOND, mix(lined, WALL, ground.a), inside), 1.0);
}`;

const FOG = `
in vec2 point;
uniform sampler2D image;
uniform vec4 area;
void main() {
  result = vec4(0.0, 0.0, 0.0, 0.78 * (1.0 - texture(image, within(point, area)).r));
}`;

/** The brightness of a cell that is hidden, explored or visible, by its two bits. */
const FOG_LEVELS = [0, 0, 110, 255];

export class Ground {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.map = new Layer(gl, gl.RGBA);
    this.fog = new Layer(gl, gl.LUMINANCE);
    this.mapProgram = new Program(gl, WHOLE_VIEW, GROUND);
    this.fogProgram = new Program(gl, WHOLE_VIEW, FOG);
  }

  /** @param {Frame} frame */
  receive(frame) {
    const { map, fog } = frame.header;
    if (map !== undefined) this.map.set(map, frame.bytes("map"));
    if (fog === undefined) return;
    const packed = frame.bytes("fog");
    const cells = new Uint8Array(4 * packed.length);
    for (let cell = 0; cell < cells.length; cell++)
      cells[cell] = FOG_LEVELS[(packed[cell >> 2] >> (2 * (cell & 3))) & 3];
    this.fog.set(fog, cells);
  }

  /** @param {Camera} camera */
  draw(camera) {
    this.mapProgram.use(camera);
    this.gl.uniform1f(this.mapProgram.uniform("pitch"), 10 ** Math.ceil(Math.log10(GRID_PIXELS / camera.scale)));
    this.#cover(this.map, this.mapProgram);
  }

  /** @param {Camera} camera */
  drawFog(camera) {
    if (!this.fog.layout) return;
    this.fogProgram.use(camera);
    this.#cover(this.fog, this.fogProgram);
  }

  /**
   * @param {Layer} layer
   * @param {Program} program
   */
  #cover(layer, program) {
    layer.bind(program);
    this.gl.bindVertexArray(null);
    this.gl.drawArrays(this.gl.TRIANGLE_STRIP, 0, 4);
  }
}
