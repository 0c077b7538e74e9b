// Between Terraform's Values and the plain data that handlers take and return.
import { fromJs, hasSecret, isValue, reveal, unknown, ValueError, type Value } from "@iac-interop/core-values";
import {
  children,
  describeType,
  listValue,
  mapValue,
  nullValue,
  objectValue,
  secretSteps,
  setValue,
  stepKey,
  toJsWith,
  tupleValue,
  atStep,
} from "@iac-interop/core-values/internal";
import { member } from "../rules/shape.ts";
import { holdsSecret } from "./schema.ts";
import { memberShape, type Field, type Shape } from "./shape.ts";

export type Plain = Record<string, unknown>;

/** An unknown stays a Value, with its type and refinements. */
const keepingUnknowns = (value: Value): unknown => toJsWith(reveal(value), (node) => node);

/** The fields of the variant that a field's sibling chooses, if that is known. */
export function chosenFields(
  { variants }: Field,
  siblings: readonly Field[],
  object: Value,
): readonly Field[] | undefined {
  const sibling = siblings.find(({ name }) => name === variants!.by)!;
  return variants!.cases.get(toPlain(member(object, sibling.terraform), sibling) as string);
}

/** An object under TypeScript's names, with its defaults. */
export function fieldsToPlain(object: Value, fields: readonly Field[]): Plain {
  const entries = fields.map((field) => {
    const value = member(object, field.terraform);
    const chosen = field.variants && value.known && chosenFields(field, fields, object);
    const present = !value.isNull || field.builder.presence === "required";
    return [field.name, chosen && present ? fieldsToPlain(value, chosen) : toPlain(value, field)];
  });
  return Object.fromEntries(entries);
}

export function toPlain(value: Value, shape: Shape): unknown {
  const { defaultValue, kind } = shape.builder;
  if (!value.known) return value;
  const isBlocks = shape.block && shape.members !== undefined;
  const absent = value.isNull || (isBlocks && children(value).length === 0);
  if (absent && defaultValue) return keepingUnknowns(defaultValue);
  if (absent && isBlocks) return [];
  if (value.isNull || (shape.unnamed && !shape.members?.some(hasDefault))) return keepingUnknowns(value);
  if (shape.fields) return fieldsToPlain(value, shape.fields);
  const members = children(value).map(([step, item]) => [
    stepKey(step),
    toPlain(item, memberShape(shape, stepKey(step))),
  ]);
  return kind === "map" ? Object.fromEntries(members) : members.map(([, item]) => item);
}

const hasDefault = ({ builder, members = [] }: Shape): boolean => !!builder.defaultValue || members.some(hasDefault);

/** The keys and values of a plain object or a Map, without those that are undefined. */
export function entriesOf(js: unknown): [string, unknown][] {
  if (typeof js !== "object" || js === null || Array.isArray(js)) {
    throw new ValueError(
      "type",
      `an object is needed, not ${js === undefined ? "undefined" : describeType(fromJs(js).type)}`,
    );
  }
  return (js instanceof Map ? [...js] : Object.entries(js)).filter(([, item]) => item !== undefined);
}

export function noSuchField(name: string, fields: readonly Field[]): ValueError {
  const names = fields.map((field) => field.name).join(", ") || "none";
  return new ValueError("type", `there is no such field; the definition has ${names}`, [name]);
}

/** Marks do not cross to Terraform, so only the schema can keep a value secret. */
function declared(value: Value, secret: boolean): Value {
  if (secret || !hasSecret(value)) return reveal(value);
  throw new ValueError(
    "secret",
    "this is secret, and its field is not; add .secret() to the field",
    secretSteps(value)[0],
  );
}

/** Plain data, which may hold Values, as a Value of a shape. An error's path is under Terraform's names. */
export function fromPlain(js: unknown, shape: Shape, inSecret = false): Value {
  const { builder, type, fields, members, block } = shape;
  const secret = inSecret || builder.marksSecret === true;
  if (js === undefined || js === null) return block && members ? fromPlain([], shape) : nullValue(type);
  if (shape.unnamed) return declared(fromJs(js, type), secret || holdsSecret(shape));
  if (isValue(js)) {
    const plain = declared(js, secret || holdsSecret(shape));
    return js.known ? fromPlain(keepingUnknowns(plain), shape, secret) : unknown(type, js.refinements);
  }
  if (fields) return fieldsFromPlain(js, fields, secret);
  const item = (each: unknown, key: string | number): Value =>
    atStep(typeof key === "string" ? { key } : key, () => fromPlain(each, memberShape(shape, key), secret));
  const element = members![0]!.type;
  if (builder.kind === "map")
    return mapValue(
      entriesOf(js).map(([key, each]) => [key, item(each, key)]),
      element,
    );
  const given: unknown = js instanceof Set ? [...js] : js;
  if (!Array.isArray(given)) throw new ValueError("type", `${describeType(builder)} is needed`);
  if (builder.kind === "tuple" && given.length !== members!.length) {
    throw new ValueError("type", `a tuple of ${members!.length} is needed, not one of ${given.length}`);
  }
  const items = Array.from(given, item);
  return type.kind === "list"
    ? listValue(items, element)
    : type.kind === "set"
      ? setValue(items, element)
      : tupleValue(items);
}

export function fieldsFromPlain(js: unknown, fields: readonly Field[], secret = false): Value {
  const given = new Map(entriesOf(js));
  for (const name of given.keys()) if (!fields.some((field) => field.name === name)) throw noSuchField(name, fields);
  return objectValue(
    fields.map((field) => [
      field.terraform,
      atStep(field.terraform, () => fromPlain(given.get(field.name), field, secret)),
    ]),
  );
}
