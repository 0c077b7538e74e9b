import { resolve } from "node:path";
import type { MigrateOptions } from "../model/options.ts";
import type { Report } from "../model/report.ts";
import { migrateEstate } from "../pipeline/migrate.ts";
import { withRun } from "../run/run.ts";
import { findSource, routeOf } from "./routes.ts";

/**
 * Moves a deployed project to another tool, and checks the result. It changes no cloud resource, and never writes to
 * the source. If it rejects, the target is as it was. A failed check does not reject: see the report's `verified`.
 */
export function migrate(options: MigrateOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const { to = "pulumi" } = options;
    const [from] = await findSource(resolve(options.dir), { ...options, to });
    return migrateEstate(run, routeOf(from, to, options), options);
  });
}
