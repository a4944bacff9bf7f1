import assert from "node:assert/strict";
import { AROUND_RED, FIELD, SKIRMISH } from "./scenes.js";
import { scenario } from "./support.js";

scenario("the inspector tells an agent's order, holdup, target, return state and events", async (viewer) => {
  await viewer.open(SKIRMISH);
  await viewer.pass(100);
  await viewer.stroke("left", [500, 0]);
  await viewer.expect(
    "#inspect",
    /^Agent 11 of archer .* Order Chase Not moving .*range.* Target Agent 9, in range Return Off/,
  );
  await viewer.expect("#inspect", /Latest events .*tick \d+ Attacked.* agent 9/i);
  await viewer.stroke("left", [1500, 0]);
  await viewer.expect("#inspect", /^Agent 9 of blue .* Health 1,100 of 2,000/);
});

scenario("a setting changes while the battle runs, and is saved as a scene", async (viewer) => {
  await viewer.open(FIELD);
  await viewer.select(AROUND_RED, 9);
  await viewer.press("Play");
  await viewer.tab("Tune");
  await viewer.page.getByLabel("Find a setting").fill("speed");
  await viewer.expect('.setting:has([id="setting.speed"])', /^speed 0 to [\d,]+ cm\/s · default \d+/);
  const speed = viewer.page.locator('[id="setting.speed"]');
  await speed.fill("123");
  await speed.press("Enter");
  await viewer.page.getByLabel("Find a setting").fill("damage");
  const damage = viewer.page.getByLabel("weapons[0].damage", { exact: true });
  await damage.fill("77");
  await damage.press("Enter");
  await viewer.press("Pause");

  await viewer.stroke("right", [500, -1000]);
  await viewer.pass(40);
  await viewer.tab("Inspect");
  await viewer.expect("#inspect", /Moving 12[23] cm\/s/);
  await viewer.save(/Scene as tuned/, "tuned.toml");
  assert.match(viewer.read("tuned.toml"), /group = \["red"\]\nspeed = 123\n.*damage = 77/s);
  assert.equal(JSON.parse(viewer.run("run", "tuned.toml", "--json")).ticks, 300);
});

scenario("a weapon cannot be tuned for units whose weapons differ", async (viewer) => {
  await viewer.open(SKIRMISH);
  await viewer.request({ select: { pick: { team: 1 } } });
  await viewer.tab("Tune");
  await viewer.expect("#tune", /Changes go to all 10 selected/);
  await viewer.page.getByLabel("Find a setting").fill("damage");
  const damage = viewer.page.getByLabel("weapons[0].damage", { exact: true });
  await damage.fill("77");
  await damage.press("Enter");
  await viewer.expect('.setting:has([id="setting.weapons[0].damage"])', /the selected units have different weapons/);
  await viewer.agents();
  assert.doesNotMatch(viewer.read("played.toml"), /"change"/);
});

scenario("the tuning can be saved after a restart as tuned", async (viewer) => {
  await viewer.open(FIELD);
  await viewer.select(AROUND_RED, 9);
  await viewer.tab("Tune");
  const speed = viewer.page.locator('[id="setting.speed"]');
  await speed.fill("123");
  await speed.press("Enter");
  await viewer.press("Restart as tuned");
  await viewer.expect("#tune", /^These are the defaults.*Save as tuned/);
  await viewer.save(/Scene as tuned/, "tuned.toml");
  assert.deepEqual(viewer.read("tuned.toml").match(/speed = \d+/g), ["speed = 123"]);
});

scenario("any command of a scene can be played", async (viewer) => {
  await viewer.open(FIELD);
  await viewer.tab("Command");
  for (const sample of ["Turn on fog", "Make peace", "Blast"]) {
    await viewer.press(sample);
    await viewer.press("Apply");
  }
  await viewer.agents();
  assert.match(viewer.read("played.toml"), /"set_fog".*"set_attitude".*"damage_area"/s);
});
