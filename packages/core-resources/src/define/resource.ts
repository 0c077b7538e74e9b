// A resource's handlers as the calls of a Provider.
import { isKnown, toJs, unknown, ValueError, type Value } from "@iac-interop/core-values";
import {
  emptyBlock,
  equals,
  impliedType,
  nullValue,
  objectValue,
  stringValue,
  within,
} from "@iac-interop/core-values/internal";
import { hasErrors, type Diagnostic } from "../diagnostics.ts";
import type {
  ApplyRequest,
  ImportResponse,
  PlanRequest,
  PlanResponse,
  StateResponse,
  Stored,
  ValueResponse,
} from "../provider.ts";
import { member, problem } from "../rules/shape.ts";
import { fillComputed, isSame, keepSpelling, planInput, replaces } from "./compare.ts";
import type { Context } from "./definitions.ts";
import { withDefaults } from "./inputs.ts";
import type { LoweredResource } from "./lower.ts";
import { fieldsToPlain, type Plain } from "./plain.ts";
import { amend, invalid, merge, requireOutputs, takeInputs, takeResult, type Changes } from "./results.ts";
import { beginCall, type Session } from "./session.ts";
import type { Field } from "./shape.ts";
import { fromDocument, withPresentFields } from "./stored.ts";

const pick = (object: Value, fields: readonly Field[]): [string, Value][] =>
  fields.map(({ terraform }) => [terraform, member(object, terraform)]);

const nulls = (fields: readonly Field[]): [string, Value][] =>
  fields.map(({ terraform, type }) => [terraform, nullValue(type)]);

const writeOnlyInputs = ({ inputs, definition }: LoweredResource): Field[] =>
  inputs.filter(({ name }) => definition.writeOnly?.includes(name));

function storedInputs(resource: LoweredResource): Field[] {
  const writeOnly = writeOnlyInputs(resource);
  return resource.inputs.filter((field) => !writeOnly.includes(field));
}

const storedFields = (resource: LoweredResource): Field[] => [...storedInputs(resource), ...resource.outputs];

/** State for a handler. Its static type was checked where the resource was defined. */
function stateOf(state: Value, resource: LoweredResource): never {
  const writeOnly = Object.fromEntries(writeOnlyInputs(resource).map(({ name }) => [name, null]));
  return { ...fieldsToPlain(state, storedFields(resource)), ...writeOnly } as never;
}

/** The part of a result that repeats inputs. */
const inputsIn = (result: unknown, inputs: readonly Field[]): object =>
  Object.fromEntries(inputs.map(({ name }) => [name, (result as Plain | undefined)?.[name]]));

/** Spreading a context would read its `config`, which may not be known. */
const extend = (context: Context, more: object): never =>
  Object.defineProperties({ ...more }, Object.getOwnPropertyDescriptors(context)) as never;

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
  const given = amend(withDefaults(config, inputs), nulls(writeOnlyInputs(resource)));
  const wanted = amend(
    given,
    inputs.map((field) => {
      const before = prior.isNull ? undefined : member(prior, field.terraform);
      return [field.terraform, planInput(member(given, field.terraform), before, field)];
    }),
  );
  if (prior.isNull) return { wanted, changed: [], replacing: [] };
  const pair = ({ terraform }: Field): [Value, Value] => [member(prior, terraform), member(wanted, terraform)];
  const changed = inputs.filter((field) => !isSame(...pair(field), field));
  const replacing = changed.filter(
    (field) => (definition.replaceOn?.includes(field.name) ?? !definition.update) || replaces(...pair(field), field),
  );
  return { wanted, changed, replacing };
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
  if (!creating && isKnown(wanted) && equals(amend(prior, pick(wanted, inputs)), prior))
    return { planned: prior, requiresReplace: [], diagnostics: [] };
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
  session: Session,
  resource: LoweredResource,
  request: ApplyRequest,
): Promise<StateResponse> {
  const { prior, planned, config } = request;
  const { inputs, outputs, definition } = resource;
  const call = beginCall(session, resource, prior, config);
  if (planned.isNull) {
    const remove = (context: Context): unknown => definition.delete?.(stateOf(prior, resource), context);
    const ran = await call.run("delete", remove, definition.timeouts?.delete);
    return { state: ran ? planned : prior, diagnostics: call.diagnostics() };
  }

  const creating = prior.isNull;
  const handler = creating ? "create" : "update";
  const open = outputs.filter(({ terraform }) => !isKnown(member(planned, terraform)));
  const unchosen = inputs.map((field): [string, Value] => [
    field.terraform,
    fillComputed(member(planned, field.terraform), undefined, field),
  ]);
  const settled = amend(planned, [...unchosen, ...(creating ? nulls(open) : pick(prior, open))]);
  const given = fieldsToPlain(amend(settled, pick(config, writeOnlyInputs(resource))), inputs);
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
  const ran = await call.run(handler, work, definition.timeouts?.[handler]);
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

export async function readResource(session: Session, resource: LoweredResource, state: Value): Promise<StateResponse> {
  const { read, timeouts } = resource.definition;
  if (!read) return { state, diagnostics: [] };
  const call = beginCall(session, resource, state);
  const ran = await call.run("read", (context) => read(stateOf(state, resource), context), timeouts?.read);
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

export async function importResource(session: Session, resource: LoweredResource, id = ""): Promise<ImportResponse> {
  const { type, definition, schema } = resource;
  if (!definition.read && !definition.import) {
    return { imported: [], diagnostics: [problem([], `${type} cannot be imported, as it has no read handler`)] };
  }
  const call = beginCall(session, resource);
  const ran = await call.run("import", (context) => definition.import?.(id, context), definition.timeouts?.read);
  const found = takeResult(call, resource, "import", ran?.result, storedFields(resource));
  const blank = amend(withDefaults(emptyBlock(schema.block), resource.inputs), nulls(writeOnlyInputs(resource)));
  const state = amend(blank, [["id", stringValue(id)], ...found]);
  return { imported: ran ? [{ type, state }] : [], diagnostics: call.diagnostics() };
}

export async function upgradeResource(
  session: Session,
  resource: LoweredResource,
  stored: Stored,
): Promise<ValueResponse> {
  const { value, raw, schemaVersion } = stored;
  const { type, schema, definition } = resource;
  if (!raw) return { value, diagnostics: [] };
  const call = beginCall(session, resource, value);
  const fields = storedFields(resource);
  const upgrade = schemaVersion < schema.version ? definition.upgrade : undefined;
  const ran = await call.run("upgrade", () => upgrade?.(toJs(value) as never, schemaVersion));
  const changes = takeResult(call, resource, "upgrade", ran?.result, fields);
  let upgraded = nullValue(impliedType(schema.block));
  try {
    const carried = fields.filter(({ terraform }) => !changes.has(terraform)).map((field) => carry(value, field));
    const present = (): Value => withPresentFields(objectValue([...carried, ...changes]), schema.block);
    if (ran) upgraded = withDefaults(present(), storedInputs(resource));
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const detail = `${error.message}. The provider must raise its version, and convert this field in upgrade.`;
    call.add([{ ...problem([], `The stored state of this ${type} does not fit its schema`), detail }]);
  }
  return { value: upgraded, diagnostics: call.diagnostics() };
}

function carry(document: Value, { terraform, type }: Field): [string, Value] {
  try {
    return [terraform, fromDocument(member(document, terraform), type)];
  } catch (error) {
    throw within(error, terraform);
  }
}
