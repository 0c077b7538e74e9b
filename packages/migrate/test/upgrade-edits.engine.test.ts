import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tempDir } from "@iac-interop/testbed";
import { expect, test } from "vitest";
import { upgrade } from "../src/index.ts";
import { editsFor } from "../src/targets/pulumi/maintain/edits.ts";

test.each(["returned", "app-terraform"])(
  "upgrade renews the switch in %s, which 0.1.0 moved to Terraform",
  async (name) => {
    const dir = tempDir("old");
    cpSync(
      fileURLToPath(new URL(`../../../tools/conformance/test/fixtures/releases/0.1.0/${name}`, import.meta.url)),
      dir,
      { recursive: true },
    );
    const read = (file) => readFileSync(join(dir, file), "utf8");
    const manifest = read("migration.json");
    await upgrade({ dir });
    expect(read("MIGRATION.md")).toMatch(/iac-interop retire \.[^]*iac-interop rollback \./);
    expect(read("MIGRATION.md")).not.toMatch(/state (rm|push|pull)|stack (rm|import)/);
    expect(read("migration.json")).toBe(manifest);
  },
);

test("upgrade lists what an earlier release wrote and the host cannot mend, and nothing that this one writes", () => {
  const dir = tempDir("edits");
  symlinkSync(fileURLToPath(new URL("../../../node_modules", import.meta.url)), join(dir, "node_modules"), "junction");
  writeFileSync(join(dir, "package.json"), '{ "type": "module" }');
  writeFileSync(join(dir, "tsconfig.json"), '{ "compilerOptions": { "strict": true, "module": "nodenext" } }');
  const lines = [
    'import * as pulumi from "@pulumi/pulumi";',
    'import { tf } from "@iac-interop/pulumi-tf-host/tf";',
    "declare const [size, db]: [number, pulumi.CustomResource];",
    'tf.assert(size > 0 && tf.startswith("a", "a"), "plain");',
    'tf.assert(tf.startswith(db.id, "a"), "late");',
    'export const guard = tf.guard(tf.startswith(db.id, "a"), "used");',
    "export const old = { replacementTrigger: tf.output([db.id]) };",
    "export const now = { replacementTrigger: tf.changeOf(db) };",
    "export const name = pulumi.interpolate`${db.id}-x`;",
    'tf.localExec(["a"], () => ({ command: pulumi.interpolate`echo ${db.id}` }));',
  ];
  writeFileSync(join(dir, "index.ts"), lines.join("\n"));
  expect(editsFor(dir)).toEqual([
    { file: "index.ts", line: 5, advice: expect.stringContaining("dependsOn") },
    { file: "index.ts", line: 7, advice: expect.stringContaining("tf.changeOf") },
    { file: "index.ts", line: 9, advice: expect.stringContaining("tf.interpolate") },
  ]);
});
