// The reports on a whole repository.
import { join } from "node:path";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { WorkspaceManifest, WorkspaceStack } from "../model/manifest.ts";
import type { Run } from "../model/ports.ts";
import type { Report, StackStatus } from "../model/report.ts";
import { formatDiagnostic, withStack } from "../text/diagnostics.ts";
import { bullets, code, table } from "../text/markdown.ts";
import { count } from "../text/words.ts";
import { SWITCH_SECTIONS } from "./markdown.ts";
import { makeReport } from "./report.ts";

/** How one stack of a repository fared in one command. */
export interface StackOutcome {
  readonly name: string;
  readonly status: StackStatus;
  readonly report?: Report;
  /** Why it failed. */
  readonly diagnostics?: readonly Diagnostic[];
}

/** One report on several stacks. A check passes if it passes for every stack that it ran on. */
export function workspaceReport(
  run: Run,
  out: string | undefined,
  { source, stacks }: Pick<WorkspaceManifest, "source" | "stacks">,
  outcomes: readonly StackOutcome[],
  notes: readonly Diagnostic[],
): Report {
  const each = <T>(pick: (report: Report, stack: string) => readonly T[]): T[] =>
    outcomes.flatMap(({ name, report }) => (report ? pick(report, name) : []));
  const all = each(({ checks }, stack) => checks.map((check) => ({ ...check, stack })));
  const checks = [...new Set(all.map(({ name }) => name))].map((name) => {
    const problems = all.flatMap((check) =>
      check.name === name ? check.problems.map((problem) => `${check.stack}: ${problem}`) : [],
    );
    return { name, ok: problems.length === 0, problems };
  });
  const entryOf = (name: string): WorkspaceStack => stacks.find((entry) => entry.name === name)!;
  const first = stacks.find(({ migration }) => migration)?.migration!.stacks[0]!.target;
  const report = makeReport(run, {
    checks,
    diagnostics: [
      ...notes,
      ...outcomes.flatMap(({ name, report, diagnostics }) => withStack(name, diagnostics ?? report?.diagnostics ?? [])),
    ],
    source: { path: source.absoluteDir, lineage: "", serial: 0 },
    ...(out && {
      target: {
        path: out,
        tool: "pulumi",
        project: "",
        stack: "",
        ...(first?.backend && { backend: first.backend }),
        ...(first?.owner && { owner: first.owner }),
      },
    }),
    stacks: outcomes.map(({ name, status, report }) => {
      const [project, stack] = name.split("/") as [string, string];
      const { lineage = "", serial = 0 } = report?.source ?? {};
      const resources = report?.resources.length ?? entryOf(name).resources;
      return {
        name,
        path: out ? join(out, project) : (report?.source.path ?? ""),
        project,
        stack,
        lineage,
        serial,
        status,
        resources,
        reads: entryOf(name).producers,
      };
    }),
    resources: each(({ resources }, stack) => resources.map((resource) => ({ stack, ...resource }))),
    outputs: each(({ outputs }, stack) => outputs.map((output) => ({ stack, ...output }))),
  });
  const isVerified = ({ name, status }: StackOutcome): boolean =>
    status === "verified" || ((status === "moved earlier" || status === "retired") && entryOf(name).verified === true);
  return { ...report, verified: outcomes.length > 0 && outcomes.every(isVerified) };
}

/** Which stack reads which, as a Mermaid graph. An arrow follows the outputs. */
function graphSection(stacks: readonly { readonly name: string; readonly producers: readonly string[] }[]): string[] {
  const node = (name: string): string => `s${stacks.findIndex((each) => each.name === name)}["${name}"]`;
  const arrows = stacks.flatMap(({ name, producers }) =>
    producers.map((producer) => `  ${node(producer)} --> ${node(name)}`),
  );
  if (arrows.length === 0) return ["## Links", "No stack reads another."];
  return [
    "## Links",
    "An arrow leads from a stack to one that reads its outputs.",
    ["```mermaid", "flowchart LR", ...arrows, "```"].join("\n"),
  ];
}

/** Diagnostics by their kind. One that several stacks share stands once, with their names. */
function groupedSections(heading: string, diagnostics: readonly Diagnostic[]): string[] {
  const kinds = new Map<string, Map<string, string[]>>();
  for (const { stack, ...rest } of diagnostics) {
    const [texts, text] = [kinds.get(rest.code) ?? new Map<string, string[]>(), formatDiagnostic(rest)];
    kinds.set(rest.code, texts.set(text, [...(texts.get(text) ?? []), ...(stack ? [stack] : [])]));
  }
  const sections = [...kinds]
    .sort()
    .flatMap(([kind, texts]) => [
      `### ${code(kind)}`,
      bullets(Array.from(texts, ([text, stacks]) => (stacks.length > 0 ? `${stacks.join(", ")}: ${text}` : text))),
    ]);
  return [`## ${heading}`, ...(sections.length > 0 ? sections : ["None."])];
}

/** What `inspect` prints for a repository. */
export function repositoryMarkdown({ source, stacks = [], resources, outputs, diagnostics }: Report): string {
  const inStack = <T extends { readonly stack?: string | undefined }>(all: readonly T[], name: string): T[] =>
    all.filter(({ stack }) => stack === name);
  const [refusals, notes] = (["error", "note"] as const).map((kind) =>
    diagnostics.filter(({ severity }) => severity === kind),
  ) as [Diagnostic[], Diagnostic[]];
  const rows = stacks.map(({ name, project, stack }) => {
    const own = inStack(resources, name);
    const counts = [
      own,
      own.filter(({ secrets }) => secrets.length > 0),
      ...[outputs, refusals, notes].map((all) => inStack<{ stack?: string | undefined }>(all, name)),
    ];
    return [code(project), code(stack), ...counts.map(({ length }) => String(length))];
  });
  const roots = new Set(stacks.map(({ project }) => project)).size;
  const sections = [
    `# The estate in ${code(source.path)}`,
    `It has ${count(roots, "root")}, ${count(stacks.length, "stack")} and ${count(resources.length, "resource")}.`,
    table(["Root", "Environment", "Resources", "With secrets", "Outputs", "Refusals", "Notes"], rows),
    ...graphSection(stacks.map(({ name, reads = [] }) => ({ name, producers: reads }))),
    ...groupedSections("What would stop a migration", refusals),
    ...groupedSections("Notes", notes),
  ];
  return sections.join("\n\n");
}

/** The `MIGRATION.md` of a workspace. Each command that moves or retires a stack writes it again. */
export function workspaceMarkdown({ source, stacks }: WorkspaceManifest, usage: readonly string[]): string {
  const statusOf = ({ migration, verified, retired }: WorkspaceStack): string =>
    !migration
      ? "not moved"
      : retired
        ? `retired${retired === "mirrored" ? ", with its outputs mirrored" : ""}`
        : verified
          ? "verified"
          : "moved, and not checked";
  const moved = stacks.filter(({ migration }) => migration);
  const sections = [
    "# Migration of an estate to Pulumi",
    `${moved.length} of ${count(stacks.length, "stack")} moved from ${code(source.dir)}. No cloud resource was changed. iac-interop writes this file again when a stack moves or is retired.`,
    table(
      ["Stack", "Status", "Resources"],
      stacks.map((each) => [code(each.name), statusOf(each), String(each.resources ?? "")]),
    ),
    ...graphSection(stacks),
    ...groupedSections(
      "Notes",
      moved.flatMap(({ name, migration }) => withStack(name, migration!.diagnostics)),
    ),
    "## Use it",
    ...usage,
    "`verify`, `retire` and `rollback` take every stack that has moved. Give them `--stack NAME` or `--only ROOT/STACK` for a part.",
    ...SWITCH_SECTIONS,
  ];
  return `${sections.join("\n\n").replace("You can then delete this folder. ", "")}\n`;
}
