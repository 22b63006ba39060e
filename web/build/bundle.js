// Writes the page's part of the web player. Usage: node build/bundle.js OUT_DIR

import { build, transformSync } from "esbuild";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { readDefinitions } from "./definitions.js";

const web = fileURLToPath(new URL("..", import.meta.url));
if (process.argv.length !== 3) throw new Error("Usage: node build/bundle.js OUT_DIR");
const out = resolve(process.argv[2]);

/**
 * Writes NAME.js, and the licences of the libraries in it as licenses/NAME.txt.
 * @param {string} name
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(name, options) {
  const { metafile } = await build({
    absWorkingDir: web,
    entryPoints: [`${name}/main.js`],
    outfile: join(out, `${name}.js`),
    bundle: true,
    minify: true,
    // It is older than the module needs, so that a browser that is too old can still say so.
    target: "es2020",
    legalComments: "none",
    ...options,
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs);
  const libraries = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  writeFileSync(join(out, `licenses/${name}.txt`), [...libraries].sort().map(licenseOf).join("\n"));
}

/** @param {string} library Its folder. */
function licenseOf(library) {
  const folder = join(web, library);
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!file) throw new Error(`${name} has no licence file, so it cannot be shipped`);
  return `== ${name} ${version}\n\n${readFileSync(join(folder, file), "utf8")}`;
}

const style = transformSync(readFileSync(join(web, "tools/tools.css")), { loader: "css", minify: true }).code;
const definitions = readDefinitions(join(web, "../docs/definitions"));
mkdirSync(join(out, "licenses"), { recursive: true });
await bundle("page", { format: "iife" });
await bundle("tools", {
  format: "esm",
  define: { DEFINITIONS: JSON.stringify(definitions), TOOLS_STYLE: JSON.stringify(style) },
});
copyFileSync(join(web, "index.html"), join(out, "index.html"));
copyFileSync(join(web, "page/page.css"), join(out, "page.css"));
