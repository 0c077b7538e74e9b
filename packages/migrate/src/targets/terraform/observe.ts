import type { Snapshot } from "@iac-interop/core-resources";
import { reveal } from "@iac-interop/core-values";
import { formatPath, markSecret, type Path } from "@iac-interop/core-values/internal";
import type { Plan } from "@iac-interop/tf-bridge";
import { lifecyclesOf } from "../../engines/terraform/deployment.ts";
import { evaluateProject, type LoadedProject } from "../../engines/terraform/read.ts";
import { differences, isReal, pathList } from "../../model/compare.ts";
import { MANIFEST_FILE } from "../../model/manifest.ts";
import type { Declared, DryRun, TargetObservation, WrittenFile } from "../../model/observation.ts";
import type { Run } from "../../model/ports.ts";
import { type EvaluatedProject, managedInstances } from "../../model/project.ts";
import { filesIn } from "../../run/files.ts";
import { attempt } from "../../run/run.ts";

const formatIgnored = (paths: readonly Path[] | "all"): string[] => (paths === "all" ? ["*"] : paths.map(formatPath));

function dryRunOf(project: EvaluatedProject, plan: Plan): DryRun {
  const { graph, snapshot, configuration } = project;
  const lifecycles = lifecyclesOf(project);
  const live = new Set(Array.from(lifecycles.values(), ({ block }) => block));
  const declared = Array.from(lifecycles, ([address, { block, ignoreChanges, ...options }]): [string, Declared] => {
    const dependencies = [...graph.get(block)!.all].filter((other) => live.has(other));
    return [address, { ...options, dependencies, ignoreChanges: formatIgnored(ignoreChanges), otherOptions: [] }];
  });
  const changes = plan.resources.filter(isReal).map(({ address, action, before, after }) => {
    const paths =
      action === "update" || action === "replace" ? differences(before, after, { untyped: true, planned: true }) : [];
    return { name: address, action, reasons: pathList(paths), planned: after };
  });
  const values = new Map([...snapshot.outputs, ...plan.outputs.map(({ address, after }) => [address, after] as const)]);
  const isSensitive = (name: string): boolean => configuration.root.outputs.get(name)?.sensitive === true;
  const outputs = new Map(Array.from(values, ([name, value]) => [name, markSecret(reveal(value), isSensitive(name))]));
  return {
    declared: new Map(declared),
    changes,
    outputs,
    unrecorded: [],
    formatIgnored: (_, paths) => formatIgnored(paths),
  };
}

async function* writtenFiles(dir: string, permitted: readonly string[]): AsyncGenerator<WrittenFile> {
  for await (const [path, bytes] of filesIn(dir, (path) => path === ".terraform" || permitted.includes(path))) {
    const text = new TextDecoder().decode(bytes);
    // A block's labels are names, and so are the keys of JSON and all that the manifest holds.
    const values = text.replace(/^\w+( "[^"\n]*")+ \{/gm, "").replace(/"(?:\\.|[^"\\\n])*":/g, "");
    const hasStrings = /\.(tf|json|tfstate)$/.test(path) && path !== MANIFEST_FILE;
    const strings = hasStrings ? Array.from(values.matchAll(/"((?:\\.|[^"\\\n])*)"/g), (match) => match[1]!) : [];
    yield { path, text, literals: [text.trim(), ...strings] };
  }
}

/** Observes a new project as any source is read. `permitted` are the files that may hold secrets. */
export async function observeProject(
  run: Run,
  loaded: LoadedProject,
  expected: Snapshot,
  permitted: readonly string[],
  stateOnly = false,
): Promise<TargetObservation> {
  const project = evaluateProject(run, loaded);
  const plan = stateOnly ? new Error("There was no dry run.") : await attempt(run, project.plan());
  return {
    expected,
    // The outputs are taken with only the marks that the state has.
    state: { instances: managedInstances(project.snapshot), unknown: [], outputs: loaded.snapshot.outputs },
    dryRun: plan instanceof Error ? plan : dryRunOf(project, plan),
    files: writtenFiles(project.dir, permitted),
  };
}
