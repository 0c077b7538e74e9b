import type { Snapshot } from "@iac-interop/core-resources";
import { type Address, formatAddress, parseAddress, type ProviderAddress } from "@iac-interop/core-resources/internal";
import type { Names } from "@iac-interop/pulumi-cdktf/internal";
import type { Plan } from "@iac-interop/tf-bridge";
import type { EvaluatedProject } from "../../model/project.ts";
import { renameModules } from "./names.ts";

export type Rename = (address: Address) => Address;

export const renameText =
  (rename: Rename) =>
  (address: string): string =>
    /(^|\.)ephemeral\./.test(address) ? address : formatAddress(rename(parseAddress(address)));

export const outputName = (names: Names, name: string): string => names.get(`output.${name}`)?.flat ?? name;

const withKeys = <T>(map: ReadonlyMap<string, T>, change: (key: string) => string): Map<string, T> =>
  new Map(Array.from(map, ([key, value]) => [change(key), value]));

function renameProvider<T extends ProviderAddress>(provider: T, rename: Rename): T {
  const path = renameModules(
    rename,
    provider.module.map((name) => ({ name })),
  );
  return { ...provider, module: path.map(({ name }) => name) };
}

export function renameSnapshot(snapshot: Snapshot, names: Names, rename: Rename): Snapshot {
  return {
    ...snapshot,
    outputs: withKeys(snapshot.outputs, (name) => outputName(names, name)),
    instances: snapshot.instances.map((instance) => ({
      ...instance,
      address: rename(instance.address),
      provider: renameProvider(instance.provider, rename),
      dependencies: instance.dependencies.map(renameText(rename)).sort(),
    })),
  };
}

/**
 * The source under its new names, and otherwise as cdktf wrote it. The checks hold a target against this, and not
 * against the rewritten configuration, so that they also catch a fault in the rewriting.
 */
export function renameProject(source: EvaluatedProject, names: Names, rename: Rename): EvaluatedProject {
  const { evaluated, graph } = source;
  const text = renameText(rename);
  const all = (addresses: Iterable<string>): Set<string> => new Set(Array.from(addresses, text));
  const renamePlan = ({ resources, outputs }: Plan): Plan => ({
    resources: resources.map((change) => ({ ...change, address: text(change.address) })),
    outputs: outputs.map((change) => ({ ...change, address: outputName(names, change.address) })),
  });
  // Each construct is a module too, ahead of what is in it.
  const modules = new Map<string, EvaluatedProject["evaluated"]["modules"][number]>();
  const addModule = (entry: (typeof evaluated.modules)[number], path: Address["module"]): void => {
    for (let n = 0; n <= path.length; n++) {
      const start = path.slice(0, n) as typeof entry.path;
      if (!modules.has(JSON.stringify(start))) modules.set(JSON.stringify(start), { ...entry, path: start });
    }
  };
  for (const entry of evaluated.modules) addModule(entry, renameModules(rename, entry.path));
  for (const [address, { constructs }] of names) {
    const isPlaced = /^(?!data\.|local\.|output\.)/.test(address) && constructs.length > 0;
    const sample = isPlaced && parseAddress(address.startsWith("module.") ? `${address}.any.thing` : address);
    if (sample && rename(sample).module.length > sample.module.length)
      addModule(
        evaluated.modules[0]!,
        constructs.map((name) => ({ name })),
      );
  }
  return {
    ...source,
    snapshot: renameSnapshot(source.snapshot, names, rename),
    evaluated: {
      modules: [...modules.values()],
      outputs: withKeys(evaluated.outputs, (name) => outputName(names, name)),
      providers: evaluated.providers.map((each) => ({ ...each, address: renameProvider(each.address, rename) })),
      instances: evaluated.instances.map((each) => ({
        ...each,
        address: rename(each.address) as typeof each.address,
        provider: renameProvider(each.provider, rename),
      })),
    },
    graph: new Map(
      Array.from(graph, ([block, entry]) => [
        text(block),
        { ...entry, direct: all(entry.direct), all: all(entry.all) },
      ]),
    ),
    plan: async () => renamePlan(await source.plan()),
  };
}
