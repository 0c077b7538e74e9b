import type { Snapshot } from "@iac-interop/core-resources";
import { formatAddress, type Instance } from "@iac-interop/core-resources/internal";
import type { Value } from "@iac-interop/core-values";
import { child, formatPath, secretSteps } from "@iac-interop/core-values/internal";
import type { Check } from "../checks/check.ts";
import type { Run, Seconds } from "../run/run.ts";
import { managedInstances } from "../model/project.ts";

export interface ResourceReport {
  /** In a cdktf app, the stack that it is in. */
  readonly stack?: string;
  /** From Pulumi, these are its URN and its token. */
  readonly address: string;
  readonly type: string;
  /** The paths of its secret values. */
  readonly secrets: readonly string[];
  /** After a migration, its URN or its new address. */
  readonly target?: string;
  /** After a migration, the paths where the program has a deployed value in place of an expression. */
  readonly pinned?: readonly string[];
}

/** What a command found, and what `--json` prints. Later releases may add fields, and keep these. It holds no value. */
export interface Report {
  readonly format: 1;
  /** Whether the checks were run, and all passed. */
  readonly verified: boolean;
  readonly checks: readonly Check[];
  readonly notes: readonly string[];
  readonly seconds: Seconds;
  readonly source: {
    /** The project's folder, or the state file. */
    readonly path: string;
    readonly tool?: string;
    readonly version?: string;
    /** From Pulumi, the stack. Its `lineage` is then a hash of the checkpoint, and its `serial` is 0. */
    readonly workspace?: string;
    readonly lineage: string;
    readonly serial: number;
  };
  readonly target?: {
    readonly path: string;
    readonly tool: "pulumi" | "tofu" | "terraform";
    readonly project: string;
    readonly stack: string;
  };
  /** For a cdktf app, each stack in the order to deploy them. `source` has the lineage and serial of the first. */
  readonly stacks?: readonly {
    readonly name: string;
    readonly path: string;
    readonly lineage: string;
    readonly serial: number;
  }[];
  readonly resources: readonly ResourceReport[];
  /** From `inspect` of a project: the address of each resource block, whether or not it has instances. */
  readonly blocks?: readonly string[];
  readonly outputs: readonly { readonly stack?: string; readonly name: string; readonly secrets: readonly string[] }[];
}

/** A schema marks an attribute that is not set too, and there is nothing in that to keep. */
function secretsIn(value: Value): string[] {
  return secretSteps(value)
    .filter((path) => !path.reduce((parent, step) => child(parent, step)!, value).isNull)
    .map(formatPath);
}

export interface Findings extends Pick<Report, "checks" | "notes" | "target" | "blocks"> {
  readonly snapshot: Snapshot;
  readonly source: Omit<Report["source"], "lineage" | "serial">;
  readonly targetOf?: (instance: Instance) => string;
}

export function makeReport(run: Run, { snapshot, checks, notes, source, target, targetOf, blocks }: Findings): Report {
  return {
    format: 1,
    verified: checks.length > 0 && checks.every(({ ok }) => ok),
    checks: checks.map((check) => ({ ...check, problems: check.problems.map(run.redact) })),
    notes: [...new Set(notes)].map(run.redact),
    seconds: run.seconds(),
    source: { ...source, lineage: snapshot.lineage, serial: snapshot.serial },
    ...(target && { target }),
    resources: managedInstances(snapshot)
      .filter(({ deposed }) => !deposed)
      .map((instance) => ({
        address: formatAddress(instance.address),
        type: instance.address.type,
        secrets: secretsIn(instance.value),
        // From Terraform, every expression is compiled or refused, so nothing is pinned.
        ...(targetOf && { target: targetOf(instance), pinned: [] }),
      })),
    ...(blocks && { blocks }),
    outputs: Array.from(snapshot.outputs, ([name, value]) => ({ name, secrets: secretsIn(value) })),
  };
}
