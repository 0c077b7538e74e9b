// What a schema cannot say of a configuration: variants, defaults, and the author's own rules.
import { isKnown, reveal, type Value } from "@iac-interop/core-values";
import { children, mapChildren, parsePath, stepKey, type Path, type Relation } from "@iac-interop/core-values/internal";
import type { Diagnostic } from "../diagnostics.ts";
import { member, problem } from "../rules/shape.ts";
import { partOf, partsOf } from "./compare.ts";
import type { Report } from "./definitions.ts";
import { chosenFields, fieldsToPlain, fromPlain, toPlain, type Plain } from "./plain.ts";
import { nestedObject } from "./schema.ts";
import { memberShape, terraformPath, type Field, type Shape } from "./shape.ts";

const isAbsent = (value: Value, { block, members }: Shape): boolean =>
  value.isNull || (block && !!members && value.known && children(value).length === 0);

function variantProblems(field: Field, siblings: readonly Field[], object: Value, path: Path): Diagnostic[] {
  const { by, cases } = field.variants!;
  const sibling = siblings.find(({ name }) => name === by)!;
  const [value, choice] = [member(object, field.terraform), member(object, sibling.terraform)];
  const chosen = chosenFields(field, siblings, object);
  const optional = field.builder.presence !== "required";
  if (!choice.known || (value.isNull && optional && (chosen || choice.isNull))) return [];
  if (!chosen) return [problem([...path, sibling.terraform], `it must be one of ${[...cases.keys()].join(", ")}`)];
  if (!value.known) return [];
  const here = [...path, field.terraform];
  const [name] = [...cases].find(([, each]) => each === chosen)!;
  const strangers = field
    .fields!.filter((each) => !chosen.some((own) => own.name === each.name))
    .filter((each) => member(value, each.terraform).known && !isAbsent(member(value, each.terraform), each))
    .map((each) => problem([...here, each.terraform], `it cannot be set when ${sibling.terraform} is "${name}"`));
  return [...strangers, ...fieldProblems(value, chosen, here)];
}

/** For each relation, what is wrong if the field itself and so many of its siblings are set. */
const RELATIONS: Record<Relation, (isSet: boolean, set: number, siblings: number) => string | false> = {
  conflictsWith: (isSet, set) => isSet && set > 0 && "it cannot be set together with",
  alsoRequires: (isSet, set, siblings) => isSet && set < siblings && "it can only be set together with",
  exactlyOneOf: (isSet, set) => Number(isSet) + set !== 1 && "exactly one must be set of this and",
  atLeastOneOf: (isSet, set) => Number(isSet) + set === 0 && "at least one must be set of this and",
};

/** An unknown may yet turn out to be null, so a relation waits until all of its fields are known. */
function relationProblems(field: Field, fields: readonly Field[], object: Value, path: Path): Diagnostic[] {
  const isSet = (each: Field): boolean => !isAbsent(member(object, each.terraform), each);
  return Object.entries(field.builder.rules.relations ?? {}).flatMap(([relation, names]) => {
    const siblings = fields.filter(({ name }) => names.includes(name));
    if (![field, ...siblings].every(({ terraform }) => member(object, terraform).known)) return [];
    const wrong = RELATIONS[relation as Relation](isSet(field), siblings.filter(isSet).length, siblings.length);
    const others = siblings.map(({ terraform }) => terraform).join(", ");
    return wrong ? [problem([...path, field.terraform], `${wrong} ${others}`)] : [];
  });
}

/** Where an object is not what its TypeScript type promises: a null for what is required, or the wrong variant. */
export function fieldProblems(object: Value, fields: readonly Field[], path: Path = []): Diagnostic[] {
  return fields.flatMap((field) => [
    ...(field.variants
      ? variantProblems(field, fields, object, path)
      : valueProblems(member(object, field.terraform), field, [...path, field.terraform])),
    ...relationProblems(field, fields, object, path),
  ]);
}

/** Where a value breaks its type, or else the checks on its builder. */
export function valueProblems(value: Value, shape: Shape, path: Path): Diagnostic[] {
  const found = typeProblems(value, shape, path);
  const { checks } = shape.builder.rules;
  if (!checks || found.length > 0 || value.isNull || !isKnown(value)) return found;
  const messages = checks.map((check) => check(toPlain(value, shape) as never));
  return messages.flatMap((message) => (message ? [problem(path, message)] : []));
}

function deprecations(value: Value, shape: Shape, path: Path): Diagnostic[] {
  if (isAbsent(value, shape)) return [];
  const summary = shape.builder.rules.deprecated;
  if (summary !== undefined) return [{ severity: "warning", summary, path }];
  const pathless = shape.builder.marksSecret || shape.builder.kind === "set";
  return partsOf(shape, value)
    .flatMap(({ step, shape: inner }) => deprecations(partOf(value, step), inner, [...path, step]))
    .map((each) => (pathless ? { ...each, path } : each));
}

function typeProblems(value: Value, shape: Shape, path: Path): Diagnostic[] {
  const { presence, kind } = shape.builder;
  if (value.isNull) {
    const needed = presence === "required" && kind !== "dynamic" && !(shape.block && shape.members);
    return needed ? [problem(path, "a value is required")] : [];
  }
  if (!value.known) return [];
  if (shape.fields) return fieldProblems(value, shape.fields, path);
  if (!shape.members) return [];
  // The keys inside a secret are secret too, and the elements of a set have no path.
  const pathless = shape.builder.marksSecret || kind === "set";
  return children(value).flatMap(([step, item]) => {
    const found = valueProblems(item, memberShape(shape, stepKey(step)), [...path, step]);
    return pathless ? found.map((each) => ({ ...each, path })) : found;
  });
}

/** Fills in the defaults that Terraform lets a plan hold: those of attributes that have flags of their own. */
export function withDefaults(object: Value, fields: readonly Field[]): Value {
  return mapChildren(object, (given, name) => {
    const field = fields.find(({ terraform }) => terraform === name);
    if (!field) return given;
    const { defaultValue } = field.builder;
    if (given.isNull) return defaultValue && !field.block ? fromPlain(reveal(defaultValue), field) : given;
    const inner = field.variants ? undefined : nestedObject(field);
    if (!inner) return given;
    return inner === field
      ? withDefaults(given, field.fields!)
      : mapChildren(given, (item) => withDefaults(item, inner.fields!));
  });
}

const NOT_KNOWN = new Error("This input is not known yet");

/**
 * Checks a configuration, and then runs the author's rules. They stop at the first input they read that is not known,
 * and run again once it is.
 */
export async function validate(
  config: Value,
  fields: readonly Field[],
  rules: ((inputs: never, report: Report) => unknown) | undefined,
): Promise<Diagnostic[]> {
  const diagnostics = config.known ? fieldProblems(config, fields) : [];
  if (diagnostics.length > 0 || !config.known) return diagnostics;
  for (const field of fields)
    diagnostics.push(...deprecations(member(config, field.terraform), field, [field.terraform]));
  if (!rules) return diagnostics;
  const inputs: Plain = fieldsToPlain(config, fields);
  for (const { name, terraform, variants } of fields) {
    const sibling = fields.find((each) => each.name === variants?.by)?.terraform ?? terraform;
    if (isKnown(member(config, terraform)) && isKnown(member(config, sibling))) continue;
    Object.defineProperty(inputs, name, {
      get() {
        throw NOT_KNOWN;
      },
    });
  }
  const reporter = (severity: Diagnostic["severity"]) => (where: string | Path, summary: string) => {
    const path = typeof where === "string" ? (parsePath(where) ?? [where]) : where;
    diagnostics.push({ severity, summary, path: terraformPath(path, { fields }) });
  };
  try {
    await rules(inputs as never, { error: reporter("error"), warn: reporter("warning") });
  } catch (error) {
    if (error !== NOT_KNOWN) throw error;
  }
  return diagnostics;
}
