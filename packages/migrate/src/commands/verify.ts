import { resolve } from "node:path";
import type { MigrateOptions, RunOptions } from "../model/options.ts";
import type { Report } from "../model/report.ts";
import { verifyEstate } from "../pipeline/verify.ts";
import { readManifest } from "../record/manifest.ts";
import { checkFinished } from "../run/out-dir.ts";
import { withRun } from "../run/run.ts";
import { routeOf } from "./routes.ts";

export interface VerifyOptions extends RunOptions, Pick<MigrateOptions, "allowPendingChanges"> {
  /** The folder that `migrate` wrote. */
  readonly out: string;
}

/** Runs the checks of a migration again. It writes nothing, but for `node_modules` where that is missing. */
export function verify(options: VerifyOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const out = resolve(options.out);
    checkFinished(out);
    const manifest = await readManifest(out);
    const allowPendingChanges = options.allowPendingChanges || manifest.allowPendingChanges;
    return (await verifyEstate(run, routeOf(manifest.from, manifest.to), out, { ...manifest, allowPendingChanges }))
      .report;
  });
}
