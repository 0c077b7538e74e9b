import type { CheckpointResource } from "@iac-interop/pulumi-adapter/internal/state";
import type { Mapping } from "@iac-interop/pulumi-adapter/state";
import { providerUrnOf } from "../../engines/pulumi/steps.ts";
import type { Configured } from "./recovered.ts";

export type Dependencies = Pick<Configured, "needs" | "origins">;

/**
 * Gives the lookup of what an entry depends on. `addresses` is by the URN of each resource that moves. Only earlier
 * entries count, as in any sound checkpoint, so the result has no cycle.
 */
export function dependencyFinder(
  entries: readonly CheckpointResource[],
  addresses: ReadonlyMap<string, string>,
): (entry: CheckpointResource, names: Mapping) => Dependencies {
  const places = new Map(entries.map(({ urn }, index) => [urn, index]));
  const below = new Map<string, string[]>();
  for (const { urn, parent = "" } of entries) if (!below.get(parent)?.push(urn)) below.set(parent, [urn]);
  const listed = ({ dependencies = [], propertyDependencies = {} }: CheckpointResource): string[] => [
    ...dependencies,
    ...Object.values(propertyDependencies).flatMap((urns) => urns ?? []),
  ];

  /** A component stands for what is in it. Anything else that does not move stands for itself, and for its own needs. */
  function resolved(urns: readonly string[], before: number): string[] {
    const reached = new Set(urns);
    const found: string[] = [];
    for (const urn of reached) {
      const place = places.get(urn) ?? before;
      if (place >= before) continue;
      const entry = entries[place]!;
      if (addresses.has(urn) || entry.external) found.push(addresses.get(urn) ?? urn);
      if (!addresses.has(urn))
        for (const next of entry.custom ? listed(entry) : (below.get(urn) ?? [])) reached.add(next);
    }
    return found;
  }

  return (entry, { names }) => {
    const place = places.get(entry.urn)!;
    const { propertyDependencies, dependencies = [], inputs = {}, parent = "" } = entry;
    // A checkpoint that was imported may not tell the properties apart. Nothing is then said to be pinned.
    const byProperty = Object.entries(propertyDependencies ?? {});
    const others = [providerUrnOf(entry), ...(addresses.has(parent) ? [parent] : [])];
    const origins = byProperty.flatMap(([key, urns]) => {
      const field = Object.hasOwn(inputs, key) ? names.get(key) : undefined;
      return field && urns?.length ? [[field.terraform, new Set(resolved(urns, place))] as const] : [];
    });
    const needs = resolved([...dependencies, ...listed(entry), ...others], place).filter((each) => !places.has(each));
    return { needs: new Set(needs), origins: new Map(origins) };
  };
}

/** By address, all that each resource depends on, however indirectly. Each must come after those that it needs. */
export function closures(needs: Iterable<readonly [string, Iterable<string>]>): Map<string, Set<string>> {
  const all = new Map<string, Set<string>>();
  for (const [address, direct] of needs)
    all.set(address, new Set([...direct].flatMap((each) => [each, ...(all.get(each) ?? [])])));
  return all;
}
