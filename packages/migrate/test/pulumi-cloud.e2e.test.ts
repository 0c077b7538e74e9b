// Engines: pulumi
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@iac-interop/testbed";
import { expect, onTestFinished, test } from "vitest";
import { cli, deploy, migrate, sample, TOKEN } from "./harness.ts";
import { startPulumiCloud } from "./pulumi-cloud.ts";

test("secrets reach Pulumi Cloud under its own secrets provider, and the summary names the backend and the owner", async () => {
  const cloud = await startPulumiCloud();
  onTestFinished(cloud.stop);
  const source = deploy(sample);
  const login = { PULUMI_BACKEND_URL: cloud.url, PULUMI_ACCESS_TOKEN: "made-up", PULUMI_HOME: tempDir("home") };
  const more = { ...login, PULUMI_CONFIG_PASSPHRASE: undefined };
  const { status, stdout, stderr } = await migrate(source, [], { more: { ...more, TF_VAR_token: TOKEN } });
  expect(status, [stderr, stdout, ...cloud.unhandled].join("\n")).toBe(0);
  expect(stdout).toContain(`Pulumi keeps the state in ${cloud.url}, where the stack belongs to someone.`);
  expect(readFileSync(join(source.out, "Pulumi.yaml"), "utf8")).toContain(cloud.url);

  expect([...cloud.stacks.keys()]).toEqual(["someone/infra/dev"]);
  const { deployment } = cloud.stacks.get("someone/infra/dev");
  expect(deployment.secrets_providers).toMatchObject({ type: "service", state: { owner: "someone", stack: "dev" } });
  expect(JSON.stringify(deployment)).toMatch(/ciphertext/);
  expect(JSON.stringify(deployment)).not.toContain("marker-");
  expect((await cli(["verify", source.out], { more })).status).toBe(0);
});
