import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { readDefinitions } from "../build/definitions.js";
import { suggest } from "../tools/completion.js";

const definitions = readDefinitions(fileURLToPath(new URL("../../docs/definitions", import.meta.url)));
const options = (code) => suggest(definitions, code, code.length, false)?.options ?? [];
const MOTION = 'local m = require("base:motion")\n';

for (const [code, offered, leftOut] of [
  ["pla", "platform", "cast"],
  ["local height = 3\nprint(hei", "height", "hei"],
  ["world.", "cast", "platform"],
  ["player:", "launch", "position"],
  ["player.position.", "x", "position"],
  ["player.ground:", "to_world", "launch_pad"],
  ["math.", "clamp", "platform"],
  ["math.s", "sin", "platform"],
  ['platform("a}", { -- (\n  size = vec3(1, 1, 1), co', "conveyor", "world"],
  ['platform("a", { size = ve', "vec3", "conveyor"],
  ['platform("a", { update = function(self) print(1, wo', "world", "conveyor"],
  ['prop("a", { update = function(self) self:', "impulse", "to_world"],
  ['local lift = platform("a")\nlift:', "to_world", "impulse"],
  ["local hit = world.cast(a, b)\nhit.", "normal", "cast"],
  ['require("base:', "motion", "platform"],
  [`${MOTION}m.`, "wave", "cast"],
  [`${MOTION}platform({ position = m.wave({ am`, "amplitude", "conveyor"],
]) {
  test(`after ${JSON.stringify(code)} comes ${offered}`, () => {
    const labels = options(code).map(({ label }) => label);
    assert.ok(labels.includes(offered) && !labels.includes(leftOut), labels.join(" "));
  });
}

test("nothing is offered in a comment, a string or a number, or for what is unknown", () => {
  const places = ["-- pla", "--[[\npla", 'print("pla', "x = 1e", "x = 1.", "a = b b = a a.", "constructor.", "x = "];
  for (const code of places) assert.deepEqual(options(code), [], code);
});

test("a suggestion has the words of its definition", () => {
  const cast = options("world.").find(({ label }) => label === "cast");
  assert.equal(cast.detail, "(from, to, ignore)");
  assert.match(cast.info, /^The first solid/);
  const angle = options("vector.").find(({ label }) => label === "angle");
  assert.deepEqual([angle.detail, angle.info], ["function", "In radians."]);
});
