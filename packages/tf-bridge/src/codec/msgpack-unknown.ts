import { unknown, ValueError, type Type, type Value } from "@iac-interop/core-values";
import { isCollectionType, nullValue, type Bound, type Refinements } from "@iac-interop/core-values/internal";
import { readNumber, writeNumber } from "./msgpack-number.ts";
import { Reader } from "./msgpack-reader.ts";
import { Writer } from "./msgpack-writer.ts";

// An unknown is an extension. One of this kind holds a map of refinements, under these keys.
const REFINED = 12;
const [IS_NULL, PREFIX, MIN, MAX, MIN_LENGTH, MAX_LENGTH] = [1, 2, 3, 4, 5, 6];
const MAX_BODY = 1024;
const MAX_PREFIX = 256;

const malformed = (): ValueError => new ValueError("syntax", "the refinements of this unknown are malformed");

function readBound(reader: Reader): Bound {
  if (reader.arrayLength() !== 2) throw malformed();
  return { value: readNumber(reader), inclusive: reader.bool() };
}

function readLength(reader: Reader): number {
  const length = Number(reader.number());
  if (!Number.isInteger(length) || length < 0) throw malformed();
  return length;
}

export function readUnknown(outer: Reader, type: Type): Value {
  const { kind, body } = outer.extension();
  if (body.length <= 1) return unknown(type);
  if (kind !== REFINED || body.length > MAX_BODY) throw malformed();
  const reader = new Reader(body);
  let count = reader.mapLength();
  if (type.kind === "dynamic") return unknown(type);
  const found: { -readonly [K in keyof Refinements]: Refinements[K] } = {};
  for (; count > 0; count--) {
    const key = reader.number();
    if (key === IS_NULL) {
      if (reader.bool()) return nullValue(type);
      found.notNull = true;
    } else if (key === PREFIX && type.kind === "string") found.prefix = reader.string();
    else if (key === MIN && type.kind === "number") found.min = readBound(reader);
    else if (key === MAX && type.kind === "number") found.max = readBound(reader);
    else if (key === MIN_LENGTH && isCollectionType(type)) found.minLength = readLength(reader);
    else if (key === MAX_LENGTH && isCollectionType(type)) found.maxLength = readLength(reader);
    // A later Terraform may know more about a value. Knowing less is always safe.
    else if (typeof key === "number" && key > MAX_LENGTH) break;
    else throw malformed();
  }
  return unknown(type, found);
}

/** A long prefix is cut, and loses its last character too, since what follows might combine with that. */
function shortened(prefix: string): string {
  const bytes = Buffer.from(prefix);
  if (bytes.length <= MAX_PREFIX) return prefix;
  const cut = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, MAX_PREFIX - 1), { stream: true });
  return cut.slice(0, [...new Intl.Segmenter().segment(cut)].at(-1)!.index);
}

function refinementBytes({ notNull, prefix, min, max, minLength, maxLength }: Refinements): Uint8Array {
  const body = new Writer();
  const bound = ({ value, inclusive }: Bound): void => {
    body.arrayLength(2);
    writeNumber(body, value);
    body.bool(inclusive);
  };
  const entries: [number, () => void][] = [];
  if (notNull) entries.push([IS_NULL, () => body.bool(false)]);
  if (prefix) entries.push([PREFIX, () => body.string(shortened(prefix))]);
  if (min) entries.push([MIN, () => bound(min)]);
  if (max) entries.push([MAX, () => bound(max)]);
  if (minLength) entries.push([MIN_LENGTH, () => body.integer(minLength)]);
  if (maxLength !== undefined) entries.push([MAX_LENGTH, () => body.integer(maxLength)]);
  body.mapLength(entries.length);
  for (const [key, write] of entries) {
    body.integer(key);
    write();
  }
  return body.finish();
}

export function writeUnknown(writer: Writer, refinements: Refinements = {}): void {
  let body = refinementBytes(refinements);
  // Only a bound with hundreds of digits can be too long for a reader.
  if (body.length > MAX_BODY) body = refinementBytes({ notNull: refinements.notNull });
  if (body.length > 1) writer.extension(REFINED, body);
  else writer.extension(0, Uint8Array.of(0));
}
