import assert from "node:assert/strict";
import { rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { FLOOR, publish, root, site, visitor, write } from "./site.js";

const game = publish("game", { "main.lua": FLOOR });

test("the page says why it cannot run", async (t) => {
  const you = await visitor(t);
  const isRefused = async (address, reason) => {
    await you.go(address);
    assert.match(await you.refusal(), reason);
  };
  await isRefused(pathToFileURL(join(root, "game/index.html")).href, /from a file on the disk/);
  await you.screenshot("refusal");
  await isRefused(`${game}?ticks=soon`, /whole number/);
  await isRefused(`${game}?input=none.jsonl`, /Cannot load .*none.jsonl: the host answered 404/);
  await isRefused(`${game}?level=attic`, /attic/);

  write("sandbox.html", `<iframe src="${game}" sandbox="allow-scripts"></iframe>`);
  await you.go(`${site}/sandbox.html`);
  assert.match(await you.refusal(you.page.frames()[1]), /allow-same-origin/);

  truncateSync(join(root, "game/teacup_bg.wasm"), 1000);
  await isRefused(game, /teacup_bg.wasm has 1000 bytes/);
  rmSync(join(root, "game/teacup_bg.wasm"));
  await isRefused(game, /Cannot load teacup_bg.wasm/);

  const title = "<b>Hop</b> & 茶";
  write("game/game.data/game.toml", `\ufeffformat = 1\r\ntitle = "${title}"\rid = "hop"\nmods = ["1-hop.zip"]`);
  await isRefused(game, /Cannot load teacup_bg.wasm/);
  assert.deepEqual([await you.page.title(), await you.page.textContent("#title")], [title, title]);

  await you.page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await isRefused(game, /needs WebGL2/);
  await you.page.addInitScript(() => (WebAssembly.validate = () => false));
  await isRefused(game, /too old/);
});
