import { convert, type Type, type Value } from "@iac-interop/core-values";
import {
  boolType,
  collectionType,
  dynamicType,
  numberType,
  objectType,
  stringType,
  tupleType,
} from "@iac-interop/core-values/internal";
import type { Expression } from "../syntax/ast.ts";
import { HclError } from "../syntax/error.ts";
import { at, constant, listItems } from "./block-reader.ts";

const KEYWORDS = new Map<string, Type>([
  ["string", stringType],
  ["number", numberType],
  ["bool", boolType],
  ["any", dynamicType],
]);

/** The type of a variable. Only here may `list` and `map` stand without an element type. */
export function variableType(node: Expression): Type {
  const bare = node.kind === "identifier" ? node.name : undefined;
  return bare === "list" || bare === "map" ? collectionType(bare, dynamicType) : typeConstraint(node);
}

function typeConstraint(node: Expression): Type {
  if (node.kind === "parentheses") return typeConstraint(node.expression);
  const keyword = node.kind === "identifier" && KEYWORDS.get(node.name);
  if (keyword) return keyword;
  if (node.kind === "call" && node.args.length === 1) {
    const { name } = node;
    const argument = node.args[0]!;
    if (name === "list" || name === "set" || name === "map") return collectionType(name, typeConstraint(argument));
    if (name === "tuple") return tupleType(listItems(argument, "a tuple's types").map(typeConstraint));
    if (name === "object") return objectConstraint(argument);
  }
  const hint =
    node.kind === "string"
      ? "write it without quotes"
      : "write one such as string, list(number) or object({ a = bool })";
  throw new HclError(`this is not a type; ${hint}`, node.range);
}

function objectConstraint(node: Expression): Type {
  if (node.kind !== "object") throw new HclError("object() takes its attributes in braces", node.range);
  const attributes = new Map<string, Type>();
  const optional: string[] = [];
  const defaults = new Map<string, Value>();
  for (const { key, value } of node.items) {
    if (key.kind !== "string") throw new HclError("an attribute of an object type needs a plain name", key.range);
    const isOptional = value.kind === "call" && value.name === "optional";
    const [inner, fallback, extra] = isOptional ? value.args : [value];
    if (!inner || extra) throw new HclError("optional() takes a type, and then perhaps a default", value.range);
    const type = typeConstraint(inner);
    attributes.set(key.value, type);
    if (isOptional) optional.push(key.value);
    const what = `the default of "${key.value}"`;
    if (fallback)
      defaults.set(
        key.value,
        at(fallback.range, what, () => convert(constant(fallback, what), type)),
      );
  }
  return objectType(attributes, optional, defaults);
}
