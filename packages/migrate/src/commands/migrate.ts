import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { MigrateOptions } from "../model/options.ts";
import type { Run } from "../model/ports.ts";
import type { Report } from "../model/report.ts";
import { migrateEstate } from "../pipeline/migrate.ts";
import { isSetting } from "../run/files.ts";
import { withRun } from "../run/run.ts";
import { findSource, routeOf } from "./routes.ts";

/** A file that a flag names is looked for in the working directory, and then in the source, where the engine would. */
function withFilesFound(run: Run, options: MigrateOptions): MigrateOptions {
  const found = (file: string): string =>
    [resolve(file), resolve(options.dir, file)].find((each) => existsSync(each)) ?? resolve(file);
  const settings = options.backendConfig?.filter(isSetting) ?? [];
  run.conceal(
    settings.flatMap(
      (each) => /^\w*(?:secret_key|access_key|token|password|conn_str|credentials)=(.+)/s.exec(each)?.[1] ?? [],
    ),
  );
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
    const [from] = await findSource(resolve(options.dir), { ...options, to });
    return migrateEstate(run, routeOf(from, to, options), withFilesFound(run, options));
  });
}
