// What a handler returned, taken field by field, so that one wrong field does not lose the others.
import { isDeepStrictEqual } from "node:util";
import { isKnown, ValueError, type Value } from "@iac-interop/core-values";
import { asEntries, formatPath, objectValue, within } from "@iac-interop/core-values/internal";
import type { Diagnostic } from "../diagnostics.ts";
import { member, problem } from "../rules/shape.ts";
import { fillComputed, isSame, writeOnlyFrom } from "./compare.ts";
import { valueProblems } from "./inputs.ts";
import type { Lowered } from "./lower.ts";
import { entriesOf, fieldsToPlain, fromPlain, noSuchField } from "./plain.ts";
import type { Call } from "./session.ts";
import type { Field } from "./shape.ts";

export type Changes = Map<string, Value>;

export const amend = (object: Value, changes: Iterable<[string, Value]>): Value =>
  objectValue([...asEntries(object), ...changes]);

/** Terraform shows a diagnostic's path only by pointing at the configuration, which has no outputs. So it is in the text. */
export function invalid({ type }: Lowered, handler: string, { path = [], summary }: Diagnostic): Diagnostic {
  const detail = `${[formatPath(path), summary].filter(Boolean).join(": ")}. This is a bug in the provider.`;
  return { ...problem(path.slice(0, 1), `${type}: ${handler} returned an invalid value`), detail };
}

/** The fields that a result has as `undefined`, which is what reading a key gives once the API leaves it out. */
function removed(result: unknown, { inputs, outputs }: Lowered): [string, null][] {
  const entries = Object.entries(result ?? {});
  return [...inputs, ...outputs.filter(({ builder }) => builder.presence !== "required")]
    .filter((field) => entries.some(([name, js]) => name === field.name && js === undefined))
    .map(({ name }) => [name, null]);
}

/**
 * The values of the `wanted` fields in a result, by Terraform's name. Other fields of the resource are passed over,
 * so that a handler can spread what it was given.
 */
export function takeResult(
  call: Call,
  lowered: Lowered,
  handler: string,
  result: unknown,
  wanted: readonly Field[],
): Changes {
  const changes: Changes = new Map();
  const all = [...lowered.inputs, ...lowered.outputs];
  const report = ({ steps, reason }: ValueError): void => call.add([invalid(lowered, handler, problem(steps, reason))]);
  function attempt(work: () => void, ...path: string[]): void {
    try {
      work();
    } catch (error) {
      const placed = within(error, ...path);
      if (!(placed instanceof ValueError)) throw placed;
      report(placed);
    }
  }
  function take(field: Field, js: unknown): void {
    const value = writeOnlyFrom(undefined, fromPlain(js, field), field);
    if (handler !== "plan" && !isKnown(value)) throw new ValueError("unknown", "only plan can return an unknown");
    changes.set(field.terraform, value);
  }
  attempt(() => {
    for (const [name, js] of [...entriesOf(result ?? {}), ...(handler === "read" ? removed(result, lowered) : [])]) {
      const field = all.find((each) => each.name === name);
      if (field && wanted.includes(field)) attempt(() => take(field, js), field.terraform);
      else if (!field) report(noSuchField(name, all));
    }
  });
  call.conceal(objectValue(changes));
  return changes;
}

/** Reports each of these outputs that is null where its type says it cannot be, unless it was reported already. */
export function requireOutputs(
  call: Call,
  lowered: Lowered,
  handler: string,
  state: Value,
  outputs: readonly Field[],
): void {
  const reported = new Set(call.diagnostics().map(({ path }) => path?.[0]));
  const problems = outputs
    .filter(({ terraform, variants }) => !variants && !reported.has(terraform))
    .flatMap((field) => valueProblems(member(state, field.terraform), field, [field.terraform]));
  call.add(problems.map((each) => invalid(lowered, handler, each)));
}

/** The inputs after `create` or `update`. A result fills in those that are computed, and must agree with the others. */
export function takeInputs(call: Call, lowered: Lowered, handler: string, planned: Value, returned: Changes): Changes {
  const advice =
    "it differs from the planned value; mark the input .computed() if the server chooses it, " +
    "or .equalWhen() if the server only spells it differently";
  const { inputs } = lowered;
  const filled: Changes = new Map(
    inputs.map((field) => [
      field.terraform,
      fillComputed(member(planned, field.terraform), returned.get(field.terraform), field),
    ]),
  );
  const state = amend(planned, filled);
  const found = merge(state, returned, lowered);
  const differing = inputs.filter(
    (field) => !isSame(member(state, field.terraform), member(found, field.terraform), field, "in a result"),
  );
  call.add(differing.map(({ terraform }) => invalid(lowered, handler, problem([terraform], advice))));
  return filled;
}

/** Applies changes, but keeps a value that only lost its exact type, or gained its defaults, on the way through a handler. */
export function merge(state: Value, changes: Changes, { inputs, outputs }: Lowered): Value {
  if (changes.size === 0) return state;
  const fields = [...inputs, ...outputs];
  const changed = amend(state, changes);
  const [before, after] = [fieldsToPlain(state, fields), fieldsToPlain(changed, fields)];
  const same = fields.filter(({ name, terraform, builder, block }) => {
    const filledIn = builder.defaultValue && !block && member(state, terraform).isNull;
    return !filledIn && isDeepStrictEqual(before[name], after[name]);
  });
  return amend(
    changed,
    same.map(({ terraform }) => [terraform, member(state, terraform)]),
  );
}
