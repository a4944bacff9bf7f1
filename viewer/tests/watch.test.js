/** @import { Point } from "../page/types.js" */
import assert from "node:assert/strict";
import { FIELD, SKIRMISH } from "./scenes.js";
import { eventually, scenario } from "./support.js";

/** @param {number[]} colour */
const brightness = ([red, green, blue]) => red + green + blue;

scenario("without a file it plays the built-in battle, and offers the examples and its controls", async (viewer) => {
  await viewer.serve();
  await viewer.page.goto(viewer.address);
  await viewer.expect("#title", /^battle\.toml$/);
  await viewer.expect("#tick", /^[1-9]/);
  await viewer.press("Pause");
  await viewer.expect("#battle", /Team 1.*Team 2.*archers/);

  await viewer.press("Examples");
  await viewer.press(/^siege/);
  await viewer.expect("#battle", /Team 1.*Team 2.*keep/);
  await viewer.press("Pause");
  await viewer.page.keyboard.press("?");
  await viewer.expect("#help", /Right-click Move there.*Shift\+order Queue it/);
});

scenario("it draws terrain, buildings, facings, projectiles, health and fog", async (viewer) => {
  await viewer.open(SKIRMISH);
  const open = await viewer.colours([2450, 1450]);
  await eventually(async () => assert(brightness(await viewer.colours([-250, -1000])) > 2 * brightness(open)));
  assert.notDeepEqual(await viewer.colours([1650, -1050]), await viewer.colours([2650, -1050]));
  assert.notDeepEqual(await viewer.colours([-1520, 0]), await viewer.colours([1460, 0]), "teams have their colours");

  await viewer.hover([1500, 0]);
  await viewer.page.mouse.wheel(0, -450);
  await eventually(async () => assert((await viewer.camera()).scale > 0.2));
  /** @type {Point[]} The tip of its chevron, its back, its health bar, and the line of fire. */
  const [tip, back, bar, air] = [
    [1556, 0],
    [1444, 0],
    [1450, -109],
    [1000, 0],
  ];
  await eventually(async () =>
    assert(brightness(await viewer.colours(tip)) < 0.6 * brightness(await viewer.colours(back))),
  );
  const [unhurt, empty] = [await viewer.colours(bar), await viewer.colours(air, 40)];
  await viewer.pass(42);
  await eventually(async () => assert(brightness(await viewer.colours(air, 40)) > brightness(empty) + 500));
  await viewer.pass(60);
  await eventually(async () => assert((await viewer.colours(bar))[1] > unhurt[1] + 100));

  const [seen, unseen] = [await viewer.colours([650, 250]), await viewer.colours(back)];
  await viewer.page.getByLabel("Fog").selectOption("1");
  await eventually(async () => assert(brightness(await viewer.colours(back)) < brightness(unseen) / 3));
  assert.deepEqual(await viewer.colours([650, 250]), seen);
});

scenario("each overlay shows and goes again, and looking changes no hash", async (viewer) => {
  await viewer.open(SKIRMISH);
  await viewer.pass(20);
  const drawn = async () => brightness(await viewer.colours([0, 0], 300));
  const plain = await drawn();
  // Positions are rounded anew with each view, which shifts a little light between pixels.
  const isPlain = async () => Math.abs((await drawn()) - plain) < 2000;
  for (const overlay of ["Routes", "Fields", "Slots", "Sight", "Targets"]) {
    await viewer.press(overlay);
    await eventually(async () => assert(!(await isPlain()), overlay));
    await viewer.press(overlay);
    await eventually(async () => assert(await isPlain(), overlay));
  }
  await viewer.press(/^Team 1/);
  for (const overlay of ["Routes", "Fields", "Targets"]) await viewer.press(overlay);
  await viewer.pass(280);
  await viewer.expect("#hash", new RegExp(`^${JSON.parse(viewer.run("run", "scene.toml", "--json")).hash}$`));
  await viewer.expect("#passes", /routes \d.*avoid \d.*finish \d/);
  await viewer.expect("#step-time", /ms a step/);
});

scenario("time pauses, steps and changes its speed", async (viewer) => {
  await viewer.open(FIELD);
  await viewer.press("Step");
  await viewer.page.keyboard.press(".");
  await viewer.expect("#tick", /^2$/);
  await viewer.page.keyboard.press("+");
  await eventually(async () => assert.equal(await viewer.page.getByLabel("Speed", { exact: true }).inputValue(), "2"));
  assert.equal((await viewer.request("status")).speed, 2);
  await viewer.page.keyboard.press("Space");
  await viewer.expect("#tick", /^\d\d+$/);
  await viewer.press("Pause");
  await viewer.expect("#hash", /^[0-9a-f]{16}$/);
  await viewer.press("Restart");
  await eventually(async () => assert.equal((await viewer.request("status")).epoch, 1));
});

scenario("it pans and zooms over 100,000 agents", async (viewer) => {
  await viewer.open('ticks = 1\n[[groups]]\nname = "all"\ncount = 100000\n');
  await viewer.expect("#agents", /^100,000$/);
  const whole = await viewer.camera();
  await viewer.hover([9000, 9000]);
  const held = await viewer.pixel([9000, 9000]);
  await viewer.page.mouse.wheel(0, -1500);
  await eventually(async () => assert((await viewer.camera()).scale > 15 * whole.scale));
  const [x, y] = await viewer.pixel([9000, 9000]);
  assert(Math.hypot(x - held[0], y - held[1]) < 30, "what is under the pointer stays there");

  const near = await viewer.camera();
  await viewer.stroke("middle", [9000, 9000], [8500, 9000]);
  await eventually(async () => assert(Math.abs((await viewer.camera()).center[0] - near.center[0] - 500) < 20));
  await viewer.stroke("left", [8990, 8990], [9590, 9590]);
  await viewer.expect("#orders b", /^(25|30|36) selected/);
  await viewer.press("Fit");
  await eventually(async () => assert.equal((await viewer.camera()).scale, whole.scale));
});
