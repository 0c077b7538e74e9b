// A defined provider as a Pulumi package schema, from which Pulumi generates an SDK in any of its languages.
import type { DefinedProvider } from "@iac-interop/core-resources";
import {
  ephemeralDataSource,
  type Field,
  fieldNotes,
  holdsSecret,
  type Lowered,
  type Shape,
} from "@iac-interop/core-resources/internal";
import { dataSourceToken, functionToken, resourceToken } from "../state/tokens.ts";
import { resultOf } from "./functions.ts";

/** A field that has a default, or that the server computes, may be left out of an input, and is there in an output. */
type Side = "input" | "output";

interface ObjectSpec {
  readonly type: "object";
  readonly properties: Record<string, object>;
  readonly required: string[];
}

const ANY = { $ref: "pulumi.json#/Any" };
const upperFirst = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const typeName = (token: string): string => upperFirst(token.split(":")[2]!);

function isRequired({ builder: { presence, kind, rules }, block, members, variants }: Field, side: Side): boolean {
  if (kind === "dynamic" || variants || (side === "output" && rules.writeOnly)) return false;
  if (block && members) return side === "output";
  return presence === "required" || (side === "output" && presence === "defaulted" && !block);
}

/** The named types of one package: an object type for each nested object, and an enum for each `t.enum`. */
function typeTable(pkg: string, reserved: readonly string[]) {
  const types: Record<string, object> = {};
  const taken = new Set(reserved);
  const references = new Map<Shape, object>();

  function named(shape: Shape, wanted: string, spec: (name: string) => object): object {
    if (!references.has(shape)) {
      let name = wanted;
      while (taken.has(name)) name += "Type";
      taken.add(name);
      const token = `${pkg}:index/${name}:${name}`;
      types[token] = spec(name);
      references.set(shape, { $ref: `#/types/${token}` });
    }
    return references.get(shape)!;
  }

  function typeOf(shape: Shape, name: string): object {
    const {
      fields,
      members,
      builder: { kind, rules },
    } = shape;
    if (fields) return named(shape, name, (own) => objectOf(fields, own, "input"));
    if (rules.choices) return named(shape, name, () => ({ type: "string", enum: enumMembers(rules.choices!) }));
    if (kind === "tuple") return { type: "array", items: ANY };
    if (kind === "map") return { type: "object", additionalProperties: typeOf(members![0]!, name) };
    if (members) return { type: "array", items: typeOf(members[0]!, name) };
    return kind === "dynamic" ? ANY : { type: rules.integer ? "integer" : kind === "bool" ? "boolean" : kind };
  }

  function objectOf(fields: readonly Field[], owner: string, side: Side): ObjectSpec {
    const property = (field: Field): object => ({
      ...typeOf(field, owner + upperFirst(field.name)),
      description: fieldNotes(field) || undefined,
      // A program holds a whole property as one Output, so that is secret if any part of it is.
      secret: holdsSecret(field) || field.builder.rules.writeOnly || undefined,
      deprecationMessage: field.builder.rules.deprecated,
    });
    return {
      type: "object",
      properties: Object.fromEntries(fields.map((field) => [field.name, property(field)])),
      required: fields.filter((field) => isRequired(field, side)).map(({ name }) => name),
    };
  }
  return { types, objectOf };
}

/** Each choice gets a name that is an identifier in every language, and that no other has in any case. */
function enumMembers(choices: readonly string[]): object[] {
  const taken = new Set<string>();
  return choices.map((value, index) => {
    const words = (value.match(/[A-Za-z\d]+/g) ?? []).map(upperFirst).join("");
    const wanted = /^[A-Z]/.test(words) ? words : `Value${words}`;
    const name = taken.has(wanted.toLowerCase()) ? `${wanted}${index + 1}` : wanted;
    taken.add(name.toLowerCase());
    return { name, value };
  });
}

/** The package schema of a provider from `defineProvider`. */
export function pulumiSchema({ name, version, description, lowered }: DefinedProvider): object {
  const tokens = Array.from(lowered.resources.values(), ({ type }) => resourceToken(name, type));
  const { types, objectOf } = typeTable(name, ["Provider", ...tokens.map(typeName)]);

  function resource({ inputs, outputs, schema }: Lowered, owner: string): object {
    const given = objectOf(inputs, owner, "input");
    return {
      ...objectOf([...inputs, ...outputs.slice(1)], owner, "output"),
      description: schema.block.description,
      inputProperties: given.properties,
      requiredInputs: given.required,
    };
  }
  function invoke(token: string, inputs: readonly Field[], outputs: readonly Field[], text?: string): [string, object] {
    const owner = typeName(token);
    return [
      token,
      { description: text, inputs: objectOf(inputs, owner, "input"), outputs: objectOf(outputs, owner, "output") },
    ];
  }
  const read = (type: string, { inputs, outputs, schema }: Lowered): [string, object] =>
    invoke(dataSourceToken(name, type), inputs, [...inputs, ...outputs], schema.block.description);

  const settings = objectOf(lowered.config.inputs, "Provider", "input");
  const resources = Array.from(lowered.resources.values(), (each, i) => [
    tokens[i],
    resource(each, typeName(tokens[i]!)),
  ]);
  const functions = [
    ...Array.from(lowered.dataSources.values(), (each) => read(each.type, each)),
    ...Array.from(lowered.ephemerals.values(), (each) => read(ephemeralDataSource(each.type), each)),
    ...Array.from(lowered.functions.values(), (each) =>
      invoke(functionToken(name, each.type), each.parameters, [resultOf(each)], each.definition.description),
    ),
  ];
  return {
    name,
    version,
    description,
    meta: { moduleFormat: "(.*)(?:/[^/]*)" },
    config: { variables: settings.properties, defaults: settings.required },
    provider: { inputProperties: settings.properties, requiredInputs: settings.required },
    resources: Object.fromEntries(resources),
    functions: Object.fromEntries(functions),
    types,
    // An SDK then asks for the very plugin that it was generated from.
    language: Object.fromEntries(
      ["nodejs", "python", "go", "csharp"].map((each) => [each, { respectSchemaVersion: true }]),
    ),
  };
}
