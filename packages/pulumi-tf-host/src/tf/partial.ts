import { unknown, ValueError, type Type, type Value } from "@iac-interop/core-values";
import {
  child,
  collectionType,
  dynamicType,
  equals,
  hasDynamicType,
  isCollectionType,
  listValue,
  mapValue,
  nullValue,
  objectValue,
  tagWithType,
  typeEquals,
  someValue,
  stepKey,
  stringType,
  tupleValue,
  typeTag,
  children,
  type Path,
} from "@iac-interop/core-values/internal";
import { get, type Dynamic } from "@iac-interop/tf-std";
import { toPlain, toValue } from "@iac-interop/tf-std/internal";
import { deep, isLate, latesIn, shallow, type Late } from "./late.ts";

type Operation = (args: Value[]) => Value;

/**
 * Runs an operation as Terraform does in a plan: each Output in the arguments stands as an unknown, and what can be
 * known of the result is known now. An Output that is only passed on comes out as itself, with its own secrecy and
 * dependencies. Any other unknown part waits for the whole operation.
 */
export function partially(args: readonly unknown[], operation: Operation): Dynamic {
  const run = (...known: unknown[]): unknown => toPlain(operation(known.map(toValue)));
  if (latesIn(args).size === 0) return run(...args);

  const standsFor = new Map<Value, Late>();
  function withUnknowns(js: unknown, assumed: Type, expected: Type | undefined): Value {
    const declared = typeof js === "object" && js !== null ? (typeTag(js) ?? expected) : expected;
    if (isLate(js)) {
      const placeholder = unknown(declared && declared.kind !== "dynamic" ? declared : assumed);
      standsFor.set(placeholder, js);
      return placeholder;
    }
    if (latesIn(js).size === 0) return js === null ? nullValue(declared) : toValue(js);
    const element = declared && isCollectionType(declared) ? declared.element : undefined;
    const members = Object.entries(js as object)
      .filter(([, item]) => item !== undefined)
      .map(
        ([key, item]) =>
          [
            key,
            withUnknowns(item, assumed, declared?.kind === "object" ? declared.attributes.get(key) : element),
          ] as const,
      );
    const items = members.map(([, item]) => item);
    const isCollection = element && items.every((item) => typeEquals(item.type, items[0]!.type));
    if (Array.isArray(js)) return isCollection ? listValue(items) : tupleValue(items);
    return isCollection ? mapValue(members) : objectValue(members);
  }
  function trial(assumed: Type): Value | undefined {
    try {
      return operation(args.map((arg) => withUnknowns(arg, assumed, undefined)));
    } catch (error) {
      // Without the Outputs' types this proves nothing. The real run will tell.
      if (error instanceof ValueError && error.code !== "limit") return undefined;
      throw error;
    }
  }

  const untyped = trial(dynamicType);
  if (!untyped) return deep(args, run);
  // Where an Output was converted, its type mattered: a string among numbers makes strings of them all. A second
  // trial shows which known parts would be the same either way.
  const converted = someValue(untyped, (node) =>
    node.known ? isCollectionType(node.type) && hasDynamicType(node.type) : !standsFor.has(node),
  );
  const asStrings = converted ? trial(stringType) : untyped;

  let whole: [unknown] | undefined;
  const wait = (path: Path): unknown =>
    shallow((whole ??= [deep(args, run)]), (result) => path.reduce((at, step) => get(at, stepKey(step)), result));

  /** `unified` says that the node is in a list or map, whose members all had to take one type. */
  function rebuild(node: Value, other: Value | undefined, path: Path, unified: boolean): unknown {
    if (!node.known) {
      const passed = unified && node.type.kind === "dynamic" ? undefined : standsFor.get(node);
      const ifString = other && standsFor.get(other);
      return (
        passed ??
        (ifString ? shallow([ifString], (value) => (typeof value === "string" ? value : wait(path))) : wait(path))
      );
    }
    if (!someValue(node, (inner) => !inner.known) && (!other || equals(node, other))) return toPlain(node);
    const members = children(node);
    if (members.length === 0 || node.type.kind === "set") return wait(path);
    const rebuilt = members.map(
      ([step, member]) =>
        [
          stepKey(step),
          rebuild(member, other && child(other, step), [...path, step], unified || isCollectionType(node.type)),
        ] as const,
    );
    const container = Array.isArray(node.data) ? rebuilt.map(([, member]) => member) : Object.fromEntries(rebuilt);
    // The type of a converted Output was a guess.
    return isCollectionType(node.type)
      ? tagWithType(container, converted ? collectionType(node.type.kind, dynamicType) : node.type)
      : container;
  }
  return rebuild(untyped, asStrings, [], false);
}
