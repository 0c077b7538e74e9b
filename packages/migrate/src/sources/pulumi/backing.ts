import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import {
  BRIDGE_PLUGIN,
  type CheckpointResource,
  isWireObject,
  type PluginMapping,
  readPluginMapping,
  unwrapSecret,
} from "@iac-interop/pulumi-adapter/internal/state";
import { decodeParameter, PLUGIN_NAME } from "@iac-interop/pulumi-tf-host/internal";
import { NATIVE, sourceNamed } from "../../engines/pulumi/packages.ts";
import { cachedPlugins } from "../../engines/pulumi/plugins.ts";
import { packageOf } from "../../engines/pulumi/steps.ts";
import type { Run } from "../../model/ports.ts";
import { providerType } from "../../model/project.ts";
import { messageOf, refusal } from "../../text/diagnostics.ts";
import type { PulumiStack } from "./stack.ts";

/** The Terraform provider behind one of Pulumi's. */
export interface Backing {
  readonly kind: "hosted" | "defined" | "bridge" | "official";
  /** As `required_providers` takes it. */
  readonly source: string;
  /** Absent where nothing tells which the plugin holds. */
  readonly version: string | undefined;
  readonly mapping?: PluginMapping | undefined;
}

export interface BackingOptions {
  /** By Pulumi package. */
  readonly mappings: ReadonlyMap<string, PluginMapping>;
  /** By Pulumi package, what `--provider-source` says. */
  readonly sources: ReadonlyMap<string, Pick<Backing, "source" | "version">>;
}

const SOURCE = /^(?:\w[\w.:-]*\/)?[\w-]+\/[\w-]+$/;
const VERSION = /^\d[\w.+-]*$/;

export function parseProviderSources(flags: readonly string[] = []): BackingOptions["sources"] {
  return new Map(
    flags.map((flag) => {
      const [, name, source = "", version] = /^([^=]+)=([^@]+)(?:@v?(.+))?$/.exec(flag) ?? [];
      if (name && SOURCE.test(source) && VERSION.test(version ?? "0")) return [name, { source, version }];
      throw refusal(
        "invalid-flag",
        "--provider-source takes PACKAGE=NAMESPACE/NAME[@VERSION], such as gcp=hashicorp/google@7.33.0.",
      );
    }),
  );
}

/** Each engine reads a source with no host from its own registry, and both registries serve the same providers. */
const portable = (source: string): string => source.replace(/^registry\.(opentofu\.org|terraform\.io)\//, "");

/** Pulumi would download a plugin that it is given by name, so it is only ever given a binary that is here. */
function installedPlugin(
  { project }: PulumiStack,
  env: NodeJS.ProcessEnv,
  name: string,
  version: string | undefined,
): string | undefined {
  const cached = cachedPlugins(env, name).filter((each) => !version || each.version === version);
  const own = project?.plugins.get(name);
  return [...(own ? [own] : []), ...(env.PATH ?? "").split(delimiter).filter(Boolean), ...cached.map(({ dir }) => dir)]
    .map((dir) => join(dir, `pulumi-resource-${name}${process.platform === "win32" ? ".exe" : ""}`))
    .find((binary) => existsSync(binary));
}

async function askPlugin(
  run: Run,
  stack: PulumiStack,
  name: string,
  version: string | undefined,
): Promise<PluginMapping> {
  const binary = /^[\w.-]+$/.test(name) ? installedPlugin(stack, run.env, name, version) : undefined;
  if (!binary) {
    const install = ["pulumi plugin install resource", name, version].filter(Boolean).join(" ");
    const summary = `there is no mapping for the package ${name}, and its plugin is not installed.`;
    throw refusal("no-mapping", summary, `If it wraps a Terraform provider, run \`${install}\`, or give --mapping.`);
  }
  const cli = await stack.cli();
  const text = await run.engine(cli.run(["package", "get-mapping", "terraform", binary])).catch((error: unknown) => {
    run.signal.throwIfAborted();
    throw /no mapping found/.test(messageOf(error)) ? unbacked(name) : error;
  });
  return readPluginMapping(text);
}

const unbacked = (name: string): Error =>
  refusal(
    "no-provider",
    `no Terraform provider backs the package ${name}.`,
    "Move it to another stack with `pulumi state move`.",
  );

/** The dynamic bridge was given an address, or a binary, whose place in a mirror or a cache may tell its address. */
function bridged(parameter: Buffer): Partial<Pick<Backing, "source" | "version">> {
  const { remote, local } = JSON.parse(parameter.toString()) as {
    remote?: { url: string; version: string };
    local?: { path: string };
  };
  if (remote) return { source: remote.url, version: remote.version };
  const [binary, , version = "", ...address] = (local?.path ?? "").split(/[\\/]/).reverse();
  const [name, , host] = address;
  const isInMirror = binary?.startsWith(`terraform-provider-${name}`) && host?.includes(".") && VERSION.test(version);
  return isInMirror ? { source: address.slice(0, 3).reverse().join("/"), version } : {};
}

async function identify(
  run: Run,
  stack: PulumiStack,
  entry: CheckpointResource,
  mapping: PluginMapping | undefined,
  ask: typeof askPlugin,
): Promise<Pick<Backing, "kind"> & Partial<Backing>> {
  const name = packageOf(entry);
  const base = unwrapSecret(entry.inputs?.__internal);
  if (isWireObject(base) && typeof base.parameterization === "string") {
    const parameter = Buffer.from(base.parameterization, "base64");
    if (base.name === PLUGIN_NAME) return { kind: "hosted", ...decodeParameter(parameter) };
    if (base.name === BRIDGE_PLUGIN) return { kind: "bridge", ...bridged(parameter) };
    throw unbacked(name);
  }
  if (NATIVE.test(name)) throw unbacked(name);
  const version = unwrapSecret(entry.inputs?.version);
  mapping ??= await ask(run, stack, name, typeof version === "string" ? version.replace(/^v/, "") : undefined);
  // Its name says nothing of its address, and a guess would install a stranger's provider.
  if (mapping.isDefined) return { kind: "defined", mapping, version: mapping.version };
  const source = sourceNamed(mapping.name.replace(/_v\d.*/, ""));
  return { kind: "official", mapping, source, version: mapping.providerVersion?.replace(/^v/, "") };
}

/** Gives the lookup of what backs a provider's entry. Its refusals start in lower case, to follow the resources' names. */
export function backingFinder(
  run: Run,
  stack: PulumiStack,
  { mappings, sources }: BackingOptions,
): (provider: CheckpointResource) => Promise<Backing> {
  const asked = new Map<string, Promise<PluginMapping>>();
  const askOnce: typeof askPlugin = (...args) => {
    const key = args.slice(2).join("@");
    if (!asked.has(key)) asked.set(key, askPlugin(...args));
    return asked.get(key)!;
  };
  return async (entry) => {
    const name = packageOf(entry);
    const found = await identify(run, stack, entry, mappings.get(name), askOnce);
    const given = sources.get(name);
    const [source, version] = [given?.source ?? found.source, given?.version ?? found.version];
    if (source === undefined || !SOURCE.test(source) || !VERSION.test(version ?? "0")) {
      const advice = `Give it with --provider-source ${name}=NAMESPACE/NAME@VERSION.`;
      throw refusal("no-provider", `the state does not tell the registry address of the package ${name}.`, advice);
    }
    return { ...found, source: portable(source), version };
  };
}

/** The provider's name in Terraform. */
export const typeOf = ({ source }: Backing): string => providerType(source);

/** Whether our own plugin code stored the provider's resources, which the host and a defined provider do alike. */
export const isOurs = ({ kind }: Backing): boolean => kind === "hosted" || kind === "defined";
