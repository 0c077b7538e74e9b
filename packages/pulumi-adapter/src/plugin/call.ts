// One call of the engine about a resource, and the steps that several kinds of call share.
import { type Change, planChange, type Provider, refreshObject, upgradeObject } from "@iac-interop/core-resources";
import type { ResourceObject } from "@iac-interop/core-resources/internal";
import type { Declaration, PlanReport, ResourceName } from "../state/declaration.ts";
import type { TypeLayout } from "../state/layout.ts";
import type { Log } from "../state/local-command.ts";
import { objectFromOutputs } from "../state/object.ts";
import { terraformPaths } from "../state/property-path.ts";
import { readReserved, RESERVED } from "../state/reserved.ts";
import { fromProperties } from "../wire/decode.ts";
import { toProperties } from "../wire/encode.ts";
import type { WireObject } from "../wire/wire.ts";
import type { Program } from "./program.ts";
import type { Run } from "./report.ts";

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
  /** From `customTimeouts`, in milliseconds. */
  readonly timeout?: number | undefined;
}

export interface Call extends ResourceRequest {
  readonly provider: Provider;
  readonly layout: TypeLayout;
  readonly type: string;
  readonly run: Run;
  readonly log: Log;
  readonly program: Program;
  /** The resource, as the program knows it. */
  readonly name: ResourceName;
  readonly declaration: Declaration | undefined;
  /** What the provider gave for these very outputs, in this run. */
  readonly refreshed: ResourceObject | undefined;
}

/** The object as state has it, under the provider's present schema. */
export async function storedObject({ provider, layout, type, run, outputs, refreshed }: Call): Promise<ResourceObject> {
  if (refreshed) return refreshed;
  return (await run(upgradeObject(provider, { type, prior: objectFromOutputs(outputs, layout) }))).object;
}

/** The object as it is now. Undefined if it no longer exists. */
export async function readObject(
  { provider, type, run }: Call,
  prior: ResourceObject,
): Promise<ResourceObject | undefined> {
  return (await run(refreshObject(provider, { type, prior }))).object;
}

export const isUnread = ({ outputs }: Call): boolean => readReserved(outputs[RESERVED])?.unread === true;

/** The object to plan from. One that the refresh could not read is read now, and may turn out to be gone. */
export async function priorObject(call: Call): Promise<ResourceObject | undefined> {
  const stored = await storedObject(call);
  return isUnread(call) ? readObject(call, stored) : stored;
}

/** Plans a change to these inputs. The provider validates them while `prior` is still on its way. */
export function plan(
  call: Call,
  inputs: WireObject,
  prior?: ResourceObject | Promise<ResourceObject | undefined>,
  forceReplace = false,
): Promise<Change> {
  const { provider, layout, type, run } = call;
  const config = fromProperties(inputs, layout.mapping);
  const ignored = [...new Set([...call.ignoreChanges, ...(call.declaration?.ignoreChanges ?? [])])];
  return run(
    planChange(provider, { type, config, forceReplace }, async () => {
      const object = await prior;
      const values = object ? [object.value, config] : [];
      // The engine has put the old inputs at these paths. Terraform keeps what is in state, which may have drifted.
      const ignoreChanges = ignored.includes("*")
        ? "all"
        : ignored.flatMap((path) => terraformPaths(path, layout.mapping, values));
      return { prior: object, ignoreChanges };
    }),
  );
}

/**
 * The plan that Terraform would have made before it applied anything, when some inputs were still unknown. `real` is
 * the plan for the inputs as they have turned out. An unknown can call for a change where its value does not.
 */
export async function asTerraformPlanned(call: Call, real: Change): Promise<Change> {
  const planned = call.declaration?.planned ?? {};
  if (Object.keys(planned).length === 0) return real;
  return plan(call, { ...call.inputs, ...planned }, real.prior, real.action === "replace");
}

/** Tells the program of a plan, from which it foretells those of the resource's dependents. */
export function report({ program, name, layout }: Call, action: PlanReport["action"], change?: Change): Promise<void> {
  const [prior, planned] = [change?.prior?.value, change?.planned].map(
    (value) => value && toProperties(value, layout.mapping, "keep"),
  );
  return program.report(name, { action, prior, planned });
}
