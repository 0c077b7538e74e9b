// `verify`, `retire` and `rollback` for the stacks of a repository. Each stack takes the steps of a single migration.
import { join } from "node:path";
import type { WorkspaceManifest, WorkspaceStack } from "../model/manifest.ts";
import type { MigrateOptions } from "../model/options.ts";
import type { Run } from "../model/ports.ts";
import type { Report } from "../model/report.ts";
import { chooseStacks, type MovedStack, movedStacks, repositoryOf } from "../record/workspace.ts";
import { workspaceReport } from "../report/repository.ts";
import { sideBySide } from "../run/side-by-side.ts";
import { diagnosticsOf, inStack, messageOf, obstacle, refusal, Refusal } from "../text/diagnostics.ts";
import { some } from "../text/words.ts";
import { openWorkspace, outcomeOf, parallelism, recordWorkspace, type Routes } from "./repository.ts";
import type { Route } from "./route.ts";
import { retireEstate, rollBackEstate, type SwitchOptions, type SwitchResult } from "./switch.ts";
import { verifyEstate } from "./verify.ts";

const rootOf = ({ name }: WorkspaceStack): string => name.split("/")[0]!;
const projectOf = (out: string, stack: WorkspaceStack): string => join(out, rootOf(stack));

function routeOfStack(routes: Routes, out: string, manifest: WorkspaceManifest, { migration }: MovedStack): Route {
  const [route, repository] = [routes(migration.from), repositoryOf(out, manifest)];
  return {
    ...route,
    read: (run, dir, request) => route.read(run, dir, { ...request, repository }),
    openStates: (run, dir, request) => route.openStates(run, dir, { ...request, repository }),
  };
}

export async function verifyRepository(
  run: Run,
  routes: Routes,
  out: string,
  manifest: WorkspaceManifest,
  options: Pick<MigrateOptions, "only" | "stack" | "parallel" | "allowPendingChanges">,
): Promise<Report> {
  const chosen = chooseStacks(movedStacks(manifest), options.only, options.stack);
  const workspace = await openWorkspace(run, routes, out, manifest);
  await workspace.prepare(run, [...new Set(chosen.filter(({ retired }) => !retired).map(rootOf))]);
  const outcomes = await sideBySide(chosen, parallelism(options), (stack) =>
    outcomeOf(run, stack.name, async (inner) => {
      const { name, migration, retired } = stack;
      if (retired) return { name, status: "retired" };
      const allowPendingChanges = options.allowPendingChanges || migration.allowPendingChanges;
      const route = routeOfStack(routes, out, manifest, stack);
      const { report } = await verifyEstate(inner, route, projectOf(out, stack), { ...migration, allowPendingChanges });
      return { name, status: report.verified ? "verified" : "not verified", report };
    }),
  );
  return workspaceReport(run, out, manifest, outcomes, []);
}

const reads = (reader: WorkspaceStack, { name, place }: WorkspaceStack): boolean =>
  reader.producers.includes(name) || (place !== undefined && Object.values(reader.reads ?? {}).includes(place));

/** Asks once for all the stacks, and then takes each in turn. */
async function inTurn(
  run: Run,
  steps: readonly (readonly [stack: MovedStack, title: string])[],
  { confirm }: SwitchOptions,
  take: (run: Run, stack: MovedStack) => Promise<SwitchResult>,
): Promise<SwitchResult> {
  if (steps.length > 0 && confirm && !(await confirm(steps.map(([, title]) => title))))
    throw refusal("not-confirmed", "Nothing was changed.");
  const done: string[] = [];
  for (const [stack] of steps) {
    const result = await run
      .nested(stack.name, (inner) => inStack(stack.name, () => take(inner, stack)))
      .catch((error: unknown) => {
        throw new Refusal(diagnosticsOf(error), [...done, messageOf(error)].join("\n"));
      });
    done.push(...result.done.map((line) => `${stack.name}: ${line}`));
  }
  return { done };
}

/** Retires readers before the stacks that they read, since a reader's checks need its producers' outputs. */
export async function retireRepository(
  run: Run,
  routes: Routes,
  out: string,
  manifest: WorkspaceManifest,
  options: SwitchOptions,
): Promise<SwitchResult> {
  const { mirrorOutputs } = options;
  const chosen = chooseStacks(movedStacks(manifest), options.only, options.stack).reverse();
  const due = chosen.filter(({ retired }) => !retired || (retired === "mirrored" && !mirrorOutputs));
  const obstacles = due.flatMap((stack) => {
    const left = manifest.stacks.filter((other) => !other.migration && reads(other, stack)).map(({ name }) => name);
    const summary = `${stack.name} is read by ${some(left)}, which ${left.length > 1 ? "have" : "has"} not moved.`;
    return left.length > 0 && !mirrorOutputs
      ? obstacle("has-reader", summary, "Move that first, or give --mirror-outputs.")
      : [];
  });
  if (obstacles.length > 0) throw new Refusal(obstacles);
  const workspace = await openWorkspace(run, routes, out, manifest);
  const what = mirrorOutputs
    ? "its resources, and have each `pulumi up` keep its outputs current"
    : "its resources and outputs";
  const steps = due.map(
    (stack) =>
      [
        stack,
        `Check ${stack.name}, save its state (${stack.place ?? "in its backend"}), and make that forget ${what}`,
      ] as const,
  );
  return inTurn(run, steps, options, async (inner, stack) => {
    await recordWorkspace(out, manifest, workspace);
    // Its source can no longer plan or apply, so it stays as it was when its checks passed.
    const isStopped =
      stack.verified && manifest.stacks.some((other) => other.retired === "emptied" && reads(stack, other));
    const route = routeOfStack(routes, out, manifest, stack);
    const result = await retireEstate(
      inner,
      route,
      projectOf(out, stack),
      stack.migration,
      { out, mirrorOutputs },
      isStopped,
    );
    Object.assign(stack, { retired: mirrorOutputs ? "mirrored" : "emptied" });
    await recordWorkspace(out, manifest, workspace);
    return result;
  });
}

/** Rolls producers back before their readers. A moved reader then reads the restored state again. */
export async function rollBackRepository(
  run: Run,
  routes: Routes,
  out: string,
  manifest: WorkspaceManifest,
  options: SwitchOptions,
): Promise<SwitchResult> {
  const chosen = chooseStacks(manifest.stacks, options.only, options.stack);
  const due = movedStacks(manifest).filter((stack) => chosen.includes(stack));
  for (const stack of due) {
    const gone = manifest.stacks.find(
      (other) => other.retired === "emptied" && !chosen.includes(other) && reads(stack, other),
    );
    if (gone)
      throw refusal(
        "producer-retired",
        `${stack.name} reads ${gone.name}, whose state is retired.`,
        `Add --only ${gone.name}.`,
      );
  }
  const workspace = await openWorkspace(run, routes, out, manifest);
  const steps = due.map(
    (stack) =>
      [stack, `Give the resources of ${stack.name} back to its source, and make its Pulumi stack forget them`] as const,
  );
  return inTurn(run, steps, options, async (inner, stack) => {
    const { migration } = stack;
    const result = await rollBackEstate(
      inner,
      routeOfStack(routes, out, manifest, stack),
      projectOf(out, stack),
      migration,
      { out },
    );
    await workspace.removeConfig(migration.stacks[0]!.target);
    Object.assign(stack, { migration: undefined, verified: undefined, retired: undefined, resources: undefined });
    await recordWorkspace(out, manifest, workspace);
    return result;
  });
}
