import { reveal } from "@iac-interop/core-values";
import { stringifyJson, valueToJson } from "@iac-interop/core-values/internal";
import type { Program } from "@iac-interop/hcl-to-pulumi";
import type { PulumiCli } from "@iac-interop/pulumi-adapter/state";
import type { Manifest } from "./manifest.ts";
import type { EvaluatedProject } from "../model/project.ts";

// `verify` plans the source again, and needs the values that came from flags and from the environment. It does not take
// plain ones from the stack's config: a wrong value there would then change both sides, and pass.

type Recorded = Manifest["source"]["variables"];

export function recordVariables(
  names: readonly string[],
  { variables }: EvaluatedProject,
  config: Program["config"],
): Recorded {
  return Object.fromEntries(
    names.map((name) => {
      const value = reveal(variables.get(name)!);
      const secret = config.find(({ key, secret }) => secret && key === name);
      return [
        name,
        secret ? { config: name, text: secret.value === value.data } : { json: stringifyJson(valueToJson(value)) },
      ];
    }),
  );
}

/** The secret variables that the environment does not give, whose values must be borrowed from the stack's config. */
export function borrowedNames(recorded: Recorded, env: NodeJS.ProcessEnv): string[] {
  return Object.keys(recorded).filter((name) => "config" in recorded[name]! && env[`TF_VAR_${name}`] === undefined);
}

/** Each plain or borrowed value as JSON text. */
export async function recallVariables(
  recorded: Recorded,
  borrowed: readonly string[],
  cli: PulumiCli,
  stack: string,
): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  for (const [name, entry] of Object.entries(recorded)) {
    if ("json" in entry) values.set(name, entry.json);
    else if (borrowed.includes(name)) {
      const { value = "" } = JSON.parse(
        await cli.run(["config", "get", `--stack=${stack}`, "--json", "--", entry.config]),
      ) as { value?: string };
      values.set(name, entry.text ? JSON.stringify(value) : value);
    }
  }
  return values;
}
