// Definitions, checked and given their schemas.
import { type Builder, t, ValueError } from "@iac-interop/core-values";
import { type Fields, isPrimitiveType, type Schema } from "@iac-interop/core-values/internal";
import type { FunctionSignature } from "../provider.ts";
import { hasReplaceRule } from "./compare.ts";
import type {
  DataSourceDefinition,
  EphemeralDefinition,
  FunctionDefinition,
  ResourceDefinition,
} from "./definitions.ts";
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
  /** Empty if the resource has no identity. */
  readonly identity: readonly Field[];
}
export interface LoweredEphemeral extends Lowered {
  readonly definition: EphemeralDefinition<Fields, Fields>;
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

type Parts = Pick<LoweredResource["definition"], "description" | "version">;

function lower(type: string, inputs: Field[], outputs: Field[], { description, version = 0 }: Parts): Lowered {
  const twin = outputs.find(({ terraform }) => inputs.some((input) => input.terraform === terraform));
  if (twin) throw new ValueError("syntax", "an input has this name too; inputs can be read like outputs", [twin.name]);
  const block = blockOf([...inputs, ...outputs], (field) => (outputs.includes(field) ? "output" : "input"));
  return { type, inputs, outputs, schema: { version, block: { ...block, ...(description && { description }) } } };
}

/** Refuses `.computed()` where Terraform does not let a provider fill in a value, or where its place cannot be followed. */
function checkComputed(shape: Shape, path: readonly string[], isAllowed: boolean): void {
  const { rules, kind, defaultValue } = shape.builder;
  isAllowed &&= !rules.writeOnly;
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

/** Refuses `.writeOnly()` where Terraform does, and where a value's place in the configuration cannot be followed. */
function checkWriteOnly(shape: Shape, path: readonly string[], isAllowed: boolean): void {
  const { rules, kind, defaultValue } = shape.builder;
  const refuse = (reason: string): never => {
    throw new ValueError("type", reason, path);
  };
  if (rules.writeOnly) {
    if (shape.block || kind === "set") refuse("a block or a set cannot be write-only; use t.object or t.list");
    if (!isAllowed)
      refuse(
        "only a field of a resource's inputs can be write-only, and not one that is in a set, a tuple, a variant, " +
          "a collection of collections, or an object that is computed or has a default",
      );
    if (hasReplaceRule(shape))
      refuse("a write-only input is not stored, so its change cannot be seen; put another input in replaceOn");
  }
  const isClosed = kind === "set" || shape.variants || rules.computed || defaultValue;
  const object = isAllowed && !isClosed ? nestedObject(shape) : undefined;
  for (const field of shape.fields ?? []) checkWriteOnly(field, [...path, field.name], !!object);
  for (const each of shape.members ?? []) checkWriteOnly(each, path, each === object && !each.builder.rules.writeOnly);
}

/** Checks the rules that only a resource's inputs may have. */
function checkRules(fields: readonly Field[], path: readonly string[], areResourceInputs = false): void {
  for (const field of fields) {
    checkComputed(field, [...path, field.name], areResourceInputs);
    checkWriteOnly(field, [...path, field.name], areResourceInputs);
  }
}

function needHandler(handler: unknown, name: string): void {
  if (typeof handler !== "function") throw new ValueError("missing", "this handler is required", [name]);
}

function named(names: readonly string[] | undefined, fields: readonly Field[], option: string): Field[] {
  return (names ?? []).map((name, index) => {
    const field = fields.find((each) => each.name === name);
    if (field) return field;
    const kind = { stable: "output", identity: "input or output" }[option] ?? "input";
    throw new ValueError("missing", `there is no ${kind} named ${name}`, [option, index]);
  });
}

/** The inputs, with the `writeOnly` and `replaceOn` lists as rules on their builders. */
function ruledInputs({ inputs = {}, writeOnly, replaceOn }: LoweredResource["definition"]): Fields {
  const entries = Object.entries(inputs).map(([name, builder]) => {
    const hidden = writeOnly?.includes(name) ? builder.writeOnly() : builder;
    return [name, replaceOn?.includes(name) ? hidden.replaceWhen() : hidden];
  });
  return Object.fromEntries(entries) as Fields;
}

function identityFields(definition: LoweredResource["definition"], inputs: Field[], outputs: Field[]): Field[] {
  const { identity, update, stable } = definition;
  return named(identity, [...inputs, ...outputs], "identity").map((field) => {
    const { name, type, builder } = field;
    if (!isPrimitiveType(type) || builder.marksSecret || builder.rules.writeOnly)
      throw new ValueError("type", "an identity holds strings, numbers and bools that are not secret", [name]);
    const isFixed = inputs.includes(field) ? builder.rules.replaceWhen : name === "id" || stable?.includes(name);
    if (update && !isFixed)
      throw new ValueError("type", "an identity never changes, so add .replaceWhen() or put this in stable", [name]);
    return field;
  });
}

export function lowerResource(definition: LoweredResource["definition"], type = ""): LoweredResource {
  const { id = t.string(), ...own } = definition.outputs ?? {};
  if (id.kind !== "string") throw new ValueError("type", "a resource's id is a string", ["id"]);
  const inputs = fieldsOf(ruledInputs(definition), [], true, RESERVED_NAMES.resource);
  const outputs = [...fieldsOf({ id }, [], false), ...fieldsOf(own, [], false, RESERVED_NAMES.resource)];
  needHandler(definition.create, "create");
  checkRules(inputs, [], true);
  for (const field of outputs) checkWriteOnly(field, [field.name], false);
  const { version = 0 } = definition;
  if (!Number.isSafeInteger(version) || version < 0) {
    throw new ValueError("type", "a schema's version is a whole number from 0 up", ["version"]);
  }
  named(definition.stable, outputs, "stable");
  named(definition.replaceOn, inputs, "replaceOn");
  named(definition.writeOnly, inputs, "writeOnly");
  const identity = identityFields(definition, inputs, outputs);
  return { ...lower(type, inputs, outputs, definition), definition, identity };
}

function lowerReadable(definition: Parts & Record<"inputs" | "outputs", Fields>, type: string): Lowered {
  const inputs = fieldsOf(definition.inputs ?? {}, [], true, RESERVED_NAMES.dataSource);
  const outputs = fieldsOf(definition.outputs ?? {}, [], false, RESERVED_NAMES.dataSource);
  checkRules(inputs, []);
  for (const field of outputs) checkWriteOnly(field, [field.name], false);
  return lower(type, inputs, outputs, definition);
}

export function lowerDataSource(definition: LoweredDataSource["definition"], type = ""): LoweredDataSource {
  needHandler(definition.read, "read");
  return { ...lowerReadable(definition, type), definition };
}

export function lowerEphemeral(definition: LoweredEphemeral["definition"], type = ""): LoweredEphemeral {
  needHandler(definition.open, "open");
  const secrets = Object.entries(definition.outputs ?? {}).map(([name, builder]) => [name, builder.secret()]);
  return { ...lowerReadable({ ...definition, outputs: Object.fromEntries(secrets) as Fields }, type), definition };
}

export function lowerConfig(config: Fields, name: string): Lowered {
  const inputs = fieldsOf(config, ["config"], true, RESERVED_NAMES.config);
  checkRules(inputs, ["config"]);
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
