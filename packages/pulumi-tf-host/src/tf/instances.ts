import { ValueError } from "@iac-interop/core-values";
import { typeTag } from "@iac-interop/core-values/internal";
import { known as knownDeeply } from "@iac-interop/pulumi-adapter";
import { allInstances } from "@iac-interop/pulumi-adapter/internal/program";
import * as std from "@iac-interop/tf-std";
import type { ElementOf } from "@iac-interop/tf-std/internal";
import * as pulumi from "@pulumi/pulumi";
import { instanceName } from "../state/names.ts";
import type { Condition } from "./assertions.ts";
import { isLate, isRecord, latesIn, replaced, shallow, standingFor } from "./late.ts";
import type { Resolved } from "./types.ts";

// `count`, `for_each`, and the order between modules.

/** One result for each index, as `count` makes them. */
export function count<R>(times: std.Primitive, make: (index: number) => R): R[] {
  const length = std.number(times);
  if (!Number.isSafeInteger(length) || length < 0)
    throw new ValueError("type", "count must be a whole number, zero or more");
  return allInstances(Array.from({ length }, (_, index) => make(index)));
}

/** One result or none, as `count = condition ? 1 : 0` makes them. */
export function when<R>(condition: boolean, make: () => R): R[] {
  return condition ? [make()] : [];
}

/** One result for each key of a map or each string of a set, as `for_each` makes them. */
export function forEach<C, R>(collection: C, make: (key: string, value: ElementOf<C>) => R): Record<string, R>;
export function forEach(collection: unknown, make: (key: string, value: never) => unknown): Record<string, unknown> {
  const isStrings =
    Array.isArray(collection) &&
    typeTag(collection)?.kind !== "list" &&
    collection.every((key) => typeof key === "string");
  if (!isStrings && !isRecord(collection)) throw new ValueError("type", "for_each takes a map, or a set of strings");
  const pairs: [string, unknown][] = isStrings
    ? collection.map((key) => [key, key])
    : std.entries(collection as Record<string, unknown>);
  return allInstances(std.object(pairs.map(([key, value]) => [key, make(key, value as never)])));
}

/** Those of some addresses that are inside a module call, such as `module.logs`, as that module writes them. */
export const addressesIn = (addresses: readonly string[], call: string): string[] =>
  addresses.flatMap((address) => (address.startsWith(`${call}.`) ? address.slice(call.length + 1) : []));

/** The aliases of the instance `name` in the module instance `module`, from `moved` blocks as pairs of an old and a new name. */
export function formerNames(module: string, name: string, moves: readonly (readonly string[])[]): pulumi.Alias[] {
  const names = new Set([name.slice(module.length + 1)]);
  for (const own of names) {
    for (const [from = "", to = ""] of moves) {
      const isWholeBlock = !from.endsWith("]") && own.startsWith(`${to}[`);
      if (own === to || isWholeBlock) names.add(from + own.slice(to.length));
    }
  }
  return [...names].slice(1).map((own) => ({ name: `${module}.${own}` }));
}

/** A `for_each` key as it stands between the brackets of a resource's name. */
export const key = (text: string | number): string => instanceName("", text).slice(1, -1);

/** Waits for a value that decides which resources exist. In a preview it fails where Terraform's plan would. */
export async function known<T>(input: T): Promise<Resolved<T>> {
  // Boxed, so that Outputs inside the value are not waited for.
  const open = await knownDeeply(
    shallow([input], (value) => () => value) as () => Resolved<T>,
    "The value of a count or a for_each",
  );
  return open();
}

/** `known`, for the map of a `for_each`. Its values stay Outputs, so that they keep their secrecy and dependencies. */
export async function knownKeys<T>(input: T): Promise<WithLateValues<Resolved<T>>> {
  const collection: unknown = await known(input);
  const keepsLate = isLate(input) && isRecord(collection);
  return (
    keepsLate ? std.mapValues(collection, (value) => shallow([input], () => value)) : collection
  ) as WithLateValues<Resolved<T>>;
}

type WithLateValues<T> = 0 extends 1 & T
  ? std.Dynamic
  : T extends readonly unknown[] | null
    ? T
    : { [K in keyof T]: pulumi.Input<Resolved<T[K]>> };

/** Waits for every instance of a data source or a module. */
export function settled<T>(instances: readonly Promise<T>[]): Promise<T[]>;
export function settled<T>(instances: Readonly<Record<string, Promise<T>>>): Promise<Record<string, T>>;
export async function settled(instances: object): Promise<object> {
  const results = await Promise.all(Object.values(instances));
  return Array.isArray(instances)
    ? results
    : Object.fromEntries(Object.keys(instances).map((name, i) => [name, results[i]]));
}

/** An Output to pass now and a function that gives it its value later, for modules that feed each other. */
export function deferred<T>(): [output: pulumi.Output<T>, resolve: (value: unknown) => void] {
  const [output, resolve] = pulumi.deferredOutput<T>();
  return [
    output,
    (value) => {
      standingFor(output, value);
      resolve(pulumi.output(null).apply(() => value) as pulumi.Output<T>);
    },
  ];
}

/** The value, as an Output whose users wait for these resources and conditions. */
export function after<T>(dependsOn: readonly pulumi.Resource[], value: T): pulumi.Output<Resolved<T>>;
export function after<T>(dependsOn: readonly (pulumi.Resource | Condition)[], value: T): pulumi.Output<Resolved<T>>;
export function after<T>(dependsOn: readonly (pulumi.Resource | Condition)[], value: T): pulumi.Output<Resolved<T>> {
  const waits: pulumi.Output<unknown>[] = dependsOn.map((each) => (pulumi.Resource.isInstance(each) ? each.urn : each));
  return standingFor(
    pulumi.all(waits).apply(() => value),
    value,
  ) as pulumi.Output<Resolved<T>>;
}

/** The result of a data source, which is there once the postconditions on it have passed. */
export function ensured<T extends pulumi.OutputInstance<unknown>>(result: T, conditions: (self: T) => Condition[]): T {
  return after(conditions(result), result) as unknown as T;
}

/** A module's variable, in which each Output waits for the variable's validations. */
export function validated<T>(value: T, ...validations: Condition[]): T {
  return replaced(value, new Map(Array.from(latesIn(value), (late) => [late, after(validations, late)]))) as T;
}
