// Plays what the module mixes. It queues plain buffers, since a worklet needs a page that came by HTTPS.

/** @import { Player } from "./player.js" */

const INTERVAL_MS = 15;
/** How far ahead the queue is filled, in seconds. It grows after a gap, and shrinks slowly. */
const SHORTEST_QUEUE = 0.06;
const LONGEST_QUEUE = 0.3;
/** The module mixes this many frames a second. */
const RATE = 48_000;

/** @param {Player} player */
export function playSound(player) {
  /** @type {Output | null} */
  let output = null;
  // A browser allows sound only after a gesture, and may take that back, as when a phone rings.
  for (const gesture of ["pointerdown", "pointerup", "keydown"]) {
    addEventListener(gesture, () => void (output ??= new Output(player)).context.resume(), { capture: true });
  }

  let last = performance.now();
  setInterval(() => {
    const seconds = Math.min((performance.now() - last) / 1000, LONGEST_QUEUE);
    last = performance.now();
    // A hidden page draws no frames, so its game stands still.
    if (document.hidden) return;
    if (output?.context.state === "running") output.fill();
    // Sounds that cannot be heard must still pass, or all would come at once with the first gesture.
    else player.mix(Math.ceil(seconds * RATE));
  }, INTERVAL_MS);
}

class Output {
  context = new AudioContext({ sampleRate: RATE });
  #player;
  #queueSeconds = SHORTEST_QUEUE;
  /** The frame at which the queue ends. Counting whole frames leaves no seam between two buffers. */
  #end = 0;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
  }

  fill() {
    const { context } = this;
    const now = Math.ceil(context.currentTime * RATE);
    if (this.#end <= now) {
      this.#queueSeconds = Math.min(this.#queueSeconds * 1.5, LONGEST_QUEUE);
      this.#end = now + Math.ceil((RATE * INTERVAL_MS) / 1000);
    } else {
      this.#queueSeconds = Math.max(this.#queueSeconds * 0.9995, SHORTEST_QUEUE);
    }
    const frames = now + Math.round(this.#queueSeconds * RATE) - this.#end;
    const samples = frames > 0 && this.#player.mix(frames);
    if (!samples) return;

    const buffer = context.createBuffer(2, frames, RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let frame = 0; frame < frames; frame++) channel[frame] = samples[2 * frame + side];
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#end / RATE);
    this.#end += frames;
  }
}
