// Engines: pulumi, aws, localstack
import { generateKeyPairSync } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { IAMClient, ListRolePoliciesCommand } from "@aws-sdk/client-iam";
import { ListObjectsV2Command, S3Client } from "@aws-sdk/client-s3";
import { openWorkbench } from "@iac-interop/e2e-terraform-to-pulumi/workbench";
import { awsClientConfig } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, test } from "vitest";
import { migrated } from "./migrated.ts";

function publicKey() {
  const key = Buffer.from(generateKeyPairSync("ed25519").publicKey.export({ format: "jwk" }).x, "base64url");
  return `ssh-ed25519 ${Buffer.concat([Buffer.from("\0\0\0\vssh-ed25519\0\0\0 "), key]).toString("base64")}`;
}

const WRITE_ONLY = `variable "pin" { sensitive = true }
resource "aws_ssm_parameter" "pin" {
  name             = "pin"
  type             = "SecureString"
  value_wo         = var.pin
  value_wo_version = 1
}`;

let bench, it;
beforeAll(async () => {
  bench = await openWorkbench({ cloud: true });
  const variables = { p: "two", public_key: publicKey(), pin: "made-up-pin-1234" };
  it = await migrated(bench, "on-aws", { variables, files: { "pin.tf": WRITE_ONLY } });
});
afterAll(() => bench?.stop());

test("a new key pair keeps the instance, and a shifted index and a renamed key keep their objects", async () => {
  const { writes } = await bench.watch(() =>
    it.up({ public_key: publicKey(), pages: ["a", "c"], grants: { new: "read" } }),
  );
  expect(writes).toEqual(expect.arrayContaining(["DeleteKeyPair", "ImportKeyPair"]));
  expect(writes).not.toContain("TerminateInstances");
  const client = awsClientConfig(bench.env.AWS_ENDPOINT_URL);
  const { Contents } = await new S3Client({ ...client, forcePathStyle: true }).send(
    new ListObjectsV2Command({ Bucket: "two-site" }),
  );
  const { PolicyNames } = await new IAMClient(client).send(new ListRolePoliciesCommand({ RoleName: "two-app" }));
  expect([Contents.map(({ Key }) => Key), PolicyNames]).toEqual([["a", "c"], ["read"]]);
});

test("a write-only value is not among the resource's inputs", async () => {
  const { inputs } = (await it.state()).find(({ type }) => type.includes("SsmParameter"));
  expect(inputs).toMatchObject({ valueWoVersion: 1 });
  expect(inputs).not.toHaveProperty("valueWo");
});

test("a change of default_tags shows its lines", async () => {
  const file = join(it.out, "main.ts");
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace("s3UsePathStyle: true,", '$& defaultTags: [{ tags: { team: "blue" } }],'),
  );
  expect(await it.pulumi(["preview"])).toContain('tagsAll.team: null => "blue"');
});
