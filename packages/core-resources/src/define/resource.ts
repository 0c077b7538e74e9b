// A resource's handlers as the calls of a Provider.
import { isKnown, unknown, type Value } from "@iac-interop/core-values";
import { equals, impliedType, nullValue } from "@iac-interop/core-values/internal";
import { hasErrors, type Diagnostic } from "../diagnostics.ts";
import type { ApplyRequest, PlanRequest, PlanResponse, StateResponse } from "../provider.ts";
import { member, problem } from "../rules/shape.ts";
import { fillComputed, isSame, keepSpelling, planInput, replaces, writeOnlyFrom } from "./compare.ts";
import type { Context } from "./definitions.ts";
import { withDefaults } from "./inputs.ts";
import type { LoweredResource } from "./lower.ts";
import { fieldsToPlain, type Plain } from "./plain.ts";
import { amend, invalid, merge, requireOutputs, takeInputs, takeResult, type Changes } from "./results.ts";
import { beginCall, type Call, extend, type Session } from "./session.ts";
import type { Field } from "./shape.ts";
import { type TimedHandler, userTimeout } from "./timeouts.ts";

const pick = (object: Value, fields: readonly Field[]): [string, Value][] =>
  fields.map(({ terraform }) => [terraform, member(object, terraform)]);

const nulls = (fields: readonly Field[]): [string, Value][] =>
  fields.map(({ terraform, type }) => [terraform, nullValue(type)]);

export const storedInputs = ({ inputs }: LoweredResource): Field[] =>
  inputs.filter(({ builder }) => !builder.rules.writeOnly);

export const storedFields = (resource: LoweredResource): Field[] => [...storedInputs(resource), ...resource.outputs];

/** The object with its write-only values taken from `config`, or with null for each if there is none. */
export function withWriteOnly({ inputs }: LoweredResource, object: Value, config?: Value): Value {
  return amend(
    object,
    inputs.map((field) => [
      field.terraform,
      writeOnlyFrom(config && member(config, field.terraform), member(object, field.terraform), field),
    ]),
  );
}

/** State for a handler. Its static type was checked where the resource was defined. */
function stateOf(state: Value, resource: LoweredResource): never {
  const blank = Object.fromEntries(resource.inputs.map(({ name }) => [name, null]));
  return { ...blank, ...fieldsToPlain(state, storedFields(resource)) } as never;
}

function timeoutOf({ inputs, definition }: LoweredResource, object: Value, handler: TimedHandler): number | undefined {
  return userTimeout(object, inputs, handler) ?? definition.timeouts?.[handler];
}

/** The part of a result that repeats inputs. */
const inputsIn = (result: unknown, inputs: readonly Field[]): object =>
  Object.fromEntries(inputs.map(({ name }) => [name, (result as Plain | undefined)?.[name]]));

function unknownOutput({ type, builder: { presence } }: Field): Value {
  return unknown(type, { notNull: presence === "required" });
}

/** The inputs to plan, those of them that mean something else than in `prior`, and those that force a replacement. */
function planInputs(
  resource: LoweredResource,
  config: Value,
  prior: Value,
): { wanted: Value; changed: Field[]; replacing: Field[] } {
  const { inputs, definition } = resource;
  const given = withWriteOnly(resource, withDefaults(config, inputs));
  const wanted = amend(
    given,
    inputs.map((field) => {
      const before = prior.isNull ? undefined : member(prior, field.terraform);
      return [field.terraform, planInput(member(given, field.terraform), before, field)];
    }),
  );
  if (prior.isNull) return { wanted, changed: [], replacing: [] };
  const pair = ({ terraform }: Field): [Value, Value] => [member(prior, terraform), member(wanted, terraform)];
  const changed = inputs.filter((field) => !field.builder.rules.timeouts && !isSame(...pair(field), field));
  const replacesAll = !definition.replaceOn && !definition.update;
  const replacing = changed.filter((field) => replacesAll || replaces(...pair(field), field));
  return { wanted, changed, replacing };
}

/** Whether two objects have the same inputs, apart from the user's time limits. */
function sameInputs({ inputs }: LoweredResource, a: Value, b: Value): boolean {
  const compared = inputs.filter(({ builder }) => !builder.rules.timeouts);
  return pick(a, compared).every(([name, value]) => isKnown(value) && equals(value, member(b, name)));
}

/** Without `update`, a change in place would reach the state and nothing else. An unknown may yet prove unchanged. */
function unhandled({ type }: LoweredResource, wanted: Value, changed: readonly Field[]): Diagnostic[] {
  return changed
    .filter(({ terraform }) => isKnown(member(wanted, terraform)))
    .map(({ name, terraform }) => ({
      ...problem([terraform], `${type} cannot change ${terraform} in place`),
      detail:
        `Undo the change, or replace the resource. The provider must add ${name} to replaceOn, or have an update ` +
        "handler, which may be empty if only the state holds this input.",
    }));
}

export async function planResource(
  session: Session,
  resource: LoweredResource,
  request: PlanRequest,
): Promise<PlanResponse> {
  const { prior, proposed, config } = request;
  const { inputs, outputs, definition } = resource;
  const { update, stable = [], plan } = definition;
  if (proposed.isNull) return { planned: proposed, requiresReplace: [], diagnostics: [] };

  const call = beginCall(session, resource, config, prior);
  const compared = await call.run("plan", () => planInputs(resource, config, prior));
  if (!compared) return { planned: proposed, requiresReplace: [], diagnostics: call.diagnostics() };
  const { wanted, changed, replacing } = compared.result;
  const creating = prior.isNull;
  if (!creating && sameInputs(resource, wanted, prior))
    return { planned: amend(prior, pick(wanted, inputs)), requiresReplace: [], diagnostics: [] };
  if (!update && replacing.length === 0) call.add(unhandled(resource, wanted, changed));

  const kept = creating ? [] : outputs.filter(({ name }) => !update || name === "id" || stable.includes(name));
  let planned = amend(wanted, [
    ...outputs.map((field): [string, Value] => [field.terraform, unknownOutput(field)]),
    ...pick(prior, kept),
  ]);
  // A replacement is planned again, from nothing.
  if (plan && replacing.length === 0) {
    const before = creating ? undefined : stateOf(prior, resource);
    const ran = await call.run("plan", () => plan(fieldsToPlain(config, inputs), before));
    planned = amend(planned, takeResult(call, resource, "plan", ran?.result, outputs));
  }
  return { planned, requiresReplace: replacing.map(({ terraform }) => [terraform]), diagnostics: call.diagnostics() };
}

export async function applyResource(
  call: Call,
  resource: LoweredResource,
  request: ApplyRequest,
): Promise<StateResponse> {
  const { prior, planned, config } = request;
  const { inputs, outputs, definition } = resource;
  if (planned.isNull) {
    const remove = (context: Context): unknown => definition.delete?.(stateOf(prior, resource), context);
    const ran = await call.run("delete", remove, request.timeout ?? timeoutOf(resource, prior, "delete"));
    return { state: ran ? planned : prior, diagnostics: call.diagnostics() };
  }

  const creating = prior.isNull;
  const isOnlyLimits = !creating && isKnown(planned) && sameInputs(resource, planned, prior);
  if (isOnlyLimits) return { state: planned, diagnostics: [] };
  const handler = creating ? "create" : "update";
  const open = outputs.filter(({ terraform }) => !isKnown(member(planned, terraform)));
  const unchosen = inputs.map((field): [string, Value] => [
    field.terraform,
    fillComputed(member(planned, field.terraform), undefined, field),
  ]);
  const settled = amend(planned, [...unchosen, ...(creating ? nulls(open) : pick(prior, open))]);
  const given = fieldsToPlain(withWriteOnly(resource, settled, config), inputs);
  let saved: Changes | undefined;
  function save(progress: unknown): void {
    const more = takeResult(call, resource, handler, progress, creating ? outputs : storedFields(resource));
    saved = new Map([...(saved ?? []), ...more]);
  }
  const work = (context: Context): unknown =>
    creating
      ? definition.create(given, extend(context, { save }))
      : definition.update?.(
          { ...fieldsToPlain(settled, outputs), ...given } as never,
          extend(context, { save, prior: stateOf(prior, resource) }),
        );
  const ran = await call.run(handler, work, request.timeout ?? timeoutOf(resource, planned, handler));
  if (!ran) return { state: saved ? amend(creating ? settled : prior, saved) : prior, diagnostics: call.diagnostics() };

  const progress = [...(saved ?? [])].filter(([name]) => outputs.some(({ terraform }) => terraform === name));
  const changes = new Map([...progress, ...takeResult(call, resource, handler, ran.result, outputs)]);
  // Where the plan left an output open, it has the very type that the handler gave it.
  const decided = [...changes].filter(([name]) => open.some(({ terraform }) => terraform === name));
  const stored = storedInputs(resource);
  const echoed = takeResult(call, resource, handler, inputsIn(ran.result, stored), stored);
  const chosen = await call.run(handler, () => takeInputs(call, resource, handler, planned, echoed));
  const state = amend(merge(settled, changes, resource), [...decided, ...(chosen?.result ?? [])]);
  const returned = outputs.filter(({ terraform }) => changes.has(terraform));
  requireOutputs(call, resource, handler, state, creating ? outputs : returned);
  return { state, diagnostics: call.diagnostics() };
}

export async function readResource(call: Call, resource: LoweredResource, state: Value): Promise<StateResponse> {
  const { read } = resource.definition;
  if (!read) return { state, diagnostics: [] };
  const ran = await call.run(
    "read",
    (context) => read(stateOf(state, resource), context),
    timeoutOf(resource, state, "read"),
  );
  if (ran?.result === null)
    return { state: nullValue(impliedType(resource.schema.block)), diagnostics: call.diagnostics() };
  // Taking a forgotten `return` for a deletion would create the resource twice.
  if (ran && ran.result === undefined) {
    call.add([invalid(resource, "read", problem([], "it returned nothing; return null if the resource is gone"))]);
  }
  const changes = takeResult(call, resource, "read", ran?.result, storedFields(resource));
  const found = merge(state, changes, resource);
  const kept = await call.run("read", () =>
    storedFields(resource).map((field): [string, Value] => [
      field.terraform,
      keepSpelling(
        member(state, field.terraform),
        member(found, field.terraform),
        field,
        resource.inputs.includes(field),
      ),
    ]),
  );
  const diagnostics = call.diagnostics();
  return { state: hasErrors(diagnostics) ? state : amend(found, kept!.result), diagnostics };
}
