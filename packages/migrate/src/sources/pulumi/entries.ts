// What every step needs to know of a checkpoint's entries.
import {
  type Checkpoint,
  type CheckpointResource,
  isWireObject,
  type Wire,
  type WireObject,
} from "@iac-interop/pulumi-adapter/internal/state";
import { z } from "zod";
import { isProvider } from "../../engines/pulumi/steps.ts";
import { refusal } from "../../text/diagnostics.ts";

/** The last part of a URN: the name that the program gave. */
export const nameIn = (urn: string): string => urn.split("::").slice(3).join("::");

/** A URN without its stack and project, which is how messages name a resource. */
export const shortUrn = (urn: string): string => urn.split("::").slice(2).join("::");

export const isRoot = ({ type, parent }: CheckpointResource): boolean => type === "pulumi:pulumi:Stack" && !parent;

/** A real resource that the stack owns: not a component, a provider, or one that the program only reads. */
export const isOwned = (entry: CheckpointResource): boolean =>
  entry.custom === true && !isProvider(entry) && !entry.external;

/** Visits each object in some properties, the envelopes of secrets too, with its path and the envelopes around it. */
export function eachObject(
  wire: Wire | undefined,
  visit: (object: WireObject, path: readonly (string | number)[]) => boolean | void,
  path: readonly (string | number)[] = [],
): void {
  if (Array.isArray(wire)) wire.forEach((item, index) => eachObject(item, visit, [...path, index]));
  else if (isWireObject(wire) && visit(wire, path) !== false)
    for (const [key, item] of Object.entries(wire)) eachObject(item, visit, [...path, key]);
}

const urn = z.string().regex(/^urn:pulumi:.+::.+::.+::/s);
const urns = z.array(urn).nullish();
const properties = z.record(z.string(), z.unknown()).nullish();
const entry = z.object({
  urn,
  type: z.string(),
  custom: z.boolean().optional(),
  id: z.string().optional(),
  parent: z.string().optional(),
  provider: z.string().optional(),
  inputs: properties,
  outputs: properties,
  dependencies: urns,
  propertyDependencies: z.record(z.string(), urns).nullish(),
  protect: z.boolean().optional(),
  ignoreChanges: z.array(z.string()).nullish(),
});
const deployment = z.object({
  resources: z.array(entry).nullish(),
  pending_operations: z.array(z.object({ type: z.string(), resource: z.object({ urn }) })).nullish(),
});

export interface Entries {
  /** Each comes after all that it depends on. */
  readonly entries: readonly CheckpointResource[];
  readonly pending: readonly { readonly type: string; readonly resource: { readonly urn: string } }[];
}

/** A checkpoint is often edited by hand, so its shape is checked before anything relies on it. */
export function entriesOf(checkpoint: Checkpoint): Entries {
  const { data, error } = deployment.safeParse(checkpoint.deployment);
  if (error) {
    const place = error.issues[0]!.path.slice(0, 3).join(".");
    throw refusal(
      "damaged-file",
      `The checkpoint is damaged: ${place} is missing or wrong.`,
      "Export the stack again.",
    );
  }
  const entries = (checkpoint.deployment.resources ?? []).map(
    (each) => Object.fromEntries(Object.entries(each).filter(([, field]) => field !== null)) as CheckpointResource,
  );
  return { entries, pending: data.pending_operations ?? [] };
}
