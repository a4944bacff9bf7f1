import assert from "node:assert/strict";
import { AROUND_RED, FIELD } from "./scenes.js";
import { eventually, scenario } from "./support.js";

scenario("a bad file or value gets the command's message, and the battle is not lost", async (viewer) => {
  await viewer.open(FIELD);
  await viewer.pass(10);
  const before = await viewer.request("status");
  viewer.write("bad.toml", FIELD.replace("radius = 60", "radius = -4"));
  await viewer.choose("Open…", "bad.toml");
  const message = await viewer.page.locator(".toast.error span").innerText();
  assert.throws(() => viewer.run("run", "bad.toml"), { stderr: `error: ${message}\n` });

  await viewer.select(AROUND_RED, 9);
  await viewer.tab("Tune");
  const radius = viewer.page.locator('[id="setting.radius"]');
  await radius.fill("-4");
  await radius.press("Enter");
  const fault = await viewer.expect('.setting:has([id="setting.radius"]) .fault', /-4/);
  assert(message.endsWith(fault), fault);
  assert.deepEqual(await viewer.request("status"), before);
});

scenario("names from a scene stay text", async (viewer) => {
  const name = "<i id=markup>red</i> & co";
  await viewer.open(FIELD);
  viewer.write("a&amp;b.toml", FIELD.replace('"red"', `"${name}"`));
  await viewer.choose("Open…", "a&amp;b.toml");
  await viewer.expect("#title", /^a&amp;b\.toml$/);
  await viewer.press(new RegExp(name));
  await viewer.tab("Inspect");
  await viewer.expect("#inspect h2", new RegExp(`^Agent 0 of ${name}$`));
  viewer.write("bad.toml", `${FIELD}[[commands]]\ndo = "stop"\ngroup = "${name}"`);
  await viewer.choose("Open…", "bad.toml");
  await viewer.expect("#toasts", new RegExp(name));
  assert.equal(await viewer.page.locator("#markup").count(), 0);
});

scenario("it says when the server has gone, and comes back with it", async (viewer) => {
  await viewer.open(FIELD);
  await viewer.stopServer();
  await viewer.page.getByRole("heading", { name: "The server has gone" }).waitFor();
  viewer.write("next.toml", FIELD);
  await viewer.serve("next.toml", "--port", new URL(viewer.address).port);
  await viewer.expect("#title", /^next\.toml$/);
  await viewer.page.locator("#gone").waitFor({ state: "hidden" });
});

scenario("a tab that draws nothing is sent nothing, and the battle goes on", async (viewer) => {
  let frames = 0;
  viewer.page.on("websocket", (socket) => socket.on("framereceived", () => frames++));
  await viewer.open(FIELD);
  // This is what a browser does to a hidden tab.
  await viewer.page.evaluate(`new Promise((done) => {
    const original = requestAnimationFrame;
    window.requestAnimationFrame = (turn) => {
      window.reveal = () => (window.requestAnimationFrame = original)(turn);
      done();
    };
  })`);
  const before = frames;
  await viewer.request({ seek: 5000 });
  await eventually(async () => assert.equal((await viewer.request("status")).tick, 5000));
  assert(frames <= before + 2, `${frames - before} frames`);
  await viewer.page.evaluate("reveal()");
  await viewer.expect("#tick", /^5000$/);
});
