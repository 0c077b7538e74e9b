// Terraform's state has dependencies between blocks, and Pulumi's between instances.
import { type Address, configAddress, formatModule, type Instance } from "@iac-interop/core-resources/internal";
import type { EvaluatedProject } from "../../model/project.ts";

interface Entry {
  readonly instance: Instance;
  /** It is in the configuration too. */
  readonly isWritten: boolean;
}

/** Two blocks that would need more links than this get a shorter form. */
const MOST_LINKS = 2500;

/** The managed blocks that one needs, directly or through data sources. */
function neededBlocks(graph: EvaluatedProject["graph"], block: string): string[] {
  const reached = new Set(graph.get(block)!.direct);
  const isData = (address: string): boolean => graph.get(address)?.resource.mode !== "managed";
  for (const address of reached)
    if (isData(address)) for (const next of graph.get(address)?.direct ?? []) reached.add(next);
  return [...reached].filter((address) => !isData(address));
}

function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** How many module calls two blocks are both inside. */
function sharedDepth({ module: own }: Address, { module: other }: Address): number {
  const parting = own.findIndex(({ name }, i) => other[i]?.name !== name);
  return parting < 0 ? own.length : parting;
}

/**
 * For each entry, those that it must be deleted before. Within a repeated module, these are of its own repetition.
 *
 * Every instance of a block needs every instance of the other, which for two large blocks is millions of links. There
 * one instance needs them all, and the rest need that one, which keeps the order of deletes. A verified migration then
 * stores the program's own links, so an instance that has left the program goes only through another that has.
 */
export function dependenciesOf<T extends Entry>(entries: readonly T[], graph: EvaluatedProject["graph"]): Map<T, T[]> {
  const byBlock = groupBy(entries, ({ instance }) => configAddress(instance.address));
  const links = new Map(entries.map((entry): [T, T[]] => [entry, []]));

  function link(dependents: readonly T[], needed: readonly T[]): void {
    const isWide = dependents.length * needed.length > MOST_LINKS && needed.length > 1;
    for (const entry of dependents)
      for (const other of isWide && entry !== dependents[0] ? [dependents[0]!] : needed) links.get(entry)!.push(other);
  }

  for (const [block, members] of byBlock) {
    const written = graph.has(block) ? neededBlocks(graph, block) : undefined;
    for (const name of written ?? new Set(members.flatMap(({ instance }) => instance.dependencies))) {
      const candidates = byBlock.get(name);
      if (!candidates) continue;
      const depth = sharedDepth(members[0]!.instance.address, candidates[0]!.instance.address);
      const repetition = ({ instance }: T): string => formatModule(instance.address.module.slice(0, depth));
      const near = groupBy(candidates, repetition);
      const dependents = written ? members : members.filter(({ instance }) => instance.dependencies.includes(name));
      for (const group of groupBy(dependents, (entry) => `${entry.isWritten} ${repetition(entry)}`).values())
        link(group, near.get(repetition(group[0]!)) ?? candidates);
    }
  }
  return links;
}
