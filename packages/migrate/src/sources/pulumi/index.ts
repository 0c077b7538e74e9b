import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { readStateFile } from "@iac-interop/tf-bridge/internal";
import { isPulumiProject } from "../../engines/pulumi/project.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Estate, HclCode, Root } from "../../model/estate.ts";
import type { MigrateOptions } from "../../model/options.ts";
import type { Run, Source, SourceRequest } from "../../model/ports.ts";
import { note, refusal } from "../../text/diagnostics.ts";
import { isOurs } from "./backing.ts";
import { stackDeployment } from "./deployment.ts";
import { isOwned, isRoot } from "./entries.ts";
import { pulumiSourceGuide } from "./guide.ts";
import { inspectStack } from "./inspect.ts";
import { recoverStack } from "./recover.ts";
import type { RecoveredResource, RecoveredStack } from "./recovered.ts";
import { installProviders, providersOf, versionsBlock } from "./requirements.ts";
import { type StackPlan, startPlan } from "./source-plan.ts";
import type { PulumiStack } from "./stack.ts";
import { openStackStore } from "./store.ts";
import { readAndSurvey, refuseAll, type Survey } from "./survey.ts";
import { translateStack } from "./translate.ts";

/**
 * Whether a path is a Pulumi project or a checkpoint, or comes with one in `--state`. The options decide for a folder
 * that also has Terraform's files, and for a damaged file, which then goes to the reader that can say what is wrong.
 */
async function detect(path: string, options: Partial<MigrateOptions>): Promise<boolean> {
  const { to, stack, backend, mappings, providerSources, state } = options;
  const isMeant = to ? to !== "pulumi" : (stack ?? backend ?? mappings?.[0] ?? providerSources?.[0]) !== undefined;
  if (isPulumiProject(path))
    return isMeant || !(await readdir(path)).some((name) => /\.(tf|tofu)(\.json)?$/.test(name));
  // A pipe can be read only once, so only a regular file is looked into.
  if (!statSync(state ?? path, { throwIfNoEntry: false })?.isFile()) return false;
  const text = await readStateFile(state ?? path).catch(() => "");
  return /^\s*\{[^{]*"(deployment|checkpoint)"\s*:/.test(text) || (isMeant && !/"lineage"\s*:/.test(text));
}

function refuseEmpty({ entries, name, file }: PulumiStack): void {
  if (entries.some(isOwned) || Object.keys(entries.find(isRoot)?.outputs ?? {}).length > 0) return;
  const summary = `${file ?? `The stack "${name}"`} is empty, so nothing is deployed.`;
  throw refusal("not-deployed", summary, "Run `pulumi up` first, or name another stack.");
}

const UNREAD =
  "the program was not run, so edits to it that are not deployed, and any `deleteBeforeReplace: false`, were not seen.";

const REPLACEMENT_ORDER = note(
  "replacement-order",
  "Terraform deletes a resource before it makes its replacement, and Pulumi mostly does the reverse, under a new generated name. Names are now fixed.",
  "Add create_before_destroy where a replacement can stand beside the old resource.",
);

/** The notes on what went unread, and on how the two engines differ for every resource. */
function generalNotes(
  stack: PulumiStack,
  { backings }: Survey,
  { resources }: RecoveredStack,
  plan?: StackPlan,
): Diagnostic[] {
  const cause = stack.file ? "The state came from a file, and" : !plan && "There was no dry run of the source:";
  // Our host deletes first by itself.
  const changesOrder = ({ address, provider }: RecoveredResource): boolean =>
    !isOurs(backings.get(provider.entry.urn)!) && !plan?.createFirst.has(address) && !plan?.deleteFirst.has(address);
  return [
    ...(cause ? [note("program-not-run", `${cause} ${UNREAD}`)] : []),
    ...([...resources.values()].some(changesOrder) ? [REPLACEMENT_ORDER] : []),
  ];
}

/** Reads a stack's checkpoint, recovers each resource as its Terraform provider has it, and writes HCL from that. */
async function readEstate(run: Run, path: string, request: SourceRequest): Promise<Estate<HclCode>> {
  const recorded = request.recorded?.get("");
  const { stack, survey } = await readAndSurvey(run, path, { ...request, state: recorded?.state ?? request.state });
  refuseAll(
    survey.obstacles,
    recorded && "The stack can no longer be compared. It may have been updated since it was migrated:",
  );
  if (!recorded) refuseEmpty(stack);
  // New code needs the dry run even if no check does.
  const planFor = recorded && request.verify === false ? undefined : startPlan(run, stack);
  const installed = await (recorded
    ? providersOf(run, recorded.dir)
    : installProviders(run, stack, [...survey.backings.values()]));
  const recovered = await recoverStack(run, stack, survey, installed, recorded?.addresses);
  // Only the program says which replacements are made first. `verify` writes no code, so it need not wait for that.
  const plan = recorded ? undefined : await planFor?.(recovered).catch(() => undefined);
  run.signal.throwIfAborted();
  const hcl = translateStack(recovered, stack, plan?.createFirst ?? new Set());

  const resources = [...recovered.resources.values()];
  const root: Root<HclCode> = {
    folder: "",
    name: stack.projectName,
    engine: installed.engine.name,
    code: {
      blocks: [versionsBlock(installed.requirements), ...hcl.blocks],
      variables: hcl.variables,
      valuesFile: `${stack.name.split("/").at(-1)}.auto.tfvars`,
      copies: [],
      assets: recovered.assets,
      providersDir: installed.dir,
      state: { lineage: randomUUID(), serial: 0, instances: resources.map(({ instance }) => instance) },
    },
    deployment: stackDeployment(stack, recovered, hcl, () => planFor!(recovered)),
    links: new Map(),
    addresses: Object.fromEntries(resources.map(({ entry, address }) => [entry.urn, address])),
    notes: [
      ...[survey, installed, recovered, hcl].flatMap(({ notes }) => notes),
      ...generalNotes(stack, survey, recovered, plan),
    ],
  };
  const { dir, name, file: state, backend } = stack;
  const { mappings, providerSources } = request;
  return {
    dir,
    selection: { stack: name, state, backend, mappings, providerSources },
    roots: [root],
    guide: (report) => pulumiSourceGuide(report, stack),
  };
}

/** One stack of a Pulumi project, or an export of one. */
export const pulumiSource: Source = {
  title: "a Pulumi stack",
  detect,
  read: { hcl: readEstate },
  inspect: inspectStack,
  openStates: async (run, dir, request) => new Map([["", await openStackStore(run, dir, request)]]),
};
