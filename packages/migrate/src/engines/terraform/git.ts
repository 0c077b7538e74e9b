import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";
import { isWithin } from "../../run/files.ts";

/** Which of these files git ignores, by the rules of the repository around `dir`, or else by the `.gitignore` files in `dir`. */
export function ignoredAmong(dir: string, files: readonly string[]): Set<string> {
  if (files.length === 0) return new Set();
  const git = (args: string[], input = "") =>
    execaSync("git", args, { cwd: dir, input, reject: false, stripFinalNewline: true });
  const found = git(["rev-parse", "--show-toplevel"]);
  const top = realpathSync(found.failed ? dir : found.stdout);
  const inside = new Map(
    files.map((file) => [realpathSync(file), file] as const).filter(([real]) => isWithin(real, top)),
  );
  const scratch = found.failed ? mkdtempSync(join(tmpdir(), "iac-interop-git-")) : undefined;
  try {
    if (scratch) git(["init", "--bare", "--quiet", scratch]);
    const place = scratch ? [`--git-dir=${scratch}`, `--work-tree=${top}`] : [];
    // A path in a submodule fails the whole call, so then each is asked for by itself.
    const ask = (paths: string[]): string[] => {
      const { exitCode, stdout = "" } = git([...place, "check-ignore", "--stdin", "-z"], paths.join("\0"));
      return exitCode === 128 && paths.length > 1 ? paths.flatMap((path) => ask([path])) : stdout.split("\0");
    };
    return new Set(ask([...inside.keys()]).flatMap((real) => inside.get(real) ?? []));
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}
