// Draws the field with WebGL 2, layer by layer, and only when something has changed.

/** @import { Camera } from "../camera.js" */
/** @import { Frame } from "../stream.js" */
/** @import { State } from "../types.js" */
/** @import { Sketch } from "./marks.js" */
import { changeTest } from "../dom.js";
import { Agents } from "./agents.js";
import { Ground } from "./ground.js";
import { Marks, marksProgram, overlaysOf, projectilesOf } from "./marks.js";
import { Polygons } from "./polygons.js";

export class Renderer {
  #isDirty = true;
  #previewChanged = changeTest();
  /** @type {number | null} */
  #inspectedSlot = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    // The shaders smooth their own edges.
    const gl = canvas.getContext("webgl2", {
      alpha: false,
      antialias: false,
      depth: false,
      preserveDrawingBuffer: true,
    });
    if (!gl) throw new Error("The viewer draws with WebGL 2, which this browser lacks or has turned off.");
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.gl = gl;
    this.canvas = canvas;
    this.camera = camera;
    this.ground = new Ground(gl);
    this.polygons = new Polygons(gl);
    this.agents = new Agents(gl);
    this.marks = marksProgram(gl);
    this.overlays = new Marks(gl);
    this.projectiles = new Marks(gl);
    this.gesture = new Marks(gl);
  }

  /**
   * @param {Frame} frame
   * @param {State} state
   */
  receive(frame, state) {
    this.ground.receive(frame);
    if (frame.header.obstacles || frame.header.buildings) this.polygons.set(state.obstacles, state.buildings);
    this.agents.receive(frame);
    this.overlays.show(overlaysOf(frame));
    this.projectiles.show(projectilesOf(frame));
    this.#inspectedSlot = state.inspected?.state ? state.inspected.slot : null;
    this.#isDirty = true;
  }

  /** @param {Sketch} sketch */
  preview(sketch) {
    if (!this.#previewChanged(sketch.words)) return;
    this.gesture.show(sketch);
    this.#isDirty = true;
  }

  /** @param {number | null} fogTeam */
  draw(fogTeam) {
    this.#resize();
    const { camera } = this;
    if (!this.#isDirty && !camera.isDirty) return;
    camera.isDirty = false;
    this.#isDirty = this.agents.motion.progress(performance.now()) < 1;

    this.ground.draw(camera);
    this.polygons.program.use(camera);
    this.polygons.triangles.draw();
    this.marks.use(camera);
    this.polygons.outlines.draw();
    this.ground.drawFog(camera);
    this.marks.use(camera);
    this.overlays.draw();
    this.agents.draw(camera, this.ground.fog, { fogTeam, inspectedSlot: this.#inspectedSlot });
    this.marks.use(camera);
    this.projectiles.draw();
    this.gesture.draw();
  }

  #resize() {
    const { canvas, camera, gl } = this;
    camera.size = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    const [width, height] = camera.size.map((side) => Math.ceil(side * devicePixelRatio));
    if (canvas.width === width && canvas.height === height) return;
    canvas.width = width;
    canvas.height = height;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    camera.isDirty = true;
  }
}
