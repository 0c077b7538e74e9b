import { join } from "node:path";
import { stateCommands } from "../../engines/terraform/deployment.ts";
import type { Deployment } from "../../model/estate.ts";
import type { SourceGuide } from "../../model/ports.ts";
import type { Report } from "../../model/report.ts";
import { portablePath } from "../../run/files.ts";
import { code } from "../../text/markdown.ts";
import { shellWord } from "../../text/words.ts";
import type { AppStack } from "./read-app.ts";

/** What the owner should know of the new code, for each form that it can take. */
export const REMARKS = {
  configuration: "Constructs are components, and each project reads the others through a stack reference.",
  hcl: "The states have the new names already. The `moved` blocks are for other copies of a stack, such as another environment's state.",
};

type OriginalStack = Pick<AppStack, "name" | "originalDir"> & Pick<Deployment, "origin" | "snapshot">;

export function cdktfGuide({ source, target }: Report, stacks: readonly OriginalStack[], remarks: string): SourceGuide {
  const states = stacks.map((stack) => ({
    ...stateCommands(stack, portablePath(target!.path, stack.originalDir)),
    saved: `"$PWD"/${shellWord(join("..", `retired-${stack.name}.tfstate`))}`,
  }));
  return {
    subject: "from cdktf",
    origin: `the app in ${code(portablePath(target!.path, source.path))}`,
    remarks,
    retirement:
      "Stop every pipeline that deploys the app. Then save each state, which holds secrets in clear, and make it forget them. These commands need a synthesized and initialised app. **Never run `cdktf destroy`**: that would delete the resources.",
    retire: states.flatMap(({ cli, saved, forget }) => [`${cli} state pull > ${saved}`, ...forget]),
    restore: states.map(({ cli, saved }) => `${cli} state push -force ${saved}`),
    heading: "Address in cdktf",
  };
}
