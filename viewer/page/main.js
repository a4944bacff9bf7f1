// Starts the page, and runs its loop: ask for a frame, take it in, draw.

/** @import { Frame } from "./stream.js" */
/** @import { State } from "./types.js" */
import { app, camera, showAll, showInspected } from "./app.js";
import { byId, setText, typedById } from "./dom.js";
import { Renderer } from "./draw/renderer.js";
import { followKeyboard, steerCamera } from "./keyboard.js";
import { recordSteps, showChart } from "./panels/chart.js";
import { buildCommand } from "./panels/command.js";
import { showDifference } from "./panels/difference.js";
import { buildHelp } from "./panels/help.js";
import { buildInspector, showInspector } from "./panels/inspector.js";
import { buildMenus, showMenus } from "./panels/menus.js";
import { buildSidebar, showBattle, showTab } from "./panels/sidebar.js";
import { buildToolbars, showToolbars } from "./panels/toolbars.js";
import { buildTransport, showTransport } from "./panels/transport.js";
import { buildTuner, showTuner } from "./panels/tuner.js";
import { followPointer, sketchGesture } from "./pointer.js";
import { Stream } from "./stream.js";
import { clearToasts, messageOf, toast } from "./toasts.js";

/** A longer gap between two pictures, as after a hidden tab, moves the camera no farther. */
const LONGEST_GAP_MS = 100;

let lastNotice = 0;
let isLost = false;

/**
 * Covers the page with a message.
 * @param {string} title
 * @param {string} text
 */
function block(title, text) {
  setText(byId("gone-title"), title);
  setText(byId("gone-text"), text);
  byId("gone").hidden = false;
}

/** @param {string} reason */
function lose(reason) {
  isLost = true;
  if (reason) return block("The server has turned this page away", `It says: ${reason}. The page keeps trying.`);
  const advice = `Start it again with “phalanx view --port ${location.port}”, and this page will reconnect.`;
  block("The server has gone", `The connection to phalanx view is lost, so nothing here moves or responds. ${advice}`);
}

/** @param {State} state */
function showNotices({ about }) {
  for (const [number, level, message] of about.notices) {
    if (number > lastNotice) toast(message, level);
    lastNotice = Math.max(lastNotice, number);
  }
}

/**
 * Moves the camera and the tabs to what has just been opened, selected or found.
 * @param {State} state
 * @param {State | null} before
 */
function followNews(state, before) {
  if (state.epoch !== before?.epoch) {
    clearToasts();
    if (!app.keepsCamera) showAll();
    app.keepsCamera = false;
  }
  if (state.inspected && !before?.inspected && app.tab === "battle" && byId("field").matches(":hover"))
    showTab("inspect");
  if (
    app.seeksInspected &&
    state.goal === null &&
    state.tick === state.about.review?.difference?.tick &&
    state.inspected
  ) {
    app.seeksInspected = false;
    showInspected();
    showTab("inspect");
  }
}

/**
 * @param {Frame} frame
 * @param {Renderer} renderer
 */
function receive(frame, renderer) {
  // The server that is back may be of another build, with other files.
  if (isLost) return location.reload();
  const { header } = frame;
  const before = app.state;
  // A connection's first frame has every key.
  const state = /** @type {State} */ ({ ...before, ...header });
  app.state = state;
  renderer.receive(frame, state);
  followNews(state, before);
  recordSteps(state);
  showTransport(state);
  showBattle(state);
  if (header.inspected !== undefined) showInspector(header.inspected);
  if (header.about) {
    showMenus(state);
    showDifference(header.about.review);
    showNotices(state);
  }
}

function start() {
  const canvas = typedById("field", HTMLCanvasElement);
  const renderer = new Renderer(canvas, camera);
  // The server holds everything, so starting the page again loses nothing.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => location.reload());
  followPointer();
  followKeyboard();

  const stream = new Stream((frame) => receive(frame, renderer), lose);
  let last = performance.now();
  /** @param {number} now */
  const turn = (now) => {
    requestAnimationFrame(turn);
    steerCamera(Math.min(now - last, LONGEST_GAP_MS));
    last = now;
    renderer.preview(sketchGesture());
    renderer.draw(app.fogTeam);
    const settings = app.tab === "tune" || app.tool === "units";
    stream.want({ ...camera.view(), fog: app.fogTeam, overlays: [...app.overlays], settings });
    showChart(now);
    if (app.state) showToolbars(app.state);
    if (app.state && app.tab === "tune") showTuner(app.state);
  };
  requestAnimationFrame(turn);
}

buildMenus();
buildToolbars();
buildTransport();
buildSidebar();
buildInspector();
buildTuner();
buildCommand();
buildHelp();
try {
  start();
} catch (error) {
  block("The field cannot be drawn", messageOf(error));
}
