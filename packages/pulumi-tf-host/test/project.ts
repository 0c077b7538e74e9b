import { existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { terraformProvider } from "@iac-interop/core-resources";
import { TERRAFORM_PROVIDER_SOURCE } from "@iac-interop/core-resources/internal";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { engineEnv, providerBinary, providerVersions, startLanguageHost, tempDir } from "@iac-interop/testbed";
import { launchProvider } from "@iac-interop/tf-bridge";
import { packageHash } from "@iac-interop/tf-bridge/internal";
import { generateSdk } from "../../hcl-to-pulumi/src/sdk/index.ts";
import { fromCheckpointResources, PLUGIN_NAME } from "../src/state/index.ts";

const modules = fileURLToPath(new URL("../../../node_modules", import.meta.url));
export const stack = { project: "test", stack: "dev" };

export async function providerInfo(name) {
  if (name === "terraform") {
    return { source: TERRAFORM_PROVIDER_SOURCE, version: "1.0.0", schemas: await terraformProvider.schemas() };
  }
  const provider = await launchProvider(providerBinary(name));
  const schemas = await provider.schemas();
  await provider.close();
  return { source: `registry.opentofu.org/hashicorp/${name}`, version: providerVersions[name], schemas };
}

/** A Pulumi project on the host, with an empty stack. Its program has each provider's package, and `given`. */
export async function project(names, program) {
  const dir = tempDir("host");
  function write(path, text) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  const providers = {};
  let lock = "";
  for (const name of names) {
    const { source, version, schemas } = (providers[name] = await providerInfo(name));
    const types = { resources: schemas.resources.keys(), dataSources: schemas.dataSources.keys() };
    for (const [path, text] of generateSdk({ source, version, ...types }, schemas)) write(path, text);
    if (name === "terraform") continue;
    const hash = await packageHash(dirname(providerBinary(name)));
    lock += `provider "${source}" {\n  version = "${version}"\n  hashes = ["${hash}"]\n}\n`;
  }
  write(".terraform.lock.hcl", lock);
  write("package.json", JSON.stringify({ type: "module", main: "index.ts" }));
  write(
    "Pulumi.yaml",
    JSON.stringify({
      name: stack.project,
      runtime: { name: "nodejs", options: { typescript: false, nodeargs: "--import tsx" } },
      plugins: { providers: [{ name: PLUGIN_NAME, path: "./node_modules/.bin" }] },
    }),
  );
  write(
    "index.ts",
    `import { readFileSync } from "node:fs";
import * as pulumi from "@pulumi/pulumi";
import { attributes, instanceName, known, Module, stackOutput } from "@iac-interop/pulumi-tf-host";
${names.map((name) => `import * as ${name} from "./sdks/${name}/index.ts";`).join("\n")}
const given = JSON.parse(readFileSync("given.json", "utf8"));
${program}`,
  );
  write("given.json", "{}");
  symlinkSync(modules, join(dir, "node_modules"), "junction");
  mkdirSync(join(dir, "backend"));

  const host = await startLanguageHost({
    ...engineEnv(),
    PULUMI_BACKEND_URL: `file://${join(dir, "backend")}`,
    IAC_INTEROP_CACHE_DIR: join(dir, "cache"),
  });
  const cli = await openPulumi({ cwd: dir, env: host.env });
  await cli.initStack(stack.stack);
  const run = (...args) => cli.run([...args, `--stack=${stack.stack}`]);
  const entries = async () => (await cli.exportStack(stack.stack)).deployment.resources ?? [];
  const nameOf = (urn) => urn.split("::").at(-1);

  return {
    dir,
    cli,
    providers,
    env: host.env,
    write,
    run,
    entries,
    stop: host.stop,
    give: (values) => write("given.json", JSON.stringify(values)),
    up: (...flags) => run("up", "--yes", "--skip-preview", ...flags),
    outputs: async () => JSON.parse(await run("stack", "output", "--json", "--show-secrets")),
    entry: async (name) => (await entries()).find(({ urn }) => nameOf(urn) === name),
    state: async () =>
      fromCheckpointResources(await entries(), (source) => providers[source.split("/").at(-1)].schemas),
    /** The steps of each resource that would change, and the planned stack outputs. */
    async preview(refresh = false) {
      const { preview, plan } = await cli.preview(stack.stack, { refresh });
      const changes = {};
      for (const { op, urn } of preview.steps)
        if (op !== "same" && op !== "refresh") (changes[nameOf(urn)] ??= []).push(op);
      const outputs = [...plan].find(([urn]) => urn.includes("pulumi:pulumi:Stack::"))![1].outputs;
      return { changes, outputs, steps: preview.steps };
    },
  };
}

/** The processes that run in a folder, as plugins and providers do in their project's. Only Linux tells. */
export function processesIn(dir) {
  return (existsSync("/proc") ? readdirSync("/proc") : []).filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === dir;
    } catch {
      return false;
    }
  });
}
