import { createRequire } from "node:module";
import { join } from "node:path";
import { execa } from "execa";
import type { Run } from "../../model/ports.ts";

async function runTsc(run: Run, dir: string, args: readonly string[]): Promise<string[]> {
  let tsc: string;
  try {
    tsc = createRequire(join(dir, "package.json")).resolve("typescript/bin/tsc");
  } catch {
    return ["The project has no TypeScript compiler. Run `npm install --include=dev` in it."];
  }
  const options = { cwd: dir, env: run.env, extendEnv: false, reject: false, cancelSignal: run.signal, all: true };
  const checking = execa(process.execPath, [tsc, ...args, "--noEmit", "--pretty", "false"], options);
  const { failed, all = "" } = await run.engine(checking.then((result) => result));
  if (!failed) return [];
  // The lines that explain an error are indented.
  const errors = all.split(/\r?\n/).filter((line) => /^\S/.test(line));
  return errors.length > 0 ? errors : ["tsc failed, and printed nothing."];
}

/** The errors that the project's own `tsc` reports, each with its file and line. The program runs without that check. */
export const typeErrors = (run: Run, dir: string): Promise<string[]> =>
  run.once(`types ${dir}`, (outer) => runTsc(outer, dir, []));

/** Starts the check of a workspace's projects in one process, which reads the libraries' types once for all. */
export function checkTypesTogether(run: Run, home: string, projects: readonly string[]): void {
  const all = runTsc(run, home, ["--build", "--force", ...projects]);
  // An error in a shared module does not say whose it is. So after any error, each project is checked by itself.
  for (const dir of projects)
    void run.engine(
      run.once(`types ${dir}`, async (outer) => ((await all).length === 0 ? [] : runTsc(outer, dir, []))),
    );
}
