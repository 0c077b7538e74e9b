import { parseJson, ValueError, type Type, type Value } from "@iac-interop/core-values";
import { boolValue, makeValue, within, type Num } from "@iac-interop/core-values/internal";
import { checkDepth, checkSize, layoutOf, mapOf, objectOf, sequenceOf, type Layout } from "./layout.ts";
import { readNumber } from "./msgpack-number.ts";
import { isExtension, Reader } from "./msgpack-reader.ts";
import { readUnknown } from "./msgpack-unknown.ts";
import { typeFromJson } from "./type-json.ts";

class Source extends Reader {
  /** V8 discards the decoder's optimised code at each full collection that finds no instance of this class alive. */
  static readonly keptAlive = new Source(new Uint8Array());

  /** The types of the dynamic values so far, by their JSON. Most documents repeat a few. */
  readonly headers = new Map<string, Layout>();
  /** Short primitives that were read lately, by a hash. A large document repeats many, and sharing them halves the garbage. */
  readonly #recent = new Array<Value | undefined>(this.bytes.length < 4096 ? 1 : 1024);

  shared(type: Type, data: string | Num, hash: number): Value {
    const slot = hash & (this.#recent.length - 1);
    const last = this.#recent[slot];
    return last !== undefined && Object.is(last.data, data) ? last : (this.#recent[slot] = makeValue(type, data));
  }
}

/** Reads a value in the msgpack form of Terraform's plugin protocol. */
export function decodeMsgpack(bytes: Uint8Array, type: Type): Value {
  checkSize(bytes);
  return read(new Source(bytes), layoutOf(type), 0);
}

function read(source: Source, layout: Layout, depth: number): Value {
  const code = source.peek();
  if (code === 0xc0) {
    source.at++;
    return layout.null;
  }
  if (isExtension(code)) return readUnknown(source, layout.type);
  switch (layout.kind) {
    case "string": {
      const text = source.string();
      return source.shared(
        layout.type,
        text,
        text.length * 31 + text.charCodeAt(0) * 7 + text.charCodeAt(text.length >> 1),
      );
    }
    case "number": {
      const n = readNumber(source);
      return source.shared(layout.type, n, typeof n === "number" ? n : 0);
    }
    case "bool":
      return boolValue(source.bool());
    case "object":
      return readObject(source, layout, depth + 1);
    case "map":
      return readMap(source, layout, depth + 1);
    case "dynamic":
      return readDynamic(source, depth);
    default:
      return readSequence(source, layout, depth + 1);
  }
}

function readDynamic(source: Source, depth: number): Value {
  if (source.arrayLength() !== 2)
    throw new ValueError("syntax", "a dynamic value must be a pair of a type and a value");
  const header = source.string();
  let layout = source.headers.get(header);
  if (!layout) source.headers.set(header, (layout = layoutOf(typeFromJson(parseJson(header)))));
  checkDepth(depth);
  return read(source, layout, layout.kind === "dynamic" ? depth + 1 : depth);
}

function readSequence(source: Source, layout: Layout, depth: number): Value {
  checkDepth(depth);
  const { members } = layout;
  const length = source.arrayLength();
  const isTuple = layout.kind === "tuple";
  if (isTuple && length !== members.length)
    throw new ValueError("type", `a tuple of ${members.length} is needed, not one of ${length}`);
  // A long array grows as it is read, so that nested false counts cannot reserve more memory than the data holds.
  const items = length <= 64 ? new Array<Value>(length) : [];
  let i = 0;
  try {
    for (; i < length; i++) items[i] = read(source, members[isTuple ? i : 0]!, depth);
  } catch (error) {
    throw within(error, i);
  }
  return sequenceOf(layout, items);
}

function readMap(source: Source, layout: Layout, depth: number): Value {
  checkDepth(depth);
  const entries = new Map<string, Value>();
  for (let count = source.mapLength(); count > 0; count--) {
    const key = source.string();
    try {
      entries.set(key, read(source, layout.members[0]!, depth));
    } catch (error) {
      throw within(error, { key });
    }
  }
  return mapOf(layout, entries);
}

function readObject(source: Source, layout: Layout, depth: number): Value {
  checkDepth(depth);
  const { fields } = layout;
  const count = source.mapLength();
  const attributes = new Map<string, Value>();
  let inOrder = count === fields.length;
  for (let i = 0; i < count; i++) {
    let field = fields[i];
    if (field === undefined || !source.skipIf(field.bytes)) {
      const name = source.string();
      field = fields.find((other) => other.name === name);
      if (!field) throw new ValueError("type", "the type has no such attribute", [name]);
      inOrder = false;
    }
    try {
      attributes.set(field.name, read(source, field.layout, depth));
    } catch (error) {
      throw within(error, field.name);
    }
  }
  if (inOrder) return objectOf(layout, attributes);
  const missing = fields.find(({ name }) => !attributes.has(name));
  if (missing) throw new ValueError("missing", "this attribute is required", [missing.name]);
  return objectOf(layout, new Map(fields.map(({ name }) => [name, attributes.get(name)!])));
}
