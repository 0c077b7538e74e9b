// Engines: pulumi, bridge, aws, localstack
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { examples, tempDir, withBridge } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, test } from "vitest";
import { copySite, hclOf } from "./stack.ts";

const root = tempDir("by-hand");
const [source, out] = [join(root, "site"), join(root, "site-terraform")];
const shown = (language) => examples("docs/leave-pulumi.md", language);
let bench, env;
const run = (cwd, program, args, options) => bench.run(cwd, program, args, { ...options, env });

beforeAll(async () => {
  bench = await openWorkbench({ cloud: true });
  env = { ...withBridge(bench.env), PULUMI_BACKEND_URL: `file://${tempDir("backend")}` };
  copySite(source);
  await run(source, "pulumi", ["stack", "init", "dev"]);
  await run(source, "pulumi", ["config", "set", "--secret", "apiKey"], { input: "a-key-from-the-config" });
  await run(source, "pulumi", ["up", "--yes", "--skip-preview"]);
});
afterAll(() => bench?.stop());

test("the manual's commands move a stack on Pulumi's own bridge, and LocalStack sees only reads", async () => {
  const commands = shown("sh")[0]
    .trim()
    .split("\n")
    .map((line) => line.split(" "));
  const said = [];
  const { writes } = await bench.watch(async () => {
    for (const [program, ...args] of commands) said.push(await run(root, program, args));
  });
  expect(writes).toEqual([]);
  expect(said[0]).toMatch(/11 resources/);
  expect(said[1]).toMatch(/Verified\..* 11 resources and 2 outputs/);
  expect(said[2]).toMatch(/No changes/);
  await run(out, "tofu", ["fmt", "-check"]);
});

test("generated names are kept, components are files, and secrets are references or variables", () => {
  const files = readdirSync(out).filter((name) => name.endsWith(".tf"));
  expect(files).toEqual([
    "locals.tf",
    "main.tf",
    "outputs.tf",
    "providers.tf",
    "variables.tf",
    "versions.tf",
    "web.tf",
    "worker.tf",
  ]);
  const text = hclOf(out);
  // Each deployment draws other suffixes.
  const settled = (hcl) => hcl.replace(/(?<=-)[\da-f]{7}"/gi, '0000000"');
  for (const block of shown("hcl")[0]
    .trim()
    .split(/\n\n(?=resource)/))
    expect(settled(text)).toContain(settled(block));
  expect(text).toMatch(/name += "worker-role-[\da-f]{7}"/);
  expect(text).not.toContain("a-key-from-the-config");
  expect(JSON.parse(readFileSync(join(out, "secrets.auto.tfvars.json"), "utf8"))).toEqual({
    api_key: "a-key-from-the-config",
  });
  expect(readFileSync(join(source, "index.js"), "utf8").replace(/^ +/gm, "")).toContain(
    shown("js")[0].split("\n\n")[0],
  );
});
