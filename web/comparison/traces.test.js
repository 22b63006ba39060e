import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { inputFile, mod, onDesktop, onWeb } from "./runs.js";

const SCRIPTS = join(import.meta.dirname, "../../scripts");
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

async function compare(context, folder, options) {
  const desktop = onDesktop(folder, options);
  const web = await onWeb(folder, options);
  assert.equal(desktop.positions.length, options.ticks);
  desktop.positions.forEach((position, at) => assert.deepEqual([at + 1, web.positions[at]], [at + 1, position]));
  assert.deepEqual(web.events, desktop.events);
  const [slow, fast] = [web, desktop].map((run) => median(run.tick_ms));
  context.diagnostic(`a tick: ${slow.toFixed(3)} ms against ${fast.toFixed(3)} ms, ${(slow / fast).toFixed(2)} times`);
  return web;
}

for (const name of readdirSync(SCRIPTS)) {
  const folder = join(SCRIPTS, name);
  if (/^addon = true/m.test(readFileSync(join(folder, "mod.toml"), "utf8"))) continue;
  const ofLevels = join(folder, "walkthroughs");
  const files = existsSync(ofLevels) ? readdirSync(ofLevels) : [];
  const plays = files.map((file) => ({ input: join(ofLevels, file), level: basename(file, ".jsonl") }));
  for (const play of [...plays, { input: join(folder, "walkthrough.jsonl") }]) {
    if (!existsSync(play.input)) continue;
    const ticks = JSON.parse(readFileSync(play.input, "utf8").trim().split("\n").at(-1)).tick;
    test(`${name} ${play.level ?? ""} is the same`, (context) => compare(context, folder, { ...play, ticks }));
  }
}

test("maths, loops, props, walkers and a rewind are the same", async (context) => {
  const folder = mod(`
    platform("floor", { size = vec3(60, 1, 60), position = vec3(0, -0.5, 0) })
    platform("wall", { size = vec3(8, 3, 1), position = vec3(10, 1.5, 5) })
    local shapes, things, ticks = { "box", "sphere", "cylinder" }, {}, 0
    for i = 1, 60 do
      local at = vec3(math.random() * 3, i, math.random() * 3 - 8)
      things[prop({ shape = shapes[i % 3 + 1], position = at, rotation = vec3(i, 2 * i, 3 * i) })] = i
    end
    for i = 1, 12 do
      local walker = character({ spawn = vec3(4 + i, 0, 0) })
      walker:walk_to(vec3(17 - i, 0, 10))
      things[walker] = -i
    end
    on("tick", function()
      ticks += 1
      local sum, x = vec3(0, 0, 0), ticks * 0.37
      for thing, i in pairs(things) do sum = sum * 0.5 + thing.position * i end
      print(("%.9g %.9g %.9g"):format(sum.x, sum.y, sum.z))
      for _, name in { "sin", "cos", "tan", "atan", "sinh", "tanh", "exp", "log", "log10", "sqrt", "noise", "round" } do
        print(name, math[name](x))
      end
      print(x ^ 1.7, x % 0.3, math.atan2(x, 2), math.asin(1 / (1 + x)), tonumber(x .. "e3"), bit32.band(x * 1e9, 255))
    end)`);
  const input = inputFile([
    { tick: 5, source: "w", value: 1 },
    { tick: 200, source: "r", value: 1 },
    { tick: 260, source: "r", value: 0 },
    { tick: 270, source: "p", value: 1 },
  ]);
  const { events } = await compare(context, folder, { ticks: 500, input });
  assert.ok(events.length > 2000 && events.every((event) => event.kind !== "error"), JSON.stringify(events[0]));
});

test("10,000 moving platforms are the same", (context) =>
  compare(
    context,
    mod(`for i = 0, 9999 do
      local home = vec3(i % 100 * 4, -0.5, i // 100 * 4)
      platform({ size = vec3(3, 1, 3),
        position = function(t) return home + vec3(0, math.sin(t + i) / 4, 0) end,
        rotation = function(t) return vec3(0, 20 * t, 0) end })
    end`),
    { ticks: 300 },
  ));
