// Jest has a `require` of its own, which cannot load an ES module. It gets each entry as one CommonJS file.
// Node itself never loads these files, because `module-sync` comes first in package.json.
import { writeFileSync } from "node:fs";
import { build } from "esbuild";

const ENTRIES = ["index", "cdktn"];

await build({
  entryPoints: ENTRIES.map((name) => `dist/${name}.js`),
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  format: "cjs",
  external: ["cdktf", "cdktn", "constructs"],
  banner: { js: '"use strict";\nconst scriptUrl = require("node:url").pathToFileURL(__filename).href;' },
  define: { "import.meta.url": "scriptUrl" },
});
for (const name of ENTRIES) writeFileSync(`dist/${name}.d.cts`, `export * from "./${name}.js";\n`);
