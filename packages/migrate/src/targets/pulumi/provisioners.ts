import { formatAddress } from "@iac-interop/core-resources/internal";
import { fromJs, isKnown, type Value } from "@iac-interop/core-values";
import { asEntries, objectValue } from "@iac-interop/core-values/internal";
import type { EvaluatedInstance } from "@iac-interop/hcl/internal";
import { camelCase, type Provisioner, toProvisioner } from "@iac-interop/pulumi-adapter/internal/state";
import type { EvaluatedProject } from "../../model/project.ts";
import { markKnown } from "../../secrets/known.ts";
import { obstacle, Refusal } from "../../text/diagnostics.ts";

/** An instance's destroy-time provisioners. State holds them, since the program's first change may remove the instance. */
export function destroyProvisioners({ secrets }: EvaluatedProject, instance: EvaluatedInstance): Provisioner[] {
  return instance.resource.provisioners.flatMap(({ when, onFailure, range }, position) => {
    if (when !== "destroy") return [];
    const given = instance.provisioners![position]!;
    if (!isKnown(given)) {
      const summary = `This provisioner's settings cannot be worked out for ${formatAddress(instance.address)}, so its delete would fail.`;
      const place = { range: { file: range.file, line: range.line } };
      throw new Refusal([obstacle("unknown-provisioner", summary, "Correct them, and try again.", place)]);
    }
    const settings = Array.from(asEntries(given), ([name, value]): [string, Value] => [camelCase(name), value]);
    if (onFailure === "continue") settings.push(["continueOnFailure", fromJs(true)]);
    return [toProvisioner(markKnown(objectValue(settings), secrets))];
  });
}
