import { ValueError, type Type, type Value } from "@iac-interop/core-values";
import { formatNumber, isFiniteNumber, quoteJson, within, type Num } from "@iac-interop/core-values/internal";
import { checkDepth, dynamicLayout, fitted, layoutOf, nfc, type Layout } from "./layout.ts";

/** Writes a value in the JSON form of Terraform's state, as go-cty does. It throws on a secret, an unknown and infinity. */
export function encodeJson(value: Value, type: Type): string {
  return write(value, layoutOf(type), 0);
}

function write(given: Value, layout: Layout, depth: number): string {
  const value = fitted(given, layout);
  const { data } = value;
  if (data === undefined) throw new ValueError("unknown", "JSON cannot hold a value that is not known yet");
  if (layout.kind === "dynamic" && value.type.kind !== "dynamic") {
    const own = dynamicLayout(value.type);
    return `{"value":${write(value, own.layout, depth)},"type":${own.header}}`;
  }
  if (data === null) return "null";
  switch (layout.kind) {
    case "string":
      return quoteJson(nfc(data as string));
    case "number":
      if (!isFiniteNumber(data as Num)) throw new ValueError("inexact", "JSON cannot hold infinity");
      return formatNumber(data as Num);
    case "bool":
      return data ? "true" : "false";
    case "object":
      return writeObject(data as ReadonlyMap<string, Value>, layout, depth + 1);
    case "map":
      return writeMap(data as ReadonlyMap<string, Value>, layout, depth + 1);
    default:
      return writeSequence(data as readonly Value[], layout, depth + 1);
  }
}

function writeSequence(items: readonly Value[], { kind, members }: Layout, depth: number): string {
  checkDepth(depth);
  const parts = new Array<string>(items.length);
  let i = 0;
  try {
    for (; i < items.length; i++) parts[i] = write(items[i]!, members[kind === "tuple" ? i : 0]!, depth);
  } catch (error) {
    throw within(error, i);
  }
  return `[${parts.join()}]`;
}

function writeMap(entries: ReadonlyMap<string, Value>, { members }: Layout, depth: number): string {
  checkDepth(depth);
  const parts: string[] = [];
  for (const [key, item] of entries) {
    try {
      parts.push(`${quoteJson(nfc(key))}:${write(item, members[0]!, depth)}`);
    } catch (error) {
      throw within(error, { key });
    }
  }
  return `{${parts.join()}}`;
}

function writeObject(attributes: ReadonlyMap<string, Value>, { fields }: Layout, depth: number): string {
  checkDepth(depth);
  const parts = new Array<string>(fields.length);
  let i = 0;
  try {
    // `fitted` saw to it that these are the fields' names, and both are in key order.
    for (const item of attributes.values()) {
      parts[i] = fields[i]!.quoted + write(item, fields[i]!.layout, depth);
      i++;
    }
  } catch (error) {
    throw within(error, fields[i]!.name);
  }
  return `{${parts.join()}}`;
}
