import { chmod, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { SOURCE_MAP } from "./define/explain.ts";

export interface BundleOptions {
  /** The module whose default export is the provider. */
  readonly entry: string;
  /** The module and name of the function that serves it. */
  readonly server: { readonly file: string; readonly name: string };
  readonly dir: string;
  readonly executable: string;
}

/**
 * The start of a file that is both a shell script and a Node program. With `#!/usr/bin/env node`, a machine without
 * Node would get only the engine's "Unrecognized remote plugin message". The engines quote the first line of output.
 */
const launcher = (executable: string): string =>
  `#!/bin/sh\n":" //; command -v node >/dev/null && exec node "$0" "$@"; ` +
  `echo "${executable} needs Node.js 20.19 or later, and there is no node on PATH."; exit 127`;
/** For the dependencies of an ES module that are in CommonJS. */
const REQUIRE = 'const require = (await import("node:module")).createRequire(import.meta.url);';

/**
 * The server holds back what the provider prints as it loads, until the next turn of the event loop. A module that may
 * `await` needs longer, so it loads once the server has stdout. That costs time, since it makes esbuild wrap every module.
 */
const SERVING = {
  cjs: (entry: string) => `import provider from ${entry}; serve(provider);`,
  esm: (entry: string) => `serve(import(${entry}).then((loaded) => loaded.default));`,
};

/** Writes an executable script that needs only Node, and gives the executable's path. */
export async function bundleProvider({ entry, server, dir, executable }: BundleOptions): Promise<string> {
  // Named at run time, so that a provider's own bundle does not take it in.
  const bundler = "esbuild";
  const esbuild = (await import(bundler).catch((cause: unknown) => {
    throw new Error("Packaging a provider needs esbuild. Run `npm install --save-dev esbuild`.", { cause });
  })) as typeof import("esbuild");
  const quoted = (file: string): string => JSON.stringify(resolve(file));
  const path = join(dir, executable);
  async function build(format: "cjs" | "esm", outfile: string, preamble: string): Promise<void> {
    await esbuild.build({
      stdin: {
        contents: `import { ${server.name} as serve } from ${quoted(server.file)};\n${SERVING[format](quoted(entry))}`,
        resolveDir: dirname(resolve(entry)),
        sourcefile: "main.js",
      },
      outfile,
      bundle: true,
      platform: "node",
      target: "node20.19",
      format,
      banner: { js: preamble },
      // Less to parse at each start, while stack traces keep their names.
      minifyWhitespace: true,
      minifySyntax: true,
      lineLimit: 200,
      sourcemap: "external",
      sourcesContent: false,
      logLevel: "silent",
      logOverride: { "empty-import-meta": "error" },
    });
    // An error names a source file as its author sees it, and not by a path from this folder.
    const map = JSON.parse(await readFile(`${outfile}.map`, "utf8")) as { sources: string[] };
    // Terraform runs any file whose name starts like a provider's.
    await rm(`${outfile}.map`);
    const sources = map.sources.map((source) => relative(dirname(resolve(entry)), resolve(dir, source)));
    await writeFile(join(dir, SOURCE_MAP), JSON.stringify({ ...map, sources }));
  }
  // CommonJS starts sooner, but has no `import.meta` and no top-level `await`.
  await build("cjs", path, launcher(executable)).catch(async () => {
    await build("esm", join(dir, "provider.mjs"), REQUIRE);
    await writeFile(path, `${launcher(executable)}\nimport("./provider.mjs");\n`);
  });
  // Otherwise the package around this folder would decide how the executable is read.
  await writeFile(join(dir, "package.json"), '{ "type": "commonjs" }\n');
  await chmod(path, 0o755);
  return path;
}
