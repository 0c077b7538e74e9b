import { ValueError } from "@iac-interop/core-values";
import { tagWithType, typeTag } from "@iac-interop/core-values/internal";
import { AFTER_APPLY, derive, holds, UNTOLD } from "@iac-interop/pulumi-adapter/internal/program";
import type { Dynamic } from "@iac-interop/tf-std";
import { isFailure } from "@iac-interop/tf-std/internal";
import * as pulumi from "@pulumi/pulumi";

// Waiting for Outputs. `pulumi.all` and `pulumi.output` are kept away from values: they copy them, which loses exact
// types and numbers, and they make all of a value unknown or secret when one part is.

export type Late = pulumi.Output<unknown> | Promise<unknown>;

export function isRecord(js: unknown): js is Record<string, unknown> {
  return typeof js === "object" && js !== null && [Object.prototype, null].includes(Object.getPrototypeOf(js));
}

export const isLate = (js: unknown): js is Late =>
  js instanceof Promise || (!isRecord(js) && pulumi.Output.isInstance(js));

export function toOutput(late: Late): pulumi.Output<unknown> {
  return late instanceof Promise ? pulumi.output(null).apply(() => late) : late;
}

/** The Outputs in a value, at any depth. */
export function latesIn(js: unknown, found = new Set<Late>()): Set<Late> {
  if (isLate(js)) found.add(js);
  else if (Array.isArray(js) || isRecord(js)) for (const item of Object.values(js)) latesIn(item, found);
  return found;
}

/** An Output that fails ends the program. So inside `try`, a failure travels as a value. */
class Failure {
  readonly error: unknown;

  constructor(error: unknown) {
    this.error = error;
  }
}

/** While an argument of `try` runs: the Outputs that it has made, any of which may turn out to be a Failure. */
let risked: pulumi.Output<unknown>[] | undefined;

function tracking<T>(outputs: typeof risked, run: () => T): T {
  const outer = risked;
  risked = outputs;
  try {
    return run();
  } finally {
    risked = outer;
  }
}

/** Pulumi prints a RunError's message alone, where for another error it prints a stack that is mostly ours. */
export function reported<T>(run: () => T): T {
  try {
    return run();
  } catch (error) {
    if (risked || !(error instanceof ValueError)) throw error;
    const caller = new Error().stack
      ?.split("\n")
      .find((frame) => /^\s+at .*\.ts:\d+/.test(frame) && !frame.includes("node_modules"));
    throw new pulumi.RunError(caller ? `${error.message}\n${caller}` : error.message);
  }
}

function join(lates: readonly Late[], next: (values: unknown[]) => unknown): pulumi.Output<unknown> {
  let result: unknown;
  const output = joined(lates, (values) => (result = next(values)));
  // What `next` gives may be another Output, of which the plan knew less than there is now.
  return derive(output, (foresee) => foresee(result));
}

function joined(lates: readonly Late[], next: (values: unknown[]) => unknown): pulumi.Output<unknown> {
  const [only, ...more] = lates.map(toOutput);
  if (more.length === 0) return only!.apply((value) => next([value]));
  // A function is the one wrapper that `pulumi.all` leaves alone.
  const boxes = [only!, ...more].map((output) => output.apply((value) => () => value));
  return pulumi.all(boxes).apply((opened) => next(opened.map((open) => open())));
}

const failureAmong = (values: readonly unknown[]): Failure | undefined =>
  values.find((value) => value instanceof Failure);

/** Runs `next` once these are known. The Output that it makes answers to the `try` that is running now, if one is. */
function later(lates: readonly Late[], next: (values: unknown[]) => unknown): pulumi.Output<unknown> {
  if (!risked) return join(lates, (values) => reported(() => next(values)));
  const output = join(lates, (values) =>
    attempt(
      () => next(values),
      (error) => new Failure(error),
    ),
  );
  risked.push(output);
  return output;
}

function when(lates: readonly Late[], next: (values: unknown[]) => unknown): pulumi.Output<unknown> {
  return later(lates, (values) => failureAmong(values) ?? next(values));
}

/** What `run` gives, or else what `otherwise` makes of its failure, which may show only once an Output is known. */
export function attempt(run: () => unknown, otherwise: (error: unknown) => unknown): Dynamic {
  const made: pulumi.Output<unknown>[] = [];
  let result: unknown;
  try {
    result = tracking(made, run);
  } catch (error) {
    if (!isFailure(error)) throw error;
    return otherwise(error);
  }
  if (result instanceof Failure) return otherwise(result.error);
  if (made.length === 0) return result;
  return later(made, (values) => {
    const failure = failureAmong(values);
    return failure ? otherwise(failure.error) : result;
  });
}

/** Calls `next` with the arguments themselves known. Outputs inside them stay as they are. */
export function shallow(args: readonly unknown[], next: (...args: Dynamic[]) => unknown): Dynamic {
  const lates = args.filter(isLate);
  if (lates.length === 0) return next(...args);
  return when(lates, (values) => next(...args.map((arg) => (isLate(arg) ? values[lates.indexOf(arg)] : arg))));
}

/** `shallow`, for a `next` that has no effects, and whose result Terraform knows only if it knows the arguments. */
export function selecting(args: readonly unknown[], next: (...args: Dynamic[]) => unknown): Dynamic {
  let result: unknown;
  const output: unknown = shallow(args, (...given) => (result = next(...given)));
  if (!args.some(isLate)) return output;
  return derive(output as object, async (foresee) => {
    const planned = (await foresee(args)) as unknown[];
    if (planned.includes(AFTER_APPLY)) return AFTER_APPLY;
    return (planned.includes(UNTOLD) ? undefined : ahead(() => next(...planned))) ?? foresee(result);
  });
}

/**
 * Calls `next`, which has no effects, with every Output in the arguments known. `needs` says which unknowns surely make
 * Terraform's result unknown: one that is a whole argument, or one at any depth. Without it, none does for sure.
 */
export function deep(
  args: readonly unknown[],
  next: (...args: Dynamic[]) => unknown,
  needs?: "arguments" | "members",
): Dynamic {
  const lates = [...latesIn(args)];
  if (lates.length === 0) return next(...args);
  const output = when(lates, (values) =>
    deep(replaced(args, new Map(lates.map((late, i) => [late, values[i]]))) as unknown[], next),
  );
  return derive(output, async (foresee, isSettled) => {
    const planned = (await foresee(args)) as unknown[];
    if (needs && (needs === "members" ? holds(planned, AFTER_APPLY) : planned.includes(AFTER_APPLY)))
      return AFTER_APPLY;
    return isSettled || holds(planned, AFTER_APPLY) || holds(planned, UNTOLD)
      ? undefined
      : ahead(() => next(...planned));
  });
}

/** Works out a result from planned values. A failure only means that the result cannot be told yet. */
function ahead(run: () => unknown): unknown {
  try {
    return tracking([], run);
  } catch {
    return undefined;
  }
}

/** Says that an Output has this value, and only more secrecy or more to wait for. */
export const standingFor = <T extends object>(output: T, value: unknown): T =>
  derive(output, (foresee) => foresee(value));

export function replaced(js: unknown, values: ReadonlyMap<unknown, unknown>): unknown {
  if (isLate(js)) return values.get(js);
  if (!Array.isArray(js) && !isRecord(js)) return js;
  const copy = Array.isArray(js)
    ? js.map((item) => replaced(item, values))
    : Object.fromEntries(Object.entries(js).map(([key, item]) => [key, replaced(item, values)]));
  const tag = typeTag(js);
  return tag ? tagWithType(copy, tag) : copy;
}
