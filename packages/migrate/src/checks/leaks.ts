import type { Source } from "../source/source.ts";
import { managedFiles } from "../target/copies.ts";
import type { WrittenFile } from "../target/target.ts";
import { some, type Findings } from "./check.ts";

/** What a program must write as text whatever else that text is: the names of its resources, keys and variables. */
function namesIn({ evaluated, configuration, workspace }: Source): Set<string> {
  const steps = evaluated.instances.flatMap(({ address }) => [...address.module, address]);
  const declared = configuration.modules.flatMap(({ variables, outputs, resources, calls, providers }) => [
    ...[variables, outputs, calls, providers].flatMap((names) => [...names.keys()]),
    ...Array.from(resources.values(), ({ name }) => name),
  ]);
  return new Set([workspace, ...declared, ...steps.flatMap(({ key }) => (key === undefined ? [] : [String(key)]))]);
}

export async function checkNoLeaks(
  source: Source,
  files: AsyncIterable<WrittenFile> | Iterable<WrittenFile>,
): Promise<Findings> {
  const { secrets } = source;
  const names = namesIn(source);
  // Such a file is the deployed object itself, and the migration's notes tell of it.
  const deployed = managedFiles(source);
  const problems: string[] = [];
  for await (const { path, text, literals } of files) {
    if (deployed.has(path)) continue;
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
