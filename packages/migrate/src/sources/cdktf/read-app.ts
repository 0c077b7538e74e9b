import type { Snapshot } from "@iac-interop/core-resources";
import { hasSecret, reveal, type Value } from "@iac-interop/core-values";
import { markPaths, markSecret } from "@iac-interop/core-values/internal";
import type { Configuration } from "@iac-interop/hcl";
import { chooseNames, isCrossStackOutput, type Names, STACK_FILE, textAt } from "@iac-interop/pulumi-cdktf/internal";
import { refuseDeposed } from "../../engines/terraform/deployment.ts";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import {
  evaluateProject,
  type LoadedProject,
  loadProject,
  openWith,
  readOptions,
} from "../../engines/terraform/read.ts";
import { stateStoreOf } from "../../engines/terraform/store.ts";
import type { Run, SourceRequest, StateStore } from "../../model/ports.ts";
import { type EvaluatedProject, isDeployed } from "../../model/project.ts";
import { inStack, refusal } from "../../text/diagnostics.ts";
import { engineOf, type LinkedStack, orderStacks, prepareStack } from "./stacks.ts";
import { synthesize } from "./synth.ts";

/** One deployed stack of an app. */
export interface AppStack extends LinkedStack {
  /** Under cdktf's names. An output is secret as a whole or not at all, as in Terraform. */
  readonly source: EvaluatedProject;
  /** The state with only the marks that it was stored with, and those of its schemas. */
  readonly stored: Snapshot;
  readonly project: LoadedProject["project"];
  readonly names: Names;
  /** By the name of each `terraform_remote_state` that reads another stack of the app. */
  readonly producers: ReadonlyMap<string, AppStack>;
}

/** cdktf marks every output that another stack reads, so that flag says nothing. The value's own marks do. */
function withoutBlanketMarks({
  configuration,
  snapshot,
}: LoadedProject): Pick<LoadedProject, "configuration" | "snapshot"> {
  const outputs = new Map(
    Array.from(configuration.root.outputs, ([name, output]) => [
      name,
      isCrossStackOutput(name) ? { ...output, sensitive: false } : output,
    ]),
  );
  const root = { ...configuration.root, outputs };
  const isExplained = (name: string): boolean => isCrossStackOutput(name) && outputs.has(name);
  return {
    configuration: { root, modules: [root, ...configuration.modules.slice(1)] } satisfies Configuration,
    snapshot: {
      ...snapshot,
      outputs: new Map(
        Array.from(snapshot.outputs, ([name, value]) => [name, isExplained(name) ? reveal(value) : value]),
      ),
    },
  };
}

/** `terraform_remote_state` drops the marks of what it reads. This puts them back. */
function withRemoteMarks(snapshot: Snapshot, producers: AppStack["producers"]): Snapshot {
  const instances = snapshot.instances.map((instance) => {
    const { module, type, name } = instance.address;
    const producer = module.length === 0 && type === REMOTE_STATE ? producers.get(name) : undefined;
    const secret = [...(producer?.source.snapshot.outputs ?? [])].filter(([, value]) => value.secret);
    return {
      ...instance,
      value: markPaths(
        instance.value,
        secret.map(([output]) => ["outputs", output]),
      ),
    };
  });
  return { ...snapshot, instances };
}

function withWholeMarks(source: EvaluatedProject): EvaluatedProject {
  const marked = ([name, value]: [string, Value]): [string, Value] => {
    const secret = [value, source.evaluated.outputs.get(name)].some((each) => each && hasSecret(each));
    return [name, markSecret(reveal(value), secret)];
  };
  return { ...source, snapshot: { ...source.snapshot, outputs: new Map(Array.from(source.snapshot.outputs, marked)) } };
}

function refuseUnfit({ name, json }: LinkedStack, { snapshot, configuration, project }: LoadedProject): void {
  if (!isDeployed(snapshot)) {
    const where = textAt(json, "terraform", "backend", "local", "path") ?? "its backend";
    throw refusal(
      "not-deployed",
      `There is no state in ${where} for the workspace "${project.workspace}", so nothing is deployed.`,
      `Deploy ${name} first, or name the stacks to move with --only.`,
    );
  }
  const stranger = configuration.root.files.find((file) => file.name !== STACK_FILE);
  if (stranger)
    throw refusal(
      "foreign-file",
      `${stranger.name} is beside ${STACK_FILE}, and the app did not write it.`,
      "Move what it declares into the app.",
    );
  if (configuration.root.encryption)
    throw refusal(
      "unsupported",
      "State encryption in a cdktf app is not supported yet.",
      "Set it through TF_ENCRYPTION.",
    );
  refuseDeposed(snapshot, "cdktf deploy");
}

/** Makes a stack's working copy ready for its CLI, and gives the run that chooses that CLI. */
async function enter(run: Run, stack: LinkedStack): Promise<Run> {
  run.alias(stack.dir, stack.originalDir);
  await prepareStack(stack);
  return { ...run, env: { ...run.env, IAC_INTEROP_ENGINE: run.env.IAC_INTEROP_ENGINE || engineOf(stack, run.env) } };
}

export async function openAppStates(run: Run, dir: string, request: SourceRequest): Promise<Map<string, StateStore>> {
  const stores = new Map<string, StateStore>();
  for (const stack of orderStacks(await synthesize(run, dir), request.only)) {
    const options = { ...readOptions(request, stack.name), owned: true };
    const project = await inStack(stack.name, async () => openWith(await enter(run, stack), stack.dir, options));
    stores.set(stack.name, stateStoreOf(run, project));
  }
  return stores;
}

/** Reads an app's stacks, each after those that it depends on. It writes nothing to the app or its backends. */
export async function readApp(run: Run, dir: string, options: SourceRequest): Promise<AppStack[]> {
  const ordered = orderStacks(await synthesize(run, dir), options.only);
  const declared = new Set<string>();
  const read = new Map<string, AppStack>();
  const nameOf = (flag: string): string => flag.split("=", 1)[0]!;
  for (const stack of ordered) {
    await inStack(stack.name, async () => {
      const given = { ...readOptions(options, stack.name), owned: true, mayBeEmpty: true };
      const deployed = await loadProject(await enter(run, stack), stack.dir, given);
      refuseUnfit(stack, deployed);
      const { root } = deployed.configuration;
      for (const name of root.variables.keys()) declared.add(name);
      const flags = deployed.options.flags?.filter((flag) => !("var" in flag) || root.variables.has(nameOf(flag.var)));
      const producers = new Map(Array.from(stack.reads, ([id, name]) => [id, read.get(name)!]));
      const { configuration, snapshot } = withoutBlanketMarks(deployed);
      const marked = {
        configuration,
        snapshot: withRemoteMarks(snapshot, producers),
        options: { ...deployed.options, flags },
      };
      const source = withWholeMarks(evaluateProject(run, { ...deployed, ...marked }));
      read.set(stack.name, {
        ...stack,
        source,
        project: deployed.project,
        stored: deployed.snapshot,
        // The app itself gives the outputs' names if it stays in charge.
        names: new Map(
          [...chooseNames(stack, root)].filter(
            ([address]) => !options.keepConstructs || !address.startsWith("output."),
          ),
        ),
        producers,
      });
    });
  }
  const stray = options.flags?.find((flag) => "var" in flag && !declared.has(nameOf(flag.var)));
  if (stray && "var" in stray)
    throw refusal(
      "invalid-flag",
      `No stack has a variable ${JSON.stringify(nameOf(stray.var))}.`,
      "Give --var as NAME=VALUE.",
    );
  return [...read.values()];
}
