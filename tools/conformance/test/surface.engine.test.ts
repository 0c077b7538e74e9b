// The public surface, as a user's compiler sees it in the build.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readFiles } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { exportedApi } from "./exported-api.mjs";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const releases = fileURLToPath(new URL("fixtures/releases", import.meta.url));
const now = exportedApi(root);

test.each(readdirSync(releases))("each name that %s promised is there, with its members and their types", (version) => {
  const then = Object.entries(JSON.parse(readFileSync(join(releases, version, "api.json"), "utf8")));
  expect(then.length).toBeGreaterThan(10);
  const gone = then.flatMap(([entry, lines]) =>
    lines.filter((line) => !now[entry]?.includes(line)).map((line) => `${entry} ${line}`),
  );
  expect(gone).toEqual([]);
});

test("a name is public only if the docs show it, or generated code imports it", () => {
  const textsIn = (dir) => Object.values(readFiles(join(root, dir)));
  const readmes = readdirSync(join(root, "packages")).map((name) => join(root, "packages", name, "README.md"));
  const pages = [...textsIn("docs"), ...readmes.map((file) => readFileSync(file, "utf8"))];
  const shown = pages.flatMap((text) => text.match(/```[^]*?```|`[^`\n]+`/g) ?? []);
  const generated = textsIn("packages/hcl-to-pulumi/src").flatMap((text) => text.match(/\bhost\.\w+/g) ?? []);
  const known = new Set([...shown, ...generated].flatMap((code) => code.match(/\w+/g) ?? []));

  // These have Terraform's functions and operators, which the docs show as one family.
  const entries = Object.entries(now).filter(([entry]) => entry !== "@iac-interop/tf-std");
  const names = entries.flatMap(([entry, lines]) => lines.map((line) => [entry, /^(?:type )?(\w+)/.exec(line)[1]]));
  expect([...new Set(names.filter(([, name]) => !known.has(name)).map((each) => each.join(" ")))]).toEqual([]);
});
