import { dirname, resolve } from "node:path";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { verifyApp } from "../sources/cdktf/verify-app.ts";
import { readAnyManifest, sourceDirOf } from "../record/manifest.ts";
import { verifyStack } from "../sources/pulumi/verify-stack.ts";
import { borrowedNames, recallVariables } from "../record/variables.ts";
import type { Report } from "../report/report.ts";
import { withRun, type RunOptions } from "../run/run.ts";
import { readSource } from "../engines/terraform/read.ts";
import { checkFinished } from "../run/out-dir.ts";
import { recheck, reportOf } from "../targets/pulumi/evidence.ts";
import { recallPlugins } from "../targets/pulumi/providers/choose.ts";

export interface VerifyOptions extends RunOptions {
  /** The folder that `migrate` wrote. */
  readonly out: string;
}

/** Runs the checks of a migration again. It writes nothing, but for `node_modules` where that is missing. */
export function verify(options: VerifyOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const out = resolve(options.out);
    checkFinished(out);
    const manifest = await readAnyManifest(out);
    if ("stacks" in manifest) return verifyApp(run, out, manifest);
    if ("addresses" in manifest) return verifyStack(run, out, manifest);
    if (manifest.source.cdktfStack !== undefined) {
      throw new Error(`${out} is one stack of an app, whose stacks are verified together. Name ${dirname(out)}.`);
    }
    const { stack } = manifest.target;
    const { tool, workspace, stateFile, varFiles, variables } = manifest.source;
    const borrowed = borrowedNames(variables, run.env);
    const dir = sourceDirOf(out, manifest);
    const cli = await run.engine(openPulumi({ cwd: out, env: run.env, signal: run.signal }));

    run.progress(`Reading ${dir}`);
    const source = await readSource({ ...run, env: { IAC_INTEROP_ENGINE: tool, ...run.env } }, dir, {
      workspace,
      state: stateFile && resolve(dir, stateFile),
      flags: varFiles.map((file) => ({ varFile: resolve(dir, file) })),
      recorded: await run.engine(recallVariables(variables, borrowed, cli, stack)),
    });
    const migration = { out, manifest, source, plugins: await recallPlugins(out, manifest) };
    return reportOf(run, migration, await recheck(run, migration, cli, borrowed));
  });
}
