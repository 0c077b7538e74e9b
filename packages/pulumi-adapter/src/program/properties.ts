// A program's side of the wire: arguments going out, and attributes coming back.
import { fromJs, type Type, unknown, type Value, ValueError } from "@iac-interop/core-values";
import {
  asElements,
  child,
  children,
  isCollectionType,
  mapChildren,
  markSecret,
  nullValue,
  objectType,
  objectValue,
  collectionType,
  makeValue,
  unmark,
  within,
} from "@iac-interop/core-values/internal";
import { containsUnknowns, isUnknown, type Output, RunError } from "@pulumi/pulumi";
import type { FieldMapping, Mapping } from "../state/mapping.ts";
import type { Reserved } from "../state/reserved.ts";
import { argumentToBridge } from "../wire/bridged.ts";
import { conformField, keepingMark } from "../wire/conform.ts";
import { fromWire } from "../wire/decode.ts";
import { fieldToWire, toWire } from "../wire/encode.ts";
import { restoreTypes } from "../wire/lifted-types.ts";
import { escapeKey, UNKNOWN, type Wire } from "../wire/wire.ts";
import { resolveInput } from "./inputs.ts";
import { makeOutput, type OutputParts } from "./outputs.ts";

/** Says which resource a value was for. The SDK prints a `RunError` without a stack trace. */
export function explain(error: unknown, owner: string, ...path: string[]): unknown {
  const placed = within(error, ...path);
  return placed instanceof ValueError ? new RunError(`${owner}: ${placed.message}`) : placed;
}

/**
 * What `convert` makes of an argument in Terraform's form. One that `waits` gives an Output, which to the SDK is known
 * and plain: its unknowns and secrets are already encoded, leaf by leaf.
 */
export function convertArgument(
  argument: unknown,
  waits: boolean,
  field: FieldMapping,
  owner: string,
  convert: (value: Value) => unknown,
): unknown {
  const encode = (value: Value): unknown => convert(conformField(value, field));
  const fail = (error: unknown): never => {
    throw explain(error, owner, field.name);
  };
  if (waits) {
    const parts = resolveInput(argument).then(({ value, dependencies }) => ({
      js: encode(value),
      known: true,
      secret: false,
      resources: dependencies,
    }));
    return makeOutput(parts.catch(fail));
  }
  try {
    return encode(fromJs(argument));
  } catch (error) {
    return fail(error);
  }
}

/** The field that an argument is for. It may have Pulumi's name or Terraform's. */
export function fieldOf(key: string, mapping: Mapping, owner: string): FieldMapping {
  const field = mapping.names.get(key) ?? mapping.fields.get(key);
  if (!field) throw new RunError(`${owner}: ${key}: there is no such property`);
  return field;
}

export function encodeArguments(
  args: object,
  { mapping, bridged }: { readonly mapping: Mapping; readonly bridged?: boolean | undefined },
  owner: string,
): Record<string, unknown> {
  const properties: Record<string, unknown> = {};
  for (const [key, argument] of Object.entries(args)) {
    if (argument === undefined || argument === null) continue;
    const field = fieldOf(key, mapping, owner);
    const encode = (value: Value): Wire | undefined =>
      (bridged ? argumentToBridge : fieldToWire)(value, field) ?? undefined;
    properties[escapeKey(field.name)] = convertArgument(argument, typeof argument === "object", field, owner, encode);
  }
  return properties;
}

/**
 * An Input in a form that Pulumi stores exactly, for a stack output or a `replacementTrigger`. Left to itself, the SDK
 * turns a bigint into `{}`. Here a number that a double cannot hold is decimal text, and each leaf keeps its secrecy.
 */
export function stackOutput(input: unknown): Output<unknown> {
  return makeOutput(
    resolveInput(input).then(({ value, dependencies }) => ({
      js: value.known ? toWire(unmark(value), value.type) : undefined,
      known: value.known,
      secret: value.secret,
      resources: dependencies,
    })),
  );
}

/** What the SDK made of a property value, as it was on the wire but for its secrets. */
export function backToWire(js: unknown): Wire {
  if (typeof js !== "object" || js === null) return (js ?? null) as Wire;
  if (isUnknown(js)) return UNKNOWN;
  return Array.isArray(js)
    ? js.map(backToWire)
    : Object.fromEntries(Object.entries(js).map(([key, item]) => [key, backToWire(item)]));
}

/** One output as Terraform has it. */
export function decodeAttribute(
  { js, known, secret }: Omit<OutputParts, "resources">,
  field: FieldMapping,
  reserved: Reserved | undefined,
): Value {
  if (!known && !containsUnknowns(js)) return markSecret(unknown(field.type), secret);
  const types = (reserved?.types ?? []).filter(([path]) => path[0] === escapeKey(field.name));
  return markSecret(conformField(fromWire(restoreTypes(backToWire(js), types, 1)), field, "drop"), secret);
}

function pulumiType(type: Type, mapping: Mapping | undefined): Type {
  if (!mapping) return type;
  if (isCollectionType(type)) return collectionType(type.kind, pulumiType(type.element, mapping));
  return objectType(Array.from(mapping.fields.values(), (field) => [field.name, fieldType(field)]));
}

function fieldType({ type, flattened, nested }: FieldMapping): Type {
  return pulumiType(flattened && isCollectionType(type) ? type.element : type, nested);
}

function rename(value: Value, type: Type, mapping: Mapping | undefined): Value {
  if (!mapping) return value;
  return keepingMark(value, (plain) => {
    if (!plain.known) return unknown(pulumiType(type, mapping));
    if (plain.isNull) return nullValue(pulumiType(type, mapping));
    if (!isCollectionType(type)) {
      return objectValue(
        Array.from(mapping.fields.values(), (field) => [
          field.name,
          toPulumiForm(child(plain, field.terraform)!, field),
        ]),
      );
    }
    if (plain.type.kind !== "set" && children(plain).length > 0)
      return mapChildren(plain, (item) => rename(item, type.element, mapping));
    // A set keeps Terraform's order, which goes by Terraform's names.
    const members = children(plain).map(([, item]) => rename(item, type.element, mapping));
    return makeValue(pulumiType(type, mapping), plain.data instanceof Map ? new Map() : members);
  });
}

/** An attribute as a program sees it: under Pulumi's names, with single blocks flattened. */
export function toPulumiForm(value: Value, field: FieldMapping): Value {
  const { type, nested, flattened } = field;
  if (!flattened || !isCollectionType(type)) return rename(value, type, nested);
  return keepingMark(value, (plain) => {
    if (!plain.known) return unknown(fieldType(field));
    const [first = nullValue(type.element), second] = plain.isNull ? [] : asElements(plain);
    if (second)
      throw new ValueError(
        "inexact",
        "the provider gave several of a block that has room for one; read them with attributes()",
      );
    return rename(first, type.element, nested);
  });
}
