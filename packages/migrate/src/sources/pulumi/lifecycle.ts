import type { Value } from "@iac-interop/core-values";
import { child, formatPath, type Path, stepKey } from "@iac-interop/core-values/internal";
import {
  type BridgedLayout,
  type CheckpointResource,
  readReserved,
  RESERVED,
  storedDeclaration,
  terraformPaths,
} from "@iac-interop/pulumi-adapter/internal/state";
import { messageOf } from "../../text/diagnostics.ts";
import type { RecoveredResource } from "./recovered.ts";

/** What became of each option that Terraform has no twin for. */
const UNTWINNED: Readonly<Record<string, string>> = {
  retainOnDelete: "It became prevent_destroy: use a `removed` block to let go of the resource",
  deletedWith: "Terraform deletes the resource by itself",
  replaceOnChanges: "Use replace_triggered_by",
  replacementTrigger: "Use replace_triggered_by",
  replaceWith: "Use replace_triggered_by",
  customTimeouts: "Use the resource's timeouts block",
  resourceHooks: "Use a provisioner",
  initErrors: "Its last update failed halfway, and Terraform will not try that again",
};

const isSet = (option: unknown): boolean =>
  typeof option === "object" && option !== null ? Object.keys(option).length > 0 : Boolean(option);

/** Terraform cannot name an element of a set, so all of the set is ignored. */
function upToSet(path: Path, value: Value | undefined): Path {
  const [step, ...rest] = path;
  if (step === undefined || value?.type.kind === "set") return [];
  return [step, ...upToSet(rest, value && child(value, step))];
}

/** The options that state records, as a `lifecycle` block has them. `note` gets what such a block cannot say. */
export function lifecycleOf(
  entry: CheckpointResource,
  { mapping, schema }: BridgedLayout,
  values: readonly [state: Value, config: Value],
  note: (text: string, advice?: string) => void,
): Pick<RecoveredResource, "preventDestroy" | "ignoreChanges"> {
  // Our host keeps these two itself.
  const hosted: Record<string, unknown> = {
    replacementTrigger: storedDeclaration(entry.inputs)?.watched,
    resourceHooks: readReserved(entry.outputs?.[RESERVED])?.onDestroy,
  };
  for (const [option, advice] of Object.entries(UNTWINNED))
    if (isSet(entry[option] ?? hosted[option])) note(`has ${option}, which has no twin.`, `${advice}.`);
  const preventDestroy = Boolean(entry.protect || entry.retainOnDelete);
  const declared = storedDeclaration(entry.inputs);
  const ignoreChanges = [...(entry.ignoreChanges ?? []), ...(declared?.ignoreChanges ?? [])];
  if (ignoreChanges.some((text) => text === "*" || text === "[*]")) return { preventDestroy, ignoreChanges: "all" };

  const paths = ignoreChanges.flatMap((text) => {
    try {
      return terraformPaths(text, mapping, values).map((path) => {
        const kept = upToSet(path, values[0]);
        if (kept.length < path.length)
          note(`ignores a part of the set ${formatPath(kept)}, and Terraform ignores all of it.`);
        if (/\*./.test(text.replaceAll("*]", "*")))
          note(`ignores ${text}, which now covers only the elements that it has today.`);
        return kept;
      });
    } catch (error) {
      note(`ignores nothing by one of its ignoreChanges, which was left out: ${messageOf(error)}.`);
      return [];
    }
  });
  // Terraform warns of an attribute that no configuration can set.
  const settable = paths.filter(([first]) => {
    const attribute = schema.block.attributes.get(stepKey(first!) as string);
    return !attribute || attribute.optional || attribute.required;
  });
  return { preventDestroy, ignoreChanges: [...new Map(settable.map((path) => [formatPath(path), path])).values()] };
}
