import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** One folder for the temporary files of a whole test run. */
export default function setup() {
  const root = (process.env.TESTBED_TMP = mkdtempSync(join(realpathSync(tmpdir()), "tests-")));
  return () => process.env.KEEP_TEST_DIRS || rmSync(root, { recursive: true, force: true });
}
