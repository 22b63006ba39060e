// Reads the LuaLS definitions in docs/definitions, for the editor's completion.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** @import { Definitions, Member } from "../tools/completion.js" */

/** The definitions leave out what LuaLS knows by itself. */
const LUA = {
  _G: "assert error getmetatable ipairs next pairs pcall print require select setmetatable tonumber tostring type unpack",
  mathlib: "abs acos asin atan atan2 ceil cos deg exp floor huge log max min pi rad random sin sqrt tan",
  stringlib: "byte char find format gmatch gsub len lower match rep reverse sub upper",
  tablelib: "concat insert move pack remove sort unpack",
};

/**
 * @param {string} folder
 * @returns {Definitions}
 */
export function readDefinitions(folder) {
  const reader = new Reader();
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".lua"));
  for (const file of files.sort()) {
    for (const block of readFileSync(join(folder, file), "utf8").split(/(?:\r?\n){2,}/)) reader.read(block);
  }
  for (const [owner, names] of Object.entries(LUA)) {
    for (const name of names.split(" ")) {
      reader.add(owner, { name, kind: ["pi", "huge"].includes(name) ? "property" : "function" });
    }
    if (owner !== "_G") reader.add("_G", { name: owner.replace(/lib$/, ""), type: owner });
  }
  return reader.finish();
}

class Reader {
  /** @type {Definitions} */
  #classes = {};
  /** @type {Map<string, string>} The class of each table that functions are declared in. */
  #tables = new Map();
  /** @type {Map<string, string>} */
  #aliases = new Map();

  /**
   * @param {string} owner
   * @param {Partial<Member> & { name: string }} member
   */
  add(owner, member) {
    // A link of the manual's leads nowhere here, so only its words stay.
    const doc = (member.doc ?? "").replace(/\[([^\]]+)\]\([^)]+\)/g, "$1");
    (this.#classes[owner] ??= []).push({ kind: "property", type: "", detail: "", ...member, doc });
  }

  /** @param {string} block One declaration, with the comments above it. */
  read(block) {
    const lines = block.split(/\r?\n/);
    /** @param {string} tag */
    const tagged = (tag) => lines.flatMap((line) => line.match(`^---@${tag} (.*)`)?.[1] ?? []);
    const doc = lines.flatMap((line) => line.match(/^---([^@].*)/)?.[1] ?? []).join(" ");
    const className = tagged("class")[0]?.replace("(exact) ", "");

    for (const alias of tagged("alias")) this.#aliases.set(...splitType(alias));
    for (const field of tagged("field")) {
      const [name, rest] = splitType(field);
      const [type, doc] = splitType(rest);
      this.add(className, { name: name.replace("?", ""), type, detail: shorten(type), doc });
    }
    const [, local, table] = block.match(/^(local )?(\w+) = \{\}/m) ?? [];
    if (table) this.#tables.set(table, className);
    if (table && !local) this.add("_G", { name: table, type: className ?? "", doc });

    const [, owner, joint, name, parameters] = block.match(/^function (?:(\w+)([.:]))?(\w+)(\(.*\))/m) ?? [];
    if (!name) return;
    const type = splitType(tagged("return")[0] ?? "")[0];
    const takes = this.#classOfTable(splitType(splitType(tagged("param").at(-1) ?? "")[1])[0]);
    const kind = joint === ":" ? "method" : "function";
    this.add(this.#tables.get(owner) ?? "_G", { name, kind, type, detail: parameters, doc, takes });
  }

  /**
   * A table that is written out, as in `{ speed: number }`, becomes a class with that as its name.
   * @param {string} type
   */
  #classOfTable(type) {
    if (!type.startsWith("{")) return type;
    const className = type.replace(/[|?]/g, " ");
    if (className in this.#classes) return className;
    for (const [, name, fieldType] of type.matchAll(/[{,] (\w+)\??: ((?:\(.*?\)|[^,}])+)/g)) {
      this.add(className, { name, detail: shorten(fieldType.trim()) });
    }
    return className;
  }

  /** Keeps of each type only the classes that it may be. */
  finish() {
    /** @type {(type: string) => string[]} */
    const classesOf = (type) =>
      type.split(/[|?]/).flatMap((name) => (name in this.#classes ? name : name ? expand(name) : []));
    /** @param {string} name */
    const expand = (name) => classesOf(this.#aliases.get(name) ?? "");
    for (const member of Object.values(this.#classes).flat()) member.type = classesOf(member.type).join("|");
    return this.#classes;
  }
}

/**
 * Splits at the first space that is outside all brackets, and not before a function's results.
 * @param {string} text
 * @returns {[string, string]}
 */
function splitType(text) {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    if ("({<[".includes(text[at])) depth++;
    if (")}>]".includes(text[at])) depth--;
    if (text[at] === " " && depth === 0 && !":,".includes(text[at - 1])) return [text.slice(0, at), text.slice(at + 1)];
  }
  return [text, ""];
}

/** @param {string} type */
function shorten(type) {
  return type.replace(/\(fun\(.*?\)(: [^)]*)?\)|fun\(.*/g, "function");
}
