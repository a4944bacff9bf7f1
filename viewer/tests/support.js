// Starts `phalanx view` and Chromium, and plays the user. Every wait is for a condition.

/** @import { Browser, Page } from "playwright-core" */
/** @import { Point } from "../page/types.js" */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** Only a test that fails waits this long. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PHALANX = process.env.PHALANX ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/phalanx");

function launchBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = process.env.CHROMIUM ?? folders.map((folder) => join(folder, "chromium")).find(existsSync);
  assert(executablePath, "there is no `chromium` on PATH; install it, or set CHROMIUM");
  const args = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-quic",
  ];
  return chromium.launch({ executablePath, args, timeout: PATIENCE_MS });
}

/** @type {Promise<Browser> | undefined} The tests of a file share it. */
let browser;
after(async () => (await browser)?.close());

/**
 * A test with a page of its own, in which nothing may throw or be fetched from elsewhere.
 * @param {string} name
 * @param {(viewer: Viewer) => Promise<unknown>} play
 */
export function scenario(name, play) {
  test(name, async () => {
    browser ??= launchBrowser();
    const viewer = new Viewer(await (await browser).newPage({ viewport: { width: 1000, height: 620 } }));
    await play(viewer).finally(() => viewer.close());
    assert.deepEqual(viewer.faults, []);
  });
}

/**
 * Repeats a check until it no longer throws.
 * @template T
 * @param {() => Promise<T>} check
 */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(30);
    }
  }
}

/** A server in a scratch folder, and a page that shows it. */
export class Viewer {
  folder = mkdtempSync(join(tmpdir(), "phalanx-viewer-"));
  address = "";
  /** @type {import("node:child_process").ChildProcess | null} */
  server = null;
  /** @type {string[]} Exceptions in the page, and whatever it fetched from elsewhere. */
  faults = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on(
      "console",
      (message) => /WebGL:|GL_INVALID|Content Security/.test(message.text()) && this.faults.push(message.text()),
    );
    page.on("request", (request) => request.url().includes(this.address) || this.faults.push(request.url()));
  }

  /** @param {string[]} words What follows `phalanx view`. */
  async serve(...words) {
    const server = spawn(PHALANX, ["view", "--no-open", "--threads", "1", ...words], { cwd: this.folder });
    server.stderr.pipe(process.stderr, { end: false });
    this.server = server;
    const { value } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    assert(value, "the server printed no address");
    this.address = value;
  }

  /** Shows the page, paused so that a test decides when time passes. */
  async show() {
    await this.request({ play: false });
    await this.page.goto(this.address);
    await this.page.getByRole("button", { name: "Play", exact: true }).waitFor();
    await eventually(async () => assert.notEqual((await this.camera()).scale, 0.1));
  }

  /** @param {string} scene */
  async open(scene) {
    this.write("scene.toml", scene);
    await this.serve("scene.toml");
    await this.show();
  }

  async stopServer() {
    if (this.server?.exitCode === null && this.server.kill()) await once(this.server, "exit");
    this.server = null;
  }

  async close() {
    await this.page.close();
    await this.stopServer();
    rmSync(this.folder, { recursive: true });
  }

  /**
   * @param {string} name
   * @param {string | Uint8Array} content
   */
  write(name, content) {
    writeFileSync(join(this.folder, name), content);
    return join(this.folder, name);
  }

  /** @param {string[]} words What follows `phalanx`. */
  run(...words) {
    return execFileSync(PHALANX, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  /** Where everybody is now, by `phalanx run` on the scene as played, which must reach the hash that the page shows. */
  async agents() {
    await this.pass(1);
    const { tick } = await this.request("status");
    await this.save(/Scene as played/, "played.toml");
    const trace = ["--trace", "trace.csv", "--trace-every", String(tick)];
    const { hash } = JSON.parse(this.run("run", "played.toml", "--json", "--ticks", String(tick), ...trace));
    await this.expect("#hash", new RegExp(`^${hash}$`));
    const rows = this.read("trace.csv")
      .split("\n")
      .map((line) => line.split(","));
    return rows
      .filter((row) => row[0] === String(tick))
      .map(([, , x, y, , goalX, goalY, , state]) => ({ x: +x, y: +y, goal: [+goalX, +goalY], state }));
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /**
   * Chooses files in the dialog that a button opens.
   * @param {string | RegExp} name
   * @param {string[]} files
   */
  async choose(name, ...files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press(name)]);
    await chooser.setFiles(files.map((file) => join(this.folder, file)));
  }

  /**
   * Selects with a box, and waits until the page knows.
   * @param {[Point, Point]} corners
   * @param {number} count
   */
  async select(corners, count) {
    await this.stroke("left", ...corners);
    await this.expect("#orders b", new RegExp(`^${count} selected`));
    await this.page.locator("#orders").waitFor();
  }

  /**
   * Goes round the page.
   * @param {string | object} request
   * @returns {Promise<import("../page/types.js").Status>}
   */
  async request(request) {
    const response = await fetch(`${this.address}request`, { method: "POST", body: JSON.stringify(request) });
    assert(response.ok, response.ok ? "" : await response.text());
    return response.json();
  }

  /**
   * Lets time pass, after all that the page has asked for.
   * @param {number} ticks
   */
  async pass(ticks) {
    await this.settle();
    const { tick, goal } = await this.request({ step: ticks });
    await this.expect("#tick", new RegExp(`^${goal ?? tick}$`));
  }

  /** Waits until the server has had all of the page's requests. */
  settle() {
    return this.page.evaluate('import("./server.js").then((server) => server.ask("status"))');
  }

  /** @returns {Promise<{center: Point, scale: number, size: Point}>} */
  camera() {
    return this.page.evaluate('import("./app.js").then((app) => ({ ...app.camera }))');
  }

  /**
   * @param {Point} point In the world.
   * @returns {Promise<Point>} On the canvas.
   */
  pixel(point) {
    return this.page.evaluate(`import("./app.js").then((app) => app.camera.toPixel([${point}]))`);
  }

  /** @param {Point} point */
  async hover(point) {
    const [x, y] = await this.pixel(point);
    const box = await this.page.locator("#field").boundingBox();
    await this.page.mouse.move(x + (box?.x ?? 0), y + (box?.y ?? 0));
  }

  /**
   * A click, or with two points a drag.
   * @param {"left" | "right" | "middle"} button
   * @param {Point[]} points
   */
  async stroke(button, ...[from, ...rest]) {
    await this.hover(from);
    await this.page.mouse.down({ button });
    for (const point of rest) await this.hover(point);
    await this.page.mouse.up({ button });
  }

  /** @param {string | RegExp} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** @param {string} name */
  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  /**
   * @param {string} selector
   * @param {RegExp} pattern
   */
  expect(selector, pattern) {
    return eventually(async () => {
      const text = (await this.page.locator(selector).innerText()).replace(/\s+/g, " ");
      assert.match(text, pattern);
      return text;
    });
  }

  /**
   * Saves through the menu, and gives the file's path.
   * @param {RegExp} item
   * @param {string} name
   */
  async save(item, name) {
    await this.press("Save");
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.locator("#saves").getByRole("button", { name: item }).click(),
    ]);
    await download.saveAs(join(this.folder, name));
    return join(this.folder, name);
  }

  /**
   * The sums of red, green and blue over the pixels around a point.
   * @param {Point} point
   * @param {number} reach In pixels.
   */
  async colours(point, reach = 0) {
    const [x, y] = await this.pixel(point);
    return this.page.locator("#field").evaluate(
      async (/** @type {HTMLCanvasElement} */ canvas, [left, top, side]) => {
        // What the page has received is drawn in its next turn.
        await new Promise(requestAnimationFrame);
        const pen = new OffscreenCanvas(side, side).getContext("2d");
        pen?.drawImage(canvas, -left, -top);
        const bytes = pen?.getImageData(0, 0, side, side).data ?? [];
        const sums = [0, 0, 0, 0];
        for (let at = 0; at < bytes.length; at++) sums[at % 4] += bytes[at];
        return sums.slice(0, 3);
      },
      [Math.floor(x) - reach, Math.floor(y) - reach, 2 * reach + 1],
    );
  }
}
