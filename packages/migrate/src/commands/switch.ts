import { resolve } from "node:path";
import type { Manifest } from "../model/manifest.ts";
import { retireRepository, rollBackRepository } from "../pipeline/repository-switch.ts";
import { retireEstate, rollBackEstate, type SwitchOptions, type SwitchResult } from "../pipeline/switch.ts";
import { migrationsOf, readManifest, stackNameOf } from "../record/manifest.ts";
import { readWorkspaceManifest } from "../record/workspace.ts";
import { checkFinished } from "../run/out-dir.ts";
import { withRun } from "../run/run.ts";
import { repositoryRoutes } from "./repository.ts";
import { routeOf } from "./routes.ts";

function switching(
  job: typeof rollBackEstate,
  inRepository: typeof retireRepository,
  options: SwitchOptions,
): Promise<SwitchResult> {
  return withRun(options, async (run) => {
    const out = resolve(options.out);
    checkFinished(out);
    const workspace = await readWorkspaceManifest(out);
    if (workspace) return inRepository(run, repositoryRoutes, out, workspace, options);
    const manifest = await readManifest(out);
    // In a project with several stacks, `--only ROOT/STACK` chooses among them too.
    const { stack, only = [] } = options;
    const namesOthers = (each: Manifest): boolean =>
      manifest.later !== undefined &&
      only.length > 0 &&
      only.every((name) => name.includes("/") && !name.endsWith(`/${stackNameOf(each)}`));
    const all = migrationsOf(manifest, stack);
    const done: string[] = [];
    for (const each of all.every(namesOthers) ? all : all.filter((one) => !namesOthers(one))) {
      const own = only.filter(
        (name) => !manifest.later || !name.includes("/") || name.endsWith(`/${stackNameOf(each)}`),
      );
      done.push(
        ...(await job(run, routeOf(each.from, each.to), out, each, { ...options, only: own.length > 0 ? own : only }))
          .done,
      );
    }
    return { done };
  });
}

/** Makes the source of a migration forget its resources, if the checks pass. Its state is saved first. No resource is deleted. */
export const retire = (options: SwitchOptions): Promise<SwitchResult> =>
  switching(retireEstate, retireRepository, options);

/** Gives the resources back to the source, unless the target has changed one. No resource is deleted. */
export const rollback = (options: SwitchOptions): Promise<SwitchResult> =>
  switching(rollBackEstate, rollBackRepository, options);
