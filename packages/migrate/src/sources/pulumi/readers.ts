import type { ProviderSchemas, ResourceObject } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import {
  argumentsFromBridged,
  type AssetText,
  type BridgedLayout,
  type CheckpointResource,
  ENGINE_KEYS,
  fromProperties,
  mappedLayout,
  objectFromBridged,
  objectFromOutputs,
  packageLayout,
  storedMapping,
  type Wire,
  type WireObject,
  withParsedSettings,
  withoutSecrets,
} from "@iac-interop/pulumi-adapter/internal/state";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import { type Backing, isOurs, typeOf } from "./backing.ts";

/** How the entries of one Pulumi package are read. The host and the bridge store the same things in other ways. */
export interface Reader {
  /** It throws if the provider has no such type. */
  layout(token: string): BridgedLayout;
  object(entry: CheckpointResource, layout: BridgedLayout): ResourceObject;
  arguments(entry: CheckpointResource, layout: BridgedLayout): Value;
  readonly settingNames: Mapping;
  /** `own` are the settings that only Pulumi's plugin has. */
  settings(entry: CheckpointResource): { config: Value; own: string[] };
}

const filtered = (wire: WireObject, keep: (key: string) => boolean): WireObject =>
  Object.fromEntries(Object.entries(wire).filter(([key]) => keep(key)));

export function readerFor(backing: Backing, schemas: ProviderSchemas, assetText: AssetText): Reader {
  const name = typeOf(backing);
  const { mapping: plugin } = backing;
  const standard = packageLayout(name, schemas);
  const settingNames = plugin ? storedMapping(schemas.provider.block, plugin.config) : standard.config;
  // A plugin applies these when it is configured, so a default provider's state does not show them.
  const pluginDefaults = Object.fromEntries(
    [...settingNames.fields.values()].flatMap(({ terraform, name: key }) => {
      const { fallback, fromEnv } = plugin?.config.overrides[terraform] ?? {};
      return fallback === undefined || fromEnv ? [] : [[key, fallback as Wire]];
    }),
  );
  const layouts = new Map<string, BridgedLayout>();

  function layout(token: string): BridgedLayout {
    // The dynamic bridge's package can be given any name.
    if (!plugin) return standard.resources.byToken(name + token.slice(token.indexOf(":")));
    const type = plugin.types.get(token)!;
    const found = layouts.get(token) ?? mappedLayout(plugin, schemas, type);
    if (!found) throw new Error(`The provider ${backing.source} has no resource type ${type}`);
    layouts.set(token, found);
    return found;
  }

  function settings({ inputs = {} }: CheckpointResource): ReturnType<Reader["settings"]> {
    const given = { ...pluginDefaults, ...filtered(inputs, (key) => !ENGINE_KEYS.includes(key)) };
    if (isOurs(backing)) return { config: fromProperties(given, settingNames), own: [] };
    const fieldOf = (key: string) => {
      const field = settingNames.names.get(key);
      const { attributes, blocks } = schemas.provider.block;
      return field && (attributes.has(field.terraform) || blocks.has(field.terraform)) ? field : undefined;
    };
    const known = withParsedSettings(
      filtered(given, (key) => fieldOf(key) !== undefined),
      settingNames,
      true,
    );
    return {
      config: argumentsFromBridged(known, { schema: schemas.provider, mapping: settingNames }),
      own: Object.keys(given).filter(
        (key) => !fieldOf(key) && !key.startsWith("__") && withoutSecrets(given[key]) !== null,
      ),
    };
  }

  if (isOurs(backing)) {
    return {
      layout,
      settings,
      settingNames,
      object: (entry, each) => ({
        ...objectFromOutputs(entry.outputs ?? {}, each),
        ...(entry.taint && { status: "tainted" }),
      }),
      arguments: ({ inputs = {} }, { mapping }) => fromProperties(inputs, mapping),
    };
  }

  /** The plugin fills in the provider's own defaults, which Terraform will too, and its own, which must be written. */
  function chosen(
    { inputs = {} }: CheckpointResource,
    { type, schema, mapping, stored = mapping }: BridgedLayout,
  ): WireObject {
    const defaults = withoutSecrets(inputs.__defaults);
    const mapped = plugin?.resource(type);
    if (!Array.isArray(defaults) || !mapped?.type) return inputs;
    return filtered(inputs, (key) => {
      const { terraform = "" } = stored.names.get(key) ?? {};
      const attribute = schema.block.attributes.get(terraform);
      const isProviders = attribute?.optional && !attribute.computed && !mapped.overrides[terraform]?.defaulted;
      return !(defaults.includes(key) && isProviders);
    });
  }

  return {
    layout,
    settings,
    settingNames,
    object: (entry, each) => objectFromBridged(entry, each, assetText),
    arguments: (entry, each) => argumentsFromBridged(chosen(entry, each), each, assetText),
  };
}
