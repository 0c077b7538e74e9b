// Engines: pulumi, terragrunt, aws, localstack
// A team moves its repository over some weeks. Each test starts where the last one ended.
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { S3 } from "@aws-sdk/client-s3";
import {
  awsClientConfig,
  awsEnv,
  engineEnv,
  isRead,
  startLanguageHost,
  startLocalStack,
  startRecorder,
  tempDir,
} from "@iac-interop/testbed";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";

const command = fileURLToPath(new URL("bin/iac-interop.js", import.meta.resolve("@iac-interop/migrate/package.json")));
const root = tempDir("estate");
const [repository, out, estate, hooks] = [
  join(root, "infra"),
  join(root, "pulumi"),
  join(root, "estate.yaml"),
  tempDir(),
];
let localStack, recorder, host, before;

const run = (cwd, program, ...args) => execa(program, args, { cwd, env: host.env, extendEnv: false, all: true });
const cli = (...args) => run(root, process.execPath, command, ...args).catch((failed) => failed);
const tofu = (folder, ...args) => run(join(repository, "live", folder), "tofu", ...args);
const pulumi = (project, stack, ...args) => run(join(out, project), "pulumi", ...args, `--stack=${stack}`);
const up = (project, stack) => pulumi(project, stack, "up", "--yes", "--skip-preview");
const text = (...path) => readFileSync(join(out, ...path), "utf8");
const stamps = () =>
  readdirSync(repository, { recursive: true }).map((name) => [name, lstatSync(join(repository, name)).mtimeMs]);
const useApps = (env) => tofu("apps", "init", "-reconfigure", `-backend-config=envs/${env}.tfbackend`);

async function migrate(...only) {
  const flags = only.flatMap((name) => ["--only", name]);
  const { stdout, all, exitCode } = await cli(
    "migrate",
    "infra",
    "--to=pulumi",
    "--out=pulumi",
    `--estate=${estate}`,
    "--json",
    ...flags,
  );
  const report = JSON.parse(stdout);
  expect([exitCode, report.verified], all).toEqual([0, true]);
  return report;
}

beforeAll(async () => {
  localStack = await startLocalStack();
  recorder = await startRecorder(localStack.endpoint);
  host = await startLanguageHost({
    ...engineEnv(),
    ...awsEnv(recorder.endpoint),
    XDG_DATA_HOME: tempDir(),
    HOOK_FOLDER: hooks,
  });
  await new S3({ ...awsClientConfig(localStack.endpoint), forcePathStyle: true }).createBucket({
    Bucket: "estate-state",
  });
  cpSync(new URL("../infra", import.meta.url), repository, { recursive: true });
  await run(repository, "git", "init");
  async function deployRoots() {
    await tofu("network", "init");
    for (const env of ["dev", "prod"]) {
      await tofu("network", "workspace", "new", env);
      await tofu("network", "apply", "-auto-approve", `-var-file=${env}.tfvars`);
      await useApps(env);
      await tofu("apps", "apply", "-auto-approve", `-var-file=envs/${env}.tfvars`);
    }
  }
  const flags = ["--all", "--non-interactive", "--no-auto-provider-cache-dir"];
  await Promise.all([deployRoots(), run(join(repository, "tg"), "terragrunt", "run", ...flags, "apply")]);
  rmSync(join(hooks, "ran"));
  recorder.calls.length = 0;
  before = stamps();
});
afterAll(() => Promise.all([localStack?.stop(), recorder?.stop(), host?.stop()]));

test("discover finds every environment and link, marks its guesses, and reaches no backend", async () => {
  const refused = await cli("migrate", "infra", "--to=pulumi", "--out=pulumi");
  expect([refused.exitCode, refused.stderr]).toEqual([
    1,
    expect.stringMatching(/guesses:\n {2}network\/dev: .*iac-interop discover/s),
  ]);
  const { stdout } = await cli("discover", "infra", "--out", estate);
  expect(stdout).toMatch(/apps\/prod +network\/prod\n.*queue\/dev +topic\/dev/s);
  await expect(readFileSync(estate, "utf8")).toMatchFileSnapshot("../expected/estate.yaml");
  expect(recorder.calls).toEqual([]);
});

test("a reader moves before its producer, and then the rest of dev, to one workspace", async () => {
  await migrate("apps/dev");
  expect(text("apps", "Pulumi.dev.yaml")).not.toContain("iac-interop:stacks");
  const program = text("apps", "index.ts");
  const { stacks, diagnostics } = await migrate("network/dev", "topic/dev", "queue/dev", "apps/dev");
  expect(stacks.map(({ name, status }) => `${name} ${status}`).sort()).toEqual([
    "apps/dev moved earlier",
    "network/dev verified",
    "queue/dev verified",
    "topic/dev verified",
  ]);
  expect(diagnostics.filter(({ stack }) => stack === "queue/dev")).toMatchObject([{ code: "terragrunt-hooks" }]);
  expect([text("apps", "index.ts"), text("apps", "Pulumi.dev.yaml")]).toEqual([
    program,
    expect.stringMatching(/network: network\/dev/),
  ]);
  expect(program).not.toContain(root);
  expect(readdirSync(join(out, "modules")).sort()).toEqual(["label.ts", "terraform-workspace.ts"]);
  expect(readdirSync(join(out, "apps"))).not.toContain("node_modules");
  expect(text("queue", "main.ts")).toContain("tf.upper(topicRemoteState.outputs.name)");
  expect(text("queue", "Pulumi.dev.yaml")).not.toMatch(/ORDERS|mock/);
});

test("prod moves after the owner has edited a program, and nothing has been written to the source or the cloud", async () => {
  const edited = text("apps", "index.ts").replace(
    /Pet\("app", \{\}, \{/,
    'Pet("application", {}, { aliases: [{ name: "app" }],',
  );
  expect(edited).not.toBe(text("apps", "index.ts"));
  writeFileSync(join(out, "apps", "index.ts"), edited);
  await migrate("network", "topic", "queue");
  expect((await cli("verify", "pulumi", "--only=apps/dev")).stdout).toMatch(/apps\/dev +verified +3 +network\/dev/);
  expect(text("queue", "Pulumi.prod.yaml")).toMatch(/aws_region: "?eu-west-1/);
  expect([recorder.calls.filter((call) => !isRead(call)), stamps(), existsSync(join(hooks, "ran"))]).toEqual([
    [],
    before,
    false,
  ]);
});

test("a producer is not retired under a reader that has not moved, unless its outputs are mirrored", async () => {
  const refused = await cli("retire", "pulumi", "--only=network/prod", "--yes");
  expect([refused.exitCode, refused.stderr]).toEqual([
    1,
    expect.stringContaining("network/prod is read by apps/prod, which has not moved"),
  ]);
  const mirrored = await cli("retire", "pulumi", "--only=network/prod", "--mirror-outputs", "--yes");
  expect(mirrored.exitCode, mirrored.all).toBe(0);
  const retired = await cli("retire", "pulumi", "--only=network/dev", "--only=topic/dev", "--yes");
  expect(retired.exitCode, retired.all).toBe(0);
});

test("both kinds of reader follow a change of the producer", async () => {
  for (const stack of ["dev", "prod"]) {
    await pulumi("network", stack, "config", "set", "zones", '["a", "c"]');
    await up("network", stack);
  }
  await up("apps", "dev");
  expect(JSON.parse((await pulumi("apps", "dev", "stack", "output", "servers", "--json")).stdout)).toEqual(["a", "c"]);
  await tofu("apps", "apply", "-auto-approve", "-var-file=envs/prod.tfvars");
  expect(JSON.parse((await tofu("apps", "output", "-json", "servers")).stdout)).toEqual(["a", "c"]);

  await pulumi("topic", "dev", "config", "set", "name", "renamed");
  await up("topic", "dev");
  expect((await pulumi("queue", "dev", "preview", "--diff")).stdout).toMatch(
    /Topic *: "dev:ORDERS-DEV-\w+" => "dev:RENAMED-/,
  );
});

test("the last stack moves, and everything else is retired, with no write but to state", async () => {
  await migrate();
  expect(text("apps", "Pulumi.prod.yaml")).toMatch(/network: "?network\/prod/);
  const { exitCode, all } = await cli("retire", "pulumi", "--only=apps", "--only=network", "--only=queue/dev", "--yes");
  expect([exitCode, all]).toEqual([0, expect.stringMatching(/network\/prod: The state of .* has no outputs any more/)]);
  await expect(tofu("apps", "plan", "-var-file=envs/prod.tfvars")).rejects.toThrow(/retired_by_iac_interop/);
  expect(recorder.calls.filter((call) => !isRead(call) && !/^PUT \/estate-state\/.*tfstate/.test(call))).toEqual([]);
  expect(text("MIGRATION.md")).toMatch(/8 of 8 stacks.*`network\/prod` \| retired \|.*```mermaid/s);
});
