import type { SourceGuide } from "../../model/ports.ts";
import type { Report } from "../../model/report.ts";
import { portablePath } from "../../run/files.ts";
import { code } from "../../text/markdown.ts";
import { toolTitle } from "../../text/words.ts";

export function terraformSourceGuide({ source, target }: Report): SourceGuide {
  const dir = portablePath(target!.path, source.path);
  return {
    subject: `of ${target!.project}`,
    origin: `the ${toolTitle(source.tool)} project in ${code(dir)} (workspace ${code(source.workspace!)}, state serial ${source.serial}) to the stack ${code(target!.stack)}`,
    remarks: "",
    heading: "Source address",
  };
}
