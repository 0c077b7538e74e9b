// Engines: pulumi
// `dynamicResource`, under the real engine.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, startLanguageHost, tempDir } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, it } from "vitest";
import { openPulumi } from "../src/state/index.ts";
import { wireSecret } from "../src/wire/wire.ts";

const own = (path) => fileURLToPath(new URL(path, import.meta.url));
const [dir, backend] = [tempDir("dynamic"), tempDir("backend")];
let host, cli;

beforeAll(async () => {
  cpSync(own("fixtures/dynamic"), dir, { recursive: true });
  symlinkSync(own("../../../node_modules"), join(dir, "node_modules"), "junction");
  const env = { ...engineEnv(), PULUMI_BACKEND_URL: `file://${backend}`, PULUMI_STACK: "dev" };
  host = await startLanguageHost({ ...env, PATH: env.PATH + delimiter + join(dir, "node_modules/@pulumi/pulumi") });
  cli = await openPulumi({ cwd: dir, env: host.env });
  await cli.initStack("dev");
});
afterAll(() => host?.stop());

async function expectOutputs(printed) {
  const { resources } = (await cli.exportStack("dev")).deployment;
  const outputsOf = (name) => resources.find(({ urn }) => urn.endsWith(`::${name}`)).outputs;
  expect(outputsOf("thing")).toMatchObject({
    database: { host: "db", password: wireSecret("password-14") },
    copy: wireSecret("x:input-secret"),
    user: "ann",
    wrapped: wireSecret("wrapped-secret"),
    list: [null, 1],
  });
  expect(outputsOf("dynamic-dev")).toEqual({
    id: "one",
    greeting: "Hello, ann",
    isResource: true,
    refusal: "copy is an output of this resource, so its class cannot give it a value",
  });
  const stored = readFileSync(join(backend, ".pulumi/stacks/dynamic/dev.json"), "utf8");
  expect(stored + printed).not.toMatch(/captured-token|input-secret|wrapped-secret|password-14/i);
}

it("keeps outputs through subclasses, and secrets leaf by leaf", async () => {
  await expectOutputs(await cli.run(["up", "--yes", "--skip-preview"]));
});

it("keeps them through a refresh, and a change of the provider's code", async () => {
  writeFileSync(join(dir, "again"), "");
  const printed = await cli.run(["up", "--yes", "--refresh", "--diff"]);
  expect(printed).toMatch(/2 updated\s+.*1 unchanged/s);
  await expectOutputs(printed);
});

it("fails a change of an input that no handler takes, each time", async () => {
  writeFileSync(join(dir, "changed"), "");
  for (const flags of [[], ["--refresh"]])
    await expect(cli.run(["up", "--yes", "--skip-preview", ...flags])).rejects.toThrow(
      "changed changed, and this provider has no update",
    );
});
