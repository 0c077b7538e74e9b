// Our host makes each later change as Terraform would. Pulumi's own plugins follow Pulumi's rules, which can lose an object.
import { configAddress } from "@iac-interop/core-resources/internal";
import type { EvaluatedInstance } from "@iac-interop/hcl/internal";
import type { Diagnostic } from "../../../model/diagnostic.ts";
import { type EvaluatedProject, isManaged, providerType } from "../../../model/project.ts";
import { note } from "../../../text/diagnostics.ts";

/** Names each resource for which those rules matter. `isOnPulumis` says whether a provider's type runs on such a plugin. */
export function exposureNotes(
  { evaluated, graph }: EvaluatedProject,
  isOnPulumis: (type: string) => boolean,
): Diagnostic[] {
  const instances = evaluated.instances.filter(
    (each) => isManaged(each) && isOnPulumis(providerType(each.provider.source)),
  );
  function about(test: (instance: EvaluatedInstance) => boolean, risk: string, advice: string): Diagnostic[] {
    const blocks = [...new Set(instances.filter(test).map(({ address }) => configAddress(address)))].sort();
    const summary = `On Pulumi's own plugins, ${risk} This concerns ${blocks.join(", ")}.`;
    return blocks.length > 0 ? [note("exposed-resources", summary, advice)] : [];
  }
  const isRepeated = ({ address }: EvaluatedInstance): boolean =>
    [address, ...address.module].some(({ key }) => key !== undefined);
  const hasNeeds = ({ address }: EvaluatedInstance): boolean =>
    [...graph.get(configAddress(address))!.all].some((other) => graph.get(other)?.resource.mode === "managed");
  return [
    ...about(
      isRepeated,
      "an update that shifts an index or renames a key can delete the object that another instance has just taken over.",
      "Give that instance the old name in `aliases`.",
    ),
    ...about(
      hasNeeds,
      "replacing a resource can also replace one that only takes an unchanged value from it.",
      "Read the preview before you replace anything.",
    ),
  ];
}
