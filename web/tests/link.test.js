import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { readQuery } from "../page/query.js";
import { packLink, unpackLink } from "../tools/link.js";

const linkOf = (text) => `#edits=${deflateRawSync(text).toString("base64url")}`;

/** The same numbers below 1 on every run. */
function seeded(seed) {
  return () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
}

test("any text comes back from a link, and a link that is cut short is refused", () => {
  const random = seeded(7);
  const letters = [...'ab \n\t"\\#%<é茶🍵\0'];
  const names = new Set();
  for (let round = 0; round < 100; round++) {
    const text = Array.from({ length: 1 + random() * 8000 }, () => letters[Math.floor(random() * letters.length)]);
    const edits = [{ mod: "möd", path: "a/b.lua", text: text.join("") }];
    const link = packLink(edits);
    assert.equal(new URL(link, "http://localhost").hash, link);
    assert.deepEqual(unpackLink(link).edits, edits);
    assert.throws(() => unpackLink(link.slice(0, 7 + random() * (link.length - 12))), /cut short/);
    names.add(unpackLink(link).name);
  }
  assert.equal(names.size, 100);
});

test("a link unpacks to a bounded size, and none is made that would be refused", () => {
  assert.throws(() => unpackLink(linkOf(Buffer.alloc(50e6, " "))), /more than 4 MB/);
  assert.throws(() => packLink([{ mod: "m", path: "main.lua", text: " ".repeat(4e6) }]), /too large/);
});

test("a link holds only scripts that are inside a mod", () => {
  const paths = [
    "../a.lua",
    "/a.lua",
    "a//b.lua",
    "c:a.lua",
    "a\\b.lua",
    ".a.lua",
    "a.html",
    "__proto__",
    "a\n.lua",
    1,
  ];
  const lists = paths.map((path) => [{ mod: "m", path, text: "" }]);
  for (const edits of [...lists, {}, null, [null], [{ mod: "m", path: "a.lua" }]]) {
    assert.throws(() => unpackLink(linkOf(JSON.stringify(edits))), /other than a mod's scripts/);
  }
  assert.equal(unpackLink("#comments"), null);
});

test("input comes only from the page's own site", () => {
  const read = (query) => readQuery(`http://localhost/game/?${query}`);
  assert.deepEqual(read("input=a.jsonl&ticks=0&level=cave&v=3"), {
    input: "http://localhost/game/a.jsonl",
    ticks: 0,
    level: "cave",
  });
  for (const input of ["//localhost:1/a", "\\\\localhost:1/a", "https://localhost/a", "data:,a", "http://["]) {
    assert.throws(() => read(new URLSearchParams({ input })), /on this site/);
  }
  for (const ticks of ["-1", "1.5", "soon"]) assert.throws(() => read(`ticks=${ticks}`), /whole number/);
});
