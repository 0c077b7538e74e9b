import type { DefinedProvider } from "@iac-interop/core-resources";
import type { Field, Lowered, Shape } from "@iac-interop/core-resources/internal";
import { packageLayout, type PackageLayout } from "./layout.ts";
import { blockMapping, type Mapping, type Overrides } from "./mapping.ts";

const fieldsIn = ({ fields, members }: Shape): readonly Field[] => fields ?? (members?.[0] ? fieldsIn(members[0]) : []);

function ownNames(fields: readonly Field[]): Overrides {
  return Object.fromEntries(
    fields.map((field) => [field.terraform, { name: field.name, fields: ownNames(fieldsIn(field)) }]),
  );
}

/** A definition's fields keep its own names, where the bridge would make plurals of its lists. */
export function definedMapping({ schema, inputs, outputs }: Lowered): Mapping {
  return blockMapping(schema.block, ownNames([...inputs, ...outputs]));
}

export async function definedLayout(name: string, provider: DefinedProvider): Promise<PackageLayout> {
  const { config, resources, dataSources } = provider.lowered;
  const bySchema = new Map([config, ...resources.values(), ...dataSources.values()].map((each) => [each.schema, each]));
  return packageLayout(name, await provider.schemas(), (schema) => definedMapping(bySchema.get(schema)!));
}
