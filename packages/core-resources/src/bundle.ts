import { chmod, mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";

export interface BundleOptions {
  /** The module whose default export is the provider. */
  readonly entry: string;
  /** The module and name of the function that serves it. */
  readonly server: { readonly file: string; readonly name: string };
  readonly dir: string;
  readonly executable: string;
}

/** Writes an executable and one script that needs only Node, and gives the executable's path. */
export async function bundleProvider({ entry, server, dir, executable }: BundleOptions): Promise<string> {
  // Named at run time, so that a provider's own bundle does not take it in.
  const bundler = "esbuild";
  const esbuild = (await import(bundler).catch((cause: unknown) => {
    throw new Error("Packaging a provider needs esbuild. Run `npm install --save-dev esbuild`.", { cause });
  })) as typeof import("esbuild");
  const quoted = (file: string): string => JSON.stringify(resolve(file));
  await mkdir(dir, { recursive: true });
  await esbuild.build({
    stdin: {
      // The provider loads once the server has stdout, so that it may print while it does.
      contents: `import { ${server.name} as serve } from ${quoted(server.file)};
        serve(import(${quoted(entry)}).then((loaded) => loaded.default));`,
      resolveDir: process.cwd(),
    },
    outfile: join(dir, "provider.mjs"),
    bundle: true,
    platform: "node",
    target: "node20.19",
    format: "esm",
    logLevel: "silent",
    // For dependencies in CommonJS.
    banner: {
      js: 'import { createRequire as __requireFrom } from "node:module"; const require = __requireFrom(import.meta.url);',
    },
  });
  const path = join(dir, executable);
  // This line means the same whether the folder around it says that it is CommonJS or not.
  await writeFile(path, '#!/usr/bin/env node\nimport("./provider.mjs");\n');
  await chmod(path, 0o755);
  return path;
}
