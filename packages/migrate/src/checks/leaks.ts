import type { Deployment } from "../model/estate.ts";
import type { WrittenFile } from "../model/observation.ts";
import { some } from "../text/words.ts";
import type { Findings } from "./check.ts";

/** Searches each file for the deployment's secrets. */
export async function checkNoLeaks(
  { secrets, names, managedFiles }: Deployment,
  files: AsyncIterable<WrittenFile>,
): Promise<Findings> {
  const problems: string[] = [];
  for await (const { path, text, literals } of files) {
    if (managedFiles.has(path)) continue;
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
