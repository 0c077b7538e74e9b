import { relative } from "node:path";
import { claims } from "../checks/check.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Report } from "../model/report.ts";
import { colorsFor } from "../text/colors.ts";
import { formatDiagnostic } from "../text/diagnostics.ts";
import { count, deployCommand, shellWord, toolTitle } from "../text/words.ts";

const MOST = 10;
const colors = colorsFor(process.stdout);

const indented = (lines: readonly string[], margin: string): string[] =>
  lines.map((line) => margin + line.replaceAll("\n", `\n${margin}`));

function few(lines: readonly string[], most = MOST): string[] {
  return lines.length > most
    ? [...lines.slice(0, most), `... and ${lines.length - most} more, which --json lists`]
    : [...lines];
}

const notesOf = (notes: readonly string[], most = MOST): string[] =>
  notes.length > 0 ? ["", "Notes", ...indented(few(notes, most), "  - ")] : [];

function near(path: string): string {
  const short = relative(process.cwd(), path) || ".";
  return short.length < path.length ? short : path;
}

export function inspectionText({ source, resources, outputs, notes, blocks = [] }: Report): string {
  const tool = [toolTitle(source.tool), source.version].filter(Boolean).join(" ");
  const origin =
    source.tool === "pulumi"
      ? `${tool}, stack ${source.workspace}`
      : `${source.tool ? `${tool}, workspace ${source.workspace}, ` : ""}serial ${source.serial}`;
  const secret = (paths: readonly string[]): string =>
    paths.length === 0 ? "" : colors.dim(`  secret${paths[0] === "" ? "" : `: ${paths.join(", ")}`}`);
  return [
    `${near(source.path)}: ${origin}`,
    "",
    ...(resources.length === 0 && blocks.length > 0
      ? [`${count(blocks.length, "resource block")} would move`, ...indented(blocks, "  ")]
      : [count(resources.length, "resource")]),
    ...resources.map(({ address, secrets }) => `  ${address}${secret(secrets)}`),
    "",
    count(outputs.length, "output"),
    ...outputs.map(({ name, secrets }) => `  ${name}${secret(secrets)}`),
    ...notesOf(notes, Infinity),
  ].join("\n");
}

/** The closing summary of `convert`. */
export function conversionText(
  { config, diagnostics }: { config: readonly { key: string; secret: boolean }[]; diagnostics: readonly Diagnostic[] },
  out: string,
): string {
  const settings = config.map(({ key, secret }) => `pulumi config set ${secret ? "--secret " : ""}${shellWord(key)}`);
  return [
    `The program is in ${out}. It has no state, so \`pulumi up\` creates everything. To move what is deployed, use \`migrate\`.`,
    ...notesOf(diagnostics.map(formatDiagnostic), Infinity),
    "",
    "Next",
    ...indented(
      [`cd ${shellWord(out)} && npm install && npm run check`, "pulumi stack init dev", ...settings, "pulumi preview"],
      "  ",
    ),
  ].join("\n");
}

function nextSteps({ verified, checks, target, stacks }: Report): string[] {
  const dir = shellWord(near(target!.path));
  const out = target!.otherStacks ? `${dir} --stack ${target!.stack}` : dir;
  if (target!.isUndone)
    return ["Fix what is named above, in the program or in the source, and run the same command again."];
  if (checks.length === 0) return [`Check it before you use it: iac-interop verify ${out}`];
  if (!verified)
    return [
      `Do not run \`${deployCommand(target!.tool)}\` yet. The source still owns everything.`,
      `Fix what is named above, then: iac-interop verify ${out}`,
    ];
  return [
    `Read the program, then: cd ${stacks ? shellWord(near(stacks[0]!.path)) : dir} && ${target!.tool === "pulumi" ? `pulumi preview --stack ${target!.stack}` : `${target!.tool} plan`}`,
    `Stop applying the source, then: iac-interop retire ${out}`,
  ];
}

function columns(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]!.map((_, i) => Math.max(...rows.map((row) => row[i]!.length)));
  return rows.map((row) =>
    row
      .map((cell, i) => cell.padEnd(widths[i]!))
      .join("  ")
      .trimEnd(),
  );
}

/** What `discover` says beside the estate file. */
export function discoveryText(
  {
    stacks,
    diagnostics,
  }: {
    stacks: readonly { name: string; reads: readonly string[]; guess?: string | undefined }[];
    diagnostics: readonly Diagnostic[];
  },
  dir: string,
  file: string | undefined,
): string {
  const guesses = stacks.filter(({ guess }) => guess).length;
  const estate = shellWord(file ?? "estate.yaml");
  return [
    ...columns([
      ["Stack", "Reads", ""],
      ...stacks.map(({ name, reads, guess }) => [name, reads.join(", "), guess ? "a guess" : ""]),
    ]),
    ...notesOf(diagnostics.map(formatDiagnostic), Infinity),
    "",
    "Next",
    ...(file ? [] : [`  Save this with --out ${estate}`]),
    ...(guesses > 0
      ? [`  Check ${count(guesses, "stack")} in ${estate}, each under a comment that starts with "Guess"`]
      : []),
    `  iac-interop inspect ${shellWord(dir)} --estate ${estate}`,
  ].join("\n");
}

/** The closing summary for a repository: one table, and then what went wrong. */
function workspaceText(
  { stacks = [], checks, diagnostics, verified, target, seconds }: Report,
  strict: boolean,
): string {
  const rows = stacks.map(({ name, status, resources, reads = [] }) => [
    name,
    status!,
    String(resources ?? ""),
    reads.join(", "),
  ]);
  const [errors, notes] = ["error", "note"].map((kind) =>
    diagnostics.filter(({ severity }) => severity === kind).map(formatDiagnostic),
  );
  const failed = stacks.filter(({ status }) => status === "failed" || status === "not verified");
  const [out, rest] = [shellWord(near(target!.path)), stacks.length - failed.length];
  const verdict = verified ? colors.green("Verified.") : colors.red("Not verified.");
  const next =
    failed.length > 0
      ? [
          "Fix what is named above, and run the same command again. It skips what has moved.",
          "A project is written once. To have it written again from a changed source, delete its folder.",
        ]
      : verified
        ? [
            `Read the programs in ${out}, and run pulumi preview in each.`,
            `Stop applying the source, then: iac-interop retire ${out}`,
          ]
        : [`Check it before you use it: iac-interop verify ${out}`];
  return [
    ...columns([["Stack", "Result", "Resources", "Reads"], ...rows]),
    ...errors!.flatMap((text) => ["", `${colors.red("✗")} ${text}`]),
    ...checks.flatMap(({ name, ok, problems }) =>
      ok ? [] : ["", `${colors.red("✗")} ${name}`, ...indented(few(problems), "    ")],
    ),
    ...notesOf(notes!),
    "",
    `${colors.bold(verdict)} ${rest} of ${count(stacks.length, "stack")} ${rest === 1 ? "is" : "are"} in order in ${out} (${seconds.total.toFixed(0)} s).`,
    ...(target!.backend || target!.owner
      ? [`Pulumi keeps the states in ${target!.backend ?? `Pulumi Cloud, where they belong to ${target!.owner}`}.`]
      : []),
    ...(strict && notes!.length > 0 ? ["With --strict, a note counts as a failure."] : []),
    "",
    "Next",
    ...indented(next, "  "),
  ].join("\n");
}

/** The closing summary of `migrate` and `verify`. */
export function summaryText(report: Report, strict: boolean): string {
  if (report.stacks?.[0]?.status) return workspaceText(report, strict);
  const { verified, checks, notes, resources, outputs, seconds, target } = report;
  const { backend, owner } = target!;
  const failed = checks.filter(({ ok }) => !ok);
  const verdict = verified
    ? colors.green("Verified.")
    : colors.red(checks.length === 0 ? "Not verified." : `Not verified: ${count(failed.length, "check")} failed.`);
  const place = report.stacks
    ? count(report.stacks.length, "stack")
    : target!.tool === "pulumi"
      ? `the stack ${target!.stack}`
      : "a local state";
  const outcome = target!.isUndone
    ? `The stack ${target!.stack} was not added, and ${near(target!.path)} is as it was.`
    : `${count(resources.length, "resource")} and ${count(outputs.length, "output")} are in ${place}, and the program is in ${near(target!.path)} (${seconds.total.toFixed(0)} s).`;
  return [
    ...checks.flatMap(({ name, ok, problems }) =>
      ok
        ? [`${colors.green("✓")} ${name.padEnd(15)}${claims[name]}`]
        : [`${colors.red("✗")} ${name}`, ...indented(few(problems), "    ")],
    ),
    ...notesOf(notes),
    ...(report.loss ? ["", report.loss] : []),
    "",
    `${colors.bold(verdict)} ${outcome}`,
    ...(backend || owner
      ? [
          `Pulumi keeps the state in ${backend ?? "Pulumi Cloud"}${owner ? `, where the stack belongs to ${owner}` : ""}.`,
        ]
      : []),
    ...(strict && notes.length > 0 ? ["With --strict, a note counts as a failure."] : []),
    "",
    "Next",
    ...indented(nextSteps(report), "  "),
  ]
    .join("\n")
    .trimStart();
}
