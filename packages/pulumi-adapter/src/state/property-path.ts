import type { Type, Value } from "@iac-interop/core-values";
import {
  children,
  isCollectionType,
  type Path,
  type PathStep,
  stepKey,
  child,
} from "@iac-interop/core-values/internal";
import type { FieldMapping, Mapping } from "./mapping.ts";

const STEP = /\.?\[(?:(\d+)|(\*)|"((?:[^"\\]|\\.)*)")\]|(?:^|\.)([^.[]+)/sy;
const PLAIN = /^[A-Za-z_][A-Za-z0-9_]*$/;
const IDENTIFIER = /^[A-Za-z_][\w-]*$/;
const ANY = Symbol("any");

const elementOf = (type?: Type): Type | undefined => (type && isCollectionType(type) ? type.element : undefined);

/**
 * A Terraform path as Pulumi writes it in `ignoreChanges` and in diffs: `root_block_device[0].tags["a.b"]` is
 * `rootBlockDevice.tags["a.b"]`.
 */
export function propertyPath(path: Path, mapping: Mapping): string {
  let text = "";
  let type: Type | undefined = mapping.type;
  let names: Mapping | undefined = mapping;
  let flattened = false;
  for (const step of path) {
    const key = stepKey(step);
    const field: FieldMapping | undefined = type?.kind === "object" ? names?.fields.get(String(key)) : undefined;
    const name = field?.name ?? key;
    // To Terraform's `ignore_changes`, a last index such as `["a"]` into an object stands for the whole object.
    const isIndex = typeof step === "object";
    if (isIndex && type?.kind === "object") break;
    const isDynamic = !type || type.kind === "dynamic";
    if (typeof name === "number") text += flattened ? "" : `[${name}]`;
    else if (isDynamic ? !isIndex && IDENTIFIER.test(name) : PLAIN.test(name)) text += `${text && "."}${name}`;
    else text += `["${name.replaceAll('"', '\\"')}"]`;
    flattened = field?.flattened ?? false;
    type = field ? field.type : elementOf(type);
    if (field) names = field.nested;
  }
  return text;
}

/** The engine takes a key that is a star for a wildcard, even in quotes. */
export const isMisread = (path: string): boolean => path.includes('["*"]');

function parse(text: string): (PathStep | typeof ANY)[] {
  const steps: (PathStep | typeof ANY)[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length;) {
    const [matched, index, star, quoted, name] = STEP.exec(text) ?? [];
    if (!matched) throw new Error(`${JSON.stringify(text)} is not a property path such as rules[0].tags["a.b"]`);
    if (star || name === "*") steps.push(ANY);
    else steps.push(index ? Number(index) : (name ?? { key: quoted!.replaceAll('\\"', '"') }));
  }
  return steps;
}

/** The Terraform paths that a Pulumi property path selects. A `*` stands for each key that any of `values` has there. */
export function terraformPaths(text: string, mapping: Mapping, values: readonly Value[]): Path[] {
  const steps = parse(text);
  function expand(depth: number, path: Path, here: readonly Value[], type?: Type, names?: Mapping): Path[] {
    const step = steps[depth];
    if (step === undefined || (step === ANY && depth === steps.length - 1 && depth > 0)) return [path];
    const down = (next: PathStep, from = here): Value[] => from.flatMap((value) => child(value, next) ?? []);
    if (type?.kind === "object" && names) {
      const fields = step === ANY ? [...names.fields.values()] : [names.names.get(String(stepKey(step)))];
      return fields.flatMap((field) => {
        if (!field)
          throw new Error(
            `the property path ${text} names ${String(stepKey(step as PathStep))}, and there is no such property`,
          );
        const [into, below] = [[...path, field.terraform], down(field.terraform)];
        if (!field.flattened || depth === steps.length - 1 || !isCollectionType(field.type)) {
          return expand(depth + 1, into, below, field.type, field.nested);
        }
        return expand(depth + 1, [...into, 0], down(0, below), field.type.element, field.nested);
      });
    }
    const keys = step === ANY ? new Set(here.flatMap(children).map(([key]) => stepKey(key))) : [stepKey(step)];
    return [...keys].flatMap((key) => {
      const isIndex = type?.kind === "map" || (typeof step === "object" && (!type || type.kind === "dynamic"));
      const next = typeof key === "string" && isIndex ? { key } : key;
      return expand(depth + 1, [...path, next], down(next), elementOf(type), names);
    });
  }
  return expand(0, [], values, mapping.type, mapping);
}
