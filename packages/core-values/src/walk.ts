import { mapChildren } from "./collection.ts";
import { ValueError } from "./error.ts";
import { formatPath, parsePath, stepKey, type Path, type PathStep } from "./path.ts";
import { describeType, isCollectionType, type Type } from "./type.ts";
import { unknown } from "./unknown.ts";
import { children, markSecret, type Value } from "./value.ts";

/** Visits a value and then what is inside it, unless the visitor returns false. */
export function walk(value: Value, visit: (node: Value, path: Path) => boolean | void, path: Path = []): void {
  if (visit(value, path) === false) return;
  for (const [step, child] of children(value)) walk(child, visit, [...path, step]);
}

/** Rebuilds a value from the leaves up. */
export function transform(value: Value, change: (node: Value, path: Path) => Value, path: Path = []): Value {
  return change(
    mapChildren(value, (child, step) => transform(child, change, [...path, step])),
    path,
  );
}

function memberType(type: Type, key: string | number): Type | undefined {
  if (type.kind === "dynamic") return type;
  if (type.kind === "object") return typeof key === "string" ? type.attributes.get(key) : undefined;
  if (type.kind === "tuple") return typeof key === "number" ? type.elements[key] : undefined;
  return isCollectionType(type) && (type.kind === "map") === (typeof key === "string") ? type.element : undefined;
}

/** One step inside a value, or undefined if nothing is there. Part of a secret is secret, and of an unknown unknown. */
export function child(value: Value, step: PathStep): Value | undefined {
  const key = stepKey(step);
  const { data } = value;
  let found: Value | undefined;
  if (data === undefined) {
    const type = memberType(value.type, key);
    found = type && unknown(type);
  } else if (data instanceof Map) found = data.get(key);
  else if (Array.isArray(data) && typeof key === "number") found = data[key];
  return found && markSecret(found, value.secret);
}

/** The part of a value at a path such as `rule[0].tags["a.b"]`. */
export function get(value: Value, path: string | Path): Value {
  const steps = typeof path === "string" ? parsePath(path) : path;
  if (!steps) throw new ValueError("syntax", `${JSON.stringify(path)} is not a path such as rule[0].tags["a.b"]`);
  return steps.reduce<Value>((parent, step, i) => {
    const found = child(parent, step);
    if (found) return found;
    const holder = parent.isNull ? "null" : describeType(parent.type);
    throw new ValueError("missing", `there is no such element in ${holder}`, steps.slice(0, i + 1));
  }, value);
}

/** The paths of the outermost marks. What is below one stays untold, since a secret's keys are secret too. */
export function secretSteps(value: Value): Path[] {
  const paths: Path[] = [];
  walk(value, (node, path) => {
    if (node.secret) paths.push(path);
    return !node.secret;
  });
  return paths;
}

/** `secretSteps`, written as in HCL. The root is the empty text. */
export function secretPaths(value: Value): string[] {
  return secretSteps(value).map(formatPath);
}

/** Marks the nodes at these paths. A path into an unknown or a set marks all of it, and one to nothing is skipped. */
export function markPaths(value: Value, paths: readonly Path[]): Value {
  if (paths.length === 0) return value;
  if (!value.known || value.type.kind === "set" || paths.some((path) => path.length === 0)) return markSecret(value);
  return mapChildren(value, (item, step) => {
    const below = paths.filter(([first]) => stepKey(first!) === stepKey(step));
    return markPaths(
      item,
      below.map((path) => path.slice(1)),
    );
  });
}
