// An Input as Terraform's plan would have it, before or after the update has given it its real value.
//
// An Output does not tell what it was made from. So only a resource's attributes, and what our own helpers make of
// them, are followed. Anything else has its real value once that is there, which never causes a replacement that the
// change itself would not.
import { setImmediate } from "node:timers/promises";
import { unknown } from "@iac-interop/core-values";
import { tagWithType, typeTag } from "@iac-interop/core-values/internal";
import { isUnknown, type Output } from "@pulumi/pulumi";
import { isOutput, isRecord } from "./inputs.ts";
import { readOutput } from "./outputs.ts";

/** A leaf that Terraform's plan has as "known after apply". */
export const AFTER_APPLY: object = unknown();
/** A leaf of which the program can tell nothing yet. */
export const UNTOLD: object = Object.freeze(new (class Untold {})());

export type Foresee = (input: unknown) => Promise<unknown>;

/** Gives an Output's planned value from those of its sources, or undefined. `isSettled` says that it has its real one. */
export type Derivation = (foresee: Foresee, isSettled: boolean) => unknown;

const derivations = new WeakMap<object, Derivation>();

export function derive<T extends object>(output: T, derivation: Derivation): T {
  derivations.set(output, derivation);
  return output;
}

const isContainer = (js: unknown): js is object =>
  typeof js === "object" && js !== null && (Array.isArray(js) || isRecord(js));

export const holds = (js: unknown, leaf: object): boolean =>
  js === leaf || (isContainer(js) && Object.values(js).some((item) => holds(item, leaf)));

function withMembers(js: object, members: readonly unknown[]): object {
  const copy = Array.isArray(js) ? members : Object.fromEntries(Object.keys(js).map((key, i) => [key, members[i]]));
  const tag = typeTag(js);
  return tag ? tagWithType(copy, tag) : copy;
}

/** A foreseen value, with something else for each leaf that is `UNTOLD`. */
export function filled(js: unknown, filler: unknown): unknown {
  if (js === UNTOLD) return filler;
  if (!isContainer(js)) return js;
  return withMembers(
    js,
    Object.values(js).map((item) => filled(item, filler)),
  );
}

/** What an Output or a Promise has come to by now. It does not wait: the engine may be waiting for the answer. */
export function peek(pending: Output<unknown> | Promise<unknown>): Promise<{ js: unknown } | undefined> {
  const outcome =
    pending instanceof Promise
      ? pending.then((js) => ({ js }))
      : readOutput(pending).then(({ js, known }) => ({ js: known ? js : (js ?? UNTOLD) }));
  return Promise.race([outcome.catch(() => undefined), setImmediate(undefined)]);
}

/** Gives a function from an Input to plain JavaScript, with `AFTER_APPLY` and `UNTOLD` among its leaves. */
export function foresight(): Foresee {
  const seen = new Map<object, Promise<unknown>>();

  async function ofPending(pending: Output<unknown> | Promise<unknown>): Promise<unknown> {
    const settled = await peek(pending);
    const derived = await derivations.get(pending)?.(foresee, settled !== undefined);
    if (settled && !holds(derived, AFTER_APPLY)) return foresee(settled.js);
    return derived === undefined ? UNTOLD : derived;
  }

  async function foresee(js: unknown): Promise<unknown> {
    if (typeof js !== "object" || js === null) return js;
    if (isContainer(js)) return withMembers(js, await Promise.all(Object.values(js).map(foresee)));
    if (isUnknown(js)) return UNTOLD;
    if (!((js as object) instanceof Promise || isOutput(js))) return js;
    return seen.get(js) ?? seen.set(js, ofPending(js)).get(js);
  }
  return foresee;
}
