// Engines: pulumi, bridge, aws, localstack
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DescribeKeyPairsCommand, EC2Client } from "@aws-sdk/client-ec2";
import { copyExample, openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { awsClientConfig, tempDir, withBridge } from "@iac-interop/testbed";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { edit, expectSameInstances, instancesIn } from "./stack.ts";

// One deployment serves every trip. Nothing changes it until all are back.

const root = tempDir("round-trip");
const modes = ["hosted", "bridge"];
// Two whole migrations and an update, each of which starts the aws provider several times.
const SLOW = { timeout: 1_800_000 };
let bench, env, source, original;

const run = (cwd, program, args, options) => bench.run(cwd, program, args, { ...options, env });
const backOf = (mode) => join(root, `${mode}-back`);

async function migrated(...args) {
  const report = JSON.parse(await run(root, "iac-interop", ["migrate", ...args, "--json"], { reject: false }));
  expect(report.error).toBeUndefined();
  expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(report.checks).toHaveLength(report.target.tool === "pulumi" ? 9 : 8);
  return report;
}

beforeAll(async () => {
  bench = await openWorkbench({ cloud: true });
  env = withBridge(bench.env);
  source = await copyExample("shop", root);
  cpSync(new URL("../fixtures/reported.tf", import.meta.url), join(source, "reported.tf"));
  await run(source, "tofu", ["init"]);
  await run(source, "tofu", ["apply", "-auto-approve"]);
  // A first refresh fills in what later resources did to earlier ones, under either engine.
  await run(source, "tofu", ["apply", "-refresh-only", "-auto-approve"]);
  original = instancesIn(source);
});
afterAll(() => bench?.stop());

describe.each(modes)("with --providers %s", (mode) => {
  test("the shop goes to Pulumi, is refreshed there, and comes back as it was", SLOW, async () => {
    const [pulumi, back] = [join(root, mode), backOf(mode)];
    let there, home;
    const { writes } = await bench.watch(async () => {
      there = await migrated(source, "--to", "pulumi", "--providers", mode, "--out", pulumi);
      await run(pulumi, "pulumi", ["up", "--refresh", "--yes", "--skip-preview", "--stack", "dev"]);
      home = await migrated(pulumi, "--to", "terraform", "--out", back, "--allow-plaintext-state");
    });
    expect(writes).toEqual([]);

    expect(home.resources.length).toBeGreaterThanOrEqual(25);
    expectSameInstances(original, there, home);

    await run(back, "tofu", ["fmt", "-check"]);
    await run(back, "tofu", ["plan", "-detailed-exitcode"]);
    expect(readFileSync(join(back, "providers.tf"), "utf8")).toMatch(/alias = "backup"/);
    expect(readFileSync(join(back, "network.tf"), "utf8")).toMatch(/vpc_id += aws_vpc\.\w+\.id/);
  });
});

test.each(modes)("what came back from %s takes an update, which follows its references", async (mode) => {
  const ec2 = new EC2Client(awsClientConfig(env.AWS_ENDPOINT_URL));
  const fingerprint = async () =>
    (await ec2.send(new DescribeKeyPairsCommand({ KeyNames: ["shop-deploy"] }))).KeyPairs[0].KeyFingerprint;
  const before = await fingerprint();
  edit(join(backOf(mode), "main.tf"), '"RSA"', '"ED25519"');
  expect(await run(backOf(mode), "tofu", ["apply", "-auto-approve", "-no-color"])).toMatch(
    /2 added, 0 changed, 2 destroyed/,
  );
  expect(await fingerprint()).not.toBe(before);
});
