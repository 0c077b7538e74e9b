// Engines: pulumi
// `add` in the other kinds of project, each with an install of its own.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, providerBinary, startLanguageHost, tempDir, withRealInstalls } from "@iac-interop/testbed";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";

const command = fileURLToPath(new URL("bin/iac-interop.js", import.meta.resolve("@iac-interop/migrate/package.json")));
const template = (name) => readFileSync(new URL(`../fixtures/project/${name}`, import.meta.url), "utf8");

async function project(files, more = {}) {
  const [cwd, shims] = [tempDir("project"), tempDir("shims")];
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), typeof text === "string" ? text : JSON.stringify(text));
  }
  for (const manager of ["pnpm@9.15.9", "yarn@1.22.22"])
    writeFileSync(join(shims, manager.split("@")[0]), `#!/bin/sh\nexec npx --yes ${manager} "$@"\n`, { mode: 0o755 });
  const plain = withRealInstalls(engineEnv());
  const own = {
    PATH: `${shims}:${plain.PATH}`,
    PULUMI_BACKEND_URL: `file://${tempDir()}`,
    YARN_IGNORE_ENGINES: "true",
  };
  const { env, stop } = await startLanguageHost({ ...plain, ...own, ...more });
  onTestFinished(stop);
  const run = async (program, ...args) => (await execa(program, args, { cwd, env, extendEnv: false })).stdout;
  async function outputs() {
    await run("npx", "tsc", "--noEmit");
    await run("pulumi", "stack", "init", "dev");
    await run("pulumi", "up", "--yes", "--skip-preview");
    return JSON.parse(await run("pulumi", "stack", "output", "--json"));
  }
  return {
    run,
    outputs,
    has: (name) => existsSync(join(cwd, name)),
    add: (...args) => run(process.execPath, command, "add", ...args),
  };
}

const PETS = `variable "prefix" { type = string }
resource "random_pet" "this" { prefix = var.prefix }
output "name" { value = random_pet.this.id }`;

test("an ES module project under pnpm takes a folder's module that needs a provider's alias", async () => {
  const { add, has, outputs } = await project({
    "Pulumi.yaml":
      "name: esm\nruntime:\n  name: nodejs\n  options: { packagemanager: pnpm, typescript: false, nodeargs: --import tsx }\n",
    "package.json": {
      type: "module",
      main: "index.ts",
      devDependencies: { tsx: "^4.23.0", typescript: "^5.0.0", "@types/node": "^20" },
    },
    "tsconfig.json": {
      compilerOptions: { strict: true, module: "nodenext", target: "es2022", skipLibCheck: true },
      files: ["index.ts"],
    },
    "pets/main.tf": `${PETS.replace("{ prefix = var.prefix }", "{\n prefix = var.prefix\n provider = random.far\n}")}
      terraform {
        required_providers {
          random = { source = "hashicorp/random", configuration_aliases = [random.far] }
        }
      }`,
    "index.ts": `import { petsModule } from "./sdks/modules/pets/index.js";
      import * as random from "./sdks/random/index.js";
      export const { name } = petsModule("main", { prefix: "esm", farProvider: new random.Provider("far") });`,
  });
  await add("module", "./pets");
  expect([has("pnpm-lock.yaml"), has("package-lock.json"), await outputs()]).toEqual([
    true,
    false,
    { name: expect.stringMatching(/^esm-/) },
  ]);
});

test("a CommonJS project under yarn runs cdktn's prebuilt bindings and a TerraformHclModule", async () => {
  // These bindings ask for a patch release that the testbed lacks, so its binary stands in under that number.
  const mirror = tempDir("mirror");
  cpSync(
    providerBinary("random"),
    join(mirror, "registry.opentofu.org/hashicorp/random/3.9.1", PLATFORM, "terraform-provider-random"),
  );
  writeFileSync(
    join(mirror, "cli.tfrc"),
    `provider_installation {\n filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}`,
  );
  const manifest = JSON.parse(template("package.json"));
  Object.assign(manifest.dependencies, { cdktn: "0.24.0", constructs: "~10.7.2", "@cdktn/provider-random": "15.0.1" });
  const files = {
    "Pulumi.yaml": template("Pulumi.yaml").replace("npm", "yarn"),
    "package.json": manifest,
    "tsconfig.json": template("tsconfig.json").replace('"strict": true', '"strict": true, "skipLibCheck": true'),
    "cdktf.json": {},
    "pets/main.tf": PETS,
    "index.ts": `import { Password } from "@cdktn/provider-random/lib/password";
      import { RandomProvider } from "@cdktn/provider-random/lib/provider";
      import { deployStack, toToken } from "@iac-interop/pulumi-cdktf/cdktn";
      import * as pulumi from "@pulumi/pulumi";
      import { App, TerraformHclModule, TerraformOutput, TerraformStack } from "cdktn";

      export = async () => {
        const stack = new TerraformStack(new App({ context: { cdktfJsonPath: __dirname + "/cdktf.json", cdktfRelativeModules: ["./pets"] } }), "site");
        new RandomProvider(stack, "random");
        const password = new Password(stack, "Key", { length: toToken.number(pulumi.output(12)) });
        const pets = new TerraformHclModule(stack, "Pets", { source: "./pets", variables: { prefix: toToken(pulumi.output("ours")) } });
        new TerraformOutput(stack, "name", { value: pets.getString("name") });
        const deployed = await deployStack(stack);
        return { name: deployed.outputs.name, key: deployed.value(password.result), length: deployed.value(password.length) };
      };`,
  };
  const { add, has, outputs, run } = await project(files, { TF_CLI_CONFIG_FILE: join(mirror, "cli.tfrc") });
  await run("yarn", "install", "--ignore-scripts");
  expect(await add("cdktf")).toContain("Locked registry.opentofu.org/hashicorp/random 3.9.1");
  expect([has("package-lock.json"), await outputs()]).toEqual([
    false,
    { name: expect.stringMatching(/^ours-/), key: "[secret]", length: 12 },
  ]);
});
