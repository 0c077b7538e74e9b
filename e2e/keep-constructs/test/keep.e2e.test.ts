// Engines: pulumi, aws, localstack
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { S3 } from "@aws-sdk/client-s3";
import { awsClientConfig, engineEnv, startLanguageHost, startLocalStack, tempDir } from "@iac-interop/testbed";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";

const command = fileURLToPath(new URL("bin/iac-interop.js", import.meta.resolve("@iac-interop/migrate/package.json")));
const fixture = (path) => fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));
let localStack, host, s3;

const run = (cwd, program, args, more) =>
  execa(program, args, { cwd, env: { ...host.env, ...more }, extendEnv: false, all: true });
const withoutTofu = () => ({
  PATH: host.env.PATH.split(":")
    .filter((dir) => !dir.includes("opentofu"))
    .join(":"),
});

beforeAll(async () => {
  localStack = await startLocalStack();
  s3 = new S3({ ...awsClientConfig(localStack.endpoint), forcePathStyle: true });
  host = await startLanguageHost({ ...engineEnv(), ...localStack.env });
});
afterAll(() => Promise.all([localStack?.stop(), host?.stop()]));

test("an app moves with its constructs, and an edit of it is then deployed with no Terraform", async () => {
  const root = tempDir("keep");
  const [source, out] = [join(root, "shop"), join(root, "new")];
  cpSync(fixture("shop"), source, { recursive: true });
  symlinkSync(
    fileURLToPath(new URL("../../../node_modules", import.meta.url)),
    join(source, "node_modules"),
    "junction",
  );
  await run(source, process.execPath, ["main.cjs"]);
  for (const stack of ["base", "shop"])
    for (const args of [["init"], ["apply", "-auto-approve"]])
      await run(join(source, "cdktf.out/stacks", stack), "tofu", args);

  const migration = await run(root, process.execPath, [
    command,
    "migrate",
    "shop",
    "--to=pulumi",
    "--out=new",
    "--keep-constructs",
  ]);
  expect(migration.stdout).toContain("Verified. 6 resources");
  expect(readFileSync(join(out, "app/stacks.cjs"))).toEqual(readFileSync(fixture("shop/stacks.cjs")));
  rmSync(source, { recursive: true });

  const main = join(out, "app/main.cjs");
  writeFileSync(
    main,
    readFileSync(main, "utf8").replace('["www"]', '["www", "blog"]').replace('Team: "shop"', 'Team: "web"'),
  );
  const pulumi = async (...args) =>
    (await run(join(out, "shop"), "pulumi", [...args, "--stack=dev"], withoutTofu())).stdout;
  expect(await pulumi("up", "--yes", "--skip-preview")).toMatch(/\+ 5 created\n +~ 1 updated\n/);
  const Bucket = (await pulumi("stack", "output", "bucket")).replace(/www$/, "blog");
  expect((await s3.getBucketTagging({ Bucket })).TagSet).toEqual([{ Key: "Team", Value: "web" }]);
  expect(await (await s3.getObject({ Bucket, Key: "about" })).Body.transformToString()).toBe("Welcome\n");
});

test("the same classes run inside a Pulumi program, with unknowns and secrets crossing both ways", async () => {
  const project = join(tempDir("embedded"), "project");
  mkdirSync(project);
  for (const [from, to] of [
    ["embedded.ts", "index.ts"],
    ["shop/stacks.cjs", "stacks.cjs"],
    ["shop/banner.txt", "banner.txt"],
  ])
    cpSync(fixture(from), join(project, to));
  const files = {
    "Pulumi.yaml":
      "name: embedded\nruntime:\n  name: nodejs\n  options: { typescript: false, nodeargs: --import tsx }\n",
    "package.json": JSON.stringify({ type: "module", main: "index.ts", dependencies: { tsx: "^4.23.0" } }),
    "tsconfig.json": '{ "compilerOptions": { "allowImportingTsExtensions": true, /* tsx runs it */ "noEmit": true } }',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
  for (const args of [["cdktf"], ["provider", "random"], ["provider", "aws"]])
    await run(project, process.execPath, [command, "add", ...args]);

  const more = { ...withoutTofu(), PULUMI_BACKEND_URL: `file://${tempDir()}` };
  const pulumi = async (...args) => (await run(project, "pulumi", args, more)).stdout;
  await pulumi("stack", "init", "dev");
  expect(await pulumi("up", "--yes")).toMatch(/bucket *: \[unknown\].*shop\.www\.pages\["about"\] created/s);
  const { start, bucket, loud, key } = JSON.parse(await pulumi("stack", "output", "--json"));
  expect([bucket, loud, key]).toEqual([
    expect.stringMatching(`^${start}-.*-www$`),
    `arn:aws:s3:::${bucket}`.toUpperCase(),
    "[secret]",
  ]);
  const { resources } = JSON.parse(await pulumi("stack", "export")).deployment;
  const needs = (name) =>
    resources.find(({ urn }) => urn.endsWith(`::${name}`)).dependencies.map((urn) => urn.split("::").at(-1));
  expect([needs("base.name"), needs("shop.www.bucket")]).toEqual([["prefix"], ["base.name"]]);
});
