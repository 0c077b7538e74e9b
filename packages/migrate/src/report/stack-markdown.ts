import type { StackManifest } from "../record/manifest.ts";
import { shortUrn } from "../sources/pulumi/entries.ts";
import { SECRETS_FILE, STATE_FILE } from "../targets/terraform/project.ts";
import { bullets, checksSection, code, shell, table } from "./markdown.ts";
import type { Report } from "./report.ts";
import { count, shellWord, toolTitle } from "../text/words.ts";

/** The record of a stack's move to Terraform, for the people who will own the new project. */
export function stackMarkdown(report: Report, { source, target: { tool }, plaintext }: StackManifest): string {
  const { resources, outputs, notes, verified, checks } = report;
  const backend = source.backend ? `PULUMI_BACKEND_URL=${shellWord(source.backend)} ` : "";
  const pulumi = (words: string, more = ""): string =>
    `${backend}pulumi --cwd ${shellWord(source.dir)} ${words} --stack ${shellWord(source.stack)}${more}`;
  const verdict = verified
    ? "**Verified.**"
    : checks.length === 0
      ? "**Not verified.**"
      : `**Not verified: a check failed.** Do not run \`${tool} apply\` until it passes.`;
  const sections = [
    `# Migration of ${report.target!.project} to ${toolTitle(tool)}`,
    `${verdict} ${count(resources.length, "resource")} and ${count(outputs.length, "output")} moved from the Pulumi stack ` +
      `${code(source.stack)} of the project in ${code(source.dir)}. No cloud resource was changed.`,
    ...checksSection(report),
    "## Notes",
    notes.length > 0 ? bullets(notes) : "None.",
    "## Use it",
    shell(`${tool} init`, `${tool} plan`),
    "The configuration was written from the stack's state, so the program's loops, conditions and plain config are now their values. " +
      "References were inferred from equal values: read them before you change what they point to. Credentials that came from the environment still do.",
    "## Share the state",
    `The state is in ${code(STATE_FILE)}. Git ignores it, so this is the only copy. ` +
      (plaintext ? `It and ${code(SECRETS_FILE)} hold any secrets in clear, and only you can read them. ` : "") +
      `To share it, add a \`backend\` block, and run \`${tool} init -migrate-state\`.`,
    "## Retire the source",
    "Until you do, two tools own these resources. Stop every pipeline that updates the stack, and point each stack reference to it at these outputs. " +
      "Then save its state, and make Pulumi forget it. **Never run `pulumi destroy`**: that would delete the resources.",
    shell(pulumi("stack export", " > ../retired-stack.json"), pulumi("stack rm", " --force --preserve-config")),
    "## Roll back",
    `If ${toolTitle(tool)} has changed nothing yet, delete this folder. No resource is deleted. **Never run \`${tool} destroy\`** for this. If the source was retired, first:`,
    shell(pulumi("stack init"), pulumi("stack import", " < ../retired-stack.json")),
    "## What moved",
    table(
      ["Pulumi URN, after the stack and project", "Address", "Secrets", "Pinned"],
      resources.map(({ address, target, secrets, pinned = [] }) => [
        code(shortUrn(address)),
        code(target!),
        secrets.map(code).join(", "),
        pinned.map(code).join(", "),
      ]),
    ),
  ];
  return `${sections.join("\n\n")}\n`;
}
