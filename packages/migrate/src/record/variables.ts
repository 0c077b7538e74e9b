// `verify` plans the source again, and needs the values that came from flags and from the environment. It does not take
// plain values from the target's config, because a wrong value there would then change both sides alike, and pass.
import { reveal, type Value } from "@iac-interop/core-values";
import type { StackRecord } from "../model/manifest.ts";
import type { Translation } from "../model/ports.ts";
import { jsonText } from "../text/words.ts";

type Recorded = StackRecord["variables"];

/** Records each plain value, and for each secret only where the target keeps it. */
export function recordVariables(given: ReadonlyMap<string, Value>, secrets: Translation["secretVariables"]): Recorded {
  const entry = (name: string, value: Value): Recorded[string] =>
    secrets.has(name) ? { config: name, text: secrets.get(name) === value.data } : { json: jsonText(value) };
  return Object.fromEntries(Array.from(given, ([name, value]) => [name, entry(name, reveal(value))]));
}

/** The secret variables that the environment does not give, whose values must be borrowed from the target. */
export const secretsToBorrow = (recorded: Recorded, env: NodeJS.ProcessEnv): string[] =>
  Object.keys(recorded).filter((name) => "config" in recorded[name]! && env[`TF_VAR_${name}`] === undefined);

/** Each plain value, as JSON text. */
export const plainVariables = (recorded: Recorded): [string, string][] =>
  Object.entries(recorded).flatMap(([name, entry]): [string, string][] =>
    "json" in entry ? [[name, entry.json]] : [],
  );
