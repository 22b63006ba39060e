// Loads the game that lies beside the page, and starts it.

import { prepareCanvas } from "./canvas.js";
import { showProgress, showTitle, uncover } from "./cover.js";
import { byId, wordsOf } from "./dom.js";
import { downloadGame, downloadModuleAndMods, downloadScript, downloadText } from "./download.js";
import { Player } from "./player.js";
import { readQuery } from "./query.js";
import { playSound } from "./sound.js";
import { Shelf } from "./storage.js";
import { checkSupport } from "./support.js";
import { addTouchControls, showTouchControls } from "./touch.js";

/** @import { Game, Tools, ZippedMod } from "./types.js" */

const player = new Player();
const canvas = byId("teacup");

async function play() {
  showProgress("Loading…");
  const { slow } = checkSupport();
  const { input, ticks, level } = readQuery(location.href);
  const game = await downloadGame();
  showTitle(game.title);

  const [module, mods] = downloadModuleAndMods(game.listing, (share) => showProgress("Loading…", share));
  const [teacup, tools, inputText] = await Promise.all([
    module,
    mods.then((mods) => openTools(game, mods)),
    input && downloadText(input),
  ]);
  showProgress("Starting…");

  const saves = new Shelf("saves", game, tools.link);
  const host = {
    read: saves.read.bind(saves),
    write: saves.write.bind(saves),
    ready,
    playing: showTouchControls,
    problems: tools.problems,
    edited: tools.edited,
    open: tools.open,
  };
  const options = { description: game.description, tools: game.listing.tools, input: inputText, ticks, level, slow };
  prepareCanvas();
  watchPage();
  player.start(teacup, tools.mods, host, options);
  addTouchControls(player);
  playSound(player);
}

/**
 * @param {Game} game
 * @param {ZippedMod[]} mods
 * @returns {Promise<Tools>}
 */
async function openTools(game, mods) {
  if (!game.listing.tools) return { mods, link: null, problems() {}, edited() {}, open() {} };
  /** @type {typeof import("../tools/main.js")} */
  const script = await downloadScript("tools.js");
  return script.openTools(game, mods, player);
}

function ready() {
  uncover();
  // In a frame, or beside an editor that is in use, the game must not take the keys unasked.
  if (document.hasFocus() && document.activeElement === document.body) canvas.focus();
}

function watchPage() {
  addEventListener("pagehide", () => player.leave());
  document.addEventListener("visibilitychange", () => document.hidden && player.leave());
  addEventListener("error", ({ error }) => {
    const isFromModule = error instanceof WebAssembly.RuntimeError || /teacup_bg|wasm-function/.test(error?.stack);
    if (isFromModule) player.stop(`The game has stopped: ${error.message}`);
  });
  canvas.addEventListener("webglcontextlost", () => {
    player.leave();
    player.stop("The browser has taken away the game's graphics, as it does when memory is short.");
  });
}

play().catch((error) => player.stop(wordsOf(error)));
