import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FLOOR, publish, root, site, visitor, write } from "./site.js";

const COUNTER = `${FLOOR}
  world.saved.runs = (world.saved.runs or 0) + 1
  print("run " .. world.saved.runs)
  on("tick", function() if world.time > 1 then print("going on") end end)`;

async function runOf(you, address) {
  await you.play(address);
  return Number((await you.hear(/run (\d+)/))[1]);
}

test("two games of one name keep their own saves, and an id takes them along to another folder", async (t) => {
  const you = await visitor(t);
  const [first, second] = ["first", "second"].map((folder) => publish(folder, { "main.lua": COUNTER }));
  assert.deepEqual([await runOf(you, first), await runOf(you, second)], [1, 1]);
  rmSync(join(root, "first"), { recursive: true });
  const withId = { "main.lua": COUNTER, "mod.toml": 'id = "5f1c"' };
  assert.equal(await runOf(you, publish("first", withId)), 2);
  assert.equal(await runOf(you, publish("moved", withId)), 3);
});

test("the game goes on when the store is full", async (t) => {
  const you = await visitor(t);
  write("empty.html", "");
  await you.go(`${site}/empty.html`);
  await you.page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(size, "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await you.play(publish("full", { "main.lua": COUNTER }));
  await you.hear(/store is full/);
  await you.hear(/going on/);
  await you.screenshot("full-store");
});

test("the game goes on in a sandboxed frame, which has no store", async (t) => {
  const game = publish("public/game", { "main.lua": COUNTER });
  write("sandbox.html", `<iframe src="${game}" sandbox="allow-scripts" width="360" height="260"></iframe>`);
  const you = await visitor(t);
  await you.go(`${site}/sandbox.html`);
  await you.hear(/store nothing/);
  await you.hear(/going on/);
  await you.screenshot("sandbox");
});
