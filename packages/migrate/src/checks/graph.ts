import type { Diagnostic } from "../model/diagnostic.ts";
import { edgesOf, without } from "../model/edges.ts";
import type { Deployment } from "../model/estate.ts";
import type { DryRun, Edges, SourcePlan } from "../model/observation.ts";
import { note } from "../text/diagnostics.ts";
import { some } from "../text/words.ts";
import type { Findings } from "./check.ts";

/** What each of the target's blocks depends on, however indirectly. */
function targetEdges(source: Deployment, { declared }: DryRun): Edges {
  const blockOf = (name: string): string => source.declared.get(name)?.block ?? name;
  const direct = edgesOf(
    Array.from(declared, ([name, { dependencies }]) => [blockOf(name), dependencies.map(blockOf)]),
  );
  return edgesOf(
    Array.from(direct, ([from, targets]) => {
      const reached = new Set(targets);
      for (const block of reached) for (const next of direct.get(block) ?? []) reached.add(next);
      return [from, reached];
    }),
  );
}

/** The source's dependencies that the target lacks. */
export const missingEdges = (source: Deployment, dryRun: DryRun): Edges =>
  without(source.edges, targetEdges(source, dryRun));

function optionProblems(source: Deployment, plan: SourcePlan | Error, dryRun: DryRun): string[] {
  const problems = [...source.declared].flatMap(([name, own]) => {
    const declared = dryRun.declared.get(name);
    if (!declared) return [];
    const createsFirst = own.createBeforeDestroy ?? (plan instanceof Error ? undefined : plan.createFirst?.has(name));
    const ignored = (paths: readonly string[]): string => JSON.stringify([...new Set(paths)].sort());
    return [
      own.preventDestroy !== declared.preventDestroy && "prevent_destroy",
      (own.isRetained ?? false) !== declared.isRetained && "retainOnDelete",
      createsFirst === !declared.createBeforeDestroy && "create_before_destroy",
      ignored(dryRun.formatIgnored(name, own.ignoreChanges)) !== ignored(declared.ignoreChanges) && "ignore_changes",
      ...declared.otherOptions,
    ].flatMap((option) => (option ? [`${own.block} differs in ${option} between the source and the target.`] : []));
  });
  return [...new Set(problems)];
}

const NO_VALUE = "in the source only: Terraform counts a reference whose value is not used, and Pulumi follows values";
const RECORD_THEM =
  "so its first change could skip them. Once every other check passes, run `pulumi up`, which records them and changes no resource.";

/** `excused` are the source's dependencies that the target may lack, because no value flows along them. */
export function checkGraph(
  source: Deployment,
  plan: SourcePlan | Error,
  dryRun: DryRun | Error,
  excused: Edges,
): Findings {
  if (dryRun instanceof Error)
    return { problems: ["The program's graph could not be compared, because its dry run failed."] };
  const { unrecorded } = dryRun;
  const theirs = targetEdges(source, dryRun);
  const missing = without(source.edges, theirs);
  const lost = without(missing, excused);
  const sentence = (from: string, to: ReadonlySet<string>, rest: string): string =>
    `${from} depends on ${some([...to].sort())} ${rest}.`;
  const notes = (code: string, edges: Edges, rest: string): Diagnostic[] =>
    Array.from(edges, ([address, to]) => note(code, sentence(address, to, rest), undefined, { address }));
  const problems = Array.from(lost, ([from, to]) => sentence(from, to, "in the source, and not in the target"));
  if (unrecorded.length > 0)
    problems.push(
      `The state of ${some(unrecorded)} lacks triggers, hooks or dependencies that the program declares, ${RECORD_THEM}`,
    );
  return {
    problems: [...problems, ...optionProblems(source, plan, dryRun)],
    notes: [
      ...notes("dependency-without-value", without(missing, lost), NO_VALUE),
      ...notes(
        "extra-dependency",
        without(theirs, source.edges),
        "in the target only, which can make an update wait longer",
      ),
    ],
  };
}
