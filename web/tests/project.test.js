import { unzipSync, zipSync } from "fflate";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Project } from "../tools/project.js";

const bytes = (text) => new TextEncoder().encode(text);

function open(files, stored = new Map(), linked = []) {
  const shelf = {
    names: () => [...stored.keys()],
    read: (name) => stored.get(name) ?? null,
    write: (name, text) => stored.set(name, text),
    remove: (name) => stored.delete(name),
  };
  const project = new Project([{ name: "m", file: "1-m.zip", played: true, zip: zipSync(files) }], linked, shelf);
  const [mod] = project.mods;
  const write = (path, text) => project.write({ mod, path }, text);
  return { project, mod, shelf, write, unzipped: () => ({ ...unzipSync(mod.zip({ compressed: true })) }) };
}

test("an edited file keeps its byte-order mark and line endings, and the others keep every byte", () => {
  const other = Uint8Array.of(45, 45, 0xe9, 13, 10, 10);
  for (const mark of ["", "\ufeff"]) {
    for (const ending of ["\n", "\r\n", "\r"]) {
      const { mod, write, unzipped } = open({ "main.lua": bytes(`${mark}a = 1${ending}`), "other.lua": other });
      assert.equal(mod.text("main.lua"), "a = 1\n");
      write("main.lua", "a = 'é'\nb = 2\n");
      assert.deepEqual(unzipped(), { "main.lua": bytes(`${mark}a = 'é'${ending}b = 2${ending}`), "other.lua": other });
    }
  }
});

test("the visitor's edits lie over a link's, and an edit that is taken back is forgotten", () => {
  const files = { "main.lua": bytes("published") };
  const stored = new Map([["gone/main.lua", "of a mod that the game once had"]]);
  const linked = [{ mod: "m", path: "main.lua", text: "linked" }];
  const first = open(files, stored, linked);
  assert.deepEqual(first.project.edits(), linked);
  first.write("main.lua", "published");
  first.write("lib/new.lua", "new");

  const second = open(files, stored, linked);
  assert.deepEqual(second.project.edits(), [{ mod: "m", path: "lib/new.lua", text: "new" }]);
  second.write("main.lua", "linked");
  second.write("lib/new.lua", "");
  assert.deepEqual(second.unzipped(), { "main.lua": bytes("linked") });
  assert.deepEqual([...stored.keys()], ["gone/main.lua"]);
  assert.throws(() => open(files, stored, [{ ...linked[0], mod: "other" }]), /does not have/);
});

test("an edit that cannot be stored is still played, and is noted until it has been", () => {
  const { project, shelf, write, unzipped } = open({ "main.lua": bytes("") });
  shelf.write = () => assert.fail("full");
  write("main.lua", "a");
  assert.deepEqual([unzipped()["main.lua"], [...project.unstored.keys()]], [bytes("a"), ["m/main.lua"]]);
  shelf.write = () => {};
  write("main.lua", "b");
  assert.equal(project.unstored.size, 0);
});
