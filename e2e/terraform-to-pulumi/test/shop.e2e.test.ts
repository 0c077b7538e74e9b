// Engines: pulumi, aws, localstack
import { cpSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DescribeSubnetsCommand, DescribeVpcsCommand, EC2Client } from "@aws-sdk/client-ec2";
import { IAMClient, ListRolesCommand } from "@aws-sdk/client-iam";
import { GetBucketLocationCommand, GetObjectCommand, ListBucketsCommand, S3Client } from "@aws-sdk/client-s3";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { awsClientConfig, examples, tempDir } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, test } from "vitest";
import { copyExample, openWorkbench } from "../src/workbench.ts";
import { changed, comparePlans } from "./differential.ts";
import { expectExpectedProgram } from "./expected.ts";
import { mappingFlags, MORE } from "./real-packages.ts";

// One story, in order: each test starts where the last one ended.

const root = tempDir("shop");
let bench, source, out, ec2, s3, iam, secrets;

const pulumi = (...args) => bench.run(out, "pulumi", args);
const tagged = (name) => ({ Filters: [{ Name: "tag:Name", Values: [name] }] });
const subnetsOf = async (name) =>
  (await ec2.send(new DescribeSubnetsCommand(tagged(`${name}-public-*`)))).Subnets.map(
    ({ SubnetId }) => SubnetId,
  ).sort();
const passwordOf = async (name) =>
  (await secrets.send(new GetSecretValueCommand({ SecretId: `${name}/database` }))).SecretString;
const outputsOf = async (stack) =>
  JSON.parse(await pulumi("stack", "output", "--json", "--show-secrets", "--stack", stack));

/** The buckets, roles and VPCs of a deployment. */
async function inventory(name) {
  const { Buckets } = await s3.send(new ListBucketsCommand({}));
  const { Roles } = await iam.send(new ListRolesCommand({}));
  const { Vpcs } = await ec2.send(new DescribeVpcsCommand(tagged(name)));
  return [
    ...Buckets.map(({ Name }) => Name),
    ...Roles.map(({ RoleName }) => RoleName),
    ...Vpcs.map(() => `${name}-vpc`),
  ]
    .filter((each) => each.startsWith(`${name}-`))
    .sort();
}
const everything = (name) => ["assets", "backups", "orders", "vpc", "web"].map((part) => `${name}-${part}`);

beforeAll(async () => {
  bench = await openWorkbench({ cloud: true });
  const client = awsClientConfig(bench.env.AWS_ENDPOINT_URL);
  [ec2, s3, iam, secrets] = [
    new EC2Client(client),
    new S3Client({ ...client, forcePathStyle: true }),
    new IAMClient(client),
    new SecretsManagerClient(client),
  ];
  [source, out] = [await copyExample("shop", root), join(root, "migrated")];
  await bench.run(source, "tofu", ["init"]);
  const { writes } = await bench.watch(() => bench.run(source, "tofu", ["apply", "-auto-approve"]));
  expect(writes).toEqual(expect.arrayContaining(["CreateVpc", "PUT /shop-assets", "CreateSecret"]));
});
afterAll(() => bench?.stop());

test("it migrates, verified, and LocalStack sees only reads", async () => {
  const state = readFileSync(join(source, "terraform.tfstate"), "utf8");
  let report;
  const { writes, reads } = await bench.watch(async () => {
    report = JSON.parse(
      await bench.run(root, "iac-interop", ["migrate", source, "--to", "pulumi", "--out", out, "--json"], {
        reject: false,
      }),
    );
  });
  expect(report.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(report).toMatchObject({ verified: true, notes: [] });
  expect(report.checks).toHaveLength(9);
  expect(report.resources.length).toBeGreaterThanOrEqual(25);
  expect(writes).toEqual([]);
  expect(reads).toBeGreaterThan(report.resources.length);
  expect(readFileSync(join(source, "terraform.tfstate"), "utf8")).toBe(state);

  const outputs = await outputsOf("dev");
  expect(outputs.database_password).toBe(await passwordOf("shop"));
  expect(outputs.subnet_ids.toSorted()).toEqual(await subnetsOf("shop"));
});

test("the program is the expected one", () => expectExpectedProgram("shop", out));

test("the program passes tsc --strict", async () => {
  expect(JSON.parse(readFileSync(join(out, "tsconfig.json"), "utf8")).compilerOptions.strict).toBe(true);
  expect(await bench.run(out, "npx", ["tsc"], { reject: false, all: true })).toBe("");
});

test("on the real @pulumi/aws, random and tls, the program passes tsc --strict too", async () => {
  const dir = tempDir("official");
  const [copy, program] = [join(dir, "shop"), join(dir, "migrated")];
  cpSync(source, copy, { recursive: true, verbatimSymlinks: true });
  writeFileSync(join(copy, "more.tf"), MORE);
  const flags = ["--providers", "official", "--no-verify", ...mappingFlags(dir)];
  await bench.run(dir, "iac-interop", ["migrate", copy, "--to", "pulumi", "--out", program, ...flags]);

  expect(await bench.run(program, "npx", ["tsc"], { reject: false })).toBe("");
  const more = readFileSync(join(program, "more.ts"), "utf8").replace(/\s+/g, " ");
  expect(readFileSync(join(program, "more.ts"), "utf8")).toContain(examples("docs/pulumi-providers.md", "ts")[0]);
  expect(more).toContain('import * as aws from "@pulumi/aws"');
  expect(more).toMatch(/new aws\.lambda\.Function\("resize", \{ name: .* code: new pulumi\.asset\.FileArchive\(/);
  expect(more).toContain('new aws.sns.TopicSubscription("resize", { topic: ');
  expect(more).toContain('new aws.route53.Record("www", { zoneId: "Z1", name: "www", type: "A", aliases: [');
  expect(more).toContain('new random.RandomString("suffix", { length: 6');
});

test("the README shows this source, and this program", () => {
  const shown = (language) => examples("README.md", language)[0];
  expect(readFileSync(join(source, "modules/network/subnets/main.tf"), "utf8")).toContain(shown("hcl"));
  expect(readFileSync(join(out, "modules/subnets.ts"), "utf8").replace(/^ {2}/gm, "")).toContain(shown("ts"));
});

test("the host's manual has a project that deploys", async () => {
  const dir = tempDir("by-hand");
  for (const name of ["sdks", ".terraform.lock.hcl", "package.json"])
    cpSync(join(out, name), join(dir, name), { recursive: true });
  symlinkSync(join(out, "node_modules"), join(dir, "node_modules"), "junction");
  const runtime = "runtime: { name: nodejs, options: { typescript: false, nodeargs: --import tsx } }";
  const settings = `name: small\n${runtime}\nbackend: { url: "file://." }\n`;
  writeFileSync(join(dir, "Pulumi.yaml"), examples("docs/pulumi-host.md", "yaml")[0] + settings);
  writeFileSync(join(dir, "index.ts"), examples("packages/pulumi-tf-host/README.md", "ts")[0]);
  await bench.run(dir, "pulumi", ["stack", "init", "dev"]);
  await bench.run(dir, "pulumi", ["up", "--yes", "--skip-preview"]);
  expect(await bench.run(dir, "pulumi", ["stack", "output", "block"])).toBe("10.0.0.0/16");
});

test("moved and installed afresh, it plans what OpenTofu plans for another zone", async () => {
  rmSync(join(out, "node_modules"), { recursive: true });
  renameSync(out, (out = join(tempDir("a new home"), "shop")));
  await bench.run(out, "npm", ["install"]);

  const plans = await comparePlans(bench, { source, out, variables: { zone_count: 3 } });
  expect(plans.differences).toEqual([]);
  expect(changed(plans)).toEqual({
    "aws_s3_object.settings": "update",
    "module.network.module.public.aws_route_table_association.this[2]": "create",
    "module.network.module.public.aws_subnet.this[2]": "create",
  });
});

test("pulumi up makes that change, and keeps the password", async () => {
  const password = await passwordOf("shop");
  await pulumi("up", "--yes", "--skip-preview", "--stack", "dev");
  const subnets = await subnetsOf("shop");
  const settings = await (
    await s3.send(new GetObjectCommand({ Bucket: "shop-assets", Key: "settings.ini" }))
  ).Body.transformToString();
  expect(subnets).toHaveLength(3);
  expect(/^subnets = (.*)/.exec(settings)[1].split(",").sort()).toEqual(subnets);
  expect(await passwordOf("shop")).toBe(password);
});

test("the same program plans and deploys a new stack from nothing", async () => {
  await pulumi("stack", "init", "second", "--copy-config-from", "dev");
  const empty = await copyExample("shop", tempDir("empty"));
  await bench.run(empty, "tofu", ["init"]);
  const variables = { name: "outlet", zone_count: 1, alerts: false };
  const plans = await comparePlans(bench, { source: empty, out, stack: "second", variables });
  expect(plans.differences).toEqual([]);
  expect(new Set(Object.values(plans.actions))).toEqual(new Set(["create"]));

  await pulumi("up", "--yes", "--skip-preview", "--stack", "second");
  expect(await inventory("outlet")).toEqual(everything("outlet"));
  expect(await s3.send(new GetBucketLocationCommand({ Bucket: "outlet-backups" }))).toMatchObject({
    LocationConstraint: "eu-west-1",
  });
  expect(await outputsOf("second")).toMatchObject({
    database_password: await passwordOf("outlet"),
    subnet_ids: await subnetsOf("outlet"),
  });
});

test("pulumi destroy removes what OpenTofu had made, and nothing else", async () => {
  expect(await inventory("shop")).toEqual(everything("shop"));
  await pulumi("destroy", "--yes", "--skip-preview", "--stack", "dev");
  expect(await inventory("shop")).toEqual([]);
  expect(await inventory("outlet")).toEqual(everything("outlet"));
  await pulumi("destroy", "--yes", "--skip-preview", "--stack", "second");
  expect(await inventory("outlet")).toEqual([]);
});
