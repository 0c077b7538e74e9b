import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { engineEnv, tempDir } from "@iac-interop/testbed";
import { loadConfiguration, nodeFileSystem } from "../src/index.ts";
import type { LoadOptions } from "../src/internal.ts";

export type Files = Record<string, string | Uint8Array>;

export function project(files: Files) {
  const dir = tempDir("hcl");
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

export function load(files: Files, options?: Partial<LoadOptions>) {
  return loadConfiguration({ fs: nodeFileSystem, dir: project(files), ...options });
}

export function tofu(cwd: string, args: string[], env = {}) {
  return execFileSync("tofu", args, { cwd, env: { ...engineEnv(), ...env }, encoding: "utf8", maxBuffer: 1 << 26 });
}

/** The lines of the error that `action` throws. */
export function faults(action: () => unknown) {
  try {
    action();
  } catch (error) {
    return (error as Error).message.split("\n");
  }
  return [];
}
