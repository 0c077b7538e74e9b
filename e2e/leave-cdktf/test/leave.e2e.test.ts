// Engines: pulumi, aws, localstack
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { GetRoleCommand, IAMClient } from "@aws-sdk/client-iam";
import { CreateBucketCommand, GetObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { migrate, type Report } from "@iac-interop/migrate";
import {
  awsClientConfig,
  engineEnv,
  providerVersions,
  startLanguageHost,
  startLocalStack,
  tempDir,
} from "@iac-interop/testbed";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";

const localStack = await startLocalStack();
const host = await startLanguageHost({
  ...engineEnv(),
  ...localStack.env,
  IAC_INTEROP_CACHE_DIR: tempDir("cache"),
  AWS_PROVIDER_VERSION: providerVersions.aws,
  RANDOM_PROVIDER_VERSION: providerVersions.random,
});
afterAll(() => Promise.all([host.stop(), localStack.stop()]));

const { env } = host;
const run = async (cwd: string, program: string, ...args: string[]) =>
  (await execa(program, args, { cwd, env, extendEnv: false })).stdout;

const aws = awsClientConfig(localStack.endpoint);
const s3 = new S3Client({ ...aws, forcePathStyle: true });
const password = async () =>
  (await new SecretsManagerClient(aws).send(new GetSecretValueCommand({ SecretId: "shop-login" }))).SecretString!;
const roleId = async () => (await new IAMClient(aws).send(new GetRoleCommand({ RoleName: "shop-api" }))).Role!.RoleId;
const page = async (language: string) =>
  (
    await s3.send(new GetObjectCommand({ Bucket: "shop-site", Key: `${language}/index.html` }))
  ).Body!.transformToString();

const root = tempDir("leave");
const [dir, terraform, pulumi] = ["shop", "terraform", "pulumi"].map((name) => join(root, name));
let deployed: { password: string; roleId: string | undefined };

beforeAll(async () => {
  cpSync(fileURLToPath(new URL("../fixtures/shop", import.meta.url)), dir, { recursive: true });
  symlinkSync(fileURLToPath(new URL("../../../node_modules", import.meta.url)), join(root, "node_modules"), "junction");
  await s3.send(new CreateBucketCommand({ Bucket: "shop-site" }));
  // What `cdktf deploy` does.
  const CDKTF_CONTEXT_JSON = JSON.stringify({ cdktfRelativeModules: ["./modules/reader"] });
  await execa(process.execPath, ["main.cjs"], { cwd: dir, env: { ...env, CDKTF_CONTEXT_JSON }, extendEnv: false });
  for (const stack of ["data", "web"]) {
    await run(join(dir, "cdktf.out", "stacks", stack), "tofu", "init");
    await run(join(dir, "cdktf.out", "stacks", stack), "tofu", "apply", "-auto-approve");
  }
  deployed = { password: await password(), roleId: await roleId() };
});

async function expectVerified({ checks, verified, stacks, resources, target }: Report) {
  expect(checks.flatMap(({ problems }) => problems)).toEqual([]);
  expect([verified, checks.length, resources.length]).toEqual([true, target!.tool === "pulumi" ? 9 : 8, 7]);
  expect(stacks!.map(({ name }) => name)).toEqual(["data", "web"]);
  expect(resources.find(({ type }) => type.endsWith("_secret_version"))!.secrets).toContain("secret_string");
  expect({ password: await password(), roleId: await roleId() }).toEqual(deployed);
}

test("the app moves to Terraform, verified", async () => {
  await expectVerified(await migrate({ dir, out: terraform, to: "terraform", allowPlaintextState: true, env }));
  await run(terraform, "tofu", "fmt", "-check", "-recursive");
  expect(readFileSync(join(terraform, "web", "api.tf"), "utf8")).toContain("assume_role_policy = jsonencode({\n");
});

test("the app moves to Pulumi, verified", async () => {
  await expectVerified(await migrate({ dir, out: pulumi, to: "pulumi", env }));
});

test("the Terraform projects take an update that crosses both", async () => {
  await run(join(terraform, "data"), "tofu", "apply", "-auto-approve", "-var=password_length=24");
  const log = await run(join(terraform, "web"), "tofu", "apply", "-auto-approve", '-var=languages=["en","fr","de"]');
  expect(await password()).toHaveLength(24);
  expect(log).not.toContain(await password());
  expect([await page("de"), await roleId()]).toEqual(["<h1>Shop</h1>\n", deployed.roleId]);
});

test("the Pulumi projects take an update that crosses both", async () => {
  const up = (stack: string, config: string) =>
    run(join(pulumi, stack), "pulumi", "up", "--yes", "--skip-preview", "--diff", "--stack", "dev", "--config", config);
  await up("data", "password_length=28");
  const log = await up("web", 'languages=["en","fr","it"]');
  expect(await password()).toHaveLength(28);
  expect(log + (await run(join(pulumi, "web"), "pulumi", "stack", "export", "--stack", "dev"))).not.toContain(
    await password(),
  );
  expect([await page("it"), await roleId()]).toEqual(["<h1>Shop</h1>\n", deployed.roleId]);
});
