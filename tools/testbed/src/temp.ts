import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A new empty folder. It is removed when its test file or its process ends, unless KEEP_TEST_DIRS is set. */
export function tempDir(name = "dir"): string {
  // A test runner's workers are killed, so the runner gives a folder that it removes itself.
  if (!process.env.TESTBED_TMP) {
    const root = (process.env.TESTBED_TMP = mkdtempSync(join(realpathSync(tmpdir()), "testbed-")));
    if (!process.env.KEEP_TEST_DIRS) process.once("exit", () => rmSync(root, { recursive: true, force: true }));
  }
  return mkdtempSync(join(process.env.TESTBED_TMP, `${name}-`));
}
