// Engines: pulumi, aws, localstack
// A project as `pulumi new typescript` makes it gets a module. Each test starts where the last one ended.
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { S3 } from "@aws-sdk/client-s3";
import {
  awsClientConfig,
  engineEnv,
  startLanguageHost,
  startLocalStack,
  tempDir,
  withRealInstalls,
} from "@iac-interop/testbed";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";

const command = fileURLToPath(new URL("bin/iac-interop.js", import.meta.resolve("@iac-interop/migrate/package.json")));
const root = tempDir("add");
const [project, module] = [join(root, "project"), join(root, "site")];
let localStack, host, s3, bucket;

const run = (program, args, cwd = project) => execa(program, args, { cwd, env: host.env, extendEnv: false, all: true });
const cli = (...args) => run(process.execPath, [command, ...args]);
const text = (path) => readFileSync(join(project, path), "utf8");
const edit = (file, from, to) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
const up = async () => (await run("pulumi", ["up", "--yes", "--skip-preview"])).stdout;
const page = async () => (await s3.getObject({ Bucket: bucket, Key: "index.html" })).Body.transformToString();

async function release(tag) {
  for (const args of [
    ["add", "."],
    ["commit", "-m", tag],
    ["tag", tag],
  ])
    await run("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], module);
}

beforeAll(async () => {
  localStack = await startLocalStack();
  s3 = new S3({ ...awsClientConfig(localStack.endpoint), forcePathStyle: true });
  host = await startLanguageHost({
    ...withRealInstalls(engineEnv()),
    ...localStack.env,
    PULUMI_BACKEND_URL: `file://${tempDir()}`,
  });
  cpSync(new URL("../fixtures", import.meta.url), root, { recursive: true });
  await run("git", ["init"], module);
  await release("v1");
});
afterAll(() => Promise.all([localStack?.stop(), host?.stop()]));

test("a failure leaves the project as it was", async () => {
  const contents = () => readdirSync(project).map((name) => [name, text(name)]);
  const before = contents();
  await expect(cli("add", "module", `git::file://${module}?ref=v9`)).rejects.toThrow(/v9/);
  const broken = {
    env: { ...host.env, npm_config_offline: "true", npm_config_cache: tempDir() },
    cwd: project,
    extendEnv: false,
  };
  await expect(execa(process.execPath, [command, "add", "provider", "hashicorp/random"], broken)).rejects.toThrow(
    /files are as they were/,
  );
  expect(contents()).toEqual(before);
});

test("a module's resources are Pulumi's own, take Outputs, and need no Terraform", async () => {
  const original = text("Pulumi.yaml");
  const { stdout } = await cli("add", "module", `git::file://${module}?ref=v1`, "--name", "site");
  expect(stdout).toContain('import { siteModule } from "./sdks/modules/site";');
  await cli("add", "provider", "hashicorp/random@3.9.0");
  expect(text("Pulumi.yaml").startsWith(original)).toBe(true);
  expect(Object.keys(JSON.parse(text("package.json"))).slice(0, 4)).toEqual([
    "name",
    "main",
    "devDependencies",
    "dependencies",
  ]);
  expect(text("sdks/modules/site/index.ts")).toMatch(/The bucket's name\. \*\/\s+name: pulumi.Input<string/);

  await run("npx", ["tsc", "--noEmit"]);
  await run("pulumi", ["stack", "init", "dev"]);
  const PATH = host.env.PATH.split(":")
    .filter((dir) => !dir.includes("opentofu"))
    .join(":");
  const first = await execa("pulumi", ["up", "--yes"], { cwd: project, env: { ...host.env, PATH }, extendEnv: false });
  expect(first.stdout).toMatch(/aws:index:S3Object main.page\["index"\] created/);
  bucket = (await run("pulumi", ["stack", "output", "bucket"])).stdout;
  expect(await page()).toMatch(`<h1>${bucket}</h1>`);
});

test("upgrade renews the module with its files, and keeps a resource that the new version has moved", async () => {
  const before = await page();
  edit(join(module, "main.tf"), /(?<=random_id"? ?[."])release/g, "edition");
  appendFileSync(join(module, "main.tf"), "moved {\n  from = random_id.release\n  to   = random_id.edition\n}\n");
  edit(join(module, "page.html"), /h1/g, "h2");
  await release("v2");
  expect((await cli("upgrade", "site@v2")).stdout).toContain("The module site was generated from v2, and had v1");
  await cli("sdk", "aws_sqs_queue");
  expect(await up()).toMatch(/~ 1 updated\n/);
  expect(await page()).toBe(before.replaceAll("h1", "h2"));
});
