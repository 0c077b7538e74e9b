import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { engineEnv, tempDir } from "@iac-interop/testbed";
import { packageProvider } from "@iac-interop/tf-bridge";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { execa } from "execa";

export const entry = fileURLToPath(new URL("fixtures/provider.js", import.meta.url));
export const identity = { name: "yard", version: "1.2.3" };
export const TOKEN = "the-yard-token";

export function linkModules(dir) {
  symlinkSync(fileURLToPath(new URL("../../../node_modules", import.meta.url)), join(dir, "node_modules"), "junction");
}

/** The provider's cloud, as a test sees it and tampers with it. */
export function makeCloud() {
  const dir = tempDir("cloud");
  const get = (id) => JSON.parse(readFileSync(join(dir, `${id}.json`), "utf8"));
  const put = (id, box) => writeFileSync(join(dir, `${id}.json`), JSON.stringify(box));
  return { dir, get, put, ids: () => readdirSync(dir).map((name) => name.replace(".json", "")) };
}

/** An environment whose engines install the provider from a mirror. */
export async function withMirror() {
  const outDir = tempDir("mirror");
  await packageProvider(identity, { entry, namespace: "example.com/acme", outDir, platforms: [PLATFORM] });
  const config = join(outDir, "cli.tfrc");
  writeFileSync(config, `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(outDir)} }\n}\n`);
  return { ...engineEnv(), TF_CLI_CONFIG_FILE: config };
}

export async function terraformProject(engine, env, { init = true } = {}) {
  const [dir, cloud] = [tempDir("project"), makeCloud()];
  writeFileSync(
    join(dir, "provider.tf"),
    `terraform {
      required_providers {
        yard = { source = "example.com/acme/yard" }
      }
    }
    provider "yard" {
      dir   = ${JSON.stringify(cloud.dir)}
      token = "${TOKEN}"
    }`,
  );
  const options = { cwd: dir, env, extendEnv: false, all: true, stdin: "ignore" };
  const start = (command, flags = [], more = {}) =>
    execa(engine, [command, "-no-color", ...flags], { ...options, ...more });
  const run = async (command, ...flags) => (await start(command, flags)).all;
  const write = (text) => writeFileSync(join(dir, "main.tf"), text);
  const stateFile = join(dir, "terraform.tfstate");
  const stateText = () => readFileSync(stateFile, "utf8");
  if (init) await run("init");
  return {
    ...{ dir, cloud, start, run, write, stateFile, stateText },
    apply: (text) => (write(text), run("apply", "-auto-approve")),
    instance: (name) => JSON.parse(stateText()).resources.find((each) => each.name === name)?.instances[0],
    output: (name) => JSON.parse(stateText()).outputs[name].value,
  };
}
