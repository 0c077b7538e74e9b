import type { ProviderSchemas } from "@iac-interop/core-resources/internal";
import type { Schema } from "@iac-interop/core-values/internal";
import { blockMapping, type Mapping, providerMapping, resourceMapping } from "./mapping.ts";
import { dataSourceToken, resourceToken } from "./tokens.ts";

/** One resource type or data source, as both tools see it. */
export interface TypeLayout {
  /** Terraform's name. */
  readonly type: string;
  readonly token: string;
  readonly schema: Schema;
  readonly mapping: Mapping;
  readonly schemas: ProviderSchemas;
}

export interface TypeLayouts {
  byType(type: string): TypeLayout;
  byToken(token: string): TypeLayout;
}

/** A provider as a Pulumi package. Each type is worked out when it is first asked for. */
export interface PackageLayout {
  readonly name: string;
  readonly schemas: ProviderSchemas;
  readonly config: Mapping;
  readonly resources: TypeLayouts;
  readonly dataSources: TypeLayouts;
}

/** Gives names other than the bridge's. */
type Naming = (schema: Schema) => Mapping;

function typeLayouts(
  name: string,
  schemas: ProviderSchemas,
  kind: "resources" | "dataSources",
  naming?: Naming,
): TypeLayouts {
  const tokenOf = kind === "resources" ? resourceToken : dataSourceToken;
  const layouts = new Map<string, TypeLayout>();
  // A token cannot be turned back into a type, so it is looked up among the provider's.
  let types: Map<string, string> | undefined;

  function byType(type: string): TypeLayout {
    let layout = layouts.get(type);
    if (!layout) {
      const schema = schemas[kind].get(type);
      if (!schema)
        throw new Error(
          `The provider ${name} has no ${kind === "resources" ? "resource type" : "data source"} ${type}`,
        );
      const mapping =
        naming?.(schema) ??
        (kind === "resources" ? resourceMapping(name, type, schema.block) : blockMapping(schema.block));
      layouts.set(type, (layout = { type, token: tokenOf(name, type), schema, mapping, schemas }));
    }
    return layout;
  }

  return {
    byType,
    byToken(token) {
      types ??= new Map(Array.from(schemas[kind].keys(), (type) => [tokenOf(name, type), type]));
      return byType(types.get(token) ?? token);
    },
  };
}

export function packageLayout(name: string, schemas: ProviderSchemas, naming?: Naming): PackageLayout {
  return {
    name,
    schemas,
    config: naming?.(schemas.provider) ?? providerMapping(name, schemas.provider.block),
    resources: typeLayouts(name, schemas, "resources", naming),
    dataSources: typeLayouts(name, schemas, "dataSources", naming),
  };
}
