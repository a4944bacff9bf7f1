import assert from "node:assert/strict";
import { AROUND_RED, FIELD } from "./scenes.js";
import { scenario } from "./support.js";

/**
 * @param {number} value
 * @param {number} expected
 * @param {number} slack A pixel is about 12 cm.
 */
function assertNear(value, expected, slack) {
  assert(Math.abs(value - expected) <= slack, `${value} is not within ${slack} of ${expected}`);
}

scenario("right-clicks move, queue with Shift, and attack", async (viewer) => {
  await viewer.open(FIELD);
  await viewer.select(AROUND_RED, 9);
  await viewer.stroke("right", [-500, -1000]);
  await viewer.page.keyboard.down("Shift");
  await viewer.stroke("right", [500, 1000]);
  await viewer.page.keyboard.up("Shift");
  await viewer.expect("#inspect", /Order Move to -?\d+, -\d+, then 1 more/);
  await viewer.pass(400);
  for (const { x, y } of (await viewer.agents()).slice(0, 9)) assertNear(Math.hypot(x - 500, y - 1000), 0, 500);

  await viewer.stroke("right", [1500, 0]);
  await viewer.pass(1);
  await viewer.expect("#inspect", /Order Chase.*Target Agent 9,/);
});

scenario("a drag sets a line's width and facing", async (viewer) => {
  await viewer.open(FIELD);
  await viewer.select(AROUND_RED, 9);
  await viewer.stroke("right", [-800, -1000], [800, -1000]);
  await viewer.pass(300);
  const line = (await viewer.agents()).slice(0, 9);
  for (const { y } of line) assertNear(y, -1000, 50);
  assertNear(Math.max(...line.map(({ x }) => x)) - Math.min(...line.map(({ x }) => x)), 8 * 180, 60);
  await viewer.expect("#inspect", /Facing -90°/);

  await viewer.stroke("right", [220, 600], [-220, 600]);
  await viewer.pass(300);
  const ranks = (await viewer.agents()).slice(0, 9).map(({ y }) => Math.round((780 - y) / 180));
  assert.deepEqual(ranks.sort(), [1, 1, 1, 2, 2, 2, 3, 3, 3]);
  await viewer.expect("#inspect", /Facing 90°/);
});

scenario("keys patrol, hold, stop and form a squad", async (viewer) => {
  await viewer.open(FIELD);
  await viewer.select(AROUND_RED, 9);
  const { keyboard } = viewer.page;
  await keyboard.press("p");
  await viewer.stroke("left", [0, 1000]);
  await viewer.expect("#inspect", /Order Patrol/);
  await keyboard.press("h");
  await viewer.expect("#inspect", /Order Hold/);
  await keyboard.press("s");
  await viewer.expect("#inspect", /Order None/);
  await keyboard.press("g");
  await viewer.expect("#inspect", /Order In squad 1/);

  await keyboard.press("Escape");
  await viewer.page.locator("#orders").waitFor({ state: "hidden" });
  await viewer.stroke("left", [-1500, 0]);
  await viewer.expect("#orders b", /^9 selected/);
  await keyboard.press("a");
  await viewer.stroke("left", [0, -1000]);
  await viewer.pass(300);
  for (const { x, y, state } of (await viewer.agents()).slice(0, 9)) {
    assert.equal(state, "in_rank");
    assertNear(Math.hypot(x, y + 1000), 0, 400);
  }
});

scenario("units, walls and buildings are placed and erased", async (viewer) => {
  await viewer.open(FIELD);
  const kind = viewer.page.getByLabel("Kind", { exact: true });
  await viewer.press("Units");
  await viewer.page.getByLabel("Count").fill("1");
  for (const [index, name] of ["Swordsmen", "Archers", "Riders", "Giants", "Flyers", "Walkers"].entries()) {
    await kind.selectOption(name);
    await viewer.stroke("left", [-1500 + 500 * index, 1300]);
  }
  await viewer.press("Building");
  await viewer.stroke("left", [2000, -1200]);
  await viewer.page.getByRole("option", { name: "Tower" }).waitFor({ state: "attached" });
  await kind.selectOption("Tower");
  await viewer.stroke("left", [2000, 800], [2600, 1200]);
  await viewer.expect("#battle", /swordsmen 1 1 archers 1 1 .* walkers 1 1 house 1 1 tower 1 1/);

  await viewer.press("Wall");
  await viewer.stroke("left", [0, -1000], [0, 1000]);
  await viewer.press("Select");
  await viewer.select(AROUND_RED, 9);
  await viewer.page.keyboard.press("Escape");
  await viewer.press("Erase");
  await viewer.stroke("left", [2000, -1200]);
  await viewer.stroke("left", [0, 0]);
  const agents = await viewer.agents();
  assert.equal(agents.length, 17);
  assertNear(agents[16].x, 2300, 20);
  assert.match(
    viewer.read("played.toml"),
    /name = "wall 1"\ndo = "add_obstacle".*do = "remove_obstacle"\nname = "wall 1"/s,
  );
});
