import assert from "node:assert/strict";
import { test } from "node:test";
import { FLOOR, publish, site, teacup, until, visitor, write } from "./site.js";

const game = publish("game", {
  "main.lua": `${FLOOR}
    platform("mark", { size = vec3(2, 2, 2), position = vec3(4, 1, -8), color = "tomato" })
    local has_walked, has_turned, has_greeted
    on("jump", function() print("jumped") world.play("base:sounds/win.wav") end)
    on("tick", function()
      if not has_greeted and player.ground then has_greeted = true print("standing") end
      if not has_walked and player.position.z < -1 then has_walked = true print("walked") end
      if not has_turned and camera.heading.x > 0.1 then has_turned = true print("turned right") end
    end)`,
});
const withButton = publish("button", {
  "main.lua": `${FLOOR} panel("go", { text = "Press here", anchor = "center", on_click = function() print("pressed") end })`,
});

test("keys and the mouse play, with sound and with no touch controls", async (t) => {
  const you = await visitor(t);
  const { page } = you;
  await page.addInitScript(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      if (this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.01)) console.log("a sound");
      start.call(this, when);
    };
  });
  await you.play(game);
  assert.equal(await page.title(), "hop");
  await you.hear(/standing/);
  await page.keyboard.down("w");
  await you.hear(/walked/);
  await page.keyboard.up("w");
  await page.keyboard.press("Space");
  await you.hear(/jumped/);
  await you.hear(/a sound/);
  await page.mouse.click(200, 150);
  await until(() => page.evaluate(() => document.pointerLockElement?.id === "teacup"));
  assert.ok(await page.isHidden("#touch"));
  await you.screenshot("keys");
  // This is what a browser does with Escape while the pointer is locked.
  await page.evaluate(() => document.exitPointerLock());
  await until(() => page.evaluate(() => document.querySelector("canvas").style.cursor !== "none"));
  await you.screenshot("menu");
});

test("touch walks, looks and jumps, with two fingers at once, and opens the menu", async (t) => {
  const you = await visitor(t, { viewport: { width: 560, height: 300 }, hasTouch: true, isMobile: true });
  const { page } = you;
  await you.play(game);
  await you.hear(/standing/);
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  const stick = await page.locator("#stick").boundingBox();
  const thumb = { id: 0, x: stick.x + stick.width / 2, y: stick.y + 10 };
  await touch("touchStart", thumb);
  await you.hear(/walked/);
  await touch("touchStart", thumb, { id: 1, x: 250, y: 100 });
  for (const x of [300, 350, 400]) await touch("touchMove", thumb, { id: 1, x, y: 100 });
  await you.hear(/turned right/);
  await you.screenshot("touch");
  await touch("touchEnd");
  await page.tap("#jump");
  await you.hear(/jumped/);
  await page.tap("#menu");
  await page.waitForSelector("#stick", { state: "hidden" });
  await you.screenshot("touch-menu");
});

test("a panel takes a click and a tap", async (t) => {
  const you = await visitor(t, { hasTouch: true });
  await you.play(withButton);
  await you.screenshot("panel");
  await you.page.mouse.click(200, 150);
  await you.hear(/pressed/);
  await you.page.touchscreen.tap(200, 150);
  await you.hear(/pressed/);
});

test("a game plays in a frame", async (t) => {
  write("frame.html", `<iframe src="${game}" width="360" height="260" allow="autoplay; fullscreen; gamepad"></iframe>`);
  const you = await visitor(t);
  await you.go(`${site}/frame.html`);
  await you.waitForGame(you.page.frames()[1]);
  await you.hear(/standing/);
  await you.page.mouse.click(200, 150);
  await you.page.keyboard.press("Space");
  await you.hear(/jumped/);
  await you.screenshot("frame");
});

test("an input file plays a level as it does on the desktop", async (t) => {
  const address = publish("levels", {
    "mod.toml": 'levels = ["meadow", "cave"]',
    "main.lua": `${FLOOR} require("levels/" .. world.level)`,
    "levels/meadow.lua": "",
    "levels/cave.lua": `platform("deck", { size = vec3(9, 0.2, 9), rotation = function(t) return vec3(0, 50 * t ^ 1.1, 0) end })
      on("tick", function()
        if world.time >= 1 and not state.has_told then
          state.has_told = true
          print(("at %.9g %.9g end"):format(player.position.x, player.position.z))
        end
      end)`,
  });
  write("levels/keys.jsonl", '{"tick": 5, "source": "w", "value": 1}\n');
  const place = /at \S+ \S+ end/;
  const trace = teacup(
    ..."sim sources/levels/hop --level cave --input levels/keys.jsonl --ticks 70 --brief".split(" "),
  );
  const you = await visitor(t);
  await you.go(`${address}?level=cave&input=keys.jsonl&ticks=70`);
  assert.equal((await you.hear(place))[0], trace.match(place)[0]);
});

test("high quality, which a GPU gets, draws a glow, a light and a model with no error", async (t) => {
  const address = publish("high", {
    "sail.obj": "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n",
    "main.lua": `${FLOOR}
      platform("lamp", { shape = "sphere", position = vec3(2, 1.2, -2), color = "orange", glow = 3, light = { color = "orange" } })
      platform("sail", { shape = "sail.obj", position = vec3(-4, 0, -3), color = "tomato" })`,
  });
  const you = await visitor(t);
  const errors = [];
  you.page.on("console", (line) => /error|GL_INVALID/i.test(line.text()) && errors.push(line.text()));
  await you.page.addInitScript(() => {
    const { getParameter } = WebGL2RenderingContext.prototype;
    const UNMASKED_RENDERER = 0x9246;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      return name === UNMASKED_RENDERER ? "A GPU" : getParameter.call(this, name);
    };
  });
  await you.play(address);
  await you.screenshot("high");
  assert.deepEqual(errors, []);
});
