// Engines: pulumi, localstack
import { createHash, randomUUID } from "node:crypto";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { awsClientConfig, engineEnv, startLanguageHost, startLocalStack, tempDir } from "@iac-interop/testbed";
import { afterAll, beforeAll, expect, it } from "vitest";

const own = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const modules = own("../../node_modules");
const backend = tempDir("backend");
let localStack, host, secrets;

beforeAll(async () => {
  localStack = await startLocalStack();
  secrets = new SecretsManagerClient(awsClientConfig(localStack.endpoint));
  const env = { ...engineEnv(), ...localStack.env, PULUMI_BACKEND_URL: `file://${backend}` };
  // The script that runs dynamic providers comes with Pulumi's installer, and with the SDK.
  host = await startLanguageHost({ ...env, PATH: env.PATH + delimiter + join(modules, "@pulumi", "pulumi") });
});
afterAll(() => Promise.all([host?.stop(), localStack?.stop()]));

const stored = async (SecretId) => (await secrets.send(new GetSecretValueCommand({ SecretId }))).SecretString;
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

it.each([true, false])("has its outputs when useDefineForClassFields is %s", async (useDefineForClassFields) => {
  const [cwd, stack] = [tempDir("project"), `dev-${randomUUID()}`];
  cpSync(own("project"), cwd, { recursive: true });
  symlinkSync(modules, join(cwd, "node_modules"), "junction");
  const { compilerOptions } = JSON.parse(readFileSync(join(cwd, "tsconfig.json"), "utf8"));
  writeFileSync(
    join(cwd, "tsconfig.json"),
    JSON.stringify({ compilerOptions: { ...compilerOptions, useDefineForClassFields } }),
  );
  const cli = await openPulumi({ cwd, env: { ...host.env, PULUMI_STACK: stack } });
  await cli.initStack(stack);
  const printed = await cli.run(["up", "--yes", "--skip-preview"]);

  const [bot, admin] = await Promise.all([stored(`${stack}-bot`), stored(`${stack}-admin`)]);
  expect([bot.length, admin.length]).toEqual([30, 40]);
  expect(JSON.parse(await cli.run(["stack", "output", "--json", "--show-secrets"]))).toEqual({
    botPassword: bot,
    botHash: sha256(bot),
    adminPassword: admin,
    adminHash: sha256(admin),
  });
  const state = readFileSync(join(backend, ".pulumi", "stacks", "passwords", `${stack}.json`), "utf8");
  for (const hash of [sha256(bot), sha256(admin)]) expect(state).toContain(hash);
  for (const hidden of [bot, admin, "CreateSecretCommand"]) expect(state + printed).not.toContain(hidden);

  await cli.run(["destroy", "--yes", "--skip-preview"]);
  for (const name of ["bot", "admin"])
    await expect(stored(`${stack}-${name}`)).rejects.toMatchObject({ name: "ResourceNotFoundException" });
});
