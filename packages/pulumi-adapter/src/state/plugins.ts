import type { ProviderSchemas } from "@iac-interop/core-resources/internal";
import type { Type } from "@iac-interop/core-values";
import { type BridgedLayout, mappedLayout } from "./bridged.ts";
import { type PackageLayout, packageLayout, type TypeLayouts } from "./layout.ts";
import { blockMapping, innerObject, type Mapping, mappingOf } from "./mapping.ts";
import type { PluginMapping } from "./plugin-mapping.ts";

/** Pulumi's plugin that runs any Terraform provider. */
export const BRIDGE_PLUGIN = "terraform-provider";

/** One of Pulumi's own plugins, which stands for a Terraform provider. */
export type PulumiPlugin =
  | { readonly kind: "bridge"; readonly version: string }
  | { readonly kind: "official"; readonly version: string; readonly npm: string; readonly mapping: PluginMapping };

/** Marks the fields that the plugin does not have, as where it holds an older provider. It has `implied` unlisted. */
function withAbsent(mapping: Mapping, known: Type | undefined, implied?: string): Mapping {
  const attributes = known && innerObject(known)?.attributes;
  if (!attributes) return mapping;
  return mappingOf(
    Array.from(mapping.fields.values(), (field) => {
      const type = attributes.get(field.terraform);
      if (!type && field.name !== implied) return { ...field, absent: true };
      return { ...field, nested: field.nested && withAbsent(field.nested, type) };
    }),
  );
}

function officialLayouts(plugin: PluginMapping, make: (type: string) => BridgedLayout | undefined): TypeLayouts {
  const layouts = new Map<string, BridgedLayout>();
  function byType(type: string): BridgedLayout {
    const layout = layouts.get(type) ?? make(type);
    if (!layout) throw new Error(`The Pulumi package ${plugin.package} has nothing for ${type}.`);
    layouts.set(type, layout);
    return layout;
  }
  return { byType, byToken: (token) => byType(plugin.types.get(token) ?? token) };
}

/** A provider as the Pulumi package that runs it. Our own host and the bridge have the same names. */
export function pluginLayout(name: string, schemas: ProviderSchemas, plugin: PulumiPlugin | undefined): PackageLayout {
  if (plugin?.kind !== "official") return packageLayout(name, schemas);
  const { mapping: names } = plugin;
  return {
    name: names.package,
    schemas,
    config: withAbsent(blockMapping(schemas.provider.block, names.config.overrides), names.config.type),
    resources: officialLayouts(names, (type) => {
      const layout = mappedLayout(names, schemas, type);
      return layout && { ...layout, mapping: withAbsent(layout.mapping, names.resource(type)!.type, "id") };
    }),
    dataSources: officialLayouts(names, (type) => {
      const [mapped, schema] = [names.dataSource(type), schemas.dataSources.get(type)];
      if (!mapped || !schema) return undefined;
      const mapping = withAbsent(blockMapping(schema.block, mapped.overrides), mapped.type, "id");
      return { type, token: mapped.token, schema, schemas, mapping };
    }),
  };
}
