// Definitions, checked and given their schemas.
import { type Builder, t, ValueError } from "@iac-interop/core-values";
import type { Fields, Schema } from "@iac-interop/core-values/internal";
import type { FunctionSignature } from "../provider.ts";
import type { DataSourceDefinition, FunctionDefinition, ResourceDefinition } from "./definitions.ts";
import { RESERVED_NAMES } from "./names.ts";
import { blockOf, nestedObject } from "./schema.ts";
import { fieldsOf, shapeOf, type Field, type Shape } from "./shape.ts";

/** A resource type, a data source or a provider's settings, with both tools' names for each field. */
export interface Lowered {
  /** Terraform's name for it, such as `vault_hashed_password`. */
  readonly type: string;
  readonly schema: Schema;
  readonly inputs: readonly Field[];
  /** A resource's first is `id`. */
  readonly outputs: readonly Field[];
}

export interface LoweredResource extends Lowered {
  readonly definition: ResourceDefinition<Fields, Fields, unknown, string>;
}
export interface LoweredDataSource extends Lowered {
  readonly definition: DataSourceDefinition<Fields, Fields>;
}
export interface LoweredFunction {
  readonly type: string;
  readonly definition: FunctionDefinition<Fields, Builder>;
  readonly parameters: readonly Field[];
  readonly returns: Shape;
  readonly signature: FunctionSignature;
}

type Parts = Pick<LoweredResource["definition"], "description" | "version" | "writeOnly">;

function lower(
  type: string,
  inputs: Field[],
  outputs: Field[],
  { description, version = 0, writeOnly }: Parts,
): Lowered {
  const twin = outputs.find(({ terraform }) => inputs.some((input) => input.terraform === terraform));
  if (twin) throw new ValueError("syntax", "an input has this name too; inputs can be read like outputs", [twin.name]);
  const block = blockOf([...inputs, ...outputs], (field) =>
    outputs.includes(field) ? "output" : writeOnly?.includes(field.name) ? "writeOnly" : "input",
  );
  return { type, inputs, outputs, schema: { version, block: { ...block, ...(description && { description }) } } };
}

/** Refuses `.computed()` where Terraform does not let a provider fill in a value, or where its place cannot be followed. */
function checkComputed(shape: Shape, path: readonly string[], isAllowed: boolean): void {
  const { rules, kind, defaultValue } = shape.builder;
  if (rules.computed && (!isAllowed || shape.block || shape.variants || defaultValue)) {
    const reason =
      "only a resource's input can be computed, and not one that is a block, is write-only or has a default, " +
      "or that is in a set, a tuple, a variant or a collection of collections";
    throw new ValueError("type", reason, path);
  }
  const object = kind === "set" || shape.variants ? undefined : nestedObject(shape);
  for (const field of shape.fields ?? []) checkComputed(field, [...path, field.name], isAllowed && !!object);
  for (const each of shape.members ?? [])
    checkComputed(each, path, isAllowed && each === object && !each.builder.rules.computed);
}

function needHandler(handler: unknown, name: string): void {
  if (typeof handler !== "function") throw new ValueError("missing", "this handler is required", [name]);
}

function named(names: readonly string[] | undefined, fields: readonly Field[], option: string): Field[] {
  return (names ?? []).map((name, index) => {
    const field = fields.find((each) => each.name === name);
    if (field) return field;
    const kind = option === "stable" ? "output" : "input";
    throw new ValueError("missing", `there is no ${kind} named ${name}`, [option, index]);
  });
}

export function lowerResource(definition: LoweredResource["definition"], type = ""): LoweredResource {
  const { id = t.string(), ...own } = definition.outputs ?? {};
  if (id.kind !== "string") throw new ValueError("type", "a resource's id is a string", ["id"]);
  const inputs = fieldsOf(definition.inputs ?? {}, [], true, RESERVED_NAMES.resource);
  const outputs = [...fieldsOf({ id }, [], false), ...fieldsOf(own, [], false, RESERVED_NAMES.resource)];
  needHandler(definition.create, "create");
  for (const field of inputs) checkComputed(field, [field.name], !definition.writeOnly?.includes(field.name));
  const { version = 0 } = definition;
  if (!Number.isSafeInteger(version) || version < 0) {
    throw new ValueError("type", "a schema's version is a whole number from 0 up", ["version"]);
  }
  named(definition.stable, outputs, "stable");
  const replacing = named(definition.replaceOn, inputs, "replaceOn");
  for (const field of named(definition.writeOnly, inputs, "writeOnly")) {
    if (field.block || field.builder.kind === "set") {
      throw new ValueError("type", "a block or a set cannot be write-only; use t.object or t.list", [field.name]);
    }
    if (replacing.includes(field) || field.builder.rules.replaceWhen) {
      const reason = "a write-only input is not stored, so its change cannot be seen; put another input in replaceOn";
      throw new ValueError("type", reason, [field.name]);
    }
  }
  return { ...lower(type, inputs, outputs, definition), definition };
}

export function lowerDataSource(definition: LoweredDataSource["definition"], type = ""): LoweredDataSource {
  const inputs = fieldsOf(definition.inputs ?? {}, [], true, RESERVED_NAMES.dataSource);
  const outputs = fieldsOf(definition.outputs ?? {}, [], false, RESERVED_NAMES.dataSource);
  needHandler(definition.read, "read");
  for (const field of inputs) checkComputed(field, [field.name], false);
  return { ...lower(type, inputs, outputs, definition), definition };
}

export function lowerConfig(config: Fields, name: string): Lowered {
  const inputs = fieldsOf(config, ["config"], true, RESERVED_NAMES.config);
  for (const field of inputs) checkComputed(field, ["config", field.name], false);
  return lower(name, inputs, [], {});
}

export function lowerFunction(definition: LoweredFunction["definition"], type = ""): LoweredFunction {
  const parameters = fieldsOf(definition.parameters ?? {}, [], false);
  const returns = shapeOf(definition.returns, ["returns"]);
  needHandler(definition.call, "call");
  const signature = {
    parameters: parameters.map(({ terraform, type, builder: { presence, kind, description } }) => ({
      name: terraform,
      type,
      allowNull: presence !== "required" || kind === "dynamic",
      allowUnknown: false,
      description,
    })),
    returns: returns.type,
    description: definition.description,
  };
  return { type, definition, parameters, returns, signature };
}

/** The entry of that name among a provider's resources, data sources or functions, or an error that lists them. */
export function definitionNamed<T>(all: ReadonlyMap<string, T>, name: string): T {
  const found = all.get(name);
  if (found) return found;
  throw new TypeError(
    `The provider defines nothing of this kind named ${name}. It has: ${[...all.keys()].join(", ") || "none"}`,
  );
}
