import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { MigrateOptions, RunOptions } from "../model/options.ts";
import type { Report } from "../model/report.ts";
import { makeReport } from "../report/report.ts";
import { withRun } from "../run/run.ts";
import { assess } from "../targets/pulumi/translate.ts";
import { refusal } from "../text/diagnostics.ts";
import { inspectRepository, wantsRepository } from "./repository.ts";
import { findSource, refuseUnfit } from "./routes.ts";

export interface InspectOptions
  extends
    RunOptions,
    Pick<
      MigrateOptions,
      "stack" | "backend" | "providers" | "mappings" | "providerSources" | "estate" | "only" | "parallel"
    > {
  /** A state file, a Pulumi checkpoint, a project's folder, or a repository. */
  readonly path: string;
}

/** Lists what is deployed and which of its values are secret. For a project, it also lists what would stop a migration. */
export function inspect(options: InspectOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const path = resolve(options.path);
    if (!existsSync(path))
      throw refusal(
        "no-source",
        `${path} does not exist.`,
        "Name a state file, or the folder of a Terraform or Pulumi project.",
      );
    if (wantsRepository(path, options)) return inspectRepository(run, path, options);
    const [, source] = await findSource(path, options);
    const fitting = source.read.configuration ? [...source.options, "providers" as const] : source.options;
    refuseUnfit(options, fitting, `an inspection of ${source.title}`);
    const inspection = await source.inspect(run, path, options, (project) => assess(project, options.providers));
    return makeReport(run, { ...inspection, checks: [] });
  });
}
