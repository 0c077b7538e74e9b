import { formatPath } from "@iac-interop/core-values/internal";
import { isWireSecret, type WireObject, withoutSecrets } from "@iac-interop/pulumi-adapter/internal/state";
import type { Inspection, Run, SourceRequest } from "../../model/ports.ts";
import { note } from "../../text/diagnostics.ts";
import { originOf } from "./deployment.ts";
import { eachObject, isOwned, isRoot, shortUrn } from "./entries.ts";
import { readAndSurvey } from "./survey.ts";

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
export async function inspectStack(run: Run, path: string, request: SourceRequest): Promise<Inspection> {
  const { stack, survey } = await readAndSurvey(run, path, request);
  const owned = stack.entries.filter((entry) => isOwned(entry) && !entry.delete);
  const outputs = Object.entries(stack.entries.find(isRoot)?.outputs ?? {});
  const empty = note("not-deployed", `The stack "${stack.name}" is empty.`, "Deploy it before you migrate it.");
  const tainted = owned.flatMap(({ urn, taint }) =>
    taint ? note("tainted", `${shortUrn(urn)} is tainted, so the next update replaces it.`, "", { address: urn }) : [],
  );
  return {
    diagnostics: [
      ...survey.obstacles,
      ...(owned.length + outputs.length === 0 ? [empty] : []),
      ...tainted,
      ...survey.notes,
    ],
    source: originOf(stack),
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
