import type { Type, Value } from "@iac-interop/core-values";
import { within, type Num } from "@iac-interop/core-values/internal";
import { checkDepth, dynamicLayout, fitted, layoutOf, type Layout } from "./layout.ts";
import { writeNumber } from "./msgpack-number.ts";
import { writeUnknown } from "./msgpack-unknown.ts";
import { Writer } from "./msgpack-writer.ts";

/** Writes a value in the msgpack form of Terraform's plugin protocol, byte for byte as go-cty does. It throws on a secret. */
export function encodeMsgpack(value: Value, type: Type): Uint8Array {
  const writer = new Writer();
  write(writer, value, layoutOf(type), 0);
  return writer.finish();
}

function write(writer: Writer, given: Value, layout: Layout, depth: number): void {
  const value = fitted(given, layout);
  const { data } = value;
  if (layout.kind === "dynamic" && value.type.kind !== "dynamic") {
    const own = dynamicLayout(value.type);
    writer.arrayLength(2);
    writer.binaryText(own.header);
    return write(writer, value, own.layout, depth);
  }
  if (data === null) return writer.byte(0xc0);
  if (data === undefined) return writeUnknown(writer, value.refinements);
  switch (layout.kind) {
    case "string":
      return writer.string(data as string);
    case "number":
      return writeNumber(writer, data as Num);
    case "bool":
      return writer.bool(data as boolean);
    case "object":
      return writeObject(writer, data as ReadonlyMap<string, Value>, layout, depth + 1);
    case "map":
      return writeMap(writer, data as ReadonlyMap<string, Value>, layout, depth + 1);
    default:
      return writeSequence(writer, data as readonly Value[], layout, depth + 1);
  }
}

function writeSequence(writer: Writer, items: readonly Value[], { kind, members }: Layout, depth: number): void {
  checkDepth(depth);
  writer.arrayLength(items.length);
  let i = 0;
  try {
    for (; i < items.length; i++) write(writer, items[i]!, members[kind === "tuple" ? i : 0]!, depth);
  } catch (error) {
    throw within(error, i);
  }
}

function writeMap(writer: Writer, entries: ReadonlyMap<string, Value>, { members }: Layout, depth: number): void {
  checkDepth(depth);
  writer.mapLength(entries.size);
  for (const [key, item] of entries) {
    try {
      writer.string(key);
      write(writer, item, members[0]!, depth);
    } catch (error) {
      throw within(error, { key });
    }
  }
}

function writeObject(writer: Writer, attributes: ReadonlyMap<string, Value>, { fields }: Layout, depth: number): void {
  checkDepth(depth);
  writer.mapLength(fields.length);
  let i = 0;
  try {
    // `fitted` saw to it that these are the fields' names, and both are in key order.
    for (const item of attributes.values()) {
      writer.encodedString(fields[i]!.bytes);
      write(writer, item, fields[i]!.layout, depth);
      i++;
    }
  } catch (error) {
    throw within(error, fields[i]!.name);
  }
}

/** A value as the plugin protocol's `DynamicValue` message. */
export const dynamicValue = (value: Value, type: Type): { msgpack: Uint8Array } => ({
  msgpack: encodeMsgpack(value, type),
});
