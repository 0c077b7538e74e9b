import { claims } from "../checks/check.ts";
import type { SourceGuide, TargetGuide } from "../model/ports.ts";
import type { Report, ResourceReport } from "../model/report.ts";
import { bullets, code, shell, table } from "../text/markdown.ts";
import { count, deployCommand, shellWord, toolTitle } from "../text/words.ts";

function checksSection({ checks }: Report): string[] {
  if (checks.length === 0) return ["None were run. Run `iac-interop verify .` before you use this stack."];
  const rows = checks.map(({ name, ok }) => [code(name), ok ? "passed" : "**failed**", claims[name]]);
  const failures = checks
    .filter(({ ok }) => !ok)
    .flatMap(({ name, problems }) => [`### Why ${code(name)} failed`, bullets(problems)]);
  return [
    table(["Check", "Result", "What passing shows"], rows),
    ...failures,
    "`iac-interop verify .` runs them again, for as long as the source exists and neither side has been applied.",
  ];
}

/** How to retire the source and how to roll back. The text is the same on every route. */
export const SWITCH_SECTIONS = [
  "## Retire the source",
  "Until you do, two tools own these resources. Stop every pipeline that deploys the source. Then run this in this folder. It runs the checks, saves the source's state, and makes the source forget its resources and outputs.",
  shell("iac-interop retire ."),
  "**Never run `destroy` on either side for this**, because that would delete the resources.",
  "## Roll back",
  "If the new project has changed no resource yet, this restores the source's state, and makes the new project forget its own. You can then delete this folder. No resource is deleted.",
  shell("iac-interop rollback ."),
];

/** A `MIGRATION.md` with today's sections on retiring and rolling back. Release 0.1.0 wrote shell lines that could reach another state. */
export function withSwitchSections(text: string): string {
  const sections = `${SWITCH_SECTIONS.join("\n\n")}\n\n`.replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
  return text.replace(/^## Retire the source\s[^]*?^## Roll back\s[^]*?(?=^## |(?![^]))/m, () => sections);
}

function resourceTable({ resources, stacks }: Report, source: SourceGuide, target: TargetGuide): string {
  const name = (text: string): string => code(text.replace(/^urn:pulumi:.*?::.*?::/, ""));
  const columns: [heading: string, cell: (resource: ResourceReport) => string][] = [
    [source.heading, ({ address }) => name(address)],
    [target.heading, (resource) => name(resource.target!)],
    ["Secrets", ({ secrets }) => secrets.map(code).join(", ")],
  ];
  if (stacks) columns.unshift(["Stack", ({ stack }) => code(stack!)]);
  if (resources.some(({ pinned }) => pinned?.length))
    columns.push(["Pinned", ({ pinned }) => pinned!.map(code).join(", ")]);
  const rows = resources.map((resource) => columns.map(([, cell]) => cell(resource)));
  return table(
    columns.map(([heading]) => heading),
    rows,
  );
}

/** The section of `MIGRATION.md` for a stack that was added to the project. */
export function addedStackSection({ target, resources, notes, verified }: Report, source: SourceGuide): string {
  const flag = `--stack ${shellWord(target!.stack)}`;
  const sections = [
    `## The stack ${code(target!.stack)}`,
    `${verified ? "**Verified.**" : "**Not verified.**"} ${count(resources.length, "resource")} moved from ${source.origin}. Give ${code(flag)} to \`verify\`, \`retire\` and \`rollback\` to name this stack alone.`,
    ...(notes.length > 0 ? [bullets(notes)] : []),
  ];
  return `\n${sections.join("\n\n")}\n`;
}

/** The text of `MIGRATION.md`, which records a migration for the people who will own the new project. */
export function markdownOf(report: Report, source: SourceGuide, target: TargetGuide): string {
  const { resources, outputs, stacks, notes, verified, checks } = report;
  const { tool } = report.target!;
  const failed = `**Not verified: a check failed.** Do not run \`${deployCommand(tool)}\` until it passes.`;
  const verdict = verified ? "**Verified.**" : checks.length === 0 ? "**Not verified.**" : failed;
  const extent = stacks ? `in ${count(stacks.length, "stack")}` : `and ${count(outputs.length, "output")}`;
  const sections = [
    `# Migration ${source.subject} to ${toolTitle(tool)}`,
    `${verdict} ${count(resources.length, "resource")} ${extent} moved from ${source.origin}. No cloud resource was changed.`,
    "## Checks",
    ...checksSection(report),
    "## Notes",
    notes.length > 0 || source.loss
      ? bullets([...(source.loss ? [source.loss] : []), ...notes])
      : "None: everything in the source has its twin here.",
    "## Use it",
    ...(stacks ? ["Each stack is a project. Deploy them in this order:"] : []),
    ...target.usage,
    ...SWITCH_SECTIONS,
    "## What moved",
    resourceTable(report, source, target),
  ];
  return `${sections.join("\n\n")}\n`;
}
