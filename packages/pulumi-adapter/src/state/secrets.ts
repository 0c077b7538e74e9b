import { isDeepStrictEqual } from "node:util";
import { markBySchema, secretTexts } from "@iac-interop/core-resources/internal";
import { hasSecret, type Value } from "@iac-interop/core-values";
import {
  children,
  equals,
  formatNumber,
  mapChildren,
  markPaths,
  markSecret,
  type Num,
  secretSteps,
} from "@iac-interop/core-values/internal";
import { fromWire } from "../wire/decode.ts";
import { fieldToWire } from "../wire/encode.ts";
import { holdsSecret, type WireObject, withoutSecrets } from "../wire/wire.ts";
import type { TypeLayout } from "./layout.ts";

/** Shorter text turns up inside other text by chance, and a shorter number equals another by chance. */
const DISTINCT = { text: 8, number: 4 };

/** Whether `text` is `part`, or holds it and not by chance. */
function holdsText(text: string, part: string): boolean {
  return part.length < DISTINCT.text ? text === part : text.includes(part);
}

function marker(inputs: WireObject): (value: Value) => Value {
  const texts = secretTexts(fromWire(inputs)).flatMap((text) => [text, JSON.stringify(text).slice(1, -1)]);
  const secrets = [...new Set(texts)];
  const isCopy = (text: string): boolean => secrets.some((secret) => holdsText(text, secret));
  return function mark(value): Value {
    const { data, type } = value;
    if (value.secret || data === null || data === undefined) return value;
    if (typeof data === "string") return markSecret(value, isCopy(data));
    if (type.kind !== "number") return mapChildren(value, mark);
    const text = formatNumber(data as Num);
    return markSecret(value, text.length >= DISTINCT.number && secrets.includes(text));
  };
}

/** Marks each string and number that holds a secret of the inputs. */
export function markCopies(value: Value, inputs: WireObject): Value {
  return holdsSecret(inputs) ? marker(inputs)(value) : value;
}

/** An attribute that equals another has its secrets, even those that are too short to be known by their text. */
function markLikeTwins(item: Value, object: Value): Value {
  return markPaths(
    item,
    children(object).flatMap(([, other]) => (equals(item, other) ? secretSteps(other) : [])),
  );
}

/**
 * Marks what the schema and the inputs call for. It goes by the inputs' contents, and not by their schema, because
 * those of a refresh may have been written for an older provider.
 */
export function markOutputs(value: Value, { schemas, type, mapping }: TypeLayout, inputs: WireObject): Value {
  if (!holdsSecret(inputs)) return markBySchema(schemas, type, value);
  const mark = marker(inputs);
  const marked = mapChildren(value, (item, name) => {
    const field = mapping.fields.get(name as string)!;
    const input = Object.hasOwn(inputs, field.name) ? inputs[field.name] : undefined;
    if (holdsSecret(input)) return hasSecret(item) ? mark(item) : markSecret(item);
    const given = input !== undefined && isDeepStrictEqual(input, withoutSecrets(fieldToWire(item, field)));
    return given ? item : mark(field.type.kind === "dynamic" ? markLikeTwins(item, value) : item);
  });
  return markBySchema(schemas, type, marked);
}
