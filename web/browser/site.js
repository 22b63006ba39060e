// A static host with exported games on it, and a browser to visit it with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const { CHROMIUM, TEACUP, TEACUP_WEB, SCREENSHOTS } = process.env;
/** Only there so that a broken page fails and does not hang. Nothing is timed. */
const PATIENCE_MS = 240_000;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export const FLOOR = 'platform("floor", { size = vec3(400, 1, 400), position = vec3(0, -0.5, 0) })\n';
export const root = mkdtempSync(join(tmpdir(), "teacup-web-"));

const server = createServer((request, response) => {
  const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname).replace(/\/$/, "/index.html");
  // This folder stands for a host that lets other origins read it, as GitHub Pages does.
  if (path.startsWith("/public/")) response.setHeader("Access-Control-Allow-Origin", "*");
  try {
    const bytes = readFileSync(join(root, path));
    response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
  } catch {
    response.writeHead(404).end();
  }
});
await once(server.listen(0, "127.0.0.1"), "listening");
export const site = `http://127.0.0.1:${server.address().port}`;

const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});

after(async () => {
  await browser.close();
  server.close();
  rmSync(root, { recursive: true });
});

export function write(path, text) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

export function teacup(...words) {
  return execFileSync(TEACUP, words, { cwd: root, encoding: "utf8", stdio: "pipe" });
}

/** Exports a mod called hop to that folder of the site, and gives its address. */
export function publish(folder, files, ...flags) {
  for (const [path, text] of Object.entries(files)) write(`sources/${folder}/hop/${path}`, text);
  teacup("export", `sources/${folder}/hop`, "--web", "-o", folder, "--with", TEACUP_WEB, ...flags);
  return `${site}/${folder}/`;
}

export async function until(isSo, describe = () => String(isSo)) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const found = await isSo();
    if (found) return found;
    assert.ok(Date.now() < deadline, `waited in vain for ${describe()}`);
    await sleep(100);
  }
}

/** A new visitor, with an empty store. The test fails if a script throws, or anything is asked of another site. */
export async function visitor(test, options = {}) {
  const context = await browser.newContext({ viewport: { width: 400, height: 300 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const faults = [];
  const lines = [];
  page.on("console", (message) => lines.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().match(`^(file:|(blob:)?${site}/)`) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });

  const you = {
    page,
    /** Waits for a printed line, and forgets it and all before it. */
    async hear(pattern) {
      const isFound = () => lines.some((line) => pattern.test(line));
      await until(
        () => isFound() || assert.deepEqual(faults, []),
        () => `${pattern} after:\n${lines.slice(-10).join("\n")}`,
      );
      const heard = lines.splice(0, lines.findIndex((line) => pattern.test(line)) + 1);
      return heard.at(-1).match(pattern);
    },
    async go(address) {
      await page.goto("about:blank");
      lines.length = 0;
      await page.goto(address);
    },
    /** Opens a game, and waits for its first frame. */
    async play(address) {
      await you.go(address);
      await you.waitForGame(page);
    },
    async waitForGame(frame) {
      await until(async () => (await frame.isHidden("#cover")) || frame.isVisible("#again"));
      assert.ok(await frame.isHidden("#cover"), await frame.textContent("#status"));
    },
    /** Why the game does not run. */
    async refusal(frame = page) {
      await frame.waitForSelector("#again");
      return frame.textContent("#status");
    },
    frames: (count) =>
      page.evaluate(async (count) => {
        while (count--) await new Promise(requestAnimationFrame);
      }, count),
    async screenshot(name) {
      await you.frames(3);
      await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
    },
  };
  return you;
}
