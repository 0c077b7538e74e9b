import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { copyExample, openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { awsClientConfig, tempDir, withBridge } from "@iac-interop/testbed";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

// One deployment serves every trip. Nothing changes it until all are back.

const root = tempDir("round-trip");
const modes = ["hosted"];
let bench, env, source, original;

const run = (cwd, program, args, options) => bench.run(cwd, program, args, { ...options, env });
const backOf = (mode) => join(root, `${mode}-back`);

async function migrated(...args) {
  const report = JSON.parse(await run(root, "iac-interop", ["migrate", ...args, "--json"], { reject: false }));
  expect(report.error).toBeUndefined();
  expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(report.checks).toHaveLength(8);
  return report;
}

/** What the state file holds of each managed instance, by its address. */
function instancesIn(dir) {
  const { resources } = JSON.parse(readFileSync(join(dir, "terraform.tfstate"), "utf8"));
  const entries = resources
    .filter(({ mode }) => mode === "managed")
    .flatMap(({ module, type, name, instances }) =>
      instances.map(({ index_key: key, attributes, schema_version, private: bytes }) => [
        `${module ? `${module}.` : ""}${type}.${name}${key === undefined ? "" : `[${JSON.stringify(key)}]`}`,
        { attributes, schema_version, bytes },
      ]),
    );
  return Object.fromEntries(entries);
}

beforeAll(async () => {
  bench = await openWorkbench({ cloud: true });
  env = withBridge(bench.env);
  source = await copyExample("shop", root);
  await run(source, "tofu", ["init"]);
  await run(source, "tofu", ["apply", "-auto-approve"]);
  // A first refresh fills in what later resources did to earlier ones, under either engine.
  await run(source, "tofu", ["apply", "-refresh-only", "-auto-approve"]);
  original = instancesIn(source);
});
afterAll(() => bench?.stop());

describe.each(modes)("with --providers %s", (mode) => {
  test("the shop goes to Pulumi, is refreshed there, and comes back as it was", async () => {
    const [pulumi, back] = [join(root, mode), backOf(mode)];
    let there, home;
    const { writes } = await bench.watch(async () => {
      there = await migrated(source, "--to", "pulumi", "--providers", mode, "--out", pulumi);
      await run(pulumi, "pulumi", ["up", "--refresh", "--yes", "--skip-preview", "--stack", "dev"]);
      home = await migrated(pulumi, "--to", "terraform", "--out", back, "--allow-plaintext-state");
    });
    expect(writes).toEqual([]);

    const addresses = new Map(home.resources.map(({ address, target }) => [address, target]));
    const returned = instancesIn(back);
    const byOldAddress = there.resources.map(({ address, target }) => [address, returned[addresses.get(target)]]);
    expect(Object.keys(returned).length).toBeGreaterThanOrEqual(25);
    expect(Object.keys(returned)).toHaveLength(byOldAddress.length);
    expect(Object.fromEntries(byOldAddress)).toEqual(original);

    await run(back, "tofu", ["fmt", "-check"]);
    await run(back, "tofu", ["plan", "-detailed-exitcode"]);
    expect(readFileSync(join(back, "providers.tf"), "utf8")).toMatch(/alias = "backup"/);
    expect(readFileSync(join(back, "network.tf"), "utf8")).toMatch(/vpc_id += aws_vpc\.\w+\.id/);
  });
});

test.each(modes)("what came back from %s takes an update, which follows its references", async (mode) => {
  const [back, length] = [backOf(mode), 30 + modes.indexOf(mode)];
  const file = join(back, "main.tf");
  writeFileSync(file, readFileSync(file, "utf8").replace(/(length += )24/, `$1${length}`));
  await run(back, "tofu", ["apply", "-auto-approve"]);
  const secrets = new SecretsManagerClient(awsClientConfig(env.AWS_ENDPOINT_URL));
  const { SecretString } = await secrets.send(new GetSecretValueCommand({ SecretId: "shop/database" }));
  expect(SecretString).toHaveLength(length);
  expect(await run(back, "tofu", ["output", "-raw", "database_password"])).toBe(SecretString);
});
