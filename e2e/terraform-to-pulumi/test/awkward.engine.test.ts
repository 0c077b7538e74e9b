// Engines: pulumi
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, test } from "vitest";
import { copyExample, openWorkbench } from "../src/workbench.ts";
import { changed, comparePlans } from "./differential.ts";
import { expectExpectedProgram } from "./expected.ts";

const TOKEN = 'a secret with "quotes", ${braces} and a last newline\n';
const env = { TF_VAR_token: TOKEN };
const root = tempDir("awkward");
const out = join(root, "migrated");
let bench, source, report;

beforeAll(async () => {
  bench = await openWorkbench({ cloud: false });
  source = await copyExample("awkward", root);
  const tofu = (...args) => bench.run(source, "tofu", args, { env });
  await tofu("init");
  await tofu("apply", "-auto-approve", "-var=class=the default workspace's");
  await tofu("workspace", "new", "staging");
  await tofu("apply", "-auto-approve");
  report = JSON.parse(
    await bench.run(root, "iac-interop", ["migrate", source, "--to", "pulumi", "--out", out, "--json"], {
      env,
      reject: false,
    }),
  );
});
afterAll(() => bench?.stop());

test("the selected workspace migrates, verified, into a program that passes tsc --strict", async () => {
  expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(report).toMatchObject({ verified: true, source: { workspace: "staging" } });
  expect(report.resources.find(({ address }) => address.includes("a::b")).target).toMatch(
    /::this\["a\\u003a\\u003ab"\]$/,
  );
  expect(await bench.run(out, "npx", ["tsc"], { reject: false })).toBe("");
});

test("the program is the expected one", () => expectExpectedProgram("awkward", out));

test("a 64-bit integer keeps every digit", async () => {
  const drawn = await bench.run(source, "tofu", ["output", "-raw", "drawn"]);
  expect(drawn).toMatch(/^722770156065510359[789]$/);
  expect(await bench.run(out, "pulumi", ["stack", "output", "drawn", "--stack", "dev"])).toBe(drawn);
});

test("the secret that passed through terraform_data is exact, and in no file", async () => {
  const outputs = async (...flags) =>
    JSON.parse(await bench.run(out, "pulumi", ["stack", "output", "--json", "--stack", "dev", ...flags]));
  expect((await outputs()).carried).toBe("[secret]");
  expect((await outputs("--show-secrets")).carried).toBe(TOKEN);
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && !entry.parentPath.includes("node_modules"),
  );
  const text = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1")).join("\n");
  expect(text).toContain("greets");
  expect(text).not.toContain("a secret with");
  expect(text).not.toContain(Buffer.from(TOKEN).toString("base64"));
});

test("other values plan what OpenTofu plans", async () => {
  const plans = await comparePlans(bench, {
    source,
    out,
    env,
    variables: { class: "other", keys: ["plain", "new::key"], nothing: "something" },
  });
  expect(plans.differences).toEqual([]);
  expect(changed(plans)).toMatchObject({
    'random_pet.this["new::key"]': "create",
    'random_pet.this["a::b"]': "delete",
    "terraform_data.await": "replace",
    "terraform_data.default": "update",
  });
});

test("the comparison of plans notices a value that only one side has", async () => {
  const { differences } = await comparePlans(bench, {
    source,
    out,
    env: { ...env, TF_VAR_class: "other", TF_VAR_nothing: "else" },
    variables: { keys: ["plain"] },
  });
  expect(differences).toEqual([
    expect.stringContaining('terraform_data.default: input.null is "something", not "else"'),
  ]);
});

test("the modules that feed each other deploy from nothing", async () => {
  await bench.run(out, "pulumi", ["stack", "init", "fresh", "--copy-config-from", "dev"]);
  await bench.run(out, "pulumi", ["up", "--yes", "--stack", "fresh"]);
  const { greetings } = JSON.parse(await bench.run(out, "pulumi", ["stack", "output", "--json", "--stack", "fresh"]));
  const [left, right] = greetings[0].split(" greets ");
  expect([left, right]).toEqual([expect.stringMatching(/^left-/), expect.stringMatching(/^right-/)]);
  expect(greetings[1]).toBe(`${right} greets ${left}`);
});
