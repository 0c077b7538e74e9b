import type { EvaluatedProject } from "../model/project.ts";
import { managedFiles } from "../engines/terraform/copies.ts";
import type { WrittenFile } from "../model/observation.ts";
import { some, type Findings } from "./check.ts";

/** What a program must write as text whatever else that text is: the names of its resources, keys and variables. */
export function namesIn({ evaluated, configuration, workspace }: EvaluatedProject): Set<string> {
  const steps = evaluated.instances.flatMap(({ address }) => [...address.module, address]);
  const declared = configuration.modules.flatMap(({ variables, outputs, resources, calls, providers }) => [
    ...[variables, outputs, calls, providers].flatMap((names) => [...names.keys()]),
    ...Array.from(resources.values(), ({ name }) => name),
  ]);
  return new Set([workspace, ...declared, ...steps.flatMap(({ key }) => (key === undefined ? [] : [String(key)]))]);
}

type Files = AsyncIterable<WrittenFile> | Iterable<WrittenFile>;

export function checkNoLeaks(source: EvaluatedProject, files: Files): Promise<Findings> {
  // A managed file is the deployed object itself, and the migration's notes tell of it.
  return findLeaks(source.secrets, namesIn(source), managedFiles(source), files);
}

export async function findLeaks(
  secrets: EvaluatedProject["secrets"],
  names: ReadonlySet<string>,
  excused: Pick<ReadonlySet<string>, "has">,
  files: Files,
): Promise<Findings> {
  const problems: string[] = [];
  for await (const { path, text, literals } of files) {
    if (excused.has(path)) continue;
    const found = [
      ...secrets.findInside(text),
      ...[...literals].filter((literal) => secrets.wholeOnly.has(literal) && !names.has(literal)),
    ];
    const origins = [...new Set(found.map((secret) => secrets.origins.get(secret)!))];
    if (origins.length > 0)
      problems.push(`${path} holds a secret of ${some(origins)} in clear. Take it from a secret variable instead.`);
  }
  return { problems };
}
