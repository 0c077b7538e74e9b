import { formatPath } from "@iac-interop/core-values/internal";
import { isWireSecret, withoutSecrets, type WireObject } from "@iac-interop/pulumi-adapter/internal/state";
import { readMappings } from "../../engines/pulumi/mappings.ts";
import type { MigrateOptions } from "../../model/options.ts";
import type { Report } from "../../report/report.ts";
import type { Run } from "../../run/run.ts";
import { parseProviderSources } from "./backing.ts";
import { eachObject, isOwned, isRoot, shortUrn } from "./entries.ts";
import { sourceOf } from "./outcome.ts";
import { readStack } from "./stack.ts";
import { surveyStack } from "./survey.ts";

export type StackInspection = Pick<MigrateOptions, "stack" | "backend" | "mappings" | "providerSources">;

/** The bridge's own outputs are secret whatever they hold, and a secret null hides nothing. */
function secretsIn(properties: WireObject): string[] {
  const paths: string[] = [];
  eachObject(properties, (object, path) => {
    if (String(path[0]).startsWith("__")) return false;
    if (!isWireSecret(object)) return true;
    if ("ciphertext" in object || withoutSecrets(object) !== null) paths.push(formatPath(path));
    return false;
  });
  return paths;
}

/** Lists a stack's resources under Pulumi's names. It installs no provider, and does not run the program. */
export async function inspectStack(run: Run, path: string, options: StackInspection): Promise<Report> {
  const mappings = await readMappings(options.mappings);
  const stack = await readStack(run, path, options);
  const { refusals, notes } = await surveyStack(run, stack, {
    mappings,
    sources: parseProviderSources(options.providerSources),
  });
  const owned = stack.entries.filter((entry) => isOwned(entry) && !entry.delete);
  const outputs = Object.entries(stack.entries.find(isRoot)?.outputs ?? {});
  return {
    format: 1,
    verified: false,
    checks: [],
    notes: [
      ...refusals.map((line) => `This would stop a migration: ${line}`),
      ...(owned.length + outputs.length === 0
        ? [`The stack "${stack.name}" is empty. Deploy it before you migrate it.`]
        : []),
      ...owned.flatMap(({ urn, taint }) =>
        taint ? [`${shortUrn(urn)} is tainted, so the next update replaces it.`] : [],
      ),
      ...notes,
    ].map(run.redact),
    seconds: run.seconds(),
    source: { ...sourceOf(stack), lineage: stack.hash, serial: 0 },
    resources: owned.map(({ urn, type, inputs, outputs }) => ({
      address: urn,
      type,
      secrets: [...new Set([...secretsIn(outputs ?? {}), ...secretsIn(inputs ?? {})])].sort(),
    })),
    outputs: outputs.map(([name, wire]) => ({
      name,
      secrets: secretsIn({ output: wire }).map((each) => each.replace(/^output\.?/, "")),
    })),
  };
}
