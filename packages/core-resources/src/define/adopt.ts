// An object that this schema did not store: one that is imported, upgraded, or moved from another type.
import { toJs, ValueError, type Value } from "@iac-interop/core-values";
import {
  asEntries,
  emptyBlock,
  impliedType,
  nullValue,
  objectValue,
  stringValue,
  within,
} from "@iac-interop/core-values/internal";
import type { ImportRequest, ImportResponse, MoveRequest, Stored, ValueResponse } from "../provider.ts";
import { member, problem } from "../rules/shape.ts";
import { identityOf, writePrivate } from "./attachments.ts";
import { withDefaults } from "./inputs.ts";
import type { LoweredResource } from "./lower.ts";
import { storedFields, storedInputs, withWriteOnly } from "./resource.ts";
import { amend, takeResult } from "./results.ts";
import { beginCall, type Session } from "./session.ts";
import type { Field } from "./shape.ts";
import { fromDocument, withPresentFields } from "./stored.ts";

/** Gives the fields that `read` needs, from an identity or from the text that a user gave. */
export async function importResource(
  session: Session,
  resource: LoweredResource,
  { id = "", identity }: ImportRequest,
): Promise<ImportResponse> {
  const { type, definition, schema } = resource;
  if (!definition.read && (identity || !definition.import)) {
    return { imported: [], diagnostics: [problem([], `${type} cannot be imported, as it has no read handler`)] };
  }
  const call = beginCall(session, resource);
  const handler = identity ? undefined : definition.import;
  const ran = await call.run("import", (context) => handler?.(id, context), definition.timeouts?.read);
  const found = takeResult(call, resource, "import", ran?.result, storedFields(resource));
  const blank = withWriteOnly(resource, withDefaults(emptyBlock(schema.block), resource.inputs));
  const state = amend(blank, identity ? asEntries(identity) : [["id", stringValue(id)], ...found]);
  const imported = { type, state, private: writePrivate(call.private), identity: identityOf(resource, state) };
  return { imported: ran ? [imported] : [], diagnostics: call.diagnostics() };
}

function carry(document: Value, { terraform, type }: Field): [string, Value] {
  try {
    return [terraform, fromDocument(member(document, terraform), type)];
  } catch (error) {
    throw within(error, terraform);
  }
}

/** A stored document under the present schema. A handler gives the fields that do not carry over by their names. */
async function converted(
  session: Session,
  resource: LoweredResource,
  { value, schemaVersion }: Stored,
  handler: "upgrade" | "moveFrom",
  convert: LoweredResource["definition"]["upgrade"],
): Promise<ValueResponse> {
  const { type, schema } = resource;
  const call = beginCall(session, resource, value);
  const fields = storedFields(resource);
  const ran = await call.run(handler, () => convert?.(toJs(value) as never, schemaVersion));
  const changes = takeResult(call, resource, handler, ran?.result, fields);
  let state = nullValue(impliedType(schema.block));
  try {
    const carried = fields.filter(({ terraform }) => !changes.has(terraform)).map((field) => carry(value, field));
    const present = (): Value => withPresentFields(objectValue([...carried, ...changes]), schema.block);
    if (ran) state = withWriteOnly(resource, withDefaults(present(), storedInputs(resource)));
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const raise = handler === "upgrade" ? "raise its version, and " : "";
    const detail = `${error.message}. The provider must ${raise}convert this field in ${handler}.`;
    call.add([{ ...problem([], `The stored state of this ${type} does not fit its schema`), detail }]);
  }
  return { value: state, diagnostics: call.diagnostics() };
}

export async function upgradeResource(
  session: Session,
  resource: LoweredResource,
  stored: Stored,
): Promise<ValueResponse> {
  if (!stored.raw) return { value: withWriteOnly(resource, stored.value), diagnostics: [] };
  const upgrade = stored.schemaVersion < resource.schema.version ? resource.definition.upgrade : undefined;
  return converted(session, resource, stored, "upgrade", upgrade);
}

/** Keeps the fields that an identity still has. The `read` that follows an upgrade gives it whole. */
export function upgradeIdentity({ identity }: LoweredResource, { value }: Stored): ValueResponse {
  return { value: objectValue(identity.map((field) => carry(value, field))), diagnostics: [] };
}

export async function moveResource(
  session: Session,
  resource: LoweredResource,
  request: MoveRequest,
): Promise<ValueResponse> {
  const { type, definition } = resource;
  const sources = new Map(Object.entries(definition.moveFrom ?? {}));
  const convert = sources.get(request.sourceType);
  if (convert) return converted(session, resource, request, "moveFrom", convert);
  const refusal = problem([], `A ${request.sourceType} cannot be moved to ${type}`);
  const detail = `It can be moved from ${[...sources.keys()].join(", ") || "no other type"}. Import the object instead.`;
  return { value: nullValue(impliedType(resource.schema.block)), diagnostics: [{ ...refusal, detail }] };
}
