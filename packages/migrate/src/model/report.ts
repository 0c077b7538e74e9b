import type { Diagnostic } from "./diagnostic.ts";
import type { Seconds } from "./ports.ts";

export interface Check {
  readonly name:
    | "source-clean"
    | "complete"
    | "state"
    | "outputs"
    | "graph"
    | "no-changes"
    | "no-leaks"
    | "source-unmoved"
    | "types";
  readonly ok: boolean;
  readonly problems: readonly string[];
}

export type CheckName = Check["name"];

/** A stack that is `not verified` or has `failed` was not kept. One that has `moved` was not checked. */
export type StackStatus = "waiting" | "verified" | "moved" | "moved earlier" | "not verified" | "failed" | "retired";

export interface ResourceReport {
  /** Among several stacks, the one that the resource is in. */
  readonly stack?: string;
  /** Its address and type in the source. From Pulumi, these are its URN and its token. */
  readonly address: string;
  readonly type: string;
  /** The paths of its secret values. */
  readonly secrets: readonly string[];
  /** After a migration, its URN or its new address. */
  readonly target?: string;
  /** After a migration, the paths where the new code has a deployed value in place of an expression. */
  readonly pinned?: readonly string[];
}

/** What a command found, and what `--json` prints. Later releases may add fields, and keep these. It holds no value. */
export interface Report {
  readonly format: 1;
  /** Whether the checks were run, and all passed. */
  readonly verified: boolean;
  readonly checks: readonly Check[];
  /** Each of `diagnostics` as one text. */
  readonly notes: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  /** What the new code has lost of the source's, although it deploys the same. */
  readonly loss?: string;
  readonly seconds: Seconds;
  readonly source: {
    /** The project's folder, or the state file. */
    readonly path: string;
    readonly tool?: string;
    readonly version?: string;
    /** From Pulumi, this is the stack. Its `lineage` is then a hash of the checkpoint, and its `serial` is 0. */
    readonly workspace?: string;
    readonly lineage: string;
    readonly serial: number;
  };
  readonly target?: {
    readonly path: string;
    readonly tool: "pulumi" | "tofu" | "terraform";
    readonly project: string;
    readonly stack: string;
    /** Where Pulumi keeps the stack. */
    readonly backend?: string;
    /** In Pulumi Cloud, the organization or the user that has the stack. */
    readonly owner?: string;
    /** The project's other migrated stacks, if it has any. */
    readonly otherStacks?: readonly string[];
    /** The stack was to be added to a project and failed a check, so nothing of it was kept. */
    readonly isUndone?: boolean;
  };
  /** Each stack, if there are several. Those of a cdktf app are in the order to deploy them. `source` has the lineage and serial of the first. */
  readonly stacks?: readonly {
    readonly name: string;
    readonly path: string;
    readonly project: string;
    readonly stack: string;
    readonly lineage: string;
    readonly serial: number;
    /** These three are for a repository. `resources` is a count, and `reads` has the names of other stacks. */
    readonly status?: StackStatus;
    readonly resources?: number | undefined;
    readonly reads?: readonly string[];
  }[];
  readonly resources: readonly ResourceReport[];
  /** From `inspect` of a project: the address of each resource block, whether or not it has instances. */
  readonly blocks?: readonly string[];
  readonly outputs: readonly { readonly stack?: string; readonly name: string; readonly secrets: readonly string[] }[];
}
