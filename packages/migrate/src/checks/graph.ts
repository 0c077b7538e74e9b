import { configAddress, formatAddress } from "@iac-interop/core-resources/internal";
import { isManaged, type EvaluatedProject } from "../model/project.ts";
import type { DryRun } from "../model/observation.ts";
import { some, type Findings } from "./check.ts";

/** From each block's address to those of the blocks that it depends on. */
export type Edges = ReadonlyMap<string, ReadonlySet<string>>;

function addEdges(edges: Map<string, Set<string>>, from: string, targets: Iterable<string>): void {
  for (const to of targets) if (to !== from) edges.set(from, (edges.get(from) ?? new Set<string>()).add(to));
}

/** The edges that are in `edges` and not in `others`. */
export function without(edges: Edges, others: Edges): Edges {
  const rest = new Map<string, Set<string>>();
  for (const [from, targets] of edges)
    addEdges(
      rest,
      from,
      [...targets].filter((to) => !others.get(from)?.has(to)),
    );
  return rest;
}

const blocksOf = ({ evaluated }: EvaluatedProject): Map<string, string> =>
  new Map(evaluated.instances.filter(isManaged).map(({ address }) => [formatAddress(address), configAddress(address)]));

/** What each block that has instances depends on, however indirectly, by its configuration or by its state. */
export function sourceEdges(source: EvaluatedProject): Edges {
  const live = new Set(blocksOf(source).values());
  const edges = new Map<string, Set<string>>();
  const add = (from: string, targets: Iterable<string>): void =>
    addEdges(
      edges,
      from,
      [...targets].filter((to) => live.has(from) && live.has(to)),
    );
  for (const block of live) add(block, source.graph.get(block)!.all);
  for (const { address, dependencies } of source.snapshot.instances) add(configAddress(address), dependencies);
  return edges;
}

function targetEdges(source: EvaluatedProject, { declared }: DryRun): Edges {
  const blocks = blocksOf(source);
  const blockOf = (name: string): string => blocks.get(name) ?? name;
  const direct = new Map<string, Set<string>>();
  for (const [name, { dependencies }] of declared) addEdges(direct, blockOf(name), dependencies.map(blockOf));
  const all = new Map<string, Set<string>>();
  for (const [from, targets] of direct) {
    const reached = new Set(targets);
    for (const block of reached) for (const next of direct.get(block) ?? []) reached.add(next);
    addEdges(all, from, reached);
  }
  return all;
}

export const missingEdges = (source: EvaluatedProject, dryRun: DryRun): Edges =>
  without(sourceEdges(source), targetEdges(source, dryRun));

function optionProblems(source: EvaluatedProject, dryRun: DryRun): string[] {
  const problems = source.evaluated.instances.filter(isManaged).flatMap(({ address, resource: { lifecycle } }) => {
    const [name, block] = [formatAddress(address), configAddress(address)];
    const declared = dryRun.declared.get(name);
    if (!declared) return [];
    const ignored = (paths: readonly string[]): string => JSON.stringify([...new Set(paths)].sort());
    return [
      lifecycle.preventDestroy !== declared.preventDestroy && "prevent_destroy",
      source.graph.get(block)!.createBeforeDestroy !== declared.createBeforeDestroy && "create_before_destroy",
      ignored(dryRun.spell(name, lifecycle.ignoreChanges)) !== ignored(declared.ignoreChanges) && "ignore_changes",
      ...declared.otherOptions,
    ].flatMap((option) => (option ? [`${block} differs in ${option} between the source and the target.`] : []));
  });
  return [...new Set(problems)];
}

/** `excused` are the source's edges that the target may lack, because no value flows along them. */
export function checkGraph(source: EvaluatedProject, dryRun: DryRun | Error, excused: Edges): Findings {
  if (dryRun instanceof Error)
    return { problems: ["The program's graph could not be compared, because its dry run failed."] };
  const [ours, theirs] = [sourceEdges(source), targetEdges(source, dryRun)];
  const missing = without(ours, theirs);
  const lost = without(missing, excused);
  const say = (edges: Edges, rest: string): string[] =>
    [...edges].map(([from, to]) => `${from} depends on ${some([...to].sort())} ${rest}.`);
  return {
    problems: [...say(lost, "in the source, and not in the target"), ...optionProblems(source, dryRun)],
    notes: [
      ...say(
        without(missing, lost),
        "in the source only: Terraform counts a reference whose value is not used, and Pulumi follows values",
      ),
      ...say(without(theirs, ours), "in the target only, which can make an update wait longer"),
    ],
  };
}
