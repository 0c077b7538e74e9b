import type { SourceGuide } from "../../model/ports.ts";
import type { Report } from "../../model/report.ts";
import { portablePath } from "../../run/files.ts";
import { code } from "../../text/markdown.ts";
import { shellWord } from "../../text/words.ts";
import type { PulumiStack } from "./stack.ts";

export function pulumiSourceGuide(
  { target }: Report,
  stack: Pick<PulumiStack, "dir" | "name" | "backend">,
): SourceGuide {
  const dir = portablePath(target!.path, stack.dir);
  const backend = stack.backend ? `PULUMI_BACKEND_URL=${shellWord(stack.backend)} ` : "";
  const pulumi = (words: string, more = ""): string =>
    `${backend}pulumi --cwd ${shellWord(dir)} ${words} --stack ${shellWord(stack.name)}${more}`;
  return {
    subject: `of ${target!.project}`,
    origin: `the Pulumi stack ${code(stack.name)} of the project in ${code(dir)}`,
    remarks:
      "The configuration was written from the stack's state, so the program's loops, conditions and plain config are now their values. References were inferred from equal values: read them before you change what they point to. Credentials that came from the environment still do.",
    retirement:
      "Stop every pipeline that updates the stack, and point each stack reference to it at these outputs. Then save its state, and make Pulumi forget it. **Never run `pulumi destroy`**: that would delete the resources.",
    retire: [pulumi("stack export", " > ../retired-stack.json"), pulumi("stack rm", " --force --preserve-config")],
    restore: [pulumi("stack init"), pulumi("stack import", " < ../retired-stack.json")],
    heading: "Pulumi URN, after the stack and project",
  };
}
