// Engines: localstack
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { GetPolicyCommand, GetPolicyVersionCommand, IAMClient } from "@aws-sdk/client-iam";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { awsClientConfig, engineEnv, startLocalStack, tempDir } from "@iac-interop/testbed";
import { packageProvider } from "@iac-interop/tf-bridge";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import provider from "../src/provider.ts";

const own = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const source = readFileSync(own("main.tf"), "utf8");
const mirror = tempDir("mirror");
let localStack, iam, secrets;

beforeAll(async () => {
  await packageProvider(provider, {
    entry: own("src/provider.ts"),
    namespace: "example.com/acme",
    outDir: mirror,
    platforms: [PLATFORM],
  });
  localStack = await startLocalStack();
  const settings = awsClientConfig(localStack.endpoint);
  [iam, secrets] = [new IAMClient(settings), new SecretsManagerClient(settings)];
});
afterAll(() => localStack?.stop());

async function documentOf(PolicyArn) {
  const { Policy } = await iam.send(new GetPolicyCommand({ PolicyArn }));
  const { PolicyVersion } = await iam.send(
    new GetPolicyVersionCommand({ PolicyArn, VersionId: Policy.DefaultVersionId }),
  );
  return JSON.parse(decodeURIComponent(PolicyVersion.Document));
}

describe.each(["tofu", "terraform"])("under %s", (engine) => {
  const [cwd, name] = [tempDir("project"), `release-${randomUUID()}`];
  const write = (text) => writeFileSync(join(cwd, "main.tf"), text);
  async function run(command, ...flags) {
    const env = { ...engineEnv(), ...localStack.env, TF_VAR_name: name };
    return (await execa(engine, [command, "-no-color", ...flags], { cwd, env, extendEnv: false })).stdout;
  }
  let arn;

  it("plans the policy as an object with an unknown in it, and hides only the token", async () => {
    write(source);
    await run("init", `-plugin-dir=${mirror}`);
    const plan = await run("plan", "-out=saved");
    expect(plan).toMatch(/Resource += \(known after apply\)/);
    expect(plan).toMatch(/"aws:MultiFactorAuthAge" += \[\s+\+ 3600,/);
    expect(plan).toMatch(/repo += "acme\/shop"/);
    expect(plan.match(/\w+ += \(sensitive value\)/g).map((line) => line.split(" ")[0])).toEqual(["oauth_token"]);
    expect(plan).not.toContain("gho_example_token");
  });

  it("creates the policy, and gives the handler each variant alone", async () => {
    await run("apply", "saved");
    arn = await run("output", "-raw", "policy_arn");
    const { ARN, SecretString } = await secrets.send(new GetSecretValueCommand({ SecretId: name }));
    expect((await documentOf(arn)).Statement).toEqual([
      { Effect: "Allow", Action: "secretsmanager:GetSecretValue", Resource: ARN },
      {
        Effect: "Deny",
        Action: ["s3:DeleteBucket", "s3:DeleteObject"],
        Resource: ["*"],
        Condition: { NumericGreaterThan: { "aws:MultiFactorAuthAge": [3600] } },
      },
    ]);
    expect(JSON.parse(SecretString).map(({ action }) => action[0].configuration)).toEqual([
      { repo: "acme/shop", branch: "main", oauthToken: "gho_example_token" },
      { project: "shop", variable: [{ name: "MODE", value: "release" }] },
    ]);
    expect(await run("plan", "-detailed-exitcode")).toContain("No changes");
  });

  it("validates each variant", async () => {
    write(source.replace('project = "shop"', 'repo = "shop"'));
    const { stderr } = await run("validate").catch((error) => error);
    expect(stderr).toContain("Invalid stage[1].action[0].configuration.repo");
    expect(stderr).toContain("Invalid stage[1].action[0].configuration.project");
    write(source);
  });

  it("updates one leaf of the policy, and destroys", async () => {
    expect(await run("apply", "-auto-approve", "-var=max_age=60")).toContain("0 added, 1 changed, 0 destroyed");
    expect((await documentOf(arn)).Statement[1].Condition.NumericGreaterThan["aws:MultiFactorAuthAge"]).toEqual([60]);
    await run("destroy", "-auto-approve");
    await expect(documentOf(arn)).rejects.toMatchObject({ name: "NoSuchEntityException" });
  });
});
