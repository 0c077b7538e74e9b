// A create, an update or a delete, with the provisioners that belong to it.
import { applyChange, type Change, importObject } from "@iac-interop/core-resources";
import type { ImportRequest, ResourceObject } from "@iac-interop/core-resources/internal";
import type { ObjectType } from "@iac-interop/core-values/internal";
import { type Moment, type Provisioner, storedDeclaration } from "../state/declaration.ts";
import { provision, provisionersFromWire, provisionersToWire } from "../state/local-command.ts";
import { objectMapping } from "../state/mapping.ts";
import { objectToOutputs, type StoredObject } from "../state/object.ts";
import { readReserved, RESERVED, type Reserved } from "../state/reserved.ts";
import { toTerraformForm } from "../wire/conform.ts";
import { fromWire } from "../wire/decode.ts";
import { toProperties } from "../wire/encode.ts";
import type { Wire } from "../wire/wire.ts";
import { type Call, plan } from "./call.ts";
import type { LiveObjects } from "./live-objects.ts";
import { messages, PartialFailure } from "./report.ts";

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

async function provisionersOf(call: Call, moment: Moment, self?: ResourceObject): Promise<Provisioner[] | undefined> {
  if (call.declaration?.provisions.includes(moment) === false) return [];
  return call.program.provisioners(call.name, moment, self && toProperties(self.value, call.layout.mapping, "keep"));
}

/** The destroy-time provisioners to store with an object. They stay as they are if the program cannot say. */
export async function onDestroy(call: Call, object: ResourceObject): Promise<Wire | undefined> {
  const now = call.declaration && (await provisionersOf(call, "destroy", object));
  return now ? provisionersToWire(now) : readReserved(call.outputs[RESERVED])?.onDestroy;
}

/** An identity may leave out the attributes that its provider can fill in, such as a region. */
function importKey({ layout, type }: Call, given: Wire): Omit<ImportRequest, "type"> {
  if (typeof given === "string") return { id: given };
  const schema = layout.schemas.identities.get(type);
  if (!schema) throw new Error(`${type} has no identity, so it must be imported by its id.`);
  return { identity: toTerraformForm(fromWire(given), objectMapping(schema.type as ObjectType)) };
}

/** The plan for a resource that has no object. If the program names one to import, the plan starts from that. */
export async function planNew(call: Call, isReplacement: boolean): Promise<Change> {
  const { provider, type, run } = call;
  const id = isReplacement ? undefined : call.declaration?.importId;
  if (id === undefined) return plan(call, call.inputs);
  const change = await plan(
    call,
    call.inputs,
    (await run(importObject(provider, { type, ...importKey(call, id) }))).object,
  );
  const then = { create: "", "no-op": "", update: ", and then updated", replace: ", and then replaced" }[change.action];
  await call.log[change.action === "replace" ? "warn" : "info"](`An object that exists is imported${then}.`);
  return change;
}

/** Carries out a planned change. It throws a `PartialFailure` if that leaves an object which state must keep. */
export async function carryOut(
  call: Call,
  change: Change,
  live: LiveObjects,
  changed: Reserved["changed"],
): Promise<StoredObject> {
  const { provider, layout, inputs, run } = call;
  // Only an update has an ID already. Without one the SDK knows that a resource is still to be created.
  const id = call.id || undefined;
  if (call.preview) {
    const object = { value: change.planned, schemaVersion: layout.schema.version, status: "ready" } as const;
    return objectToOutputs(object, layout, inputs, { id: id ?? "", planned: id ? "update" : "create", changed });
  }
  const isNew = change.action === "create" || change.action === "replace";
  // The program ends as soon as any step fails, so what it can tell now is not left until later.
  const early = isNew && call.declaration ? await provisionersOf(call, "create") : [];
  if (change.action === "replace") await live.delete(call, change.prior!);
  const applied = await live.create(call, () => run(applyChange(provider, { ...change, timeout: call.timeout })));
  const errors = messages(applied.diagnostics, "error", layout.mapping);
  let { object } = applied;
  if (!object) throw new Error(errors.join("\n"));

  if (isNew && errors.length === 0) {
    try {
      const provisioners = early ?? (await provisionersOf(call, "create", object));
      if (!provisioners) throw new Error("The program ended before it gave this resource's provisioners.");
      await provision(provisioners, call.log);
    } catch (error) {
      errors.push(`${messageOf(error)} The resource is tainted, so the next update replaces it.`);
      object = { ...object, status: "tainted" };
    }
  }
  const destroying = await onDestroy(call, object).catch((error: unknown) => void errors.push(messageOf(error)));
  const stored = objectToOutputs(object, layout, inputs, { id, changed, onDestroy: destroying });
  if (errors.length > 0) throw new PartialFailure(stored, errors);
  return stored;
}

async function whyNoProvisioner(call: Call, prior: ResourceObject, live: LiveObjects): Promise<string | undefined> {
  if ((await call.program.hasBlock(call.name, call.type)) === false) return "its block is gone, as in Terraform";
  const heir = await live.heirOf(call, prior);
  return heir && `its object now belongs to ${heir}`;
}

/** Deletes an object. As in Terraform, no provisioner runs for one that is tainted, or that its replacement has deposed. */
export async function destroy(call: Call, prior: ResourceObject, live: LiveObjects): Promise<void> {
  const stored = readReserved(call.outputs[RESERVED])?.onDestroy;
  // Before a resource's inputs have a declaration, the engine runs its provisioners itself, as hooks.
  const isOurs = stored !== undefined || storedDeclaration(call.oldInputs) !== undefined;
  if (isOurs && prior.status !== "tainted" && !live.has(call.urn)) {
    const provisioners = (await provisionersOf(call, "destroy", prior)) ?? provisionersFromWire(stored);
    const reason = provisioners.length > 0 && (await whyNoProvisioner(call, prior, live));
    if (reason) await call.log.warn(`Its destroy-time provisioner did not run, because ${reason}.`);
    else await provision(provisioners, call.log);
  }
  await live.delete(call, prior);
}
