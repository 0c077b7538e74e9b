import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { MANIFEST_FORMAT, portablePath, writeManifest, type StackManifest } from "../../record/manifest.ts";
import { readMappings } from "../../engines/pulumi/mappings.ts";
import type { MigrateOptions } from "../../model/options.ts";
import { REPORT_FILE } from "../../report/markdown.ts";
import type { Report } from "../../report/report.ts";
import { stackMarkdown } from "../../report/stack-markdown.ts";
import { count } from "../../text/words.ts";
import type { Run } from "../../run/run.ts";
import { checkOut, claimOut } from "../../run/out-dir.ts";
import { parseProviderSources } from "./backing.ts";
import { isOwned, isRoot } from "./entries.ts";
import type { RecoveredStack, RecoveredResource } from "./recovered.ts";
import { departureReport, judge, startSourcePlan } from "./outcome.ts";
import { recoverStack } from "./recover.ts";
import { installProviders } from "./requirements.ts";
import type { SourcePlan } from "./source-plan.ts";
import { readStack, type PulumiStack } from "./stack.ts";
import { refuse, surveyStack, type Survey } from "./survey.ts";
import { encrypts, importState, readProject, refusePlaintext, withVariables, writeProject } from "./target.ts";
import { translateStack } from "./translate.ts";

function refuseUnfit({ to, workspace, only, flags, secretsProvider, providers }: MigrateOptions): void {
  if (to !== "terraform") throw new Error("This is a Pulumi project already. It moves with --to terraform.");
  const unfit = [
    workspace !== undefined && "--workspace",
    providers !== undefined && "--providers",
    only?.length && "--only",
    flags?.length && "--var or --var-file",
    secretsProvider !== undefined && "--secrets-provider",
  ].find(Boolean);
  if (unfit) throw new Error(`A Pulumi stack takes no ${unfit}. Leave that out.`);
}

function refuseEmpty({ entries, name, file }: PulumiStack): void {
  if (entries.some(isOwned) || Object.keys(entries.find(isRoot)?.outputs ?? {}).length > 0) return;
  throw new Error(
    `${file ?? `The stack "${name}"`} is empty, so nothing is deployed. Run \`pulumi up\` first, or name another stack.`,
  );
}

/** How the two engines differ for every resource, and what went unread. */
function generalNotes(
  stack: PulumiStack,
  { backings }: Survey,
  recovered: RecoveredStack,
  plan: SourcePlan | Error | undefined,
): string[] {
  const known = plan instanceof Error ? undefined : plan;
  // The host deletes first by itself.
  const changesOrder = ({ address, provider }: RecoveredResource): boolean =>
    backings.get(provider.entry.urn)!.kind !== "hosted" &&
    !known?.createFirst.has(address) &&
    !known?.deleteFirst.has(address);
  const unread =
    "the program was not run, so edits to it that are not deployed, and any `deleteBeforeReplace: false`, were not seen";
  return [
    stack.file
      ? `The state came from a file, and ${unread}.`
      : !known && `There was no dry run of the source: ${unread}.`,
    [...recovered.resources.values()].some(changesOrder) &&
      "Terraform deletes a resource before it makes its replacement, and Pulumi mostly does the reverse, under a new generated name. Names are now fixed. Add create_before_destroy where a replacement can stand beside the old resource.",
  ].filter((note) => typeof note === "string");
}

/** Moves a stack to a Terraform or OpenTofu project. */
export async function migrateStack(run: Run, options: MigrateOptions): Promise<Report> {
  const [path, out] = [resolve(options.dir), resolve(options.out)];
  const plaintext = options.allowPlaintextState === true;
  refuseUnfit(options);
  const sources = parseProviderSources(options.providerSources);
  await checkOut(out, path);

  run.progress(`[1/5] Reading ${options.dir}`);
  const mappings = await readMappings(options.mappings);
  const stack = await readStack(run, path, options);
  const survey = await surveyStack(run, stack, { mappings, sources });
  refuse(survey.refusals);
  refuseEmpty(stack);
  const planFor = options.verify === false ? undefined : startSourcePlan(run, stack);

  run.progress(
    `[2/5] Translating ${count(stack.entries.filter(isOwned).length, "resource")} of the stack "${stack.name}"`,
  );
  const installed = await installProviders(run, stack, [...survey.backings.values()]);
  const tool = installed.engine.name;
  const recovered = await recoverStack(run, stack, survey, installed);
  const encrypted = encrypts(tool, run.env);
  if (!plaintext) refusePlaintext(recovered, encrypted);
  const plan = await planFor?.(recovered);
  const translation = translateStack(
    recovered,
    stack.secretConfig,
    plan instanceof Error || !plan ? new Set() : plan.createFirst,
  );

  const unwritten = plaintext ? [] : [...translation.secrets.keys()];
  const manifest: StackManifest = {
    format: MANIFEST_FORMAT,
    source: {
      tool: "pulumi",
      dir: portablePath(out, stack.dir),
      absoluteDir: stack.dir,
      stack: stack.name,
      hash: stack.hash,
      ...(stack.file && { stateFile: portablePath(stack.dir, stack.file) }),
      ...(stack.backend && { backend: stack.backend }),
      mappings: (options.mappings ?? []).map((file) => portablePath(stack.dir, resolve(file))),
      providerSources: [...(options.providerSources ?? [])],
    },
    target: { tool },
    plaintext,
    addresses: Object.fromEntries(Array.from(recovered.resources, ([address, { entry }]) => [entry.urn, address])),
    notes: [
      ...[survey, installed, recovered, translation].flatMap(({ notes }) => notes),
      ...generalNotes(stack, survey, recovered, plan),
      ...(unwritten.length > 0
        ? [
            `The values of these sensitive variables were not written, so set TF_VAR_NAME for each: ${unwritten.join(", ")}.`,
          ]
        : []),
    ].map(run.redact),
  };
  const departure = { out, manifest, stack, recovered, translation };

  run.progress(`[3/5] Writing the project to ${options.out}`);
  await claimOut(run, out);
  await writeProject(out, recovered, translation, installed, plaintext);
  await writeManifest(out, manifest);

  run.progress("[4/5] Importing the state");
  const open = async (owned: boolean) => withVariables(await readProject(run, out, tool, { owned }), translation);
  await importState(run, await open(true), recovered, encrypted && !plaintext);

  if (plan) run.progress("[5/5] Verifying: a dry run of the target");
  const verdict = plan ? await judge(run, departure, await open(false), plan) : { checks: [], notes: [] };
  const report = departureReport(run, departure, verdict);
  await writeFile(join(out, REPORT_FILE), stackMarkdown(report, manifest));
  run.signal.throwIfAborted();
  return report;
}
