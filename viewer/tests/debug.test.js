import assert from "node:assert/strict";
import { AROUND_RED, FIELD, SKIRMISH } from "./scenes.js";
import { eventually, scenario } from "./support.js";

scenario("what was played is saved as a replay, and scrubbed both ways", async (viewer) => {
  await viewer.open(FIELD);
  await viewer.select(AROUND_RED, 9);
  await viewer.stroke("right", [1500, 0]);
  /** @type {Map<number, string | null>} */
  const hashes = new Map();
  for (const tick of [39, 40, 90, 120]) {
    await viewer.pass(tick - (await viewer.request("status")).tick);
    hashes.set(tick, (await viewer.request("status")).hash);
  }
  await viewer.save(/^Replay/, "played.replay");
  const { verified, hash } = JSON.parse(viewer.run("replay", "played.replay", "--json"));
  assert.deepEqual([verified, hash], [true, hashes.get(120)]);

  await viewer.choose("Open…", "played.replay");
  await viewer.expect("#title", /^played\.replay$/);
  /** @param {number} tick */
  const expectTick = (tick) => viewer.expect("footer", new RegExp(`tick ${tick} .* ${hashes.get(tick)}`));
  for (const tick of [90, 120, 40]) {
    await eventually(() => viewer.page.locator("#timeline").fill(String(tick)));
    await expectTick(tick);
  }
  await viewer.press("Step back");
  await expectTick(39);
  await viewer.press("Back to the battle");
  await expectTick(120);
  await viewer.page.keyboard.press(",");
  await viewer.expect("#tick", /^119$/);
});

scenario("two replays jump to the first tick, agent and field that differ", async (viewer) => {
  await viewer.open(SKIRMISH);
  viewer.write("shoved.toml", `${SKIRMISH}[[commands]]\ntick = 57\ndo = "displace"\nagents = [9]\nby = [0, 5]\n`);
  viewer.run("run", "scene.toml", "--record", "host.replay");
  viewer.run("run", "shoved.toml", "--record", "guest.replay");
  await viewer.choose("Open…", "host.replay", "guest.replay");
  await viewer.expect("#difference", /Tick 58 Agent 9 Field \S*position/);
  await viewer.press("Jump to it");
  await viewer.expect("#tick", /^58$/);
  await viewer.expect("#inspect", /^Agent 9 .* Position 1500, 0,/);
  await eventually(async () => assert.deepEqual((await viewer.camera()).center, [1500, 0]));
  await viewer.press(/guest\.replay/);
  await viewer.expect("#inspect", /^Agent 9 .* Position 1500, 5,/);
});
