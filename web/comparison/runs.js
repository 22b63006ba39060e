// Runs a mod's folder on the desktop, and in the web player with no canvas.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after } from "node:test";
import { zipSync } from "fflate";

const { TEACUP, TEACUP_WEB } = process.env;
const scratch = mkdtempSync(join(tmpdir(), "teacup-compare-"));
after(() => rmSync(scratch, { recursive: true }));

const glue = readFileSync(join(TEACUP_WEB, "teacup.js"), "base64");
const compiled = await WebAssembly.compile(readFileSync(join(TEACUP_WEB, "teacup_bg.wasm")));
let runs = 0;

/** Writes a mod, and gives its folder. */
export function mod(main, others = {}) {
  const folder = mkdtempSync(join(scratch, "mod"));
  for (const [path, text] of Object.entries({ "main.lua": main, ...others })) writeFileSync(join(folder, path), text);
  return folder;
}

/** Writes an input file, and gives its path. */
export function inputFile(lines) {
  const path = join(mkdtempSync(join(scratch, "input")), "input.jsonl");
  writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  return path;
}

export function onDesktop(folder, { ticks, input, level }) {
  const words = ["sim", folder, "--brief", "--stats", "--ticks", ticks];
  if (input) words.push("--input", input);
  if (level) words.push("--level", level);
  const { stdout } = spawnSync(TEACUP, words, { encoding: "utf8", maxBuffer: 2 ** 30 });
  const lines = stdout.trim().split("\n").map(JSON.parse);
  return {
    positions: lines.slice(1).map((line) => line.player.position),
    tick_ms: lines.slice(1).map((line) => line.stats.tick_ms),
    events: lines.flatMap((line) => line.events),
  };
}

export async function onWeb(folder, { ticks, input, level }) {
  // An address of its own gives each run a fresh instance.
  const teacup = await import(`data:text/javascript;base64,${glue}#${runs++}`);
  teacup.initSync({ module: compiled });
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path))]));
  const zip = `${basename(folder)}.zip`;
  teacup.put_mod(zip, zipSync(files, { level: 0 }));
  const host = { read: () => null, write() {}, failed() {} };
  const description = `format = 1\ntitle = "game"\nid = "game"\nmods = ["${zip}"]`;
  const options = { description, tools: true, ticks, level, input: input && readFileSync(input, "utf8") };
  const run = JSON.parse(teacup.simulate(host, JSON.stringify(options)));
  // The trace rounds in this way, with halves away from zero.
  const rounded = (part) => (Math.sign(part) * Math.round(Math.abs(part) * 1e9)) / 1e9 + 0;
  return { ...run, positions: run.positions.map((position) => position.map(rounded)) };
}
