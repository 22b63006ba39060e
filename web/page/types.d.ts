/** The wasm module, as teacup.js gives it. */
export interface Teacup {
  default(options: { module_or_path: BufferSource }): Promise<unknown>;
  /** Adds a mod before the start. After the start it is a save of that mod. */
  put_mod(fileName: string, zip: Uint8Array): void;
  /** `options` is JSON. It throws a string if the game cannot start. */
  start(host: Host, options: string): void;
  /** Sets "left_stick" (y is up) or "pad_south" (x is 0 or 1), or adds the pixels of a drag to "look". */
  send(source: string, x: number, y: number): void;
  /** The next frames of sound at 48 kHz, left and right in turn. */
  mix(frames: number): Float32Array;
  /** Stores `world.saved` now. */
  leave(): void;
}

/** What the module asks of the page. None of it may call back into the module. */
export interface Host {
  read(name: string): string | null;
  /** Throws if the text cannot be kept. */
  write(name: string, text: string): void;
  ready(): void;
  /** It is not while the menu, the console or editing by hand is open. */
  playing(isPlaying: boolean): void;
  failed(text: string): void;
  /** All current errors, as the JSON of a list of `Problem`. */
  problems(json: string): void;
  /** Editing by hand changed a file, which the game has already. */
  edited(zipName: string, path: string, bytes: Uint8Array): void;
  open(zipName: string, path: string, line: number): void;
}

export interface Problem {
  mod: string | null;
  file: string | null;
  line: number | null;
  text: string;
}

/** game.data/web.json, which `teacup export --web` writes. */
export interface Listing {
  tools: boolean;
  /** The game's name, unless that is its id too. Another game may have the same. */
  bare_name: string | null;
  module_bytes: number;
  mods: { name: string; file: string; bytes: number; played: boolean }[];
}

/** All that is known of a game before its mods are loaded. */
export interface Game {
  /** The text of game.toml. */
  description: string;
  title: string;
  /** Its id, and then its former ids. */
  ids: string[];
  listing: Listing;
}

export interface ZippedMod {
  name: string;
  file: string;
  played: boolean;
  zip: Uint8Array;
}

/** The editing tools, as the rest of the page uses them. */
export interface Tools extends Pick<Host, "problems" | "edited" | "open"> {
  /** The mods, with the edits in them. */
  mods: ZippedMod[];
  /** Names the shared link that is played, if one is. */
  link: string | null;
}
