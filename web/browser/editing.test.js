import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { packLink } from "../tools/link.js";
import { FLOOR, publish, root, teacup, until, visitor } from "./site.js";

const WIDE = { viewport: { width: 720, height: 360 } };
const MAIN = `${FLOOR}platform("block", { size = vec3(30, 12, 1), position = vec3(0, 6, -6), color = "tomato" })\n`;
const game = publish("game", { "main.lua": `${MAIN}print("as published")\n` }, "--tools");

const code = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");

async function rewrite(page, text) {
  await page.focus(".cm-content");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

test("a change is a save, with completion and errors at their lines, and it outlasts the page", async (t) => {
  const you = await visitor(t, WIDE);
  const { page } = you;
  await you.play(game);
  await you.hear(/as published/);
  await rewrite(page, `${MAIN}error("<b>bold</b>")`);
  await page.waitForSelector("#problems button");
  assert.match(await page.textContent("#problems"), /<b>bold<\/b>/);
  assert.equal((await page.locator(".cm-lintRange-error").allTextContents()).join(""), 'error("<b>bold</b>")');
  await you.screenshot("error");

  await rewrite(page, `${MAIN}world`);
  await page.keyboard.type(".bur");
  await page.waitForSelector(".cm-completionInfo");
  await you.screenshot("completion");
  await page.keyboard.press("Tab");
  assert.equal(await code(page), `${MAIN}world.burst`);

  await page.click("text=New");
  await page.keyboard.insertText("lib/word.lua");
  await page.keyboard.press("Enter");
  await page.keyboard.insertText('return "as edited"');
  await page.selectOption("#files", "hop/main.lua");
  await rewrite(page, `${MAIN}print((require("lib/word")))`);
  await you.hear(/as edited/);
  await page.waitForSelector("#problems button", { state: "detached" });

  await you.play(game);
  await you.hear(/as edited/);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("text=Zip")]);
  await download.saveAs(join(root, download.suggestedFilename()));
  assert.match(teacup("sim", "hop.zip", "--ticks", "1"), /as edited/);
  await page.click("text=Revert");
  await you.hear(/as published/);
});

test("a shared link plays its own code, and leaves the visitor's edits and saves alone", async (t) => {
  const saving = (name) => `${FLOOR}print("${name} after " .. tostring(world.saved.by)) world.saved.by = "${name}"`;
  const you = await visitor(t, WIDE);
  const { page } = you;
  await you.play(game);
  await rewrite(page, saving("sharer"));
  await page.click("text=Share");
  const link = await page.inputValue("dialog input");
  await you.screenshot("share");
  await page.click("text=Close");
  await rewrite(page, saving("visitor"));
  await you.hear(/visitor after/);

  await you.play(link);
  await you.hear(/sharer after nil/);
  await you.screenshot("link");
  await rewrite(page, saving("remixer"));
  await you.hear(/remixer after sharer/);
  await page.click("text=Open your own copy");
  await you.hear(/visitor after visitor/);
  assert.equal(await code(page), saving("visitor"));

  await you.go(link.slice(0, -9));
  assert.match(await you.refusal(), /cut short/);
});

test("a link's runaway or greedy code stops that mod, and the page can still mend it", async (t) => {
  const you = await visitor(t, WIDE);
  const greedy = "local all = {} for i = 1, 1e9 do all[i] = string.rep('x', 1e6 + i) end";
  await you.play(game + packLink([{ mod: "hop", path: "main.lua", text: greedy }]));
  await you.page.waitForSelector("#problems button:has-text('memory')");
  await rewrite(you.page, "while true do end");
  await you.page.waitForSelector("#problems button:has-text('never ends')");
  await rewrite(you.page, `${FLOOR}print("mended")`);
  await you.hear(/mended/);
});

test("editing by hand changes the text in the editor", async (t) => {
  const you = await visitor(t, WIDE);
  const { page } = you;
  await you.play(game);
  await page.click("text=Arrange");
  await you.frames(10);
  await page.mouse.click(150, 130);
  await you.frames(10);
  await you.screenshot("by-hand");
  await page.keyboard.press("Delete");
  await until(async () => !(await code(page)).includes("block"));
  assert.match(await page.textContent("#files"), /• main.lua/);
});

test("the tools fit a phone's screen", async (t) => {
  const you = await visitor(t, { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
  const { page } = you;
  await you.play(game);
  for (const button of await page.locator("#tools .bar > *, #touch > *").all()) {
    const { x, y, width, height } = await button.boundingBox();
    assert.ok(x >= 0 && x + width <= 360 && y + height <= 640 && height >= 32, await button.textContent());
  }
  await rewrite(page, `${MAIN}print("by phone")`);
  await you.hear(/by phone/);
  await you.screenshot("phone");
  await page.tap("text=Hide code");
  assert.ok((await page.locator("#teacup").boundingBox()).height > 560);
  await you.screenshot("phone-game");
});
