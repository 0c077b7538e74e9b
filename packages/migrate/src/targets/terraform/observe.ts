import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { configAddress, formatAddress } from "@iac-interop/core-resources/internal";
import { reveal, type Value } from "@iac-interop/core-values";
import { formatPath, markSecret, type Path } from "@iac-interop/core-values/internal";
import type { Plan } from "@iac-interop/tf-bridge";
import { LOCK_FILE } from "@iac-interop/tf-bridge/internal";
import { isReal } from "../../checks/changes.ts";
import { differences, pathList } from "../../model/compare.ts";
import { isManaged, managedInstances, type EvaluatedProject } from "../../model/project.ts";
import type { Declared, DryRun, TargetState, WrittenFile } from "../../model/observation.ts";

// The new project is read as any source is, through its own CLI.

/** `stored` are the outputs with only the marks that the state has. */
export function terraformState({ snapshot }: EvaluatedProject, stored: ReadonlyMap<string, Value>): TargetState {
  return { instances: managedInstances(snapshot), strangers: [], outputs: stored };
}

const spell = (paths: readonly Path[] | "all"): string[] => (paths === "all" ? ["*"] : paths.map(formatPath));

export function terraformDryRun({ evaluated, graph, snapshot, configuration }: EvaluatedProject, plan: Plan): DryRun {
  const managed = evaluated.instances.filter(isManaged);
  const live = new Set(managed.map(({ address }) => configAddress(address)));
  const declared = new Map(
    managed.map(({ address, resource: { lifecycle } }): [string, Declared] => {
      const { all, createBeforeDestroy } = graph.get(configAddress(address))!;
      const dependencies = [...all].filter((block) => live.has(block));
      const { preventDestroy, ignoreChanges } = lifecycle;
      return [
        formatAddress(address),
        { dependencies, preventDestroy, createBeforeDestroy, ignoreChanges: spell(ignoreChanges), otherOptions: [] },
      ];
    }),
  );
  const changes = plan.resources.filter(isReal).map(({ address, action, before, after }) => ({
    name: address,
    action,
    reasons:
      action === "update" || action === "replace"
        ? pathList(differences(before, after, { untyped: true, planned: true }))
        : [],
    planned: after,
  }));
  const values = new Map([...snapshot.outputs, ...plan.outputs.map(({ address, after }) => [address, after] as const)]);
  const outputs = new Map(
    Array.from(values, ([name, value]) => [
      name,
      markSecret(reveal(value), configuration.root.outputs.get(name)?.sensitive === true),
    ]),
  );
  return { declared, changes, outputs, spell: (_, paths) => spell(paths) };
}

/** Every file of a project, but for what `init` installed and the files that may hold secrets. */
export async function* terraformProjectFiles(
  out: string,
  permitted: readonly string[],
  folder = "",
): AsyncGenerator<WrittenFile> {
  for (const entry of await readdir(join(out, folder), { withFileTypes: true })) {
    const path = folder + entry.name;
    if ([".terraform", ".git", ...permitted].includes(path)) continue;
    if (entry.isDirectory()) yield* terraformProjectFiles(out, permitted, `${path}/`);
    if (!entry.isFile()) continue;
    const text = new TextDecoder().decode(await readFile(join(out, path)));
    // A block's labels are names, and so are the keys of JSON.
    const values = text.replace(/^\w+( "[^"\n]*")+ \{/gm, "").replace(/"(?:\\.|[^"\\\n])*":/g, "");
    const quoted =
      /\.(tf|json|tfstate)$/.test(path) && path !== LOCK_FILE
        ? Array.from(values.matchAll(/"((?:\\.|[^"\\\n])*)"/g), (match) => match[1]!)
        : [];
    yield { path, text, literals: [text.trim(), ...quoted] };
  }
}
