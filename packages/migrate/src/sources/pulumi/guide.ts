import type { SourceGuide } from "../../model/ports.ts";
import type { Report } from "../../model/report.ts";
import { portablePath } from "../../run/files.ts";
import { code } from "../../text/markdown.ts";
import type { PulumiStack } from "./stack.ts";

export function pulumiSourceGuide({ target }: Report, stack: Pick<PulumiStack, "dir" | "name">): SourceGuide {
  const dir = portablePath(target!.path, stack.dir);
  return {
    subject: `of ${target!.project}`,
    origin: `the Pulumi stack ${code(stack.name)} of the project in ${code(dir)}`,
    remarks:
      "The configuration was written from the stack's state, so the program's loops, conditions and plain config are now their values. References were inferred from equal values: read them before you change what they point to. Credentials that came from the environment still do.",
    heading: "Pulumi URN, after the stack and project",
  };
}
