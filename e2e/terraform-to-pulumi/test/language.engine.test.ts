// Engines: pulumi
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, test } from "vitest";
import { copyExample, openWorkbench } from "../src/workbench.ts";
import { changed, comparePlans } from "./differential.ts";
import { expectExpectedProgram } from "./expected.ts";

// The corners of the language that need an engine to show their meaning. Each test starts where the last one ended.

const root = tempDir("language");
const [out, log] = [join(root, "migrated"), join(root, "log")];
const env = { TF_VAR_log: log };
let bench, source, report;

const pulumi = (args, options) => bench.run(out, "pulumi", [...args, "--stack", "dev"], options);
const logged = () => readFileSync(log, "utf8").split("\n").filter(Boolean).sort();

beforeAll(async () => {
  bench = await openWorkbench({ cloud: false });
  source = await copyExample("language", root);
  await bench.run(source, "tofu", ["init"]);
  await bench.run(source, "tofu", ["apply", "-auto-approve"], { env });
  expect(logged()).toHaveLength(2);
  writeFileSync(log, "");
  report = JSON.parse(
    await bench.run(root, "iac-interop", ["migrate", source, "--to", "pulumi", "--out", out, "--json"], {
      env,
      reject: false,
    }),
  );
});
afterAll(() => bench?.stop());

test("it migrates, verified, and runs no provisioner", async () => {
  expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(report.verified).toBe(true);
  expect(report.notes).toEqual([expect.stringMatching(/^main\.tf:\d+: This ephemeral resource is now a secret/)]);
  expect(logged()).toEqual([]);
  expect(await pulumi(["stack", "output", "weekday"])).toBe("Thursday");
  expect(await bench.run(out, "npx", ["tsc"], { reject: false })).toBe("");
});

test("the program is the expected one", () => expectExpectedProgram("language", out));

test("a validation stops the program with its own message", async () => {
  expect(await pulumi(["preview", "--config=revision=-3"], { reject: false })).toContain(
    "The revision must be positive, and is -3.",
  );
});

test("the very first update plans what OpenTofu plans, triggers and all", async () => {
  const plans = await comparePlans(bench, { source, out, env, variables: { revision: 2, regions: ["north"] } });
  expect(plans.differences).toEqual([]);
  expect(changed(plans)).toMatchObject({
    "terraform_data.revision": "update",
    'random_pet.server["north"]': "replace",
    'module.workers["north"].random_id.spare': "replace",
    'terraform_data.lease["south"]': "delete",
  });
  expect(plans.actions["terraform_data.frozen"]).toBe("same");
});

test("that update runs each provisioner once, and a check only warns", async () => {
  expect(await pulumi(["up", "--yes", "--skip-preview"])).toContain("A newer revision is unproven.");
  expect(logged()).toEqual([expect.stringMatching(/^made north-2024-\w+-\w+ at 2 with 12$/), "released south"]);
});
