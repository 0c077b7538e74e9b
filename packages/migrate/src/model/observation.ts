// What the checks know of each side. A resource goes by its Terraform address, or by the target's own name if it has none.
import type { Snapshot } from "@iac-interop/core-resources";
import type { Instance } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import type { Path } from "@iac-interop/core-values/internal";
import type { Plan } from "@iac-interop/tf-bridge";
import type { PlannedAction } from "@iac-interop/tf-bridge/internal";

/** Identifies one version of a state. Pulumi has no serial, so its checkpoint is hashed. */
export type Revision = { readonly lineage: string; readonly serial: number } | { readonly hash: string };

/** From each block's address to the addresses of the blocks that it depends on. */
export type Edges = ReadonlyMap<string, ReadonlySet<string>>;

/** A resource as the source declares it. */
export interface Lifecycle {
  /** The address of its block, without instance keys. */
  readonly block: string;
  readonly preventDestroy: boolean;
  /** It is forgotten where it would be deleted. */
  readonly isRetained?: boolean;
  /** It is absent where only the source's dry run can tell. */
  readonly createBeforeDestroy?: boolean;
  readonly ignoreChanges: readonly Path[] | "all";
}

/** The result of the source's own dry run. */
export interface SourcePlan extends Plan {
  /** The changes that come from code which was never deployed, where the target is written from state alone. */
  readonly undeployed?: readonly string[];
  /** The resources whose replacement is made first, where the code cannot be read for that. */
  readonly createFirst?: ReadonlySet<string>;
  /** Why this plan may lack a change that the source would make. */
  readonly caveat?: string;
}

/** What a target's own CLI shows of a migrated stack. An `Error` fails the checks that need the dry run. */
export interface TargetObservation {
  /** The source's state, less what this target cannot store. The migration's notes name each such difference. */
  readonly expected: Snapshot;
  readonly state: TargetState;
  readonly dryRun: DryRun | Error;
  readonly files: AsyncIterable<WrittenFile>;
  /** The errors of the project's type checker. It is absent for a target whose language has none. */
  readonly typeErrors?: readonly string[] | undefined;
}

export interface TargetState {
  readonly instances: readonly Instance[];
  /** The target's names for resources that have no Terraform address. */
  readonly unknown: readonly string[];
  readonly outputs: ReadonlyMap<string, Value>;
}

/** A resource as the target's code declares it. */
export interface Declared {
  /** The resources that it depends on directly, or through its provider. */
  readonly dependencies: readonly string[];
  readonly preventDestroy: boolean;
  readonly isRetained: boolean;
  readonly createBeforeDestroy: boolean;
  /** The ignored paths, as `DryRun.formatIgnored` writes them. */
  readonly ignoreChanges: readonly string[];
  /** Options that change its life cycle, and that no source sets. */
  readonly otherOptions: readonly string[];
}

export interface TargetChange {
  readonly name: string;
  readonly action: PlannedAction;
  /** The properties that differ, under the target's names. */
  readonly reasons: readonly string[];
  readonly planned: Value | undefined;
  /** For a provider or a module, the resources in state that it serves. */
  readonly serves?: readonly string[];
}

/** The result of the target's dry run. */
export interface DryRun {
  readonly declared: ReadonlyMap<string, Declared>;
  readonly changes: readonly TargetChange[];
  readonly outputs: ReadonlyMap<string, Value>;
  /** The resources whose state lacks a trigger, a hook or the dependencies that the code declares. */
  readonly unrecorded: readonly string[];
  /** Writes the ignored paths of a resource as the target does. */
  formatIgnored(address: string, paths: readonly Path[] | "all"): string[];
}

export interface WrittenFile {
  /** Its path in the project, with forward slashes. */
  readonly path: string;
  readonly text: string;
  /** The parts of the text that can be the user's values. A short secret is looked for only among these. */
  readonly literals: Iterable<string>;
}
