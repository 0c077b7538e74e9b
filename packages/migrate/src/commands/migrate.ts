import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { MigrateOptions } from "../model/options.ts";
import type { Run } from "../model/ports.ts";
import type { Report } from "../model/report.ts";
import { migrateEstate } from "../pipeline/migrate.ts";
import { migrateRepository } from "../pipeline/repository.ts";
import { readWorkspaceManifest } from "../record/workspace.ts";
import { isSetting } from "../run/files.ts";
import { withRun } from "../run/run.ts";
import { concealSettings } from "../secrets/known.ts";
import { openRepository, repositoryRoutes, wantsRepository } from "./repository.ts";
import { findSource, refuseUnfit, REPOSITORY_OPTIONS, routeOf } from "./routes.ts";

/** A file that a flag names is looked for in the working directory, and then in the source, where the engine would. */
function withFilesFound(run: Run, options: MigrateOptions): MigrateOptions {
  const found = (file: string): string =>
    [resolve(file), resolve(options.dir, file)].find((each) => existsSync(each)) ?? resolve(file);
  concealSettings(run, options.backendConfig ?? []);
  return {
    ...options,
    flags: options.flags?.map((flag) => ("varFile" in flag ? { varFile: found(flag.varFile) } : flag)),
    backendConfig: options.backendConfig?.map((each) => (isSetting(each) ? each : found(each))),
  };
}

/**
 * Moves a deployed project to another tool, and checks the result. It changes no cloud resource, and never writes to
 * the source. If it rejects, the target is as it was. A failed check does not reject: see the report's `verified`.
 */
export function migrate(options: MigrateOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const { to = "pulumi" } = options;
    if (wantsRepository(options.dir, options)) {
      if (to !== "pulumi") routeOf("terraform", to);
      refuseUnfit(options, REPOSITORY_OPTIONS, "a migration of a repository");
      const repository = await openRepository(
        run,
        options.dir,
        options.estate,
        await readWorkspaceManifest(resolve(options.out)),
      );
      return migrateRepository(run, repositoryRoutes, repository, options);
    }
    const [from] = await findSource(resolve(options.dir), { ...options, to });
    return migrateEstate(run, routeOf(from, to, options), withFilesFound(run, options));
  });
}
