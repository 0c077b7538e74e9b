import { convert, isKnown, unknown, type Type, type Value } from "@iac-interop/core-values";
import {
  asElements,
  dynamicType,
  listType,
  listValue,
  markSecret,
  memberTypes,
  setType,
  setValue,
  tupleType,
  tupleValue,
  unify,
} from "@iac-interop/core-values/internal";
import { hasKnownLength, lengthBounds } from "../eval/bounds.ts";
import { areEqual } from "../eval/equality.ts";
import { limits } from "../limits.ts";
import { fail, param, refuse, type Definition, type Definitions } from "./define.ts";
import { elementType, requireSequence } from "./sequences.ts";

const anySet = setType(dynamicType);

function commonElement(types: readonly Type[]): Type {
  return types.length === 0 ? dynamicType : (unify(types) ?? fail("the elements must convert to one type"));
}

function commonSet(...sets: Value[]): Type {
  const typed = sets.filter((set) => elementType(set.type).kind !== "dynamic" || lengthBounds(set)[1] > 0);
  return setType(commonElement(typed.map((set) => elementType(set.type))));
}

function membership(set: readonly Value[]): (item: Value) => boolean {
  if (set[0]?.type.kind !== "string") return (item) => set.some((other) => areEqual(other, item));
  const texts = new Set(set.map((item) => item.data));
  return (item) => texts.has(item.data);
}

/** `keep` says whether an element of the first set stays, given which of the others hold it. Without it, a union. */
function operation(keep?: (heldBy: boolean[]) => boolean): Definition {
  return {
    parameters: [param("first_set", anySet)],
    variadic: param("other_sets", anySet),
    returns: anySet,
    infer: commonSet,
    run(args) {
      const type = commonSet(...args);
      if (keep && !args.every(isKnown)) return unknown(type);
      const sets = args.map((set) => asElements(convert(set, type)));
      const others = sets.slice(1).map(membership);
      const items = keep ? sets[0]!.filter((item) => keep(others.map((holds) => holds(item)))) : sets.flat();
      return setValue(items, elementType(type));
    },
  };
}

function productType(...args: Value[]): Type {
  if (args.length < 2) fail("it needs at least two arguments");
  args.forEach(requireSequence);
  const row = tupleType(args.map((arg) => commonElement(memberTypes(arg.type))));
  return args.some((arg) => arg.type.kind === "set") ? setType(row) : listType(row);
}

function product(args: Value[]): Value {
  const type = productType(...args);
  if (!args.every(hasKnownLength)) return unknown(type);
  const row = elementType(type);
  const size = args.reduce((total, arg) => total * asElements(arg).length, 1);
  if (size > limits.expansion) refuse(`the result would pass the limit of ${limits.expansion} elements`);
  let rows: Value[][] = size > 0 ? [[]] : [];
  for (const [i, arg] of args.entries()) {
    const items = asElements(arg).map((item) => convert(item, memberTypes(row)[i]!));
    rows = rows.flatMap((start) => items.map((item) => [...start, item]));
  }
  return (type.kind === "set" ? setValue : listValue)(rows.map(tupleValue), row);
}

export const setFunctions: Definitions = {
  setintersection: operation((heldBy) => heldBy.every(Boolean)),
  setsubtract: {
    ...operation(([held]) => !held),
    parameters: [param("a", anySet), param("b", anySet)],
    variadic: undefined,
  },
  setunion: operation(),
  setproduct: {
    parameters: [],
    variadic: param("sets", dynamicType, { keepsMarks: true }),
    returns: dynamicType,
    infer: productType,
    run: (args) =>
      markSecret(
        product(args),
        args.some((arg) => arg.secret),
      ),
  },
};
