import { mkdir, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { openPulumi } from "@iac-interop/pulumi-adapter/state";
import {
  MANIFEST_FILE,
  MANIFEST_FORMAT,
  portablePath,
  writeManifest,
  type AppManifest,
} from "../../record/manifest.ts";
import type { MigrateOptions } from "../../model/options.ts";
import { recordVariables } from "../../record/variables.ts";
import { appMarkdown } from "../../report/app-markdown.ts";
import { REPORT_FILE } from "../../report/markdown.ts";
import type { Report } from "../../report/report.ts";
import { count } from "../../text/words.ts";
import { attempt, type Run } from "../../run/run.ts";
import { unfiledNames, varFiles } from "../../engines/terraform/variables.ts";
import { checkOut, claimOut } from "../../run/out-dir.ts";
import { chooseBackend, LOCAL_STATE } from "../../engines/pulumi/backend.ts";
import { deliver } from "../../targets/pulumi/deliver.ts";
import { nameStack } from "../../targets/pulumi/names.ts";
import { checkProviderFlags, choosePlugins } from "../../targets/pulumi/providers/choose.ts";
import { terraformFiles, writeTerraform } from "../../targets/terraform/project.ts";
import { appReport, stackNotes, type Outcome } from "./outcome.ts";
import { forStack, readApp, type AppStack } from "./read-app.ts";
import { pulumiSource, stackIds, translateStack, urnIn } from "./to-pulumi.ts";
import { addressIn, checkTerraform, importState, refuseForTerraform } from "./to-terraform.ts";

/** A stack that is translated. Calling it writes its project, imports its state and runs the checks. */
type Prepared = (
  out: string,
) => Promise<Outcome & { notes: readonly string[]; variables: AppManifest["stacks"][number]["variables"] }>;

interface Route {
  prepare(stack: AppStack, all: readonly AppStack[]): Promise<Prepared>;
  readonly localState: boolean;
}

const UNCHECKED = { checks: [], notes: [] };

async function toPulumi(run: Run, options: MigrateOptions, dir: string): Promise<Route> {
  const { stack: reference = "dev" } = options;
  nameStack(dir, reference);
  checkProviderFlags(options);
  if (options.allowPlaintextState)
    throw new Error("--allow-plaintext-state is for --to terraform. Pulumi encrypts its secrets.");
  const chosen = await chooseBackend(options.backend, run.env);
  const url = `file://../${LOCAL_STATE}`;
  const backend = chosen.inProject ? { url, recorded: url, inProject: true, shared: true } : chosen;
  const cli = await run.engine(openPulumi({ cwd: process.cwd(), env: run.env, signal: run.signal }));
  return {
    localState: backend.inProject,
    async prepare(stack, all) {
      const ids = stackIds(dir, all, reference);
      const source = await pulumiSource(stack);
      const { plugins, notes: choices } = await choosePlugins(run, cli, source, options);
      const id = { ...ids.get(stack.name)!, plugins };
      const translation = await translateStack(stack, source, ids.set(stack.name, id), choices);
      return async (out) => {
        const plan = options.verify === false ? undefined : attempt(run, source.plan());
        const delivery = {
          ...translation,
          options: { ...options, out },
          source,
          stack: id,
          backend,
          plan,
          cdktfStack: stack.name,
        };
        const { migration, verdict } = await deliver(run, delivery);
        const notes = migration.manifest.notes.filter((note) => !source.notes.includes(note));
        return {
          stack,
          out,
          verdict,
          targetOf: urnIn(stack, id),
          notes,
          variables: migration.manifest.source.variables,
        };
      };
    },
  };
}

function toTerraform(run: Run, options: MigrateOptions): Route {
  const unfit = [
    options.backend && "--backend",
    options.secretsProvider && "--secrets-provider",
    options.providers !== undefined && options.providers !== "hosted" && "--providers",
    options.mappings?.length && "--mapping",
  ].find(Boolean);
  if (unfit)
    throw new Error(
      `${unfit} is for --to pulumi. The new projects get local states, which \`init -migrate-state\` moves to a backend.`,
    );
  if (options.stack)
    throw new Error(`--stack names a Pulumi stack. To move one stack of the app, write --only ${options.stack}.`);
  const plaintext = options.allowPlaintextState === true;
  return {
    localState: false,
    async prepare(stack) {
      const { source } = stack;
      refuseForTerraform(stack, plaintext);
      const files = terraformFiles(stack);
      const secrets = [...files.secrets.keys()];
      const unset =
        secrets.length > 0 && !plaintext
          ? [`These sensitive variables have no value in any file: ${secrets.join(", ")}. Set each as TF_VAR_NAME.`]
          : [];
      const config = secrets.map((key) => ({ key, value: "", secret: true }));
      const variables = recordVariables(unfiledNames(source.configuration.root, options, run.env), source, config);
      return async (out) => {
        await writeTerraform(out, stack, files, plaintext);
        run.progress("[4/5] Importing the state");
        await importState(run, out, stack, files);
        if (options.verify !== false) run.progress("[5/5] Verifying: a dry run of the source, and one of the target");
        const checking = { out, stack, files, plaintext, migratedVersion: source.snapshot };
        const verdict = options.verify === false ? UNCHECKED : await checkTerraform(run, checking);
        return { stack, out, verdict, targetOf: addressIn(stack), notes: [...files.notes, ...unset], variables };
      };
    },
  };
}

/** Moves a cdktf or cdktn app. Each stack becomes a project in a folder of its name. */
export async function migrateApp(run: Run, options: MigrateOptions): Promise<Report> {
  const [dir, out] = [resolve(options.dir), resolve(options.out)];
  const { to = "pulumi" } = options;
  if (options.state)
    throw new Error("--state is not supported yet for a cdktf app. Each stack's state comes from its backend.");
  const route = to === "pulumi" ? await toPulumi(run, options, dir) : toTerraform(run, options);
  await checkOut(out, dir);

  run.progress(`[1/5] Synthesizing and reading ${options.dir}`);
  const stacks = await readApp(run, dir, options);
  const clash = stacks.find(({ name }) => [MANIFEST_FILE, REPORT_FILE, LOCAL_STATE, ".gitignore"].includes(name));
  if (clash)
    throw new Error(`The stack ${clash.name} has the name of a file that a migration writes. Rename it first.`);
  run.progress(`[2/5] Translating ${count(stacks.length, "stack")}`);
  const prepared: Prepared[] = [];
  for (const stack of stacks) prepared.push(await forStack(stack, () => route.prepare(stack, stacks)));

  await claimOut(run, out);
  const outcomes = [];
  for (const [index, stack] of stacks.entries()) {
    const folder = join(out, stack.name);
    run.progress(`[3/5] Writing the stack ${stack.name} to ${join(options.out, stack.name)}`);
    await mkdir(folder);
    outcomes.push(await forStack(stack, () => prepared[index]!(folder)));
  }

  const notes = outcomes.flatMap(({ stack, notes }) => [
    ...stackNotes(stack, dir),
    ...notes.map((note) => `${stack.name}: ${note}`),
  ]);
  const manifest: AppManifest = {
    format: MANIFEST_FORMAT,
    source: {
      dir: portablePath(out, dir),
      absoluteDir: dir,
      workspace: options.workspace,
      varFiles: varFiles(options).map((file) => portablePath(dir, file)),
    },
    to,
    plaintext: options.allowPlaintextState === true,
    stacks: outcomes.map(({ stack: { name, source }, variables }) => {
      const { lineage, serial } = source.snapshot;
      return { name, tool: source.engine.name, lineage, serial, variables };
    }),
    notes: notes.map(run.redact),
  };
  const isPulumi = to === "pulumi";
  const tool = isPulumi ? to : manifest.stacks[0]!.tool;
  const target = {
    path: out,
    tool,
    project: basename(out),
    stack: isPulumi ? (options.stack ?? "dev") : "default",
  } as const;
  const report = appReport(run, outcomes, dir, target, manifest.notes);
  await writeManifest(out, manifest);
  await writeFile(join(out, REPORT_FILE), appMarkdown(report, stacks, route.localState));
  if (route.localState) await writeFile(join(out, ".gitignore"), `/${LOCAL_STATE}/\n`);
  run.signal.throwIfAborted();
  return report;
}
