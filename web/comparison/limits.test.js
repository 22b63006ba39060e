import assert from "node:assert/strict";
import { test } from "node:test";
import { mod, onDesktop, onWeb } from "./runs.js";

const inTick = (code) => `on("tick", function() ${code} end)`;
const HOSTILE = [
  ["a loop", inTick("while true do end"), /250 ms/],
  ["a loop in pcall", inTick("while true do pcall(function() while true do end end) end"), /250 ms/],
  ["a loop of slow calls", inTick('local s = ("a"):rep(2e7) while true do s:find("b", 1, true) end'), /250 ms/],
  ["a huge string", inTick('local s = ("a"):rep(2 ^ 27)'), /64 MB/],
  ["a growing table", 'local t = {} for i = 1, 1e9 do t[i] = ("a"):rep(1e4) .. i end', /64 MB/],
  ["recursion", inTick("local function f() return 1 + f() end f()"), /stack overflow/],
  ["recursion by sorting", inTick("local function f() table.sort({ 1, 2 }, f) end f()"), /overflow/],
  ["recursion by pcall", inTick("local function f() error(select(2, pcall(f)), 0) end f()"), /overflow/],
  [
    "recursion by coroutines",
    inTick("local function f() error(select(2, coroutine.resume(coroutine.create(f))), 0) end f()"),
    /overflow/,
  ],
  ["a deep pattern", inTick('string.match(("a"):rep(1e5), ("a?"):rep(1e5))'), /complex|250 ms/],
  ["deep brackets", `a = ${"(".repeat(1e5)}1${")".repeat(1e5)}`, /recursion/],
  ["deep tables", `a = ${"{".repeat(990)}${"}".repeat(990)} error("parsed")`, /parsed|registers|recursion/],
  ["deep functions", `${"a = function() ".repeat(300)}${" end".repeat(300)} error("parsed")`, /parsed|recursion/],
  ["a long sum", `b = 1 a = b${" + b".repeat(1e5)}`, /recursion|registers|3 s/],
];

for (const [name, code, complaint] of HOSTILE) {
  test(`${name} stops only its mod`, async () => {
    const { events, positions } = await onWeb(mod(code), { ticks: 5 });
    assert.match(events.find((event) => event.kind === "error")?.text ?? "no error", complaint);
    assert.equal(positions.length, 5);
  });
}

test("errors that pass through the host's own frames leave it whole", async () => {
  const folder = mod(
    `local p = platform("p", { size = vec3(9, 1, 9) })
    local bad = setmetatable({}, { __tostring = function() error("in tostring") end })
    local tries = {
      function() require("broken") end,
      function() p.size = "big" end,
      function() p:copy({ sise = 1 }) end,
      function() table.sort({ 3, 2, 1 }, function() error("in sort") end) end,
      function() string.gsub("a", "a", function() error("in gsub") end) end,
      function() table.foreach({ [p] = 1 }, function() error("in foreach") end) end,
      function() print(bad) end,
      function() math.random(2, 1) end,
    }
    on("tick", function()
      for _, try in tries do print(pcall(try)) end
      p.position += vec3(0.1, 0, 0)
      -- This passes the limit within the run unless garbage is still collected.
      local _ = ("a"):rep(1e6) .. p.position.x
    end)`,
    { "broken.lua": 'error("in a file")' },
  );
  const { events } = await onWeb(folder, { ticks: 200 });
  assert.deepEqual(events, onDesktop(folder, { ticks: 200 }).events);
  assert.ok(events.every((event) => event.kind !== "error"));
});
