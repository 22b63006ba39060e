// What lasts in the browser. All the pages of a host share one store, so each key says whose it is.

/** @import { Game } from "./types.js" */

const PREFIX = "teacup:";
const LINK_SAVES = `${PREFIX}["link saves"`;
/** Browsers allow about five million characters. What links' code saves must leave room for the visitor's own. */
const MOST_FOR_LINKS = 1_500_000;

/** One game's saves, or its edits. */
export class Shelf {
  #prefixes;

  /**
   * @param {"saves" | "edits"} kind
   * @param {Game} game
   * @param {string | null} link The shared link that is played. It sees nothing of the visitor's own.
   */
  constructor(kind, game, link) {
    const folder = new URL(".", location.href).pathname;
    // An id follows a game to another folder. A bare name does not, since another game may have it.
    const owners = game.ids.map((id) => (id === game.listing.bare_name ? [id, folder] : [id]));
    const scopes = owners.map((owner) => (link === null ? [kind, owner] : [`link ${kind}`, owner, link]));
    this.#prefixes = scopes.map((scope) => PREFIX + JSON.stringify(scope));
  }

  /**
   * What has not been written under the game's id is read under its former ones.
   * @param {string} name
   */
  read(name) {
    try {
      return this.#prefixes.map((prefix) => localStorage.getItem(prefix + name)).find((text) => text !== null) ?? null;
    } catch {
      // A store that is refused holds nothing. The refusal is told at the first write.
      return null;
    }
  }

  /** Every name that `read` has a text for. */
  names() {
    try {
      return [...new Set(Object.keys(localStorage).flatMap((key) => this.#nameOf(key) ?? []))];
    } catch {
      return [];
    }
  }

  /**
   * Throws if the text cannot be kept. The old one then stays.
   * @param {string} name
   * @param {string} text
   */
  write(name, text) {
    const key = this.#prefixes[0] + name;
    if (key.startsWith(LINK_SAVES) && explained(() => usedByLinks(key)) + key.length + text.length > MOST_FOR_LINKS) {
      throw new Error("the room for the saves of shared links is full");
    }
    explained(() => localStorage.setItem(key, text));
  }

  /** @param {string} name */
  remove(name) {
    explained(() => this.#prefixes.forEach((prefix) => localStorage.removeItem(prefix + name)));
  }

  /** @param {(name: string) => void} listener Is told what another tab writes or removes. */
  onChange(listener) {
    addEventListener("storage", ({ key }) => {
      const name = this.#nameOf(key ?? "");
      if (name !== undefined) listener(name);
    });
  }

  /** @param {string} key */
  #nameOf(key) {
    const prefix = this.#prefixes.find((prefix) => key.startsWith(prefix));
    return prefix && key.slice(prefix.length);
  }
}

/** @param {string} replaced A key that is not counted. */
function usedByLinks(replaced) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(LINK_SAVES) && key !== replaced);
  return keys.reduce((sum, key) => sum + key.length + (localStorage.getItem(key)?.length ?? 0), 0);
}

/**
 * @template Result
 * @param {() => Result} useStore
 */
function explained(useStore) {
  try {
    return useStore();
  } catch (cause) {
    const isFull = cause instanceof DOMException && cause.name === "QuotaExceededError";
    throw new Error(isFull ? "the browser's store is full" : "the browser lets this page store nothing", { cause });
  }
}
