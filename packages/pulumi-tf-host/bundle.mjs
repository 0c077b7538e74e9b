// Joins the plugin's modules, and those of our packages below it, into one script. Pulumi waits for the plugin in each
// command, and finding and linking 150 modules would be most of that wait. Other people's packages stay outside it.
import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["dist/plugin/main.js"],
  outfile: "dist/plugin.cjs",
  bundle: true,
  platform: "node",
  // Node parses a CommonJS package, such as Pulumi's messages, twice more if a module imports it.
  format: "cjs",
  banner: { js: '"use strict";\nconst scriptUrl = require("node:url").pathToFileURL(__filename).href;' },
  define: { "import.meta.url": "scriptUrl" },
  metafile: true,
  plugins: [
    {
      name: "only ours",
      setup: ({ onResolve }) =>
        onResolve({ filter: /^[^.]/ }, ({ path, kind }) =>
          kind === "entry-point" || path.startsWith("@iac-interop/")
            ? undefined
            : { external: true, sideEffects: false },
        ),
    },
  ],
});

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const unlisted = metafile.outputs["dist/plugin.cjs"].imports
  .filter(({ path }) => !isBuiltin(path))
  .map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)[0])
  .filter((name) => !(name in dependencies || name in peerDependencies));
if (unlisted.length > 0)
  throw new Error(`The plugin loads ${[...new Set(unlisted)].join(", ")}. Add each to this package's dependencies.`);
