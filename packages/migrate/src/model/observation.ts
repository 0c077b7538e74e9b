import type { Instance } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import type { Path } from "@iac-interop/core-values/internal";
import type { PlannedAction } from "@iac-interop/tf-bridge/internal";

// What the checks need to know of a target, in the source's terms. A resource goes by its source address, or by the
// target's own name for it where it has none.

export interface TargetState {
  readonly instances: readonly Instance[];
  /** Resources that have no source address. */
  readonly strangers: readonly string[];
  readonly outputs: ReadonlyMap<string, Value>;
}

/** A resource as the target's program declares it. */
export interface Declared {
  /** Directly, or through its provider. */
  readonly dependencies: readonly string[];
  readonly preventDestroy: boolean;
  readonly createBeforeDestroy: boolean;
  /** As `spell` writes them. */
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

export interface DryRun {
  readonly declared: ReadonlyMap<string, Declared>;
  readonly changes: readonly TargetChange[];
  readonly outputs: ReadonlyMap<string, Value>;
  /** How the target writes the ignored paths of the resource at an address. */
  spell(address: string, paths: readonly Path[] | "all"): string[];
}

export interface WrittenFile {
  /** Relative to the project, with forward slashes. */
  readonly path: string;
  readonly text: string;
  /** The parts of it that can hold the user's values, in which a short secret is looked for too. */
  readonly literals: Iterable<string>;
}
