// Our host beside Pulumi's bridge. Both get one program, written against the bare SDK, so only the plugin differs.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import {
  bridgePluginVersion,
  engineEnv,
  providerBinary,
  type ProviderName,
  providerVersions,
  startLanguageHost,
  startLocalStack,
  withBridge,
} from "@iac-interop/testbed";
import { LOCK_FILE, packageHash } from "@iac-interop/tf-bridge/internal";
import { encodeParameter, PLUGIN_NAME, PLUGIN_VERSION } from "../../../packages/pulumi-tf-host/dist/identity.js";
import { type Cost, measure, medianCosts, type Place } from "./measure.ts";
import type { Row } from "./table.ts";

interface Workload {
  readonly provider: ProviderName;
  readonly token: string;
  readonly count: number;
  readonly rounds: number;
  /** JavaScript for the inputs of the resource at the index `i`. */
  readonly inputs: string;
  readonly previewFlags: readonly string[];
  readonly watch?: RegExp;
  readonly env?: Place["env"];
}

const modules = fileURLToPath(new URL("../../../node_modules", import.meta.url));
const PLUGINS = /pulumi-resource-|terraform-provider-/;
const sourceOf = (provider: ProviderName): string => `registry.opentofu.org/hashicorp/${provider}`;

function packageOf(side: string, provider: ProviderName, path: string): object {
  const version = providerVersions[provider];
  const local = JSON.stringify({ local: { path } });
  const [baseProviderName, baseProviderVersion, packageVersion, base64Parameter] =
    side === "ours"
      ? [PLUGIN_NAME, PLUGIN_VERSION, version, encodeParameter({ source: sourceOf(provider), version })]
      : ["terraform-provider", bridgePluginVersion, "0.0.0", Buffer.from(local).toString("base64")];
  const base = { baseProviderName, baseProviderVersion, baseProviderDownloadUrl: "" };
  return { ...base, packageName: provider, packageVersion, base64Parameter };
}

async function writeProject({ cwd, env }: Place, side: string, workload: Workload): Promise<void> {
  const { provider, token, count, inputs } = workload;
  const hash = await packageHash(dirname(providerBinary(provider)), env);
  // The bridge takes the package's name from the file's.
  const binary = join(cwd, `terraform-provider-${provider}`);
  const files = {
    [LOCK_FILE]: `provider "${sourceOf(provider)}" {\nversion = "${providerVersions[provider]}"\nhashes = ["${hash}"]\n}\n`,
    "package.json": JSON.stringify({ main: "index.js" }),
    "Pulumi.yaml": JSON.stringify({
      name: side,
      runtime: { name: "nodejs", options: { typescript: false } },
      backend: { url: "file://." },
      plugins: { providers: [{ name: PLUGIN_NAME, path: "./node_modules/.bin" }] },
    }),
    "index.js": `const pulumi = require("@pulumi/pulumi");
const reference = pulumi.runtime.registerPackage(${JSON.stringify(packageOf(side, provider, binary))});
const side = "${side}";
for (let i = 0; i < ${count}; i++) new pulumi.CustomResource("${token}", "r" + i, ${inputs}, {}, false, reference);
`,
  };
  mkdirSync(cwd);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  symlinkSync(providerBinary(provider), binary);
  symlinkSync(modules, join(cwd, "node_modules"), "junction");
}

/** Deploys the workload on each side, and gives the cost of a preview that finds no change: ours, then the bridge's. */
async function previews(dir: string, workload: Workload): Promise<Cost[]> {
  const own = { IAC_INTEROP_CACHE_DIR: join(dir, "cache"), PULUMI_STACK: "dev" };
  const host = await startLanguageHost({ ...withBridge(engineEnv()), ...own, ...workload.env });
  try {
    const works = [];
    for (const side of ["ours", "bridge"]) {
      const place = { cwd: join(dir, side), env: host.env };
      await writeProject(place, side, workload);
      await measure("pulumi", ["stack", "init", "dev"], place);
      // Saving the state after every step would take longer than the benchmark.
      const quick = { ...place, env: { ...place.env, PULUMI_SKIP_CHECKPOINTS: "true" } };
      await measure("pulumi", ["up", "--yes", "--skip-preview"], quick);
      const args = ["preview", "--expect-no-changes", ...workload.previewFlags];
      works.push(() => measure("pulumi", args, { ...place, watch: workload.watch }));
    }
    return await medianCosts(workload.rounds, works);
  } finally {
    await host.stop();
  }
}

const peerName = "Pulumi's bridge";

export async function comparePreviews(dir: string): Promise<Row[]> {
  const [ours, peer] = await previews(dir, {
    provider: "random",
    token: "random:index/id:Id",
    count: 500,
    // One preview differs from the next by more than the two sides do.
    rounds: 11,
    inputs: "{ byteLength: 8, keepers: { index: String(i) } }",
    previewFlags: [],
  });
  const work = "A preview of 500 resources";
  return [{ work, unit: "s", ours: ours!.seconds, peer: peer!.seconds, peerName, limit: 1.1 }];
}

export async function compareAwsHosts(dir: string): Promise<Row[]> {
  const localStack = await startLocalStack();
  const [ours, peer] = await previews(dir, {
    provider: "aws",
    token: "aws:index/ssmParameter:SsmParameter",
    count: 20,
    rounds: 3,
    inputs: '{ name: `/${side}/${i}`, type: "String", value: String(i), tags: { Team: "platform" } }',
    previewFlags: ["--refresh"],
    watch: PLUGINS,
    env: localStack.env,
  }).finally(() => localStack.stop());
  const [work, rest] = ["A preview with refresh of 20 aws resources", { peerName, limit: 1 }];
  return [
    { ...rest, work, unit: "s", ours: ours!.seconds, peer: peer!.seconds },
    { ...rest, work: "Its plugin's and provider's memory", unit: "MB", ours: ours!.megabytes, peer: peer!.megabytes },
  ];
}
