import { join } from "node:path";
import { execa } from "execa";
import { quietEnv } from "./layout.js";

/** Fewer garbage collections make Go's compiler faster, and without cgo it needs no C compiler. */
const env = { ...quietEnv, GOGC: "400", CGO_ENABLED: "0" };

export async function run(command: string, args: readonly string[], cwd?: string): Promise<void> {
  const result = await execa(command, args, { cwd, env, all: true, reject: false });
  if (result.failed) throw new Error(`${command} ${args.join(" ")} failed:\n${result.all || result.shortMessage}`);
}

/** Builds `bin/NAME` without debug information. Every build has the same flags, and so reuses what another compiled. */
export function goBuild(dir: string, command: string, name: string, version?: string): Promise<void> {
  const flags = ["-mod=mod", "-gcflags=all=-dwarf=false", "-ldflags", `-s -w${version ? ` -X ${version}` : ""}`];
  return run("go", ["build", ...flags, "-o", join("bin", name), command], dir);
}
