import type { DefinedProvider } from "@iac-interop/core-resources";
import type { Field, Lowered, ProviderSchemas, Shape } from "@iac-interop/core-resources/internal";
import { packageLayout, type PackageLayout } from "./layout.ts";
import { blockMapping, type Mapping, type Overrides } from "./mapping.ts";
import { dataSourceToken, resourceToken } from "./tokens.ts";

const fieldsIn = ({ fields, members }: Shape): readonly Field[] => fields ?? (members?.[0] ? fieldsIn(members[0]) : []);

export function ownNames(fields: readonly Field[]): Overrides {
  return Object.fromEntries(
    fields.map((field) => [field.terraform, { name: field.name, fields: ownNames(fieldsIn(field)) }]),
  );
}

/** A definition's fields keep its own names, where the bridge would make plurals of its lists. */
export function definedMapping({ schema, inputs, outputs }: Lowered): Mapping {
  return blockMapping(schema.block, ownNames([...inputs, ...outputs]));
}

/** `schemas` are the provider's own, with its ephemeral resources among the data sources. */
export function definedLayout(name: string, { lowered }: DefinedProvider, schemas: ProviderSchemas): PackageLayout {
  const { config, resources, dataSources, ephemerals } = lowered;
  const all = [config, ...resources.values(), ...dataSources.values(), ...ephemerals.values()];
  const bySchema = new Map(all.map((each) => [each.schema, each]));
  return packageLayout(name, schemas, (schema) => definedMapping(bySchema.get(schema)!));
}

/** What `pulumi package get-mapping terraform` prints for the plugin: each type's token, and each field's name. */
export function mappingText({ name, version, lowered }: DefinedProvider): string {
  const types = (all: ReadonlyMap<string, Lowered>, tokenOf: typeof resourceToken): object =>
    Object.fromEntries(
      Array.from(all.values(), ({ type, inputs, outputs }) => [
        type,
        { tok: tokenOf(name, type), fields: ownNames([...inputs, ...outputs]) },
      ]),
    );
  const [resources, dataSources] = [
    types(lowered.resources, resourceToken),
    types(lowered.dataSources, dataSourceToken),
  ];
  return JSON.stringify({
    iacInterop: 1,
    name,
    version,
    config: ownNames(lowered.config.inputs),
    resources,
    dataSources,
  });
}
