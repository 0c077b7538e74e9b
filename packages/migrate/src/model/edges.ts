import type { Edges } from "./observation.ts";

/** Gathers pairs of a block and the blocks that it depends on. No block depends on itself. */
export function edgesOf(pairs: Iterable<readonly [from: string, to: Iterable<string>]>): Edges {
  const edges = new Map<string, Set<string>>();
  for (const [from, targets] of pairs)
    for (const to of targets) if (to !== from) edges.set(from, (edges.get(from) ?? new Set<string>()).add(to));
  return edges;
}

/** The edges that are in `edges` and not in `others`. */
export const without = (edges: Edges, others: Edges): Edges =>
  edgesOf(Array.from(edges, ([from, targets]) => [from, [...targets].filter((to) => !others.get(from)?.has(to))]));
