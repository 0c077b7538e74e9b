import {
  type Address,
  configAddress,
  type Instance,
  type ProviderAddress,
  type ProviderSchemas,
} from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import { asEntries } from "@iac-interop/core-values/internal";
import {
  BRIDGE_PLUGIN,
  type CheckpointResource,
  fromWire,
  objectFromBridged,
  objectFromOutputs,
  type PackageLayout,
  pluginLayout,
  type PulumiPlugin,
  providerToken,
  type WireObject,
} from "@iac-interop/pulumi-adapter/internal/state";
import { decodeParameter, packageName, PLUGIN_NAME } from "../identity.ts";
import { parseUrn } from "./names.ts";

/** What a stack on the host holds. */
export interface HostedStack {
  /** Pulumi's state does not record the replacement order, so `createBeforeDestroy` is always false. */
  readonly instances: readonly (Instance & { readonly urn: string })[];
  /** With the types that JSON implies. A number that a double cannot hold is decimal text. */
  readonly outputs: ReadonlyMap<string, Value>;
  /** The resources that are not the host's, or whose URNs do not follow the scheme. */
  readonly others: readonly CheckpointResource[];
}

type Plugins = ReadonlyMap<string, PulumiPlugin>;

function sourceOf({ type, inputs }: CheckpointResource, plugins: Plugins): string | undefined {
  const base = inputs?.__internal as WireObject | undefined;
  if (base?.name === PLUGIN_NAME) return decodeParameter(Buffer.from(base.parameterization as string, "base64")).source;
  const matching = [...plugins].find(([source, plugin]) =>
    plugin.kind === "official"
      ? type === providerToken(plugin.mapping.package) && base?.name === undefined
      : type === providerToken(packageName(source)) && base?.name === BRIDGE_PLUGIN,
  );
  return matching?.[0];
}

function providerAddress(entry: CheckpointResource, plugins: Plugins): ProviderAddress | undefined {
  const [source, parsed] = [sourceOf(entry, plugins), parseUrn(entry.urn)];
  if (!parsed || !source) return undefined;
  const [, alias] = parsed.own;
  return {
    module: parsed.module.map(({ name }) => name),
    source,
    ...(alias && { alias: alias.name }),
    ...(alias?.key !== undefined && { key: alias.key }),
  };
}

/**
 * The inverse of `toCheckpointResources`, for the entries of an export with its secrets in clear. `plugins` has, by
 * their addresses, the providers that do not run on our host.
 */
export function fromCheckpointResources(
  entries: readonly CheckpointResource[],
  schemasOf: (source: string) => ProviderSchemas | undefined,
  plugins: Plugins = new Map(),
): HostedStack {
  const providers = new Map<string, ProviderAddress | undefined>();
  const layouts = new Map<string, PackageLayout>();
  const addresses = new Map<string, Address>();
  const instances: HostedStack["instances"][number][] = [];
  const others: CheckpointResource[] = [];

  function layoutOf(source: string): PackageLayout {
    const schemas = schemasOf(source);
    if (!schemas) throw new Error(`The stack uses the provider ${source}, whose schema was not given.`);
    if (!layouts.has(source)) layouts.set(source, pluginLayout(packageName(source), schemas, plugins.get(source)));
    return layouts.get(source)!;
  }

  for (const entry of entries.filter(({ custom }) => custom)) {
    const { urn, type } = entry;
    if (type.startsWith("pulumi:providers:")) {
      providers.set(`${urn}::${entry.id}`, providerAddress(entry, plugins));
      continue;
    }
    const provider = providers.get(entry.provider ?? "");
    const parsed = parseUrn(urn);
    if (!provider || parsed?.own.length !== 1) {
      others.push(entry);
      continue;
    }
    const layout = layoutOf(provider.source).resources.byToken(type);
    const address: Address = { module: parsed.module, mode: "managed", type: layout.type, ...parsed.own[0]! };
    addresses.set(urn, address);
    const needed = (entry.dependencies ?? []).flatMap((each) => addresses.get(each) ?? []);
    instances.push({
      ...(plugins.has(provider.source)
        ? objectFromBridged(entry, layout)
        : objectFromOutputs(entry.outputs ?? {}, layout)),
      ...(entry.taint && { status: "tainted" }),
      ...(entry.delete && { deposed: instances.length.toString(16).padStart(8, "0") }),
      urn,
      address,
      provider,
      dependencies: [...new Set(needed.map(configAddress))].sort(),
      createBeforeDestroy: false,
    });
  }

  const stack = entries.find(({ type, parent }) => type === "pulumi:pulumi:Stack" && !parent);
  return { instances, outputs: asEntries(fromWire(stack?.outputs ?? {})), others };
}
