import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { stringifyJson } from "@iac-interop/core-values/internal";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import { readManifest, sourceDirOf, type AppManifest } from "../../record/manifest.ts";
import { borrowedNames, recallVariables } from "../../record/variables.ts";
import type { Report } from "../../report/report.ts";
import type { Run } from "../../run/run.ts";
import { recheck } from "../../targets/pulumi/evidence.ts";
import { nameStack } from "../../targets/pulumi/names.ts";
import { recallPlugins } from "../../targets/pulumi/providers/choose.ts";
import { SECRETS_FILE, terraformFiles } from "../../targets/terraform/project.ts";
import { readJsonFile } from "../../engines/terraform/json-file.ts";
import { appReport, type Outcome } from "./outcome.ts";
import { forStack, readApp, type AppStack } from "./read-app.ts";
import { pulumiSource, urnIn } from "./to-pulumi.ts";
import { addressIn, checkTerraform } from "./to-terraform.ts";

type Entry = AppManifest["stacks"][number];

/** A project that was written: the values that its source was read with, and how to check it. */
interface Opened {
  readonly recorded: ReadonlyMap<string, string>;
  readonly reference: string;
  check(stack: AppStack): Promise<Outcome>;
}

async function openPulumiProject(run: Run, out: string, { variables }: Entry): Promise<Opened> {
  const manifest = await readManifest(out);
  const { project, stack: reference } = manifest.target;
  const cli = await run.engine(openPulumi({ cwd: out, env: run.env, signal: run.signal }));
  const borrowed = borrowedNames(variables, run.env);
  return {
    reference,
    recorded: await run.engine(recallVariables(variables, borrowed, cli, reference)),
    async check(stack) {
      const plugins = await recallPlugins(out, manifest);
      const verdict = await recheck(run, { out, manifest, plugins, source: await pulumiSource(stack) }, cli, borrowed);
      return { stack, out, verdict, targetOf: urnIn(stack, { ...nameStack(project, reference), project, plugins }) };
    },
  };
}

async function openTerraformProject(run: Run, out: string, entry: Entry, plaintext: boolean): Promise<Opened> {
  const file = join(out, SECRETS_FILE);
  const secrets = existsSync(file) ? await readJsonFile(file, file, "Correct it, and try again.") : undefined;
  const borrowed = borrowedNames(entry.variables, run.env).filter((name) => secrets?.has(name));
  const recorded = new Map([
    ...Object.entries(entry.variables).flatMap(([name, value]) =>
      "json" in value ? [[name, value.json] as const] : [],
    ),
    ...borrowed.map((name) => [name, stringifyJson(secrets!.get(name)!)] as const),
  ]);
  return {
    reference: "default",
    recorded,
    async check(stack) {
      run.progress(`Verifying ${stack.name}: a dry run of the source, and one of the target`);
      const checking = { out, stack, files: terraformFiles(stack), migratedVersion: entry, plaintext, borrowed };
      return { stack, out, verdict: await checkTerraform(run, checking), targetOf: addressIn(stack) };
    },
  };
}

/** Runs the checks of every stack again, against the app as it now synthesizes. */
export async function verifyApp(run: Run, out: string, manifest: AppManifest): Promise<Report> {
  const dir = sourceDirOf(out, manifest);
  const opened = new Map<string, Opened>();
  for (const entry of manifest.stacks) {
    const folder = join(out, entry.name);
    if (!existsSync(folder))
      throw new Error(`The project of the stack ${entry.name} is missing from ${out}. Restore it.`);
    const opening =
      manifest.to === "pulumi"
        ? openPulumiProject(run, folder, entry)
        : openTerraformProject(run, folder, entry, manifest.plaintext);
    opened.set(entry.name, await opening);
  }
  const [first] = manifest.stacks;
  if (!first) throw new Error(`The manifest in ${out} is damaged: it lists no stack. Restore it from version control.`);

  run.progress(`Synthesizing and reading ${dir}`);
  const stacks = await readApp({ ...run, env: { IAC_INTEROP_ENGINE: first.tool, ...run.env } }, dir, {
    only: [...opened.keys()],
    workspace: manifest.source.workspace,
    flags: manifest.source.varFiles.map((file) => ({ varFile: resolve(dir, file) })),
    recall: (name) => ({ recorded: opened.get(name)!.recorded }),
  });
  const outcomes: Outcome[] = [];
  for (const stack of stacks) outcomes.push(await forStack(stack, () => opened.get(stack.name)!.check(stack)));
  const tool = manifest.to === "pulumi" ? manifest.to : first.tool;
  const target = { path: out, tool, project: basename(out), stack: opened.get(first.name)!.reference } as const;
  return appReport(run, outcomes, dir, target, manifest.notes);
}
