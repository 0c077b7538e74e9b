import { chmod, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";

export interface BundleOptions {
  /** The module whose default export is the provider. */
  readonly entry: string;
  /** The module and name of the function that serves it. */
  readonly server: { readonly file: string; readonly name: string };
  readonly dir: string;
  readonly executable: string;
}

const SHEBANG = "#!/usr/bin/env node";
/** For the dependencies of an ES module that are in CommonJS. */
const REQUIRE = 'const require = (await import("node:module")).createRequire(import.meta.url);';

/** Writes an executable script that needs only Node, and gives the executable's path. */
export async function bundleProvider({ entry, server, dir, executable }: BundleOptions): Promise<string> {
  // Named at run time, so that a provider's own bundle does not take it in.
  const bundler = "esbuild";
  const esbuild = (await import(bundler).catch((cause: unknown) => {
    throw new Error("Packaging a provider needs esbuild. Run `npm install --save-dev esbuild`.", { cause });
  })) as typeof import("esbuild");
  const quoted = (file: string): string => JSON.stringify(resolve(file));
  const path = join(dir, executable);
  const build = (format: "cjs" | "esm", outfile: string, preamble: string): Promise<unknown> =>
    esbuild.build({
      stdin: {
        // The provider loads once the server has stdout, so that it may print while it does.
        contents: `import { ${server.name} as serve } from ${quoted(server.file)};
          serve(import(${quoted(entry)}).then((loaded) => loaded.default));`,
        resolveDir: process.cwd(),
      },
      outfile,
      bundle: true,
      platform: "node",
      target: "node20.19",
      format,
      banner: { js: preamble },
      // Less to parse at each start, while stack traces keep their names.
      minifyWhitespace: true,
      lineLimit: 200,
      logLevel: "silent",
      logOverride: { "empty-import-meta": "error" },
    });
  // CommonJS starts sooner, but has no `import.meta` and no top-level `await`.
  await build("cjs", path, SHEBANG).catch(async () => {
    await build("esm", join(dir, "provider.mjs"), REQUIRE);
    await writeFile(path, `${SHEBANG}\nimport("./provider.mjs");\n`);
  });
  // Otherwise the package around this folder would decide how the executable is read.
  await writeFile(join(dir, "package.json"), '{ "type": "commonjs" }\n');
  await chmod(path, 0o755);
  return path;
}
