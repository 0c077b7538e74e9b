import { existsSync } from "node:fs";
import { join } from "node:path";
import { formatAddress, secretTexts, type Instance } from "@iac-interop/core-resources/internal";
import { reveal } from "@iac-interop/core-values";
import { asEntries, objectValue, stringifyJson, valueToJson } from "@iac-interop/core-values/internal";
import { runChecks, type Verdict } from "../../checks/all.ts";
import { some } from "../../checks/check.ts";
import { attempt, type Run } from "../../run/run.ts";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import { evaluateProject, loadProject, type LoadedProject, type ReadOptions } from "../../engines/terraform/read.ts";
import type { EvaluatedProject, StateVersion } from "../../model/project.ts";
import { terraformDryRun, terraformProjectFiles, terraformState } from "../../targets/terraform/observe.ts";
import { SECRETS_FILE, STATE_FILE, type TerraformFiles } from "../../targets/terraform/project.ts";
import { pushState } from "../../targets/terraform/state.ts";
import { renamer } from "./names.ts";
import type { AppStack } from "./read-app.ts";
import { outputName, renameSnapshot, renameSource } from "./rename.ts";

const flatSource = ({ source, names }: AppStack): EvaluatedProject =>
  renameSource(source, names, renamer(names, "flat"));

export const addressIn =
  ({ names }: AppStack) =>
  ({ address }: Instance): string =>
    formatAddress(renamer(names, "flat")(address));

export function refuseForTerraform({ source: { snapshot, workspace } }: AppStack, plaintext: boolean): void {
  if (workspace !== "default") {
    throw new Error(
      `--to terraform is not supported yet for the workspace "${workspace}": the new project has only the default one.`,
    );
  }
  const values = [
    ...snapshot.instances.map(({ address, value }) => [formatAddress(address), value] as const),
    ...snapshot.outputs,
  ];
  const holders = values.filter(([, value]) => secretTexts(value).length > 0).map(([name]) => name);
  if (plaintext || holders.length === 0) return;
  throw new Error(
    `The state holds secrets (${some(holders)}), and Terraform keeps a local state in clear. Add --allow-plaintext-state to write it, git-ignored and readable only by you.`,
  );
}

/** The new project runs under the source's CLI. Without their file, sensitive variables get the source's values. */
function readTarget(
  run: Run,
  out: string,
  { source }: AppStack,
  { secrets }: TerraformFiles,
  more: ReadOptions = {},
): Promise<LoadedProject> {
  const given = existsSync(join(out, SECRETS_FILE)) ? [] : [...secrets];
  const recorded = new Map(given.map(([name, value]) => [name, stringifyJson(valueToJson(reveal(value)))]));
  const env = { ...run.env, IAC_INTEROP_ENGINE: source.engine.name, TF_DATA_DIR: undefined };
  return loadProject({ ...run, env }, out, { ...more, workspace: "default", recorded, mayBeEmpty: true });
}

/** What a `terraform_remote_state` last read, under the names that those outputs now have. */
function withNewOutputs(instance: Instance, { producers }: AppStack): Instance {
  const { module, type, name } = instance.address;
  const producer = module.length === 0 && type === REMOTE_STATE ? producers.get(name) : undefined;
  if (!producer) return instance;
  const attributes = new Map(asEntries(instance.value));
  const outputs = Array.from(
    asEntries(attributes.get("outputs")!),
    ([output, value]) => [outputName(producer.names, output), value] as const,
  );
  return { ...instance, value: objectValue(attributes.set("outputs", objectValue(outputs))) };
}

/** Step 4. */
export async function importState(run: Run, out: string, stack: AppStack, files: TerraformFiles): Promise<void> {
  const { names } = stack;
  const stored = {
    ...stack.stored,
    instances: stack.stored.instances.map((instance) => withNewOutputs(instance, stack)),
  };
  const empty = await readTarget(run, out, stack, files, { owned: true });
  await pushState(run, empty, renameSnapshot(stored, names, renamer(names, "flat")), flatSource(stack));
}

export interface Checking {
  readonly out: string;
  readonly stack: AppStack;
  readonly files: TerraformFiles;
  readonly migratedVersion: StateVersion;
  readonly plaintext: boolean;
  /** The secret variables whose values the source's dry run took from the target. */
  readonly borrowed?: readonly string[];
}

/** Step 5. */
export async function checkTerraform(
  run: Run,
  { out, stack, files, migratedVersion, plaintext, borrowed }: Checking,
): Promise<Verdict> {
  const source = flatSource(stack);
  const planning = attempt(run, source.plan());
  const deployed = await readTarget(run, out, stack, files);
  const target = evaluateProject(run, deployed);
  const [plan, targetPlan] = await Promise.all([planning, attempt(run, target.plan())]);
  const currentVersion = await attempt(run, source.currentVersion());
  run.signal.throwIfAborted();
  return runChecks({
    source,
    plan,
    borrowed,
    migratedVersion,
    currentVersion,
    state: terraformState(target, deployed.snapshot.outputs),
    dryRun: targetPlan instanceof Error ? targetPlan : terraformDryRun(target, targetPlan),
    excusedEdges: new Map(),
    files: terraformProjectFiles(out, plaintext ? [STATE_FILE, `${STATE_FILE}.backup`, SECRETS_FILE] : []),
  });
}
