import {
  type Builder,
  convert,
  parseJson,
  t as builders,
  type Type,
  type Value,
  ValueError,
  valueFromJson,
} from "@iac-interop/core-values";
import {
  children,
  isCollectionType,
  stepKey,
  stringValue,
  markSecret,
  nullValue,
  within,
  type Infer,
} from "@iac-interop/core-values/internal";
import type { Dynamic } from "@iac-interop/tf-std";
import { toPlain } from "@iac-interop/tf-std/internal";
import * as pulumi from "@pulumi/pulumi";
import { sensitive } from "./secrets.ts";

const { string, number, bool, list, set, map, tuple, object, dynamic } = builders;

/** The builders that `t.nullable` has made. */
const nullables = new WeakSet<Type>();

/** The same type, which may also be null. Unlike with `.optional()`, the value must be given, or has its default. */
function nullable<Read, Written, P extends Builder["presence"]>(
  type: Builder<Read, Written, P>,
): Builder<Read | null, Written | null, P> {
  const copy = { ...type };
  nullables.add(copy);
  return copy as Builder<Read | null, Written | null, P>;
}

/** Terraform's type constraints. */
export const t = {
  string,
  number,
  bool,
  list,
  set,
  map,
  tuple,
  object,
  nullable,
  any: dynamic as () => Builder<Dynamic, Dynamic, "required">,
};

/** A string is its text. Anything else is JSON, which is also how Pulumi hands over structured config. */
function parse(text: string, type: Type): Value {
  if (type.kind === "string") return stringValue(text);
  try {
    return valueFromJson(parseJson(text));
  } catch (error) {
    if (type.kind === "dynamic" || type.kind === "number" || type.kind === "bool") return stringValue(text);
    throw error;
  }
}

/** The program's types say where a null can be, and its code relies on them. */
function refuseNulls(value: Value, type: Type): void {
  if (value.isNull && type.kind !== "dynamic" && (type as Builder).presence !== "optional" && !nullables.has(type)) {
    throw new ValueError("type", "this is null; to allow that, put t.nullable() around its type in the program");
  }
  for (const [step, item] of children(value)) {
    const key = stepKey(step);
    const inner = isCollectionType(type)
      ? type.element
      : type.kind === "object"
        ? type.attributes.get(key as string)
        : type.kind === "tuple"
          ? type.elements[key as number]
          : undefined;
    try {
      if (inner) refuseNulls(item, inner);
    } catch (error) {
      throw value.secret ? error : within(error, step);
    }
  }
}

function read(name: string, type: Builder, secret: boolean): Dynamic {
  const text = new pulumi.Config().get(name);
  // Pulumi's config has no null of its own.
  const isNull = text === undefined && new pulumi.Config("iac-interop").getObject<string[]>("null")?.includes(name);
  if (text === undefined && !isNull && type.presence === "required") {
    throw new pulumi.RunError(
      `The variable ${name} has no value. Set it with: pulumi config set ${secret ? "--secret " : ""}${name}`,
    );
  }
  if (text === undefined && !isNull) return type.defaultValue ? toPlain(type.defaultValue) : null;
  try {
    const value = convert(
      markSecret(text === undefined ? nullValue() : parse(text.normalize("NFC"), type), secret),
      type,
    );
    refuseNulls(value, type);
    return toPlain(value);
  } catch (error) {
    throw error instanceof ValueError
      ? new pulumi.RunError(`The config value ${name} does not fit its variable: ${error.message}`)
      : error;
  }
}

/** A variable, from the stack's config, converted to its type as Terraform converts it. */
export function variable<B extends Builder>(name: string, type: B): Infer<B> {
  return read(name, type, false);
}

/** A sensitive variable. It is a string unless a type is given. */
export function secretVariable(name: string): pulumi.Output<string>;
export function secretVariable<B extends Builder>(name: string, type: B): pulumi.Output<Infer<B>>;
export function secretVariable(name: string, type: Builder = string()): pulumi.Output<unknown> {
  return sensitive(read(name, type, true) as unknown);
}

/** Several variables, each read as `variable` reads one. The error names every one that is missing or wrong. */
export function variables<T extends Record<string, Builder>>(types: T): { readonly [Name in keyof T]: Infer<T[Name]> } {
  const faults: string[] = [];
  const values = Object.entries(types).map(([name, type]) => {
    try {
      return [name, read(name, type, false)];
    } catch (error) {
      if (!pulumi.RunError.isInstance(error)) throw error;
      faults.push(error.message);
      return [];
    }
  });
  if (faults.length > 0) throw new pulumi.RunError(faults.join("\n"));
  return Object.fromEntries(values);
}
