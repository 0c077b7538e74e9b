import { isDeepStrictEqual } from "node:util";
import {
  applyChange,
  destroyObject,
  importObject,
  planChange,
  type Provider,
  refreshObject,
  upgradeObject,
} from "@iac-interop/core-resources";
import { type Change, hasErrors, type ResourceObject } from "@iac-interop/core-resources/internal";
import { configOf, toInputs } from "../state/inputs.ts";
import type { PackageLayout, TypeLayout } from "../state/layout.ts";
import { objectFromOutputs, objectToOutputs, type StoredObject } from "../state/object.ts";
import { terraformPaths } from "../state/property-path.ts";
import { RESERVED } from "../state/reserved.ts";
import { fromProperties } from "../wire/decode.ts";
import { isWireUnknown, type WireObject } from "../wire/wire.ts";
import { changingTexts, narrowUnknowns } from "./dependents.ts";
import { type Diff, diffOf, SAME, secrecyDiff } from "./diff.ts";
import { messages, PartialFailure, type Run, runner, type Warn } from "./report.ts";

/** What the engine says of a resource. A call leaves empty what it does not have. */
export interface ResourceRequest {
  readonly urn: string;
  readonly token: string;
  readonly id: string;
  readonly inputs: WireObject;
  readonly oldInputs: WireObject;
  readonly outputs: WireObject;
  readonly ignoreChanges: readonly string[];
  readonly preview: boolean;
}

export interface Resources {
  check(request: ResourceRequest): WireObject;
  /** Undefined leaves it to the engine, which compares the inputs. */
  diff(request: ResourceRequest): Promise<Diff | undefined>;
  create(request: ResourceRequest): Promise<StoredObject>;
  update(request: ResourceRequest): Promise<StoredObject>;
  /** Undefined if the resource no longer exists. */
  read(request: ResourceRequest): Promise<(StoredObject & { inputs?: WireObject }) | undefined>;
  delete(request: ResourceRequest): Promise<void>;
}

interface Call extends ResourceRequest {
  readonly provider: Provider;
  readonly layout: TypeLayout;
  readonly type: string;
  readonly run: Run;
  /** What the provider gave for these very outputs, in this run. */
  readonly refreshed: ResourceObject | undefined;
}

async function priorOf({ provider, layout, type, run, outputs, refreshed }: Call): Promise<ResourceObject> {
  if (refreshed) return refreshed;
  return (await run(upgradeObject(provider, { type, prior: objectFromOutputs(outputs, layout) }))).object;
}

async function plan(call: Call, of: "new" | "stored"): Promise<Change> {
  const { provider, layout, type, run } = call;
  const config = fromProperties(call.inputs, layout.mapping);
  return run(
    planChange(provider, { type, config }, async () => {
      const prior = of === "stored" ? await priorOf(call) : undefined;
      const values = prior ? [prior.value, config] : [];
      // The engine has put the old inputs at these paths. Terraform keeps what is in state, which may have drifted.
      const ignoreChanges = call.ignoreChanges.includes("*")
        ? "all"
        : call.ignoreChanges.flatMap((path) => terraformPaths(path, layout.mapping, values));
      return { prior, ignoreChanges };
    }),
  );
}

async function carryOut(call: Call, change: Change, id?: string): Promise<StoredObject> {
  const { provider, layout, inputs, run } = call;
  if (call.preview) {
    const object = { value: change.planned, schemaVersion: layout.schema.version, status: "ready" } as const;
    // Without an ID the SDK knows that a resource is still to be created.
    return objectToOutputs(object, layout, inputs, { id: id ?? "", planned: change.prior ? "update" : "create" });
  }
  const { object, diagnostics } = await run(applyChange(provider, change));
  const errors = messages(diagnostics, "error", layout.mapping);
  if (!object) throw new Error(errors.join("\n"));
  const stored = objectToOutputs(object, layout, inputs, { id });
  if (errors.length > 0) throw new PartialFailure(stored, errors);
  return stored;
}

async function adopt({ provider, layout, type, run, id }: Call): Promise<StoredObject & { inputs: WireObject }> {
  const { object } = await run(importObject(provider, { type, id }));
  const { block } = layout.schema;
  const inputs = toInputs(configOf(object.value, block), block, layout.mapping);
  return { ...objectToOutputs(object, layout, inputs), inputs };
}

/** Pulumi's calls for resources, answered by Terraform's life cycle. */
export function resources(
  providerFor: (urn: string) => Provider,
  { resources: layouts }: PackageLayout,
  warn: Warn,
): Resources {
  /** The resources that the program has registered. A diff of any other is the engine's own question. */
  const checked = new Set<string>();
  const undrifted = new Set<string>();
  /** As in Terraform, what a refresh gave is not upgraded again. Only with no drift has it all the marks of its outputs. */
  const lastRead = new Map<string, { outputs: WireObject; object: ResourceObject }>();
  const changing: string[] = [];
  /** Registered last, and neither diffed nor created since: the engine may be replacing it for a taint or a trigger. */
  let unexplained: string | undefined;

  function begin(request: ResourceRequest): Call {
    const layout = layouts.byToken(request.token);
    const provider = providerFor(request.urn);
    const last = lastRead.get(request.urn);
    const refreshed = last && isDeepStrictEqual(last.outputs, request.outputs) ? last.object : undefined;
    return {
      ...request,
      provider,
      layout,
      refreshed,
      type: layout.type,
      run: runner(warn, request.urn, layout.mapping),
    };
  }

  async function diff(call: Call): Promise<Diff> {
    const change = await plan(call, "stored");
    if (change.action === "replace") for (const text of changingTexts(change)) changing.push(text);
    const found = diffOf(change, call.layout.mapping);
    return found.action === "same" ? secrecyDiff(call.oldInputs, call.inputs, call.outputs) : found;
  }

  return {
    check({ urn, token, inputs }) {
      unexplained = checked.has(urn) ? undefined : urn;
      checked.add(urn);
      const { mapping, schema } = layouts.byToken(token);
      // The provider validates them in each plan.
      return toInputs(fromProperties(inputs, mapping), schema.block, mapping);
    },

    async diff(request) {
      const { urn, inputs, oldInputs } = request;
      if (unexplained === urn) unexplained = undefined;
      if (checked.has(urn)) return diff(begin(request));
      // After a refresh the engine diffs the old inputs, only to display drift.
      if (undrifted.delete(urn) && isDeepStrictEqual(inputs, oldInputs)) return SAME;
      const narrowed = unexplained ? inputs : narrowUnknowns(inputs, oldInputs, changing);
      if (Object.values(inputs).some(isWireUnknown) && isDeepStrictEqual(narrowed, oldInputs)) return SAME;
      // Stored inputs need not suit today's provider, and must not block the update that replaces them.
      return diff(begin({ ...request, inputs: narrowed })).catch(() => undefined);
    },

    async create(request) {
      if (unexplained === request.urn) unexplained = undefined;
      const call = begin(request);
      return carryOut(call, await plan(call, "new"));
    },

    async update(request) {
      const call = begin(request);
      const change = await plan(call, "stored");
      if (change.action === "replace")
        throw new Error("The provider planned an update, and now asks for a replacement. Run the update again.");
      return carryOut(call, change, request.id);
    },

    async read(request) {
      const call = begin(request);
      const { provider, urn, type, layout, oldInputs, outputs } = call;
      if (!(RESERVED in outputs || "id" in outputs)) return adopt(call);
      const { object } = await call.run(refreshObject(provider, { type, prior: await priorOf(call) }));
      const stored = object && objectToOutputs(object, layout, oldInputs);
      if (!object || !isDeepStrictEqual(stored?.outputs, outputs)) return stored;
      undrifted.add(urn);
      lastRead.set(urn, { outputs, object });
      return stored;
    },

    async delete(request) {
      const call = begin(request);
      const { provider, type } = call;
      const { diagnostics } = await call.run(destroyObject(provider, { type, prior: await priorOf(call) }));
      if (hasErrors(diagnostics)) throw new Error(messages(diagnostics, "error", call.layout.mapping).join("\n"));
    },
  };
}
