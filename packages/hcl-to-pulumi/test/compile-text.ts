import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { loadConfiguration, resolveVariables } from "@iac-interop/hcl";
import { tempDir } from "@iac-interop/testbed";
import { compileProgram } from "../src/index.ts";

/** Compiles a configuration that is given as the texts of its files. */
export async function compileText(
  files,
  { providers = new Map(), env = {}, secrets = [], reads = [], plugins = undefined } = {},
) {
  const texts = new Map(
    Object.entries(files)
      .map(([path, text]) => [`/source/${path}`, text])
      .map(([path, text]) => [posix.normalize(path), text]),
  );
  const fs = {
    kind: (path) =>
      texts.has(path)
        ? "file"
        : [...texts.keys()].some((file) => file.startsWith(`${path}/`))
          ? "directory"
          : undefined,
    list: (path) =>
      [...texts.keys()].filter((file) => posix.dirname(file) === path).map((file) => posix.basename(file)),
    read: (path) => Buffer.from(texts.get(path)),
  };
  const configuration = loadConfiguration({ fs, dir: "/source" });
  const variables = resolveVariables(configuration.root, { fs, dir: "/source", env, flags: [] });
  const holdsSecret = (text) => secrets.some((secret) => text.includes(secret));
  return compileProgram({
    configuration,
    providers,
    variables,
    holdsSecret,
    workspace: "default",
    sourceDir: "/source",
    reads,
    plugins,
  });
}

/** A project folder with these files, which finds its dependencies in the checkout. */
export function writeProject(files) {
  const dir = tempDir("program");
  symlinkSync(fileURLToPath(new URL("../../../node_modules", import.meta.url)), join(dir, "node_modules"));
  for (const [path, text] of [["package.json", '{ "type": "module" }'], ...files]) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}
