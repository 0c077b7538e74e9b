import { resolve } from "node:path";
import type { MigrateOptions, RunOptions } from "../model/options.ts";
import type { Report } from "../model/report.ts";
import { verifyRepository } from "../pipeline/repository-switch.ts";
import { verifyEstate } from "../pipeline/verify.ts";
import { migrationsOf, readManifest } from "../record/manifest.ts";
import { readWorkspaceManifest } from "../record/workspace.ts";
import { amongOthers, jointReport } from "../report/report.ts";
import { checkFinished } from "../run/out-dir.ts";
import { withRun } from "../run/run.ts";
import { repositoryRoutes } from "./repository.ts";
import { refuseUnfit, routeOf } from "./routes.ts";

export interface VerifyOptions
  extends RunOptions, Pick<MigrateOptions, "allowPendingChanges" | "stack" | "only" | "parallel"> {
  /** The folder that `migrate` wrote. */
  readonly out: string;
}

/** Runs the checks of a migration again. It writes nothing, but for `node_modules` where that is missing. */
export function verify(options: VerifyOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const out = resolve(options.out);
    checkFinished(out);
    const workspace = await readWorkspaceManifest(out);
    if (workspace) return verifyRepository(run, repositoryRoutes, out, workspace, options);
    refuseUnfit({ only: options.only, parallel: options.parallel }, [], "a project that is not a workspace");
    const manifest = await readManifest(out);
    const reports: Report[] = [];
    for (const each of migrationsOf(manifest, options.stack)) {
      const allowPendingChanges = options.allowPendingChanges || each.allowPendingChanges;
      const { report } = await verifyEstate(run, routeOf(each.from, each.to), out, { ...each, allowPendingChanges });
      reports.push(report);
    }
    return reports.length > 1 ? jointReport(run, reports) : amongOthers(reports[0]!, manifest);
  });
}
