// Folders in which to run the manual's examples.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, startLanguageHost, tempDir } from "@iac-interop/testbed";
import { execa } from "execa";
import { afterAll } from "vitest";
import { linkModules } from "./yard.ts";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const bin = tempDir("bin");
symlinkSync(join(root, "packages/migrate/bin/iac-interop.js"), join(bin, "iac-interop"));
const base = engineEnv();
export const host = await startLanguageHost({
  ...base,
  PATH: [bin, base.PATH, join(root, "node_modules/@pulumi/pulumi")].join(delimiter),
  PULUMI_BACKEND_URL: `file://${tempDir("backend")}`,
  IAC_INTEROP_CACHE_DIR: tempDir("cache"),
});
afterAll(() => host.stop());

/** A folder with these files. It gives a function that runs a script there. */
export function folder(files, env = {}) {
  const cwd = tempDir("example");
  linkModules(cwd);
  for (const [name, text] of Object.entries({ "package.json": '{ "type": "module" }', ...files })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text.replaceAll("/path/to", cwd), { mode: 0o755 });
  }
  return async (script) =>
    (await execa("bash", ["-ec", script], { cwd, env: { ...host.env, ...env }, extendEnv: false })).stdout;
}
export const TSX = "node --import tsx";
export const runs = (text, files = {}) => folder({ ...files, "example.ts": text })(`${TSX} example.ts`);
export const pulumiYaml = (name, more = "") =>
  `name: ${name}\nmain: index.ts\nruntime: { name: nodejs, options: { typescript: false, nodeargs: --import tsx } }\n${more}`;
export const UP =
  "pulumi stack init dev >&2; pulumi up --yes --skip-preview >&2; pulumi stack output --json --show-secrets";
