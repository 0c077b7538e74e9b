// What a program and its plugins tell each other, beside what the engine passes between them.
//
// Terraform plans a whole change before it applies any of it. Pulumi's engine takes one resource at a time, and tells a
// plugin only that resource's inputs. The program has seen every declaration, so each plugin reports its plans to the
// program, and asks it for what Terraform's plan would have known. The calls go over loopback.
import { createHash } from "node:crypto";
import { isWireObject, unwrapSecret, type Wire, type WireObject, withoutSecrets } from "../wire/wire.ts";
import type { LocalCommand } from "./local-command.ts";

/**
 * An input of every resource. From the program it holds a `Contact`, and in state a `StoredDeclaration`. It depends on
 * all that the resource does, so the engine asks about the resource before it deletes any of those.
 */
export const DECLARED = "__declared";

/** The last part of the token of the function by which a program gives a provider its `Contact`. */
export const CONNECT = "iacInteropConnect";

export const PROGRAM_CALL = "/iacinterop.Program/Call";

export interface Contact {
  readonly port: number;
  /** The program answers only a caller that has this. */
  readonly key: string;
  /** Tells apart two resources of one type and name. */
  readonly serial?: number | undefined;
}

export interface ResourceName {
  readonly token: string;
  readonly name: string;
  readonly serial?: number | undefined;
}

/** The resources in a `replace_triggered_by`. */
export interface Watched {
  /** A hash of the list as it is written. */
  readonly list: string;
  /** When the last of them was changed. An update that fails after that change must not lose the replacement. */
  readonly changedAt: number;
}

export interface StoredDeclaration {
  readonly version: 1;
  /** Those of its `ignoreChanges` that the engine would misread. */
  readonly ignoreChanges?: readonly string[] | undefined;
  readonly watched?: Watched | undefined;
  /** A transform changes its arguments, so those in the program do not foretell its inputs. */
  readonly transformed?: true | undefined;
}

/** What the program says of a resource that it has registered. */
export interface Declaration extends Pick<StoredDeclaration, "watched"> {
  readonly ignoreChanges: readonly string[];
  /** The inputs that Terraform's plan would not have known in full, as that plan would have had them. */
  readonly planned: WireObject;
  /** The resources in its `replace_triggered_by` that this update changes. */
  readonly triggeredBy: readonly string[];
  /** Another resource's `replace_triggered_by` names it. */
  readonly isWatched: boolean;
  /** The id or the identity of an object to adopt, if the resource is not in state. */
  readonly importId?: Wire | undefined;
  readonly provisions: readonly Moment[];
  /** The `inputsDigest` of its arguments. */
  readonly digest: string;
}

/** What the program can already tell of a resource that is still waiting for others. */
export interface Forecast extends Pick<Declaration, "ignoreChanges" | "triggeredBy"> {
  /** Its inputs. An unknown here is either one in Terraform's plan, or something that the program cannot tell yet. */
  readonly inputs: WireObject;
  /** The same, with null for each unknown of the second kind. */
  readonly certain: WireObject;
  readonly isProtected: boolean;
}

export interface PlanReport {
  readonly action: "no-op" | "create" | "update" | "replace";
  readonly prior?: WireObject | undefined;
  readonly planned?: WireObject | undefined;
}

export type Moment = "create" | "destroy";

/** A provisioner's settings. Nothing of a secret one's run is shown. */
export interface Provisioner extends LocalCommand {
  readonly secret?: true;
}

/** What a program answers. Undefined means that it does not have the resource, or cannot tell. */
export interface ProgramCalls {
  declaration(resource: ResourceName): Promise<Declaration | undefined>;
  /** "removed" is an instance that its `count` or `for_each` no longer has. */
  forecast(resource: ResourceName): Promise<Forecast | "removed" | undefined>;
  /** For a resource that has left the program, whether its block has stayed, as when a `count` goes down. */
  hasBlock(resource: ResourceName, type: string): Promise<boolean | undefined>;
  report(resource: ResourceName, plan: PlanReport): Promise<void>;
  /** Without `self`, which is the resource's properties, it answers only if no provisioner reads those. */
  provisioners(resource: ResourceName, moment: Moment, self?: WireObject): Promise<Provisioner[] | undefined>;
}

export function storedDeclaration(inputs: WireObject | undefined): StoredDeclaration | undefined {
  const wire = unwrapSecret(inputs?.[DECLARED]);
  return isWireObject(wire) && wire.version === 1 ? (wire as unknown as StoredDeclaration) : undefined;
}

/** The engine drops nulls and sorts keys. */
function canonical(wire: Wire): unknown {
  if (Array.isArray(wire)) return wire.map(canonical);
  if (!isWireObject(wire)) return wire;
  return Object.keys(wire)
    .sort()
    .flatMap((key) => (wire[key] === null ? [] : [[key, canonical(wire[key]!)]]));
}

/** A hash of a resource's own inputs. It leaves out those in which the engine may put back an ignored value. */
export function inputsDigest(inputs: WireObject, ignoreChanges: readonly string[] = []): string {
  const ignored = new Set(ignoreChanges.map((path) => /[^.["\]]+/.exec(path)?.[0]));
  const own = Object.entries(inputs).filter(([key]) => !key.startsWith("__") && !ignored.has(key) && !ignored.has("*"));
  return createHash("sha256")
    .update(JSON.stringify(canonical(withoutSecrets(Object.fromEntries(own)))))
    .digest("base64");
}
