import { hasSecret, type Value } from "@iac-interop/core-values";
import { child } from "@iac-interop/core-values/internal";
import type { PlannedChange } from "@iac-interop/tf-bridge/internal";
import { differences, isReal, pathList } from "../model/compare.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Deployment } from "../model/estate.ts";
import type { DryRun, SourcePlan, TargetChange } from "../model/observation.ts";
import { note } from "../text/diagnostics.ts";
import { some } from "../text/words.ts";
import type { Findings } from "./check.ts";

// A source often has a diff of its own. The two checks here share the question of whether the target's is the same.

/** Why two changes to one resource are not the same, if they are not. */
function mismatch(source: PlannedChange, target: TargetChange | undefined): string | undefined {
  if (!target) return "the target would not";
  if (target.action !== source.action) return `the target would ${target.action} it`;
  if (source.action === "delete") return undefined;
  if (!target.planned) return "the target does not say with which values";
  const paths = differences(source.after, target.planned, { untyped: true, planned: true });
  return paths.length > 0 ? `the target would give it another ${some(pathList(paths))}` : undefined;
}

/** Whether a change gives a secret a new value that is already known, as a wrong secret variable would. */
function changesSecret({ before, after }: PlannedChange): boolean {
  return differences(before, after, { untyped: true, planned: true }).some((path) => {
    const node = path.reduce<Value | undefined>((parent, step) => parent && child(parent, step), after);
    return node !== undefined && hasSecret(node);
  });
}

export interface Allowances {
  /** The variables whose values the source's dry run took from the target. */
  readonly borrowed: readonly string[];
  readonly allowPendingChanges: boolean;
}

/** Whether a taint or an impure function, in a resource or in one that it depends on, explains its replacement. */
function isRestless({ declared, edges, restless }: Deployment, address: string): boolean {
  const block = declared.get(address)?.block ?? address;
  return [block, ...(edges.get(block) ?? [])].some((each) => restless.has(each));
}

export function checkSourceClean(
  source: Deployment,
  plan: SourcePlan | Error,
  dryRun: DryRun | Error,
  { borrowed, allowPendingChanges }: Allowances,
): Findings {
  if (plan instanceof Error) return { problems: [plan.message] };
  const targets = new Map(dryRun instanceof Error ? [] : dryRun.changes.map((change) => [change.name, change]));
  const problems = (plan.undeployed ?? []).map(
    (change) => `The program has an edit that is not deployed, and would ${change}. Deploy it, and migrate again.`,
  );
  const shared: string[] = [];
  for (const change of plan.resources) {
    const { address, action, movedFrom, importing } = change;
    const pending = movedFrom ? "moved" : importing ? "import" : action === "forget" ? "removed" : undefined;
    if (pending)
      problems.push(
        `${address} has a \`${pending}\` block that has not been applied. Apply the source, and migrate again.`,
      );
    else if (isReal(change)) {
      const reason = dryRun instanceof Error ? "the target's dry run failed" : mismatch(change, targets.get(address));
      if (reason) problems.push(`The source would ${action} ${address}, and ${reason}.`);
      // The two sides agree on such a change if both were given the same wrong input.
      else if (!allowPendingChanges && (action === "delete" || (action === "replace" && !isRestless(source, address))))
        problems.push(
          `Both sides would ${action} ${address}. Check that the source was read with its usual variables. If the change is meant, apply it first, or give --allow-pending-changes.`,
        );
      else shared.push(`${action} ${address}`);
    }
  }
  // A wrong value in the target's config would change both sides alike.
  // The change that such a value makes is marked as secret only if the variable is.
  const hasPlain = borrowed.some((name) => !source.givenVariables.get(name)?.secret);
  const mayFollow = (change: PlannedChange): boolean =>
    hasPlain
      ? isReal(change) && change.action !== "create" && !isRestless(source, change.address) && shared.length > 0
      : changesSecret(change);
  const doubtful = borrowed.length > 0 ? [...plan.resources, ...(hasPlain ? [] : plan.outputs)].filter(mayFollow) : [];
  if (doubtful.length > 0) {
    const names = some(borrowed.map((name) => `TF_VAR_${name}`));
    problems.push(
      `With the stack's secret config, the source would change ${some(doubtful.map(({ address }) => address))}. Set ${names} to the source's own values, and verify again.`,
    );
  }
  const outputs = plan.outputs.filter(isReal).map(({ address }) => address);
  const notes: Diagnostic[] = [];
  const same = `The source has changes of its own that are not applied, and the target plans the same: ${some(shared, 20)}.`;
  if (shared.length > 0) notes.push(note("pending-changes", same));
  if (outputs.length > 0)
    notes.push(note("pending-outputs", `The source's next apply would change these outputs: ${some(outputs, 20)}.`));
  return { problems, notes };
}

export function checkNoChanges(plan: SourcePlan | Error, dryRun: DryRun | Error): Findings {
  if (dryRun instanceof Error) return { problems: [dryRun.message] };
  const own = new Map(plan instanceof Error ? [] : plan.resources.map((change) => [change.address, change]));
  const problems = dryRun.changes.flatMap((change) => {
    const { name, action, reasons, serves = [] } = change;
    const source = own.get(name);
    if (source && !mismatch(source, change)) return [];
    // A module or a provider goes with the last of its resources.
    if (action === "delete" && serves.length > 0 && serves.every((address) => own.get(address)?.action === "delete"))
      return [];
    return [
      `The target would ${action} ${name}${reasons.length > 0 ? ` (${some(reasons)})` : ""}, and the source would not${source ? " in the same way" : ""}.`,
    ];
  });
  const caveat = problems.length > 0 && !(plan instanceof Error) && plan.caveat;
  return { problems: caveat ? [...problems, caveat] : problems };
}
