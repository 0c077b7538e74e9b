import type { SourceGuide } from "../../model/ports.ts";
import type { Report } from "../../model/report.ts";
import { portablePath } from "../../run/files.ts";
import { code } from "../../text/markdown.ts";

/** What the owner should know of the new code, for each form that it can take. */
export const REMARKS = {
  configuration: "Constructs are components, and each project reads the others through a stack reference.",
  constructs:
    "Each preview and update runs the copy of the app that is in this folder, so edit that. Each project reads the others through a stack reference.",
  hcl: "The states have the new names already. The `moved` blocks are for other copies of a stack, such as another environment's state.",
};

const FLATTENED =
  "The program is flat: it has what the app synthesized, so each construct is a copy, and its conditions, loops and Aspects are gone. To keep the app in charge, migrate with --keep-constructs.";

export function cdktfGuide({ source, target }: Report, remarks: string): SourceGuide {
  return {
    subject: "from cdktf",
    origin: `the app in ${code(portablePath(target!.path, source.path))}`,
    remarks,
    ...(remarks === REMARKS.configuration && { loss: FLATTENED }),
    heading: "Address in cdktf",
  };
}
