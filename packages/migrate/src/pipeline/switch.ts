// Handing the resources from the source to the target, and back. Each step leaves at least one whole state, and is
// skipped if it has been done, so the same command finishes a job that was killed.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { changedResources, checkSourceUnmoved } from "../checks/state.ts";
import type { Manifest, StackRecord } from "../model/manifest.ts";
import type { RunOptions } from "../model/options.ts";
import type { MirroredState, Run } from "../model/ports.ts";
import { backupFolder, findBackup, saveBackup } from "../record/backups.ts";
import { stackNameOf } from "../record/manifest.ts";
import { inStack, refusal } from "../text/diagnostics.ts";
import { shellWord, some } from "../text/words.ts";
import type { Route } from "./route.ts";
import { openStack, recall, type Recalled, verifyEstate } from "./verify.ts";

export interface SwitchOptions extends RunOptions {
  /** The folder that `migrate` wrote. */
  readonly out: string;
  /** Only the projects that have this stack. */
  readonly stack?: string | undefined;
  /** Only these projects, each as `ROOT` or `ROOT/STACK`. */
  readonly only?: readonly string[] | undefined;
  /** For `retire`: the old state keeps its outputs, and each update of the new stack keeps them current. */
  readonly mirrorOutputs?: boolean | undefined;
  /** Gets the steps before any is taken, and says whether to go on. The default is to go on. */
  readonly confirm?: ((steps: readonly string[]) => Promise<boolean>) | undefined;
}

export interface SwitchResult {
  /** A sentence for each step that was taken. It is empty if all had been done before. */
  readonly done: readonly string[];
}

interface Step {
  readonly title: string;
  take(): Promise<string>;
}

/** The folders that `--only` chooses. */
function choose({ stacks }: Manifest, { only = [] }: SwitchOptions): Set<string> {
  const namesOf = ({ folder, target }: StackRecord): string[] => {
    const root = folder || target.project;
    return [root, `${root}/${target.stack.split("/").at(-1)}`];
  };
  const chosen = stacks.filter((each) => only.length === 0 || namesOf(each).some((name) => only.includes(name)));
  const stranger = only.find((name) => !chosen.some((each) => namesOf(each).includes(name)));
  if (!stranger) return new Set(chosen.map(({ folder }) => folder));
  throw refusal(
    "no-stack",
    `This migration has no stack ${stranger}.`,
    `It has: ${stacks.map((each) => namesOf(each)[1]).join(", ")}.`,
  );
}

/** Each stack's state in the source, as it is now. It refuses a Terraform state that is not the one that was migrated. */
async function readStates(route: Route, { run, dir, request }: Recalled, { stacks }: Manifest) {
  const stores = await route.openStates(run, dir, request);
  const states = [];
  for (const record of stacks) {
    const store = stores.get(record.folder)!;
    const current = await inStack(record.folder, () => store.read());
    if (
      "lineage" in current.revision &&
      "lineage" in record.revision &&
      current.revision.lineage !== record.revision.lineage
    ) {
      const advice = "Initialise the source with the backend that you migrated from, and try again.";
      throw refusal(
        "other-state",
        `The state of ${store.title} is not the one that was migrated: it has another lineage.`,
        advice,
      );
    }
    states.push({ record, store, current });
  }
  return states;
}

async function takeSteps(run: Run, steps: readonly Step[], { confirm }: SwitchOptions): Promise<SwitchResult> {
  const titles = steps.map(({ title }) => run.redact(title));
  if (steps.length > 0 && confirm && !(await confirm(titles))) throw refusal("not-confirmed", "Nothing was changed.");
  const done: string[] = [];
  for (const [index, { take }] of steps.entries()) {
    run.progress(`[${index + 1}/${steps.length}] ${titles[index]}`);
    done.push(run.redact(await take()));
  }
  return { done };
}

/** Refuses to retire a state while a stack that stays live reads it. */
function refuseReaders(manifest: Manifest, readers: readonly string[], staying: readonly StackRecord[]): void {
  const isIn = (records: readonly StackRecord[], name: string): boolean =>
    records.some(({ folder }) => folder === name);
  for (const reader of readers) {
    const summary = `The stack ${reader} still reads a state that would be retired.`;
    if (isIn(staying, reader)) throw refusal("has-reader", summary, `Add --only ${reader}.`);
    if (!isIn(manifest.stacks, reader))
      throw refusal("has-reader", summary, "It has not moved. Roll back, and migrate the two together.");
  }
}

/**
 * Runs the checks, and then saves and empties each state of the source. Readers go before the roots that they read.
 * `isStopped` says that the checks have passed and can no longer run, so the source need only be unchanged.
 */
export async function retireEstate(
  run: Run,
  route: Route,
  out: string,
  manifest: Manifest,
  options: SwitchOptions,
  isStopped = false,
): Promise<SwitchResult> {
  const { mirrorOutputs = false } = options;
  if (mirrorOutputs && !["terraform", "terragrunt"].includes(route.from))
    throw refusal("unfit-flag", "--mirror-outputs is for a migration from Terraform or Terragrunt.", "Leave it out.");
  const chosen = choose(manifest, options);
  const states = await readStates(route, await recall(run, route, out, manifest), manifest);
  const mirror = ({ folder, target }: StackRecord, state?: MirroredState): Promise<void> =>
    route.target.mirror!(run, join(out, folder), target, state);
  const ending = states
    .filter(({ record, current }) => chosen.has(record.folder) && current.isMirrored && !mirrorOutputs)
    .map(({ record, store, current }) => ({
      title: `Stop mirroring outputs to ${store.title}, and make it forget them`,
      async take() {
        await mirror(record);
        await store.retire(current, current.backup!);
        return `The state of ${store.title} has no outputs any more.`;
      },
    }));
  const live = states.filter(({ current }) => !current.backup);
  const due = live.filter(({ record }) => chosen.has(record.folder));
  if (due.length === 0) return takeSteps(run, ending, options);

  const checked = isStopped
    ? undefined
    : await verifyEstate(run, route, out, { ...manifest, stacks: live.map(({ record }) => record) });
  const problems =
    checked?.report.checks.flatMap(({ name, problems }) => problems.map((each) => `  ${name}: ${each}`)) ?? [];
  for (const { record, current } of due)
    problems.push(...(problems.length > 0 ? [] : checkSourceUnmoved(record.revision, current.revision).problems));
  if (problems.length > 0)
    throw refusal("not-verified", ["The source was not retired, because a check failed:", ...problems].join("\n"));
  const roots = checked?.roots ?? [];
  const staying = live.flatMap(({ record }) => (chosen.has(record.folder) ? [] : record));
  refuseReaders(
    manifest,
    roots.flatMap(({ folder, readers = [] }) => (chosen.has(folder) ? readers : [])),
    staying,
  );

  const steps = due.reverse().map(({ record, store, current }) => ({
    title: `Save the state of ${store.title}, and make it forget its resources${mirrorOutputs ? ". Each update of the new stack will keep its outputs current" : " and outputs"}`,
    async take() {
      const backup = await saveBackup(run.env, current.text);
      if (mirrorOutputs) await mirror(record, { ...store.access!, encryption: roots[0]?.encryption, backup });
      await store.retire(current, backup, mirrorOutputs);
      return `Retired ${store.title}. Its state is saved in ${join(backupFolder(run.env), backup)}, with its secrets in clear.`;
    },
  }));
  return takeSteps(run, [...ending, ...steps], options);
}

/** Restores each state of the source that was retired, and only then makes the target forget its resources. */
export async function rollBackEstate(
  run: Run,
  route: Route,
  out: string,
  manifest: Manifest,
  options: SwitchOptions,
): Promise<SwitchResult> {
  const chosen = choose(manifest, options);
  const forgetters = new Map<string, () => Promise<void>>();
  for (const { folder, target } of manifest.stacks) {
    const forget = await inStack(folder, () => route.target.forgetting(run, join(out, folder), target));
    if (forget && chosen.has(folder)) forgetters.set(folder, forget);
  }
  const recalled = await recall(run, route, out, manifest);
  const states = await readStates(route, recalled, manifest);
  const backups = new Map<string, string>();
  for (const { record, current } of states)
    if (current.backup) backups.set(record.folder, await findBackup(run.env, current.backup));

  // A source that has moved on without being retired is whole, and cannot tell what the target has changed.
  const comparable = states.filter(
    ({ record, current }) =>
      forgetters.has(record.folder) && (current.backup || isDeepStrictEqual(record.revision, current.revision)),
  );
  if (comparable.length > 0) {
    run.progress("Comparing the target's state with the source's");
    const recorded = new Map(
      Array.from(recalled.request.recorded, ([folder, root]) => [folder, { ...root, state: backups.get(folder) }]),
    );
    const { roots } = await route.read(recalled.run, recalled.dir, { ...recalled.request, recorded, verify: false });
    for (const root of roots.filter(({ folder }) => comparable.some(({ record }) => record.folder === folder))) {
      const { expected, state } = await (await openStack(run, route, out, manifest, root)).observe({ stateOnly: true });
      const changed = changedResources(expected, state);
      if (changed.length === 0) continue;
      const advice = `Migrate it back instead: \`iac-interop migrate ${shellWord(join(out, root.folder))} --to ${route.to === "pulumi" ? "terraform" : "pulumi"} --out DIR\`.`;
      throw refusal(
        "target-changed",
        `The target has changed ${some(changed)} since the migration, so the source's state is out of date.`,
        advice,
      );
    }
  }

  const restoring = states.flatMap(({ record: { folder }, store, current }) => {
    const take = async (): Promise<string> => {
      await store.restore(current, await readFile(backups.get(folder)!, "utf8"));
      return `Restored ${store.title}.`;
    };
    return chosen.has(folder) && backups.has(folder)
      ? { title: `Restore the state of ${store.title} from ${backups.get(folder)}`, take }
      : [];
  });
  const forgetting = [...forgetters].reverse().map(([folder, forget]) => ({
    title: `Make the stack ${stackNameOf(manifest)} of the project in ${join(out, folder)} forget its resources`,
    take: () =>
      forget().then(
        () => `The stack ${stackNameOf(manifest)} of the project in ${join(out, folder)} has forgotten its resources.`,
      ),
  }));
  return takeSteps(run, [...restoring, ...forgetting], options);
}
