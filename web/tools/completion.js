// Suggests names from Teacup's definitions. It reads only a script's surface, since half-written code does not parse.

/**
 * @typedef {object} Member
 * @property {string} name
 * @property {"property" | "function" | "method"} kind
 * @property {string} type A function's is that of its result.
 * @property {string} detail Its type, or a function's parameters.
 * @property {string} doc
 * @property {string} [takes] The class of the table that a function takes.
 *
 * @typedef {Record<string, Member[]>} Definitions The members of each class. Those of `_G` are the globals.
 *
 * @typedef {{ label: string, type: string, detail?: string, info?: string, apply?: string }} Suggestion
 */

const KEYWORDS =
  "and break continue do else elseif end false for function if in local nil not or repeat return then true until while";
const COMMENT_OR_STRING =
  /(?:--)?\[(=*)\[[^]*?(?:\]\1\]|$)|--.*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`(?:\\.|[^`\\\n])*`?/g;
/** How many characters before the cursor are read. */
const REACH = 50_000;
/** How many variables are followed, since `a = b` and `b = a` lead round. */
const MOST_STEPS = 5;

/**
 * @param {Definitions} definitions
 * @param {string} text
 * @param {number} cursor
 * @param {boolean} isAskedFor Whether a key asked for the list, which otherwise waits for a letter.
 * @returns {{ from: number, options: Suggestion[], validFor: RegExp } | null}
 */
export function suggest(definitions, text, cursor, isAskedFor) {
  const source = text.slice(Math.max(0, cursor - REACH), cursor);
  // A letter is added to find out whether the cursor is in a comment or a string.
  const code = `${source}x`.replace(COMMENT_OR_STRING, (quoted) => " ".repeat(quoted.length));
  const word = ending(source, /\w*$/);
  const before = code.slice(0, source.length - word.length);
  const script = new Script(definitions, source, before);
  /** @param {Suggestion[]} options */
  const offer = (options) => (options.length ? { from: cursor - word.length, options, validFor: /^\w*$/ } : null);

  if (!code.endsWith("x")) {
    if (!ending(source, /require\s*\(?["']base:\w*$/)) return null;
    const libraries = Object.keys(definitions).flatMap((name) => name.match(/^base\.(\w+)$/)?.[1] ?? []);
    return offer(libraries.map((label) => ({ label, type: "namespace" })));
  }
  if (/^\d/.test(word)) return null;

  const owner = ending(before, /\w+(?:\.\w+)*[.:]$/);
  if (owner) {
    const members = script.membersOf(script.lookUp(owner.slice(0, -1))?.type);
    return offer(members.filter(({ kind }) => (kind === "method") === owner.endsWith(":")).map(suggestion));
  }
  if (!word && !isAskedFor) return null;

  const fields = /[{,;]$/.test(before.trimEnd()) ? script.membersOf(script.calledWithOpenTable()?.takes) : [];
  if (fields.length) return offer(fields.map((field) => ({ ...suggestion(field), apply: `${field.name} = ` })));

  const globals = definitions._G.map(suggestion);
  const known = new Set(globals.map(({ label }) => label));
  const words = new Set([...KEYWORDS.split(" "), ...(before.match(/(?<![.:\w])[a-z_]\w+/gi) ?? [])]);
  return offer([...globals, ...[...words].filter((it) => !known.has(it)).map((label) => ({ label, type: "text" }))]);
}

/**
 * What a pattern matches at the end of a text. Only a little is searched, since a long word would take quadratic time.
 * @param {string} text
 * @param {RegExp} pattern
 */
function ending(text, pattern) {
  return text.slice(-200).match(pattern)?.[0] ?? "";
}

/**
 * @param {Member} member
 * @returns {Suggestion}
 */
function suggestion({ name, kind, detail, doc }) {
  return { label: name, type: kind, detail, info: doc || undefined };
}

/** The code before the cursor. */
class Script {
  /**
   * @param {Definitions} definitions
   * @param {string} source
   * @param {string} code The source with blanks for its comments and strings.
   */
  constructor(definitions, source, code) {
    this.definitions = definitions;
    this.source = source;
    this.code = code;
  }

  /** @param {string} [type] Such as `Platform|Prop|nil`. */
  membersOf(type = "") {
    const classes = type.split(/[|?]/).filter((name) => Object.hasOwn(this.definitions, name));
    const members = classes.flatMap((name) => this.definitions[name]);
    return [...new Map(members.map((member) => [member.name, member])).values()];
  }

  /**
   * @param {string} path Such as `player.position`.
   * @returns {Partial<Member> | undefined}
   */
  lookUp(path, steps = 0) {
    const [first, ...rest] = path.split(/[.:]/);
    /** @type {Partial<Member> | undefined} */
    let found = this.definitions._G.find(({ name }) => name === first) ?? this.#variable(first, steps);
    for (const part of rest) found = this.membersOf(found?.type).find(({ name }) => name === part);
    return found;
  }

  /**
   * A variable has the type of what it was last given, and `self` that of the thing being declared.
   * @param {string} name
   * @param {number} steps
   */
  #variable(name, steps) {
    if (steps >= MOST_STEPS) return undefined;
    if (name === "self") return { type: this.calledWithOpenTable(steps + 1)?.type };
    const given = [...this.code.matchAll(new RegExp(`(?<![.\\w])${name} *= *([\\w.:]+)`, "g"))].at(-1);
    if (!given) return undefined;
    const library = this.source.slice(given.index).match(/^\w+ *= *require *\(?["']base:(\w+)/)?.[1];
    return { type: library ? `base.${library}` : this.lookUp(given[1], steps + 1)?.type };
  }

  /** The function that is given the table in which the cursor stands. */
  calledWithOpenTable(steps = 0) {
    /** @type {number[]} */
    const open = [];
    for (const { 0: bracket, index } of this.code.matchAll(/[(){}]/g)) {
      if ("({".includes(bracket)) open.push(index);
      else open.pop();
    }
    const [call, table] = open.slice(-2);
    if (this.code[call] !== "(" || this.code[table] !== "{") return undefined;
    const called = ending(this.code.slice(0, call), /\w+(?:[.:]\w+)*$/);
    return called ? this.lookUp(called, steps) : undefined;
  }
}
