import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** One folder for a whole test run. It has each test file's own folder, and what the files share. */
export default function setup() {
  const root = (process.env.TESTBED_RUN = mkdtempSync(join(realpathSync(tmpdir()), "tests-")));
  return () => process.env.KEEP_TEST_DIRS || rmSync(root, { recursive: true, force: true });
}
