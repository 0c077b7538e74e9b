import { fromJs, reveal, toJs, type ExactNumber, type Value } from "@iac-interop/core-values";
import { callFunction } from "@iac-interop/hcl";
import { mountedFileSystem } from "./mounts.ts";

/** Terraform converts between these wherever it needs one of them. A null fails. */
export type Primitive = string | number | bigint | ExactNumber | boolean | null;

/** Any Terraform value. Arrays and objects that these functions return remember their exact types, sets included. */
export type Plain = Primitive | readonly Plain[] | { readonly [key: string]: Plain | undefined };

/** A value whose type is found out only at run time: Terraform's `any`. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the one place that names it
export type Dynamic = any;

export const toValue = (js: unknown): Value => fromJs(js ?? null);
export const toPlain = (value: Value): Dynamic => toJs(reveal(value));

/** One of Terraform's functions on Values, with files read from the working directory. */
export function callOnValues(name: string, args: readonly Value[]): Value {
  return callFunction(name, args, { fs: mountedFileSystem });
}

export function plainFunction(name: string): Dynamic {
  return (...args: unknown[]): unknown => toPlain(callOnValues(name, args.map(toValue)));
}
