import { isKnown, isValue, reveal, toJs, type Type, unknown, type Value, ValueError } from "@iac-interop/core-values";
import {
  dynamicType,
  formatPath,
  fromJsWith,
  markSecret,
  nullValue,
  type Path,
  tagWithType,
  typeTag,
} from "@iac-interop/core-values/internal";
import { containsUnknowns, isUnknown, Output, type Resource, RunError, type Unwrap } from "@pulumi/pulumi";
import { readOutput } from "./outputs.ts";

/** What an Output or a Promise came to. `js` may hold more of them, and the SDK's marker for an unknown leaf. */
interface Outcome {
  readonly js: unknown;
  readonly known: boolean;
  readonly secret: boolean;
}

/** An Input's Value, and the resources that it came from. */
export interface ResolvedInput {
  readonly value: Value;
  readonly dependencies: ReadonlySet<Resource>;
}

export function isRecord(js: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(js);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

// The SDK knows its own objects by a property, which a user's map can have too.
export const isOutput = (js: object): js is Output<unknown> => !isRecord(js) && Output.isInstance(js);
const isUnknownLeaf = (js: object): boolean => !isRecord(js) && isUnknown(js);

/** Whether an Input has an Output or a Promise in it. */
export function isPending(js: unknown): boolean {
  if (typeof js !== "object" || js === null) return false;
  if (js instanceof Promise || isOutput(js)) return true;
  return (Array.isArray(js) || isRecord(js)) && Object.values(js).some(isPending);
}

/** Waits for every Output and Promise. `pulumi.output` would too, but it makes one flag of all the leaves' flags. */
async function settle(input: unknown): Promise<{ outcomes: Map<object, Outcome>; dependencies: Set<Resource> }> {
  const outcomes = new Map<object, Outcome>();
  const dependencies = new Set<Resource>();
  const seen = new Set<object>();

  async function wait(pending: Output<unknown> | Promise<unknown>): Promise<void> {
    let outcome: Outcome;
    if (pending instanceof Promise) outcome = { js: await pending, known: true, secret: false };
    else {
      const { js, known, secret, resources } = await readOutput(pending);
      for (const resource of resources) dependencies.add(resource);
      outcome = { js, known: known || containsUnknowns(js), secret };
    }
    outcomes.set(pending, outcome);
    await Promise.all(find(outcome.js, []));
  }

  function find(js: unknown, waits: Promise<void>[]): Promise<void>[] {
    if (typeof js !== "object" || js === null || seen.has(js)) return waits;
    seen.add(js);
    if (js instanceof Promise || isOutput(js)) waits.push(wait(js));
    else if (Array.isArray(js) || js instanceof Set || js instanceof Map)
      for (const item of js.values()) find(item, waits);
    else if (isRecord(js)) for (const item of Object.values(js)) find(item, waits);
    return waits;
  }

  await Promise.all(find(input, []));
  return { outcomes, dependencies };
}

/** `fromInput`, with the Input's dependencies. */
export async function resolveInput(input: unknown, type: Type = dynamicType): Promise<ResolvedInput> {
  const { outcomes, dependencies } = await settle(input);
  const read = (js: unknown, wanted: Type): Value =>
    js === undefined ? nullValue(wanted) : fromJsWith(js, foreign, wanted);
  function foreign(js: object, wanted: Type): Value | undefined {
    const outcome = outcomes.get(js);
    if (!outcome) return isUnknownLeaf(js) ? unknown(wanted) : undefined;
    try {
      return markSecret(outcome.known ? read(outcome.js, wanted) : unknown(wanted), outcome.secret);
    } catch (error) {
      // The keys inside a secret are secret too.
      throw outcome.secret && error instanceof ValueError ? new ValueError(error.code, error.reason) : error;
    }
  }
  return { value: read(input, type), dependencies };
}

/**
 * The Value of plain JavaScript with Outputs and Promises at any depth. Each leaf is secret or unknown by itself.
 * What has no exact value, such as a Date or a Buffer, is refused with its path.
 */
export async function fromInput(input: unknown, type: Type = dynamicType): Promise<Value> {
  return (await resolveInput(input, type)).value;
}

/**
 * Waits for an Input and gives it as plain JavaScript, secrets included, to decide which resources exist. It fails if
 * a part is unknown, as it is in a preview when it comes from a resource that is still to be created.
 */
export async function known<T>(input: T, what = "this value"): Promise<Unwrap<T>> {
  const { outcomes } = await settle(input);
  function fail(path: Path, secret: boolean): never {
    const where = path.length && !secret ? ` (at ${formatPath(path)})` : "";
    const advice = "Deploy what it depends on first, with `pulumi up --target`, or derive it from known values";
    throw new RunError(`${what}${where} is needed now, and is not known until the update runs. ${advice}`);
  }
  function plain(js: unknown, path: Path, secret: boolean): unknown {
    if (typeof js !== "object" || js === null) return js;
    const outcome = outcomes.get(js);
    if (outcome) return outcome.known ? plain(outcome.js, path, secret || outcome.secret) : fail(path, secret);
    if (isUnknownLeaf(js)) return fail(path, secret);
    if (isValue(js)) return isKnown(js) ? toJs(reveal(js)) : fail(path, secret);
    if (!Array.isArray(js) && !isRecord(js)) return js;
    const copy = Array.isArray(js)
      ? js.map((item, index) => plain(item, [...path, index], secret))
      : Object.fromEntries(Object.entries(js).map(([key, item]) => [key, plain(item, [...path, key], secret)]));
    const tag = typeTag(js);
    return tag ? tagWithType(copy, tag) : copy;
  }
  return plain(input, [], false) as Unwrap<T>;
}
