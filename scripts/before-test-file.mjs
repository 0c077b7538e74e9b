import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect } from "vitest";
import { enginesOf } from "../tools/testbed/src/test-files.js";

// Every run tries the same cases, unless PROPERTY_SEED asks for others.
fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 1) });

const engines = enginesOf(expect.getState().testPath);
process.env.TESTBED_ENGINES = engines.join();

// A program that a unit test starts runs the source, since there may be no build. Other tests' programs run the build.
if (engines.length === 0)
  process.env.NODE_OPTIONS = `--conditions=@iac-interop/source --import ${import.meta.resolve("tsx")}`;

// Files that are deleted soon after they are written have often not reached the disk, and go much faster.
const dir = (process.env.TESTBED_TMP = mkdtempSync(join(process.env.TESTBED_RUN, "file-")));
afterAll(() => process.env.KEEP_TEST_DIRS || rm(dir, { recursive: true, force: true, maxRetries: 3 }));
