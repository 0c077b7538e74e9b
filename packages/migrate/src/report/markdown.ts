import { claims } from "../checks/check.ts";
import type { Report } from "./report.ts";
import { count, shellWord, toolTitle } from "../text/words.ts";

export const REPORT_FILE = "MIGRATION.md";

export interface Particulars {
  /** Relative to the new project. */
  readonly sourceDir: string;
  /** The folder of the state, if that is inside the project. */
  readonly localState: string | undefined;
  /** What `state rm` takes to forget everything: each root resource and module. */
  readonly rootAddresses: readonly string[];
}

/** Inline code in a table, whatever the text holds. */
export function code(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const pad = fence.length > 1 ? " " : "";
  return fence + pad + text.replaceAll("|", "\\|") + pad + fence;
}

export const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
export const shell = (...lines: string[]): string => ["```sh", ...lines, "```"].join("\n");
export const bullets = (lines: readonly string[]): string =>
  lines.map((line) => `- ${line.replace(/[<\\*]/g, "\\$&").replaceAll("\n", "\n  ")}`).join("\n");

export function checksSection({ checks }: Report): string[] {
  if (checks.length === 0) return ["## Checks", "None were run. Run `iac-interop verify .` before you use this stack."];
  const rows = checks.map(({ name, ok }) => [code(name), ok ? "passed" : "**failed**", claims[name]]);
  const failures = checks
    .filter(({ ok }) => !ok)
    .flatMap(({ name, problems }) => [`### Why ${code(name)} failed`, bullets(problems)]);
  return [
    "## Checks",
    table(["Check", "Result", "What passing shows"], rows),
    ...failures,
    "`iac-interop verify .` runs them again, for as long as the source exists and neither side has been applied.",
  ];
}

function stateSection(folder: string | undefined, stack: string): string[] {
  if (folder === undefined) return [];
  return [
    "## Share the state",
    `The state is in ${code(folder)}, with its secrets encrypted by your passphrase. Git ignores it, so this is the only copy. To move it to a shared backend:`,
    shell(
      `pulumi stack export ${stack} --file stack.json`,
      "# Set backend.url in Pulumi.yaml to the new backend, such as s3://my-bucket. Then:",
      `pulumi stack init ${stack}`,
      `pulumi stack import ${stack} --file stack.json && rm stack.json`,
    ),
  ];
}

/** The record of a migration, for the people who will own the new project. */
export function markdownOf(report: Report, { sourceDir, localState, rootAddresses }: Particulars): string {
  const { source, resources, outputs, notes, verified, checks } = report;
  const target = report.target!;
  const stack = `--stack ${shellWord(target.stack)}`;
  const tool = `TF_WORKSPACE=${shellWord(source.workspace!)} ${source.tool} -chdir=${shellWord(sourceDir)}`;
  const verdict = verified
    ? "**Verified.**"
    : checks.length === 0
      ? "**Not verified.**"
      : "**Not verified: a check failed.** Do not run `pulumi up` until it passes.";
  const sections = [
    `# Migration of ${target.project} to Pulumi`,
    `${verdict} ${count(resources.length, "resource")} and ${count(outputs.length, "output")} moved from the ${toolTitle(source.tool)} project in ` +
      `${code(sourceDir)} (workspace ${code(source.workspace!)}, state serial ${source.serial}) to the stack ${code(target.stack)}. No cloud resource was changed.`,
    ...checksSection(report),
    "## Notes",
    notes.length > 0 ? bullets(notes) : "None: everything in the source has its twin here.",
    "## Use it",
    shell("npm install", "npm run check", `pulumi preview ${stack}`, `pulumi up ${stack}`),
    "Variables are stack config, under the same names. Credentials that came from the environment still do. " +
      "`iac-interop sdk TYPE` adds the class for another resource type. Commit `vendor/` and `.terraform.lock.hcl`: they hold the library that the program runs on, and pin its providers.",
    ...stateSection(localState, stack),
    "## Retire the source",
    `Until you do, two tools own these resources. Stop every pipeline that applies the source. Then save its state, which holds secrets in clear, and make it forget them. **Never run \`${source.tool} destroy\`**: that would delete them.`,
    shell(
      `${tool} state pull > ../retired.tfstate`,
      [`${tool} state rm`, ...rootAddresses.map(shellWord)].join(" \\\n  "),
    ),
    "## Roll back",
    "If Pulumi has changed nothing yet, make it forget the stack, and delete this folder. No resource is deleted. **Never run `pulumi destroy`** for this.",
    shell(
      `pulumi stack rm --force ${stack}`,
      "# If the source was retired:",
      `${tool} state push -force "$PWD/../retired.tfstate"`,
    ),
    "## What moved",
    table(
      ["Source address", "Pulumi URN, after the stack and project", "Secrets"],
      resources.map(({ address, target, secrets }) => [
        code(address),
        code(target!.split("::").slice(2).join("::")),
        secrets.map(code).join(", "),
      ]),
    ),
  ];
  return `${sections.join("\n\n")}\n`;
}
