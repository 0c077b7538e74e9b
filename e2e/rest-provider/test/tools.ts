// The provider under each tool, behind one interface.
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { constructClass } from "@iac-interop/cdktf-adapter";
import { packagePlugin } from "@iac-interop/pulumi-adapter/plugin";
import { engineEnv, startLanguageHost, tempDir } from "@iac-interop/testbed";
import { packageProvider } from "@iac-interop/tf-bridge";
import { PLATFORM } from "@iac-interop/tf-bridge/internal";
import { App, TerraformStack } from "cdktf";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import hooks from "../src/provider.ts";
import { startApi } from "./api.ts";

export const entry = fileURLToPath(new URL("../src/provider.ts", import.meta.url));
export const source = "example.com/acme/hooks";
export const minimal = { url: "http://example.test/", events: ["push"], retry: { times: 1 } };

/** An empty project, a running API, and an environment in which every tool finds the packaged provider. */
export async function workplace() {
  const [dir, mirror, api] = [tempDir("hooks"), tempDir("mirror"), await startApi()];
  const config = join(mirror, "cli.tfrc");
  writeFileSync(config, `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}\n`);
  const host = await startLanguageHost({
    ...engineEnv(),
    TF_CLI_CONFIG_FILE: config,
    PULUMI_BACKEND_URL: `file://${tempDir()}`,
  });
  onTestFinished(host.stop);
  const { env } = host;
  const [[executable], plugin] = await Promise.all([
    packageProvider(hooks, { entry, namespace: "example.com/acme", outDir: mirror, platforms: [PLATFORM] }),
    packagePlugin(hooks, { entry, outDir: join(env.PULUMI_HOME, "plugins") }),
  ]);
  const run = async (file, ...args) => (await execa(file, args, { cwd: dir, env, extendEnv: false, all: true })).all;
  const write = (name, text) => writeFileSync(join(dir, name), text);
  return { dir, api, env, executable, plugin, run, write };
}

export const header = (api) => `terraform {
  required_providers {
    hooks = { source = "${source}" }
  }
}
provider "hooks" { endpoint = "${api.url}" }
`;

async function onTerraform(engine, { run, write }, configuration) {
  write("main.tf.json", JSON.stringify(configuration(minimal)));
  await run(engine, "init");
  return {
    apply: (inputs) => (
      write("main.tf.json", JSON.stringify(configuration(inputs))),
      run(engine, "apply", "-auto-approve", "-no-color")
    ),
    expectSettled: () => run(engine, "plan", "-detailed-exitcode", "-no-color"),
  };
}

const underHcl = (engine) => (place) =>
  onTerraform(engine, place, ({ signing, ...inputs }) => ({
    terraform: { required_providers: { hooks: { source } } },
    provider: { hooks: { endpoint: place.api.url, extra_headers: { "x-team": "web" } } },
    resource: {
      hooks_hook: { main: { ...inputs, signing: signing && { key: signing.key, key_version: signing.keyVersion } } },
    },
  }));

const underCdktf = (place) =>
  onTerraform("tofu", place, (inputs) => {
    const stack = new TerraformStack(new App({ outdir: place.dir }), "site");
    new (constructClass(hooks))(stack, "hooks", { source, endpoint: place.api.url, extraHeaders: { "x-team": "web" } });
    new (constructClass(hooks, "hook"))(stack, "main", inputs);
    return stack.toTerraform();
  });

/** The program uses the default provider, whose settings are in stack config. */
async function underPulumi({ dir, api, run, write }) {
  symlinkSync(fileURLToPath(new URL("../../../node_modules", import.meta.url)), join(dir, "node_modules"), "junction");
  write("package.json", '{ "type": "module", "main": "index.js" }');
  write(
    "Pulumi.yaml",
    "name: site\nruntime: { name: nodejs, options: { typescript: false, nodeargs: --import tsx } }\n",
  );
  await run("pulumi", "stack", "init", "dev");
  await run(
    "pulumi",
    "config",
    "set-all",
    "--path",
    `--plaintext=hooks:endpoint=${api.url}`,
    "--secret=hooks:extraHeaders.x-team=web",
  );
  const program = (inputs, more, options) => `import * as adapter from "@iac-interop/pulumi-adapter";
    import * as pulumi from "@pulumi/pulumi";
    import hooks from ${JSON.stringify(entry)};
    new (adapter.resourceClass(hooks, "hook"))("main", ${JSON.stringify(inputs)}, ${JSON.stringify(options)});${more}`;
  return {
    apply(inputs, more = "", options = {}) {
      write("index.js", program(inputs, more, options));
      return run("pulumi", "up", "--yes", "--refresh", "--skip-preview");
    },
    expectSettled: () => run("pulumi", "preview", "--refresh", "--expect-no-changes"),
  };
}

export const tools = {
  OpenTofu: underHcl("tofu"),
  Terraform: underHcl("terraform"),
  cdktf: underCdktf,
  Pulumi: underPulumi,
};
