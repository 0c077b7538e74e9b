import { stateCommands } from "../../engines/terraform/deployment.ts";
import type { Deployment } from "../../model/estate.ts";
import type { SourceGuide } from "../../model/ports.ts";
import type { Report } from "../../model/report.ts";
import { portablePath } from "../../run/files.ts";
import { code } from "../../text/markdown.ts";
import { toolTitle } from "../../text/words.ts";

export function terraformSourceGuide(
  { source, target }: Report,
  deployment: Pick<Deployment, "origin" | "snapshot">,
): SourceGuide {
  const dir = portablePath(target!.path, source.path);
  const { cli, forget } = stateCommands(deployment, dir);
  return {
    subject: `of ${target!.project}`,
    origin: `the ${toolTitle(source.tool)} project in ${code(dir)} (workspace ${code(source.workspace!)}, state serial ${source.serial}) to the stack ${code(target!.stack)}`,
    remarks: "",
    retirement: `Stop every pipeline that applies the source. Then save its state, which holds secrets in clear, and make it forget them. **Never run \`${source.tool} destroy\`**: that would delete them.`,
    retire: [`${cli} state pull > ../retired.tfstate`, ...forget],
    restore: [`${cli} state push -force "$PWD/../retired.tfstate"`],
    heading: "Source address",
  };
}
