import { createRequire } from "node:module";
import { join } from "node:path";
import { execa } from "execa";
import type { Run } from "../../model/ports.ts";

/** The errors that the project's own `tsc` reports, each with its file and line. The program runs without that check. */
export async function typeErrors(run: Run, dir: string): Promise<string[]> {
  let tsc: string;
  try {
    tsc = createRequire(join(dir, "package.json")).resolve("typescript/bin/tsc");
  } catch {
    return ["The project has no TypeScript compiler. Run `npm install --include=dev` in it."];
  }
  const options = { cwd: dir, env: run.env, extendEnv: false, reject: false, cancelSignal: run.signal, all: true };
  const checking = execa(process.execPath, [tsc, "--noEmit", "--pretty", "false"], options);
  const { failed, all = "" } = await run.engine(checking.then((result) => result));
  if (!failed) return [];
  // The lines that explain an error are indented.
  const errors = all.split(/\r?\n/).filter((line) => /^\S/.test(line));
  return errors.length > 0 ? errors : ["tsc failed, and printed nothing."];
}
