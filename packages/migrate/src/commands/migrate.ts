import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { configAddress } from "@iac-interop/core-resources/internal";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { isCdktf } from "../sources/cdktf/detect.ts";
import { migrateApp } from "../sources/cdktf/migrate-app.ts";
import type { Verdict } from "../checks/all.ts";
import type { MigrateOptions } from "../model/options.ts";
import { isPulumi } from "../sources/pulumi/detect.ts";
import { migrateStack } from "../sources/pulumi/migrate-stack.ts";
import { markdownOf, REPORT_FILE } from "../report/markdown.ts";
import type { Report } from "../report/report.ts";
import { count } from "../text/words.ts";
import { attempt, withRun, type Run } from "../run/run.ts";
import { readSource } from "../engines/terraform/read.ts";
import { managedInstances } from "../model/project.ts";
import { checkOut, claimOut } from "../run/out-dir.ts";
import { chooseBackend, LOCAL_STATE, type Backend } from "../engines/pulumi/backend.ts";
import { deliver } from "../targets/pulumi/deliver.ts";
import { reportOf, type Migration } from "../targets/pulumi/evidence.ts";
import { nameStack } from "../targets/pulumi/names.ts";
import { checkProviderFlags, choosePlugins } from "../targets/pulumi/providers/choose.ts";
import { translate } from "../targets/pulumi/translate.ts";

async function finish(run: Run, migration: Migration, verdict: Verdict, backend: Backend): Promise<Report> {
  const { out, manifest, source } = migration;
  const report = reportOf(run, migration, verdict);
  const roots = managedInstances(source.snapshot).map(({ address }) =>
    address.module[0] ? `module.${address.module[0].name}` : configAddress(address),
  );
  const particulars = {
    sourceDir: manifest.source.dir,
    localState: backend.inProject ? LOCAL_STATE : undefined,
    rootAddresses: [...new Set(roots)],
  };
  await writeFile(join(out, REPORT_FILE), markdownOf(report, particulars));
  run.signal.throwIfAborted();
  return report;
}

/**
 * Moves a deployed project or cdktf app to another tool, and checks the result. It changes no cloud resource and
 * never writes to the source. If it rejects, the target is as it was. A failed check does not reject: see `verified`.
 */
export function migrate(options: MigrateOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const [dir, out] = [resolve(options.dir), resolve(options.out)];
    const from =
      options.from ??
      (isCdktf(dir)
        ? "cdktf"
        : (await isPulumi(dir, options.to === "terraform", options.state))
          ? "pulumi"
          : "terraform");
    if (from === "pulumi") return migrateStack(run, options);
    if (options.providerSources?.length) throw new Error("--provider-source is for a Pulumi stack. Leave it out.");
    if (from === "cdktf") return migrateApp(run, options);
    const unfit = [
      options.to === "terraform" && "--to terraform",
      options.only?.length && "--only",
      options.allowPlaintextState && "--allow-plaintext-state",
    ].find(Boolean);
    if (unfit)
      throw new Error(
        `${unfit} is not supported yet for a Terraform project. It is for a cdktf app or a Pulumi stack.`,
      );
    checkProviderFlags(options);
    const named = nameStack(dir, options.stack ?? "dev");
    const backend = await chooseBackend(options.backend, run.env);
    await checkOut(out, dir);

    run.progress(`[1/5] Reading ${options.dir}`);
    const pulumi = run.engine(openPulumi({ cwd: process.cwd(), env: run.env, signal: run.signal }));
    const source = await readSource(run, dir, options);
    const chosen = await choosePlugins(run, await pulumi, source, options);
    const stack = { ...named, plugins: chosen.plugins };
    // The source's dry run is the slowest step that needs nothing else, so it runs beside all the others.
    const plan = options.verify === false ? undefined : attempt(run, source.plan());

    run.progress(
      `[2/5] Translating ${count(managedInstances(source.snapshot).length, "resource")} of the workspace "${source.workspace}"`,
    );
    const translation = await translate(source, stack, chosen.notes);

    run.progress(`[3/5] Writing the program to ${options.out}, and installing its dependencies`);
    await claimOut(run, out);
    const { migration, verdict } = await deliver(run, { ...translation, options, source, stack, backend, plan });
    return finish(run, migration, verdict, backend);
  });
}
