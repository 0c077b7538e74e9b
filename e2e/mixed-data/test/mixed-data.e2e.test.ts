// Engines: localstack
import { randomUUID } from "node:crypto";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CreateSecretCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { awsClientConfig, engineEnv, startLocalStack, tempDir } from "@iac-interop/testbed";
import { packageProvider } from "@iac-interop/tf-bridge";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { execa } from "execa";
import { afterAll, beforeAll, expect, it } from "vitest";
import provider from "../src/provider.ts";

const own = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const [mirror, name] = [tempDir("mirror"), `database-${randomUUID()}`];
const text = `{"password":"hunter2-hunter2","port":5432,"serial":9007199254740993,"tls":true,"proxy":null,
  "replicas":["a",{"hostName":"b","weight":0.1}],"pool":{"max":10,"tags":[]}}`;
let localStack, version;

beforeAll(async () => {
  await packageProvider(provider, {
    entry: own("src/provider.ts"),
    namespace: "example.com/acme",
    outDir: mirror,
    platforms: [PLATFORM],
  });
  localStack = await startLocalStack();
  const client = new SecretsManagerClient(awsClientConfig(localStack.endpoint));
  version = (await client.send(new CreateSecretCommand({ Name: name, SecretString: text }))).VersionId;
});
afterAll(() => localStack?.stop());

it.each(["tofu", "terraform"])("gives %s a document whose parts keep their types", async (engine) => {
  const cwd = tempDir("project");
  copyFileSync(own("main.tf"), join(cwd, "main.tf"));
  const env = { ...engineEnv(), ...localStack.env, TF_VAR_name: name };
  const run = async (command, ...flags) =>
    (await execa(engine, [command, "-no-color", ...flags], { cwd, env, extendEnv: false })).stdout;

  await run("init", `-plugin-dir=${mirror}`);
  expect(await run("apply", "-auto-approve")).not.toContain("hunter2");
  const outputs = Object.entries(JSON.parse(await run("output", "-json"))).map(([key, { value }]) => [key, value]);
  expect(Object.fromEntries(outputs)).toEqual({
    next_port: 5433,
    next_serial: "9007199254740994",
    scheme: "https",
    version,
    document: JSON.parse(text),
  });
  await expect(run("plan", "-var=name=absent")).rejects.toThrow(
    /store_entry: read failed[^]*can't find the specified secret/,
  );
});
