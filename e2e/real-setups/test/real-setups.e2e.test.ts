// Engines: pulumi, aws, localstack, node20, node24
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { S3 } from "@aws-sdk/client-s3";
import {
  awsClientConfig,
  engineEnv,
  startLanguageHost,
  startLocalStack,
  tempDir,
  withNode,
} from "@iac-interop/testbed";
import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";

const command = fileURLToPath(new URL("bin/iac-interop.js", import.meta.resolve("@iac-interop/migrate/package.json")));
let localStack, s3, keyId;

/** LocalStack checks no signature, and takes only the service and the region from it. */
async function createKey(endpoint) {
  const headers = {
    "content-type": "application/x-amz-json-1.1",
    "x-amz-target": "TrentService.CreateKey",
    authorization:
      "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/kms/aws4_request, SignedHeaders=host, Signature=0",
  };
  return (await (await fetch(endpoint, { method: "POST", headers, body: "{}" })).json()).KeyMetadata.KeyId;
}

beforeAll(async () => {
  localStack = await startLocalStack();
  s3 = new S3({ ...awsClientConfig(localStack.endpoint), forcePathStyle: true });
  keyId = await createKey(localStack.endpoint);
});
afterAll(() => localStack?.stop());

async function bucket(name) {
  const Bucket = `${name}-${Date.now()}`;
  await s3.createBucket({ Bucket });
  await s3.putBucketVersioning({ Bucket, VersioningConfiguration: { Status: "Enabled" } });
  return Bucket;
}
const textOf = async (Bucket, Key, VersionId) =>
  (await s3.getObject({ Bucket, Key, VersionId })).Body.transformToString();

/** Every write and delete that a bucket has seen. */
async function history(Bucket) {
  const { Versions = [], DeleteMarkers = [] } = await s3.listObjectVersions({ Bucket });
  return { Versions, DeleteMarkers };
}

const asWindowsSaves = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

/** A project in a folder with spaces, and the engines on this version of Node, with no passphrase for Pulumi. */
async function workplace(node, files, more) {
  const root = tempDir("My Projects (ü)");
  const [dir, out] = [join(root, "web shop"), join(root, "web shop on Pulumi")];
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  const own = {
    IAC_INTEROP_CACHE_DIR: join(root, "the cache"),
    XDG_DATA_HOME: join(root, "data"),
    TMPDIR: tempDir("t m p"),
    ...more,
  };
  const base = { ...withNode(engineEnv(), node), ...localStack.env, PULUMI_CONFIG_PASSPHRASE: undefined };
  const { env, stop } = await startLanguageHost({ ...base, ...own });
  onTestFinished(stop);
  const run = async (cwd, file, ...args) => (await execa(file, args, { cwd, env, extendEnv: false })).stdout;
  expect(await run(root, "node", "--version")).toMatch(`v${node}.`);
  async function cli(...args) {
    const options = { cwd: root, env, extendEnv: false, reject: false };
    const { exitCode, stdout } = await execa("node", [command, ...args, "--json"], options);
    const report = JSON.parse(stdout);
    return { ...report, exitCode, problems: report.error ?? report.checks.flatMap(({ problems }) => problems) };
  }
  return { root, dir, out, run, cli };
}

const backendSettings = (name) => `bucket         = "${name}"
region         = "us-east-1"
use_path_style = true
use_lockfile   = true
`;
const pulumiBackend = (name) => `s3://${name}?endpoint=${localStack.endpoint}&s3ForcePathStyle=true&region=us-east-1`;
const kms = () => `awskms://${keyId}?region=us-east-1&endpoint=${localStack.endpoint}`;
const verified = { exitCode: 0, verified: true, problems: [] };

test("OpenTofu with encrypted state in S3, to Pulumi's S3 backend with KMS, on Node 20", async () => {
  const [from, to, site] = await Promise.all(["tofu-state", "pulumi-state", "site"].map(bucket));
  const { root, dir, out, run, cli } = await workplace(20, {
    "main.tf": asWindowsSaves(`terraform {
  backend "s3" {}
  encryption {
    key_provider "aws_kms" "key" {
      kms_key_id = "${keyId}"
      region     = "us-east-1"
      key_spec   = "AES_256"
    }
    method "aes_gcm" "method" { keys = key_provider.aws_kms.key }
    state {
      method   = method.aes_gcm.method
      enforced = true
    }
    plan { method = method.aes_gcm.method }
  }
}
provider "aws" { s3_use_path_style = true }
variable "greeting" { type = string }
variable "token" { sensitive = true }
data "aws_region" "here" {}
resource "random_password" "db" {
  length  = 24
  special = false
}
resource "aws_s3_object" "settings" {
  bucket  = "${site}"
  key     = "\${terraform.workspace}/settings.ini"
  content = <<-INI
    greeting = \${var.greeting} from \${data.aws_region.here.region}
    login = \${var.token}:\${random_password.db.result}
    \${templatefile("\${path.module}/my templates/footer.tftpl", { year = 2026 })}
  INI
}
`),
    "my templates/footer.tftpl": "; made in ${year}\r\n",
    "terraform.tfvars": asWindowsSaves('greeting = "hello"\ntoken = "marker-token"\n'),
    "prod.s3.tfbackend": asWindowsSaves(backendSettings(from)),
  });
  await run(dir, "tofu", "init", "-backend-config=prod.s3.tfbackend", "-backend-config=key=shop.tfstate");
  await run(dir, "tofu", "workspace", "new", "prod");
  await run(dir, "tofu", "apply", "-auto-approve");
  const deployed = await textOf(site, "prod/settings.ini");
  const [, password] = /marker-token:(\w+)\r\n/.exec(deployed);
  expect(JSON.parse(await textOf(from, "env:/prod/shop.tfstate"))).toHaveProperty("encrypted_data");
  const before = await history(from);
  expect(before.DeleteMarkers.map(({ Key }) => Key)).toContain("env:/prod/shop.tfstate.tflock");

  const target = ["--stack", "prod", "--backend", pulumiBackend(to), "--secrets-provider", kms()];
  expect(await cli("migrate", dir, "--to", "pulumi", "--out", out, ...target)).toMatchObject({
    ...verified,
    source: { tool: "tofu", workspace: "prod" },
  });
  expect(await history(from)).toEqual(before);
  expect((await history(site)).Versions).toHaveLength(1);

  const { Contents } = await s3.listObjectsV2({ Bucket: to });
  expect(Contents.map(({ Key }) => Key).filter((key) => /migrating|locks/.test(key))).toEqual([]);
  const stored = JSON.parse(await textOf(to, ".pulumi/stacks/web-shop/prod.json"));
  expect(stored.checkpoint.latest.secrets_providers).toMatchObject({ type: "cloud", state: { url: kms() } });
  for (const { Key, VersionId } of (await history(to)).Versions)
    expect(await textOf(to, Key, VersionId)).not.toMatch(new RegExp(`marker-token|${password}`));

  // The source has since been initialised for another key, in which the workspace has the same name.
  await run(
    dir,
    "tofu",
    "init",
    "-reconfigure",
    "-backend-config=prod.s3.tfbackend",
    "-backend-config=key=other.tfstate",
  );
  await run(dir, "tofu", "workspace", "select", "-or-create", "prod");
  const [shop, other] = await Promise.all(["shop", "other"].map((key) => textOf(from, `env:/prod/${key}.tfstate`)));
  expect(await run(root, "node", command, "retire", out, "--yes")).toMatch(/Retired .*"prod".*shop.tfstate/);
  expect(await textOf(from, "env:/prod/other.tfstate")).toBe(other);
  expect(JSON.parse(await textOf(from, "env:/prod/shop.tfstate"))).toMatchObject({
    serial: expect.toSatisfy((serial) => serial > JSON.parse(shop).serial),
    encrypted_data: expect.any(String),
  });

  await run(out, "pulumi", "config", "set", "greeting", "welcome", "--stack", "prod");
  await run(out, "pulumi", "up", "--yes", "--skip-preview", "--stack", "prod");
  expect(await textOf(site, "prod/settings.ini")).toBe(deployed.replace("hello", "welcome"));
});

test("Terraform with a locked state in S3, to the S3 backend of the environment, on Node 24", async () => {
  const [from, to] = await Promise.all(["terraform-state", "pulumi-state"].map(bucket));
  const files = {
    "main.tf": `terraform {
  backend "s3" {}
}
module "key" { source = "../shared modules/key" }
output "name" { value = module.key.name }
`,
    "../shared modules/key/main.tf": asWindowsSaves(`resource "random_password" "key" { length = 24 }
resource "random_pet" "name" { keepers = { key = random_password.key.result } }
output "name" { value = random_pet.name.id }
`),
    "prod.s3.tfbackend": `${backendSettings(from)}key = "shop.tfstate"\n`,
  };
  const { root, dir, out, run, cli } = await workplace(24, files, { PULUMI_BACKEND_URL: pulumiBackend(to) });
  await run(dir, "terraform", "init", "-backend-config=prod.s3.tfbackend");
  await run(dir, "terraform", "apply", "-auto-approve");
  const name = await run(dir, "terraform", "output", "-raw", "name");
  const migrate = (source) => cli("migrate", source, "--to", "pulumi", "--out", out, "--secrets-provider", kms());

  // A fresh clone does not know the backend's settings.
  const clone = join(root, "clone");
  cpSync(dir, clone, { recursive: true, filter: (path) => !path.endsWith(".terraform") });
  expect(await migrate(clone)).toMatchObject({ exitCode: 1, error: expect.stringMatching(/`init`.*-backend-config/) });

  // A team holds the lock, to keep the source from being applied while it moves.
  await s3.putObject({ Bucket: from, Key: "shop.tfstate.tflock", Body: '{"ID":"freeze","Operation":"migration"}' });
  await expect(run(dir, "terraform", "plan")).rejects.toThrow(/acquiring the state lock/);
  const before = await history(from);
  expect(await migrate(dir)).toMatchObject({ ...verified, source: { tool: "terraform" } });
  expect(await history(from)).toEqual(before);
  expect(readFileSync(join(out, "Pulumi.dev.yaml"), "utf8")).toContain("encryptedkey");
  expect(await run(out, "pulumi", "stack", "output", "name", "--stack", "dev")).toBe(name);

  // With the settings, the clone reaches that same state, which a second stack cannot have.
  const settings = ["--backend-config=prod.s3.tfbackend", "--backend-config=max_retries=2"];
  expect(await cli("migrate", clone, "--to=pulumi", "--out", out, "--stack=prod", ...settings)).toMatchObject({
    exitCode: 1,
    error: expect.stringMatching(/already moved to the stack dev/),
  });

  await run(dir, "terraform", "apply", "-auto-approve", "-lock=false", "-replace=module.key.random_pet.name");
  const { exitCode, checks } = await cli("verify", out);
  expect([exitCode, checks.find((check) => check.name === "source-unmoved").ok]).toEqual([2, false]);
});
