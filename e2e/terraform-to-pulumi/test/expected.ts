import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readFiles } from "@iac-interop/testbed";
import { expect } from "vitest";

export const expectedDir = (name) => fileURLToPath(new URL(`../expected/${name}`, import.meta.url));

/** Holds a real migration to an example's expected files. Those in `sdks/` lack the providers' descriptions. */
export function expectExpectedProgram(name, out) {
  const expected = Object.entries(readFiles(expectedDir(name))).filter(([path]) => !path.startsWith("sdks/"));
  expect(expected.map(([path]) => path)).toContain("index.ts");
  for (const [path, text] of expected) expect(readFileSync(join(out, path), "utf8"), path).toBe(text);
}
