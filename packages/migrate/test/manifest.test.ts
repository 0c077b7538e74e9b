import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tempDir } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { manifestText, readManifest } from "../src/record/manifest.ts";

const released = (name) =>
  fileURLToPath(new URL(`../../../tools/conformance/test/fixtures/releases/0.1.0/${name}`, import.meta.url));
const textIn = (name) => readFileSync(join(released(name), "migration.json"), "utf8");

function holding(text) {
  const dir = tempDir();
  writeFileSync(join(dir, "migration.json"), text);
  return dir;
}

test.each([
  ["migrated", "terraform", "pulumi", [{ folder: "", target: { tool: "pulumi", project: "infra", stack: "dev" } }]],
  ["official", "terraform", "pulumi", [{ target: { plugins: { depot: { kind: "official" } } } }]],
  ["app-pulumi", "cdktf", "pulumi", [{ folder: "base" }, { folder: "web", target: { project: "app-web" } }]],
  ["app-terraform", "cdktf", "terraform", [{ folder: "base", target: { plaintext: true } }, { folder: "web" }]],
  ["returned", "pulumi", "terraform", [{ revision: { hash: expect.any(String) }, target: { project: "infra" } }]],
])("format 1 in %s is read whole, and gives what format 2 holds", async (name, from, to, stacks) => {
  const manifest = await readManifest(released(name));
  expect(manifest).toMatchObject({ format: 2, from, to, stacks });
  const old = JSON.parse(textIn(name));
  expect(manifest.diagnostics.map(({ summary }) => summary)).toEqual(old.notes);
  expect(manifest.stacks[0].addresses).toEqual(old.addresses);
  expect(manifest.stacks[0].variables).toEqual((old.stacks?.[0] ?? old.source).variables ?? {});
  expect(await readManifest(holding(manifestText(manifest)))).toEqual(manifest);
});

test("a manifest reads the same with CRLF and a byte-order mark", async () => {
  const saved = `\uFEFF${textIn("migrated").replaceAll("\n", "\r\n")}`;
  expect(await readManifest(holding(saved))).toEqual(await readManifest(released("migrated")));
});

test.each([
  ["{", /damaged: it is not valid JSON/],
  ["null", /damaged: format is missing or wrong/],
  ['{"format":3}', /has format 3, which needs a newer release/],
  ['{"format":1}', /damaged: source.dir is missing or wrong/],
  [textIn("migrated").replace('"serial"', '"cereal"'), /damaged: stacks.0.revision is missing or wrong/],
  [textIn("app-pulumi/web"), /is one stack of an app/],
])("a bad manifest is refused with its fault: %#", (text, message) =>
  expect(readManifest(holding(text))).rejects.toThrow(message),
);
