import { execa } from "execa";
import type { Run } from "../../model/ports.ts";
import { refusal } from "../../text/diagnostics.ts";

/** Runs npm, and gives its stdout. */
export async function npm(run: Run, args: readonly string[], cwd?: string, withWorkspaces = false): Promise<string> {
  // Under `npx` or `npm run`, these would point npm at the caller's project.
  const env = Object.fromEntries(
    Object.entries(run.env).filter(
      ([name]) => !/^npm_config_(workspaces?|local_prefix|global|omit|package|call)$/i.test(name),
    ),
  );
  const options = {
    ...(cwd && { cwd }),
    env,
    extendEnv: false,
    stdin: "ignore",
    reject: false,
    cancelSignal: run.signal,
    killSignal: "SIGKILL",
  } as const;
  const { failed, code, stdout, stderr } = await run.engine(
    execa("npm", [...(withWorkspaces ? [] : ["--workspaces=false"]), "--loglevel=error", ...args], options).then(
      (result) => result,
    ),
  );
  run.signal.throwIfAborted();
  if (code === "ENOENT")
    throw refusal("npm-failed", "`npm` is not on PATH, and the new project needs it.", "Install it, and try again.");
  if (failed)
    throw refusal(
      "npm-failed",
      `\`npm ${args[0]}\` failed${cwd ? " in the new project" : ""}:\n${stderr}`,
      "Check that npm can reach its registry, and try again.",
    );
  return stdout;
}
