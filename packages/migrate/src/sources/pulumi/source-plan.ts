import { isDeepStrictEqual } from "node:util";
import { unknown, type Value } from "@iac-interop/core-values";
import { child, children, nullValue, objectValue } from "@iac-interop/core-values/internal";
import {
  type CheckpointResource,
  type PlannedResource,
  withoutSecrets,
} from "@iac-interop/pulumi-adapter/internal/state";
import type { PlannedChange } from "@iac-interop/tf-bridge/internal";
import { actionOf, isProvider, type Previewed } from "../../engines/pulumi/steps.ts";
import type { SourcePlan } from "../../model/observation.ts";
import type { Run } from "../../model/ports.ts";
import { attempt } from "../../run/run.ts";
import { some } from "../../text/words.ts";
import { shortUrn } from "./entries.ts";
import type { RecoveredResource, RecoveredStack } from "./recovered.ts";
import type { PulumiStack } from "./stack.ts";

/** A stack's own dry run, under the new addresses. */
export interface StackPlan extends SourcePlan {
  /** The resources that ask for their replacement to be made first. State does not record that. */
  readonly createFirst: ReadonlySet<string>;
  /** The resources that ask to be deleted first. */
  readonly deleteFirst: ReadonlySet<string>;
}

/** Putting drift right gives each argument its deployed value again. */
function restored({ instance, config }: RecoveredResource): Value {
  const isSet = (item: Value): boolean => !item.isNull && !(Array.isArray(item.data) && item.data.length === 0);
  return objectValue(
    children(instance.value).map(([name, item]) => [name as string, isSet(child(config, name)!) ? item : unknown()]),
  );
}

function changeOf(
  resource: RecoveredResource,
  action: PlannedChange["action"],
  planned?: PlannedResource,
): PlannedChange {
  const exact = planned && Object.keys(planned.outputs).length > 0 ? resource.planned?.(planned.outputs) : undefined;
  return { address: resource.address, action, before: nullValue(), after: exact ?? restored(resource) };
}

/** A refresh can rewrite the old inputs, so the program's are compared with those that were exported. */
function editedInputs({ inputs = {} }: CheckpointResource, { inputChanges = {} }: PlannedResource): string[] {
  return Object.keys(inputChanges).filter(
    (key) =>
      !key.startsWith("__") && !isDeepStrictEqual(withoutSecrets(inputChanges[key]), withoutSecrets(inputs[key])),
  );
}

/** With no program to run, a checkpoint still tells that a tainted resource would be replaced. */
function planOfCheckpoint({ resources }: RecoveredStack): StackPlan {
  const tainted = [...resources.values()].filter(({ instance }) => instance.status === "tainted");
  return {
    resources: tainted.map((each) => changeOf(each, "replace")),
    outputs: [],
    caveat:
      "With --state the source has no dry run, so this may be drift that Pulumi would put right too. Leave --state out to tell.",
    createFirst: new Set(),
    deleteFirst: new Set(),
  };
}

function planOfPreview({ preview, plan }: Previewed, recovered: RecoveredStack): StackPlan {
  const resources = new Map(Array.from(recovered.resources.values(), (each) => [each.entry.urn, each]));
  const providers = new Map(recovered.providers.map(({ entry }) => [entry.urn, entry]));
  const ops = new Map(Array.from(plan, ([urn, { steps }]) => [urn, [...steps]]));
  for (const { urn, op } of preview.steps) if (!ops.get(urn)?.push(op)) ops.set(urn, [op]);

  const [changes, undeployed]: [PlannedChange[], string[]] = [[], []];
  const [createFirst, deleteFirst] = [new Set<string>(), new Set<string>()];
  for (const [urn, own] of ops) {
    const [planned, resource] = [plan.get(urn), resources.get(urn)];
    const entry = resource?.entry ?? providers.get(urn);
    const order = planned?.goal?.deleteBeforeReplace;
    if (resource && order !== undefined) (order ? deleteFirst : createFirst).add(resource.address);
    const action = actionOf(own.filter((op) => !/^(read|discard)/.test(op)));
    if (action === "no-op") continue;
    // The engine itself changes a provider's `version`.
    const edited = entry && planned ? editedInputs(entry, planned).filter((key) => resource || key !== "version") : [];
    const isNew = !entry && action === "create" && planned?.goal?.custom === true && !isProvider(planned.goal);
    if (isNew || (resource && action === "delete") || edited.length > 0)
      undeployed.push(`${action} ${shortUrn(urn)}${edited.length > 0 ? ` (${some(edited)})` : ""}`);
    else if (resource) changes.push(changeOf(resource, action, planned));
  }
  return { resources: changes, outputs: [], undeployed, createFirst, deleteFirst };
}

/** Starts the stack's own dry run, which needs nothing else. The function that it gives waits for the result. */
export function startPlan(run: Run, stack: PulumiStack): (recovered: RecoveredStack) => Promise<StackPlan> {
  const previewing = stack.file ? undefined : attempt(run, stack.preview());
  return async (recovered) => {
    const previewed = await previewing;
    if (previewed instanceof Error)
      throw new Error(
        `${previewed.message}\nIf the program cannot run here, migrate an export of the stack with --state.`,
      );
    return previewed ? planOfPreview(previewed, recovered) : planOfCheckpoint(recovered);
  };
}
