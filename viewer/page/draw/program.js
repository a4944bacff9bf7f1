// Shader programs, with the uniforms and functions that all of them share.

/** @import { Camera } from "../camera.js" */
/** @import { Layout } from "../types.js" */

const PRELUDE = `#version 300 es
precision highp float;
precision highp int;
uniform vec2 center;   // in cm
uniform vec2 halfSize; // in device pixels
uniform float scale;   // device pixels for a cm
uniform float ratio;   // device pixels for a CSS pixel

vec2 toPixels(vec2 point) { return (point - center) * scale; }
vec4 toClip(vec2 pixels) { return vec4(pixels / halfSize * vec2(1.0, -1.0), 0.0, 1.0); }
vec2 within(vec2 point, vec4 area) { return (point - area.xy) / (area.zw - area.xy); }
// How much of a pixel lies inside an outline that is so many pixels away.
float cover(float gap) { return clamp(0.5 - gap, 0.0, 1.0); }
// Colours are premultiplied.
vec4 over(vec4 under, vec3 colour, float alpha) { return mix(under, vec4(colour, 1.0), alpha); }
`;

/** For vertex shaders that draw a square as a strip of four. */
export const CORNER = "vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0";

export class Program {
  /** @type {Map<string, WebGLUniformLocation | null>} */
  #uniforms = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} vertex
   * @param {string} fragment
   */
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.program = gl.createProgram();
    this.#attach(gl.VERTEX_SHADER, vertex);
    this.#attach(gl.FRAGMENT_SHADER, `out vec4 result;\n${fragment}`);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      const logs = gl.getAttachedShaders(this.program)?.map((shader) => gl.getShaderInfoLog(shader));
      throw new Error(`A shader does not compile: ${logs?.join("")}${gl.getProgramInfoLog(this.program)}`);
    }
  }

  /**
   * @param {number} kind
   * @param {string} source
   */
  #attach(kind, source) {
    const shader = this.gl.createShader(kind);
    if (!shader) throw new Error("The graphics context was lost.");
    this.gl.shaderSource(shader, PRELUDE + source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }

  /** @param {string} name */
  uniform(name) {
    if (!this.#uniforms.has(name)) this.#uniforms.set(name, this.gl.getUniformLocation(this.program, name));
    return this.#uniforms.get(name) ?? null;
  }

  /** @param {Camera} camera */
  use(camera) {
    const { gl } = this;
    const ratio = gl.drawingBufferWidth / camera.size[0];
    gl.useProgram(this.program);
    gl.uniform2fv(this.uniform("center"), camera.center);
    gl.uniform2f(this.uniform("halfSize"), gl.drawingBufferWidth / 2, gl.drawingBufferHeight / 2);
    gl.uniform1f(this.uniform("scale"), camera.scale * ratio);
    gl.uniform1f(this.uniform("ratio"), ratio);
  }
}

/** Records of four-byte words, each of which is a vertex or an instance. */
export class Records {
  count = 0;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {[words: number, type: number][]} attributes In the order of their locations.
   * @param {boolean} areInstances
   */
  constructor(gl, attributes, areInstances) {
    this.gl = gl;
    this.areInstances = areInstances;
    this.words = attributes.reduce((sum, [words]) => sum + words, 0);
    this.array = gl.createVertexArray();
    this.buffer = gl.createBuffer();
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    this.attributeCount = attributes.length;
    let offset = 0;
    attributes.forEach(([words, type], location) => {
      gl.enableVertexAttribArray(location);
      if (type === gl.FLOAT) gl.vertexAttribPointer(location, words, type, false, 4 * this.words, offset);
      else gl.vertexAttribIPointer(location, words, type, 4 * this.words, offset);
      offset += 4 * words;
    });
    this.#setDivisor(Number(areInstances));
  }

  /** @param {Float32Array} words */
  set(words) {
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.buffer);
    this.gl.bufferData(this.gl.ARRAY_BUFFER, words, this.gl.DYNAMIC_DRAW);
    this.count = words.length / this.words;
  }

  /** Instances are squares, and vertices make triangles. */
  draw() {
    const { gl, count } = this;
    if (count === 0) return;
    gl.bindVertexArray(this.array);
    if (this.areInstances) gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    else gl.drawArrays(gl.TRIANGLES, 0, count);
  }

  /** Draws each instance as a point instead. */
  drawPoints() {
    const { gl } = this;
    gl.bindVertexArray(this.array);
    this.#setDivisor(0);
    gl.drawArrays(gl.POINTS, 0, this.count);
    this.#setDivisor(1);
  }

  /** @param {number} divisor */
  #setDivisor(divisor) {
    for (let location = 0; location < this.attributeCount; location++) this.gl.vertexAttribDivisor(location, divisor);
  }
}

/** An image that lies on the ground. */
export class Layer {
  /** @type {Layout | null} */
  layout = null;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} format RGBA or LUMINANCE.
   */
  constructor(gl, format) {
    this.gl = gl;
    this.format = format;
    this.texture = gl.createTexture();
    this.set(null, new Uint8Array());
  }

  /**
   * @param {Layout | null} layout
   * @param {Uint8Array} texels
   */
  set(layout, texels) {
    const { gl, format } = this;
    const [width, height] = layout?.size ?? [1, 1];
    this.layout = layout;
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      format,
      width,
      height,
      0,
      format,
      gl.UNSIGNED_BYTE,
      layout ? texels : new Uint8Array(4),
    );
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  }

  /**
   * Sets the program's `area`, which is empty without an image.
   * @param {Program} program
   */
  bind(program) {
    this.gl.bindTexture(this.gl.TEXTURE_2D, this.texture);
    this.gl.uniform4fv(program.uniform("area"), this.layout ? [...this.layout.low, ...this.layout.high] : [0, 0, 0, 0]);
  }
}
