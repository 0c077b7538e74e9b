import { ValueError, type Type, type Value } from "@iac-interop/core-values";
import { asNumber, asString, isWhole, stringType, toBigInt } from "@iac-interop/core-values/internal";
import { textValue } from "../eval/access.ts";
import type { FileSystem } from "../file-system.ts";

/** What functions need from outside. */
export interface FunctionContext {
  /** Without it, the functions that read files refuse to run. */
  readonly fs?: FileSystem | undefined;
  /** Where relative paths start: the root module's folder. The default is the working directory. */
  readonly dir?: string | undefined;
  /** As in a plan: functions whose result differs from run to run, such as `timestamp`, give an unknown. */
  readonly planning?: boolean | undefined;
  /** Runs `provider::PROVIDER::NAME(...)`, given the provider's local name. */
  readonly callProvider?: ((provider: string, name: string, args: readonly Value[]) => Value) | undefined;
}

export interface Parameter {
  readonly name: string;
  /** The argument is converted to this type. */
  readonly type: Type;
  readonly nullable?: boolean;
  /** The function runs on an unknown. Otherwise an unknown argument gives an unknown result. */
  readonly takesUnknown?: boolean;
  /** The function places the argument's marks itself. Otherwise a mark anywhere in it makes the whole result secret. */
  readonly keepsMarks?: boolean;
}

export interface Signature {
  readonly parameters: readonly Parameter[];
  readonly variadic?: Parameter;
  /** Where it holds a dynamic type, call the function with typed unknowns to learn more. */
  readonly returns: Type;
  readonly mayReturnNull?: boolean;
  /** The result differs from run to run. */
  readonly impure?: boolean;
  readonly readsFiles?: boolean;
}

export interface Definition extends Signature {
  /** The result's type when an argument is unknown. It throws when the types cannot fit. */
  readonly infer?: (...args: Value[]) => Type;
  readonly run: (args: Value[], context: FunctionContext) => Value;
}

export type Definitions = Readonly<Record<string, Definition>>;

type Flags = Omit<Parameter, "name" | "type">;

export const param = (name: string, type: Type, flags?: Flags): Parameter => ({ name, type, ...flags });

/** A function from strings to a string. */
export function textFunction(names: readonly string[], run: (...args: string[]) => string): Definition {
  return {
    parameters: names.map((name) => param(name, stringType)),
    returns: stringType,
    run: (args) => textValue(run(...args.map(asString))),
  };
}

/** A reason never holds an argument's value, which may be secret. */
export function fail(reason: string): never {
  throw new ValueError("type", reason);
}

/** For what Terraform can do and this package will not. Unlike a failure, `try` does not hide it. */
export function refuse(reason: string): never {
  throw new ValueError("limit", reason);
}

export function bigInteger(value: Value, role: string): bigint {
  const n = asNumber(value);
  return isWhole(n) ? toBigInt(n) : fail(`${role} must be a whole number`);
}

export function int64(value: Value, role: string): bigint {
  const n = bigInteger(value, role);
  return BigInt.asIntN(64, n) === n ? n : fail(`${role} must fit in 64 bits`);
}

export const integer = (value: Value, role: string): number => Number(int64(value, role));
