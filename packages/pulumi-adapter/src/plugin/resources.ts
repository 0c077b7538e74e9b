import { isDeepStrictEqual } from "node:util";
import { type Change, importObject, type Provider } from "@iac-interop/core-resources";
import type { ResourceObject } from "@iac-interop/core-resources/internal";
import { equals } from "@iac-interop/core-values/internal";
import { type Declaration, DECLARED, inputsDigest, storedDeclaration } from "../state/declaration.ts";
import { configOf, MIGRATED, toInputs, withoutWriteOnly } from "../state/inputs.ts";
import type { PackageLayout } from "../state/layout.ts";
import { objectToOutputs, type StoredObject } from "../state/object.ts";
import { isMisread } from "../state/property-path.ts";
import { readReserved, RESERVED, type Reserved } from "../state/reserved.ts";
import { fromProperties } from "../wire/decode.ts";
import { isWireUnknown, unwrapSecret, type WireObject } from "../wire/wire.ts";
import { carryOut, destroy, onDestroy, planNew } from "./apply.ts";
import { asTerraformPlanned, type Call, isUnread, plan, priorObject, readObject } from "./call.ts";
import { report, type ResourceRequest, storedObject } from "./call.ts";
import { changedAttributes, type Diff, diffOf, SAME, secrecyDiff, unshownChanges } from "./diff.ts";
import { goesFirst } from "./forecast.ts";
import { LiveObjects, takesOver } from "./live-objects.ts";
import type { Configuration } from "./package.ts";
import type { Program } from "./program.ts";
import { type Logger, PartialFailure, runner } from "./report.ts";

export interface Resources {
  check(request: ResourceRequest): Promise<WireObject>;
  /** Undefined leaves it to the engine, which compares the inputs. */
  diff(request: ResourceRequest): Promise<Diff | undefined>;
  create(request: ResourceRequest): Promise<StoredObject>;
  update(request: ResourceRequest): Promise<StoredObject>;
  /** Undefined if the resource no longer exists. */
  read(request: ResourceRequest): Promise<(StoredObject & { inputs?: WireObject }) | undefined>;
  delete(request: ResourceRequest): Promise<void>;
}

/** What this run has learnt of one resource. */
interface Progress {
  /** The outputs of the object that it had when the update began. An early delete takes them out of the engine's calls. */
  had?: WireObject;
  /** The engine's last call for that object, if its state has a destroy-time provisioner. */
  provisioned?: ResourceRequest;
  /** The delete of that object, once it has begun. */
  deleting?: Promise<void>;
  /** Its refresh changed nothing that the engine need show. */
  undrifted?: boolean;
  /** As in Terraform, what a refresh gave is not upgraded again. Only with no drift has it all the marks of its outputs. */
  lastRead?: { outputs: WireObject; object: ResourceObject };
  /** Set once the program has registered it. `hidden` are the inputs that hold a write-only value, which state lacks. */
  checked?: { serial: number | undefined; declaration: Declaration | undefined; hidden: WireObject };
  /** Its object is, or will be, deleted to be replaced. */
  replaced?: boolean;
  /** The change that its diff found, as Terraform would have planned it. */
  diffed?: Change;
  /** The plan for its new object. `overall` is the change from the object that it had, as Terraform would have planned it. */
  planned?: { inputs: WireObject; change: Change; overall: Change };
}

export interface Context {
  readonly providerFor: (urn: string) => Provider;
  readonly layout: PackageLayout;
  readonly configuration: Configuration;
  readonly program: Program;
  readonly logger: Logger;
}

const UNREAD =
  "The provider's stored credentials may have expired, so some resources were not refreshed. `pulumi preview` and " +
  "`pulumi up` read those with the program's credentials. `pulumi refresh` and `pulumi destroy` need --run-program.";

const STILL_IN_USE =
  "If a resource that this update also replaces or removes still uses it, delete that one first with " +
  "`pulumi destroy --target URN`, and run the update again.";

function stillInUse(error: Error): never {
  throw new Error(`${error.message}\n${STILL_IN_USE}`, { cause: error });
}

async function adopt({ provider, layout, type, run, id }: Call): Promise<StoredObject & { inputs: WireObject }> {
  const { object } = await run(importObject(provider, { type, id }));
  const { block } = layout.schema;
  const inputs = toInputs(configOf(object.value, block), block, layout.mapping);
  return { ...objectToOutputs(object, layout, inputs), inputs };
}

/** Why `replace_triggered_by` replaces a resource, if it does. */
function triggers({ declaration, oldInputs }: Call): readonly string[] {
  const [now, before] = [declaration?.watched, storedDeclaration(oldInputs)?.watched];
  const seen = before && before.list === now?.list ? before.changedAt : MIGRATED in oldInputs ? 0 : Infinity;
  if (declaration?.triggeredBy.length) return declaration.triggeredBy;
  return now && now.changedAt > seen ? ["a resource that an unfinished update changed"] : [];
}

/** Pulumi's calls for resources, answered by Terraform's life cycle. */
export function resources({
  providerFor,
  layout: { resources: layouts },
  configuration,
  program,
  logger,
}: Context): Resources {
  const all = new Map<string, Progress>();
  const progressOf = (urn: string): Progress => all.get(urn) ?? all.set(urn, {}).get(urn)!;
  const provisioned = new Set<Progress>();
  const live = new LiveObjects();
  const nameOf = (urn: string): string => urn.split("::").slice(3).join("::");

  function callOf(request: ResourceRequest): Call {
    const { urn, token, outputs } = request;
    const layout = layouts.byToken(token);
    const { lastRead, checked } = progressOf(urn);
    return {
      ...request,
      inputs: { ...request.inputs, ...checked?.hidden },
      provider: providerFor(urn),
      layout,
      type: layout.type,
      run: runner(logger, urn, layout.mapping),
      log: { info: (line) => logger.info(line, urn), warn: (line) => logger.warn(line, urn) },
      program,
      name: { token, name: nameOf(urn), serial: checked?.serial },
      declaration: checked?.declaration,
      refreshed: lastRead && isDeepStrictEqual(lastRead.outputs, outputs) ? lastRead.object : undefined,
    };
  }

  async function begin(request: ResourceRequest): Promise<Call> {
    await configuration.apply();
    return callOf(request);
  }

  /** What to store of a change for the resources that watch this one. */
  function changeNote({ urn, declaration, outputs }: Call, change: Change): Reserved["changed"] {
    const { diffed, planned, replaced } = progressOf(urn);
    const overall = diffed ?? planned?.overall ?? change;
    if (!declaration?.isWatched || (!replaced && (overall.action === "create" || overall.action === "no-op")))
      return readReserved(outputs[RESERVED])?.changed;
    return { at: Date.now(), attributes: changedAttributes(overall) };
  }

  async function diff(call: Call, progress: Progress): Promise<Diff> {
    const triggeredBy = triggers(call);
    const real = await plan(call, call.inputs, priorObject(call), triggeredBy.length > 0);
    const change = (progress.diffed = await asTerraformPlanned(call, real));
    const { action, prior } = change;
    // This takes back an earlier report too, such as the forecast for an older object of the same URN.
    if (action !== "no-op" || progress.replaced || progress.planned)
      await report(call, action, action === "no-op" ? undefined : change);
    progress.replaced = action === "replace";
    live.set(call, action === "replace" ? undefined : prior);
    if (!prior) {
      await call.log.info("The object no longer exists, so it is created again.");
      return { action: "replace", changes: [] };
    }
    const found = diffOf(change, call.layout.mapping);
    for (const line of unshownChanges(change, real, triggeredBy, call.layout.mapping)) await call.log.info(line);
    if (found.action !== "same") return found;

    // These updates call no provider. They bring the state up to date.
    const stored = readReserved(call.outputs[RESERVED])?.onDestroy;
    if (unwrapSecret(stored) !== unwrapSecret(await onDestroy(call, prior))) {
      await call.log.info("Only its destroy-time provisioners change, which are kept in its state.");
      return { action: "update", changes: [] };
    }
    if (isUnread(call) && !equals(prior.value, (await storedObject(call)).value))
      return { action: "update", changes: [] };
    return secrecyDiff(call.oldInputs, call.inputs, call.outputs, progress.checked!.hidden);
  }

  /** Deletes a resource's object. The one that it had when the update began is deleted once, whoever asks first. */
  function deleteOnce(call: Call): Promise<void> {
    const progress = progressOf(call.urn);
    async function work(): Promise<void> {
      const prior = await priorObject(call);
      if (prior) await destroy(call, prior, live);
    }
    return isDeepStrictEqual(call.outputs, progress.provisioned?.outputs) ? (progress.deleting ??= work()) : work();
  }

  /**
   * Before a create takes over an object that another instance is giving up, deletes that object, as Terraform would.
   * Afterwards it would be too late for its destroy-time provisioner.
   */
  async function makeRoom(call: Call, { planned }: Change): Promise<void> {
    for (const progress of call.preview ? [] : provisioned) {
      const request = progress.provisioned!;
      if (request.token !== call.token || request.urn === call.urn || live.has(request.urn)) continue;
      const old = callOf(request);
      if (!takesOver(call, planned, old, await storedObject(old))) continue;
      if (progress.deleting ?? (await goesFirst(old))) await deleteOnce(old).catch(stillInUse);
    }
  }

  /** A name that must be unique may still be held by an instance that this update removes. */
  async function withAdvice({ token, urn }: Call, error: unknown): Promise<never> {
    const others = [...all].filter(([other, { had, checked }]) => had && !checked && other.includes(`${token}::`));
    const removed: string[] = [];
    for (const [other] of error instanceof PartialFailure ? [] : others)
      if ((await program.forecast({ token, name: nameOf(other) })) === "removed") removed.push(other);
    if (removed.length === 0) throw error;
    const targets = removed.map((each) => `--target '${each.replaceAll("'", `'\\''`)}'`).join(" ");
    const advice =
      `Pulumi deletes last, so ${removed.map(nameOf).join(", ")} may still hold what ${nameOf(urn)} needs. To keep ` +
      `that object, give ${nameOf(urn)} the old name in \`aliases\`. To delete it first, run: pulumi destroy ${targets}`;
    throw new Error(`${(error as Error).message}\n${advice}`, { cause: error });
  }

  return {
    async check(request) {
      const { urn, token, inputs, oldInputs } = request;
      const progress = progressOf(urn);
      const { mapping, schema } = layouts.byToken(token);
      // The provider validates them in each plan.
      const config = fromProperties(inputs, mapping);
      const whole = toInputs(config, schema.block, mapping);
      const kept = toInputs(withoutWriteOnly(config, schema.block), schema.block, mapping);
      const hidden = Object.entries(whole).filter(([key, wire]) => !isDeepStrictEqual(wire, kept[key]));

      const serial = program.connect(inputs[DECLARED]);
      const declaration = await program.declaration({ token, name: nameOf(urn), serial });
      progress.checked = { serial, declaration, hidden: Object.fromEntries(hidden) };
      if (!declaration) return kept;

      // With no old inputs, the engine is about to make a new object. It has skipped the diff if a taint, --replace
      // or a forecast decided that. A fault in this plan comes again, and is reported, in the create.
      if (Object.keys(oldInputs).length === 0 && !progress.diffed) {
        progress.replaced ||= progress.had !== undefined;
        await (async () => {
          const call = await begin({ ...request, inputs: kept });
          const change = await planNew(call, progress.replaced ?? false);
          const prior = progress.had ? await storedObject(callOf({ ...request, outputs: progress.had })) : change.prior;
          const overall = { ...(await asTerraformPlanned(call, change)), prior };
          progress.planned = { inputs: call.inputs, change, overall };
          await report(call, progress.replaced ? "replace" : "create", overall);
        })().catch(() => {});
      }
      const misread = declaration.ignoreChanges.filter(isMisread);
      const stored = {
        version: 1,
        ...(misread.length > 0 && { ignoreChanges: misread }),
        ...(declaration.watched && { watched: { ...declaration.watched } }),
        ...(inputsDigest(inputs, declaration.ignoreChanges) !== declaration.digest && { transformed: true }),
      };
      return { ...kept, [DECLARED]: stored };
    },

    async diff(request) {
      const { urn, inputs, oldInputs } = request;
      const progress = progressOf(urn);
      if (progress.checked) return diff(await begin(request), progress);
      if (Object.values(inputs).some(isWireUnknown)) {
        // Stored settings that no longer work must not block the update that replaces them.
        const call = await begin(request).catch(() => undefined);
        progress.replaced = call && (await goesFirst(call));
        progress.had ??= request.outputs;
        return progress.replaced ? { action: "replace", changes: [] } : SAME;
      }
      // After a refresh the engine diffs the old inputs, only to display drift. They need not suit today's provider.
      if (progress.undrifted && isDeepStrictEqual(inputs, oldInputs)) return SAME;
      return begin(request)
        .then(async (call) => diffOf(await plan(call, inputs, storedObject(call)), call.layout.mapping))
        .catch(() => undefined);
    },

    async create(request) {
      const call = await begin(request);
      const { planned, replaced, diffed } = progressOf(request.urn);
      const isPlanned = planned && inputsDigest(planned.inputs) === inputsDigest(call.inputs);
      const change = isPlanned ? planned.change : await planNew(call, Boolean(replaced || diffed?.prior));
      await makeRoom(call, change);
      return carryOut(call, change, live, changeNote(call, change)).catch((error: unknown) => withAdvice(call, error));
    },

    async update(request) {
      const call = await begin(request);
      const change = await plan(call, call.inputs, progressOf(request.urn).diffed?.prior ?? priorObject(call));
      if (change.action === "replace" || change.action === "create")
        throw new Error("The provider planned an update, and now asks for a replacement. Run the update again.");
      return carryOut(call, change, live, changeNote(call, change));
    },

    async read(request) {
      const { urn, id, oldInputs, outputs } = request;
      if (!(RESERVED in outputs || "id" in outputs)) return adopt(await begin(request));
      const progress = progressOf(urn);
      const notes = readReserved(outputs[RESERVED]);
      let object: ResourceObject | undefined;
      try {
        const call = await begin(request);
        object = await readObject(call, await storedObject(call));
      } catch (error) {
        if (!notes || !configuration.mayHaveExpired()) throw error;
        await logger.warn(UNREAD, "");
        progress.undrifted = true;
        return {
          id,
          outputs: { ...outputs, [RESERVED]: { ...(unwrapSecret(outputs[RESERVED]) as WireObject), unread: true } },
        };
      }
      if (!object) return undefined;
      const { changed, onDestroy } = notes ?? {};
      const stored = objectToOutputs(object, layouts.byToken(request.token), oldInputs, { changed, onDestroy });
      progress.had = stored.outputs;
      if (onDestroy) provisioned.add(Object.assign(progress, { provisioned: { ...request, outputs: stored.outputs } }));
      progress.undrifted = isDeepStrictEqual(stored.outputs, outputs);
      if (progress.undrifted) progress.lastRead = { outputs, object };
      return stored;
    },

    async delete(request) {
      await deleteOnce(await begin(request)).catch((error: Error) => {
        if (progressOf(request.urn).replaced && !live.has(request.urn)) stillInUse(error);
        throw error;
      });
    },
  };
}
