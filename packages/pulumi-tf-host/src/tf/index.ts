// What a migrated program runs on: Terraform's functions and language, over plain values and Outputs alike.
import { resolve } from "node:path";
import { ValueError, type Type } from "@iac-interop/core-values";
import { stackOutput } from "@iac-interop/pulumi-adapter";
import * as std from "@iac-interop/tf-std";
import { functions, operators, toPlain, toValue, type Arm } from "@iac-interop/tf-std/internal";
import type * as pulumi from "@pulumi/pulumi";
import { callProviderFunction } from "../functions/call.ts";
import type { HostedProviderId } from "../identity.ts";
import { moduleCall } from "../program/blocks.ts";
import { adopt } from "../program/lifecycle.ts";
import { Module, withInherited } from "../program/module.ts";
import { timeouts } from "../program/official.ts";
import { projectDir } from "../project-dir.ts";
import { assert, check, ensure, guard } from "./assertions.ts";
import { attributes, attributesOfEach, partly } from "./attributes.ts";
import { cond, convert, force, logical, type Part as PartRunner, typed } from "./conversion.ts";
import {
  addressesIn,
  after,
  count,
  deferred,
  ensured,
  forEach,
  key,
  known,
  knownKeys,
  settled,
  validated,
  when,
  formerNames,
} from "./instances.ts";
import { interpolate } from "./interpolate.ts";
import { attempt, deep, reported, shallow } from "./late.ts";
import { localExec } from "./local-exec.ts";
import { remoteState, stackOutputs } from "./remote-state.ts";
import { issensitive, nonsensitive, secretWith, sensitive } from "./secrets.ts";
import * as structure from "./structure.ts";
import { changeOf } from "./triggers.ts";
import type { Generic, Lifted, Open, Resolved, Shallow } from "./types.ts";
import { secretVariable, variable, variables } from "./variables.ts";

export { t } from "./variables.ts";

type Std = typeof functions & Omit<typeof operators, "convert">;
type Untyped = (...args: std.Dynamic[]) => std.Dynamic;
type Keyed<T> = Readonly<Record<string, T>>;

/** These carry an element's type from their arguments to their result. */
type Carrying =
  | "values"
  | "reverse"
  | "slice"
  | "tolist"
  | "toset"
  | "distinct"
  | "coalesce"
  | `set${"union" | "intersection" | "subtract"}`
  | `to${"string" | "number" | "bool"}`;
type Signatures = {
  [Name in keyof Std]: Name extends Carrying
    ? Generic<Std[Name]>
    : 0 extends 1 & ReturnType<Std[Name]>
      ? Open
      : Lifted<Std[Name]>;
};

const STRUCTURAL = [
  "coalesce",
  "coalescelist",
  "concat",
  "flatten",
  "keys",
  "length",
  "merge",
  "one",
  "reverse",
  "slice",
  "values",
];

/** Terraform can answer a few functions from what it knows of an unknown, or of the rest of a collection. */
function needsOf(name: string): "arguments" | "members" | undefined {
  if (/^(equals|startswith|endswith|strcontains|contains|compare)$/.test(name)) return undefined;
  return /^(jsonencode|yamlencode|join)$/.test(name) ? "members" : "arguments";
}

const lifted = {
  ...Object.fromEntries(
    Object.entries({ ...functions, ...operators }).map(([name, plain]) => [
      name,
      (...args: unknown[]) => deep(args, plain as Untyped, needsOf(name)),
    ]),
  ),
  ...Object.fromEntries(STRUCTURAL.map((name) => [name, structure.structural(name)])),
  tolist: structure.toCollection("list"),
  toset: structure.toCollection("set"),
  tomap: structure.toCollection("map"),
  lookup: structure.lookup,
  zipmap: structure.zipmap,
} as unknown as Omit<Signatures, "element" | "keys" | "length"> & { keys: Shallow<string[]>; length: Shallow<number> };

function firstThatWorks(first?: unknown, ...rest: unknown[]): std.Dynamic {
  return rest.length === 0
    ? force(first)
    : attempt(
        () => force(first),
        () => firstThatWorks(...rest),
      );
}

const language = {
  /** Calls `next` with the value: now if it is plain, and else once it is known. */
  apply: <T, R>(value: T, next: (value: Resolved<T>) => R): pulumi.Input<Resolved<R>> => shallow([value], next),
  /** `apply`, for several values. */
  all: <A extends readonly unknown[], R>(
    values: readonly [...A],
    next: (...values: { [I in keyof A]: Resolved<A[I]> }) => R,
  ): pulumi.Input<Resolved<R>> => shallow(values, next as Untyped),
  /** The first result that does not fail. Each argument is a function to try, or a value. */
  try: firstThatWorks as <A extends unknown[]>(...arms: A) => Arm<A[number]>,
  /** Whether the function gives a result. The answer is an Output if it has to wait for one. */
  can: (expression: () => unknown): boolean => {
    const failed = Symbol();
    return shallow(
      [
        attempt(
          () => [expression()],
          () => failed,
        ),
      ],
      (result) => result !== failed,
    );
  },
  fail: (reason: string): std.Dynamic => {
    throw new ValueError("type", reason);
  },
  cond: cond as Open,
  and: logical("&&"),
  or: logical("||"),
  convert: convert as (value: unknown, type: Type) => std.Dynamic,
  typed: typed as (value: unknown, type: Type) => std.Dynamic,
  /** `collection[key]`, and so on for each further key. It fails where JavaScript would give undefined. */
  get: structure.get as Generic<{ <T>(list: readonly T[], index: number): T; <T>(map: Keyed<T>, key: string): T }>,
  element: structure.element as Generic<<T>(list: readonly T[] | null, index: std.Primitive) => T>,
  splat: structure.splat as <T, R>(
    source: T,
    each: (item: 0 extends 1 & T ? std.Dynamic : T extends readonly (infer E)[] ? E : NonNullable<T>) => R,
  ) => R[],
  object: structure.keyed(std.object) as typeof std.object & Open,
  group: structure.keyed(std.group) as typeof std.group & Open,
  select: structure.select as <T, R>(
    items: readonly T[],
    test: (item: T, index: number) => pulumi.Input<boolean>,
    make: (item: T, index: number) => R,
  ) => pulumi.Input<R[]>,
  blocks: structure.blocks as Open,
  single: structure.single as Open,
  /** `abspath`, for a working directory other than the program's. */
  abspathFrom: ((...paths: unknown[]) =>
    deep(paths, (dir, path) => std.abspath(resolve(dir, std.string(path))))) as Lifted<
    (dir: string, path: std.Primitive) => string
  >,
  /** A function of a provider, which its own binary answers. */
  providerFunction: (({ source }: HostedProviderId, name: string, ...args: unknown[]) =>
    deep(args, (...known) => toPlain(callProviderFunction(source, projectDir(), name, known.map(toValue))))) as (
    provider: HostedProviderId,
    name: string,
    ...args: unknown[]
  ) => std.Dynamic,
  elements: std.elements,
  entries: std.entries,
  mapValues: std.mapValues,
  mount: std.mount,
  definePath: std.definePath,
  pathOf: std.pathOf,
  leftBehind: std.leftBehind,
  sequence: std.sequence,
};

const program = {
  addressesIn,
  adopt,
  after,
  assert,
  attributes,
  attributesOfEach,
  changeOf,
  check,
  count,
  deferred,
  ensure,
  ensured,
  forEach,
  formerNames,
  guard,
  inModule: withInherited,
  interpolate,
  issensitive,
  key,
  known,
  knownKeys,
  localExec,
  moduleCall,
  partly,
  remoteState,
  nonsensitive,
  output: stackOutput,
  secretVariable,
  secretWith,
  sensitive,
  settled,
  stackOutputs,
  timeouts,
  validated,
  variable,
  variables,
  when,
};

function reporting<T extends object>(all: T): T {
  return Object.fromEntries(
    Object.entries(all).map(([name, run]: [string, Untyped]) => [
      name,
      (...args: unknown[]) => reported(() => run(...args)),
    ]),
  ) as T;
}

export const tf: typeof lifted & typeof language & typeof program & { readonly Module: typeof Module } = {
  ...reporting({ ...lifted, ...language, ...program }),
  Module,
};

// eslint-disable-next-line @typescript-eslint/no-namespace -- it holds types only, so that one import serves a program
export declare namespace tf {
  /** A value whose type is found out only at run time: Terraform's `any`. */
  type Dynamic = std.Dynamic;
  /** Runs a member of an arm of `tf.cond` that may fail by itself. */
  type Part = PartRunner;
}
export type { Condition } from "./assertions.ts";
export type { RemoteState } from "./remote-state.ts";
