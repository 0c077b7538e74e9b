import { convert, isKnown, unknown, type Type, type Value } from "@iac-interop/core-values";
import {
  asElements,
  asString,
  compareText,
  describeType,
  dynamicType,
  listType,
  listValue,
  markSecret,
  memberTypes,
  nullValue,
  numberType,
  stringType,
  tupleType,
  tupleValue,
  typeEquals,
  unify,
} from "@iac-interop/core-values/internal";
import { isSequence } from "../eval/access.ts";
import { hasKnownLength, lengthBounds } from "../eval/bounds.ts";
import { areEqual } from "../eval/equality.ts";
import { fail, int64, integer, param, type Definitions } from "./define.ts";

const marked = param("list", dynamicType, { keepsMarks: true });
const strings = listType(stringType);

export const elementType = (type: Type): Type => ("element" in type ? type.element : dynamicType);

export function requireSequence({ type }: Value): void {
  if (!isSequence(type)) fail(`a list, set or tuple is needed, not ${describeType(type)}`);
}

export function requireOrdered({ type }: Value): void {
  if (type.kind === "set") fail("a set has no order; convert it with tolist() first");
  if (!isSequence(type)) fail(`a list or tuple is needed, not ${describeType(type)}`);
}

/** A tuple if the source is one, else a list of its element type, with the source's mark. */
function like(source: Value, items: readonly Value[]): Value {
  const result = source.type.kind === "tuple" ? tupleValue(items) : listValue(items, elementType(source.type));
  return markSecret(result, source.secret);
}

function wrapIndex(index: Value, length: number): number {
  if (length === 0) fail("the list is empty");
  const size = BigInt(length);
  return Number(((int64(index, "the index") % size) + size) % size);
}

function sliceBounds(start: Value, end: Value, length: number): [number, number] {
  const [from, to] = [integer(start, "the start"), integer(end, "the end")];
  if (from < 0 || to > length) fail("the start and the end must be between 0 and the list's length");
  return from <= to ? [from, to] : fail("the start is after the end");
}

/** The list type that all arguments convert to, if they are all lists. */
function commonList(args: readonly Value[]): Type | undefined {
  if (args.length === 0) fail("it needs an argument");
  args.forEach(requireOrdered);
  return args.every((arg) => arg.type.kind === "list") ? unify(args.map((arg) => arg.type)) : undefined;
}

function flatten(list: Value): Value {
  const items: Value[] = [];
  let secret = false;
  let known = true;
  const visit = (value: Value): void => {
    if (isSequence(value.type) ? !value.isNull : !value.known && value.type.kind === "dynamic") {
      secret ||= value.secret;
      if (hasKnownLength(value)) asElements(value).forEach(visit);
      else known = false;
    } else items.push(value);
  };
  requireSequence(list);
  visit(list);
  return markSecret(known ? tupleValue(items) : unknown(), secret);
}

function onlyType(list: Value): Type {
  requireSequence(list);
  if (lengthBounds(list)[0] > 1) fail("the collection has more than one element");
  return memberTypes(list.type)[0] ?? dynamicType;
}

export const sequenceFunctions: Definitions = {
  chunklist: {
    parameters: [param("list", listType(dynamicType), { keepsMarks: true }), param("size", numberType)],
    returns: listType(listType(dynamicType)),
    infer: (list) => listType(list.type),
    run([list, sizeValue]) {
      const items = asElements(list!);
      const size = integer(sizeValue!, "the size") || items.length;
      if (size < 0) fail("the size is negative");
      const chunks: Value[] = [];
      for (let at = 0; at < items.length; at += size) chunks.push(listValue(items.slice(at, at + size)));
      return markSecret(listValue(chunks, list!.type), list!.secret);
    },
  },
  coalescelist: {
    parameters: [],
    variadic: param("vals", dynamicType, { nullable: true, takesUnknown: true }),
    returns: dynamicType,
    run(args) {
      const pending = args.findIndex((arg) => !arg.known);
      (pending < 0 ? args : args.slice(0, pending)).forEach(requireOrdered);
      const found = args.find((arg) => !arg.known || (!arg.isNull && asElements(arg).length > 0));
      if (!found) fail("every argument is null or empty");
      return found.known
        ? found
        : unknown(args.every((arg) => typeEquals(arg.type, found.type)) ? found.type : dynamicType);
    },
  },
  compact: {
    parameters: [param("list", strings)],
    returns: strings,
    run: ([list]) =>
      isKnown(list!)
        ? like(
            list!,
            asElements(list!).filter((item) => item.data),
          )
        : unknown(strings),
  },
  concat: {
    parameters: [],
    variadic: param("seqs", dynamicType, { keepsMarks: true }),
    returns: dynamicType,
    infer(...args) {
      const common = commonList(args);
      if (common || args.some((arg) => !arg.known && arg.type.kind === "list")) return common ?? dynamicType;
      return tupleType(
        args.flatMap((arg) => (arg.known ? asElements(arg).map((item) => item.type) : memberTypes(arg.type))),
      );
    },
    run(args) {
      const common = commonList(args);
      const items = args.flatMap((arg) => asElements(common ? convert(arg, common) : arg));
      return markSecret(
        common ? listValue(items, elementType(common)) : tupleValue(items),
        args.some((arg) => arg.secret),
      );
    },
  },
  distinct: {
    parameters: [param("list", listType(dynamicType))],
    returns: listType(dynamicType),
    infer: (list) => list.type,
    run([list]) {
      if (!isKnown(list!)) return unknown(list!.type);
      const seen = new Set<unknown>();
      const kept: Value[] = [];
      for (const item of asElements(list!)) {
        const repeated =
          item.type.kind === "string" ? seen.has(item.data) : kept.some((other) => areEqual(other, item));
        if (!repeated) kept.push(item);
        seen.add(item.data);
      }
      return like(list!, kept);
    },
  },
  element: {
    parameters: [marked, param("index", numberType)],
    returns: dynamicType,
    mayReturnNull: true,
    infer(list, index) {
      requireOrdered(list);
      if (list.type.kind !== "tuple" || !index.known) return elementType(list.type);
      return list.type.elements[wrapIndex(index, list.type.elements.length)]!;
    },
    run([list, index]) {
      requireOrdered(list!);
      const items = asElements(list!);
      return markSecret(items[wrapIndex(index!, items.length)]!, list!.secret);
    },
  },
  flatten: { parameters: [marked], returns: dynamicType, run: ([list]) => flatten(list!) },
  one: {
    parameters: [param("list", dynamicType)],
    returns: dynamicType,
    mayReturnNull: true,
    infer: onlyType,
    run([list]) {
      const type = onlyType(list!);
      return hasKnownLength(list!) ? (asElements(list!)[0] ?? nullValue(type)) : unknown(type);
    },
  },
  reverse: {
    parameters: [marked],
    returns: dynamicType,
    infer(list) {
      requireSequence(list);
      return list.type.kind === "tuple" ? tupleType(list.type.elements.toReversed()) : listType(elementType(list.type));
    },
    run([list]) {
      requireSequence(list!);
      return like(list!, asElements(list!).toReversed());
    },
  },
  slice: {
    parameters: [marked, param("start_index", numberType), param("end_index", numberType)],
    returns: dynamicType,
    infer(list, start, end) {
      requireOrdered(list);
      const { type } = list;
      if (type.kind !== "tuple") return type;
      if (!start.known || !end.known) return dynamicType;
      return tupleType(type.elements.slice(...sliceBounds(start, end, type.elements.length)));
    },
    run([list, start, end]) {
      requireOrdered(list!);
      const items = asElements(list!);
      return like(list!, items.slice(...sliceBounds(start!, end!, items.length)));
    },
  },
  sort: {
    parameters: [param("list", strings, { takesUnknown: true })],
    returns: strings,
    run([list]) {
      if (!isKnown(list!)) {
        const [minLength, maxLength] = lengthBounds(list!);
        return unknown(strings, { minLength, maxLength });
      }
      if (asElements(list!).some((item) => item.isNull)) fail("the list holds a null");
      return like(
        list!,
        asElements(list!).toSorted((a, b) => compareText(asString(a), asString(b))),
      );
    },
  },
};
