import { sep } from "node:path";
import { walk } from "@iac-interop/core-values/internal";
import { formatAddress, type Instance } from "@iac-interop/core-resources/internal";
import type { Verdict } from "../../checks/all.ts";
import { makeReport, type Report } from "../../report/report.ts";
import type { Run } from "../../run/run.ts";
import { REMOTE_STATE } from "../../engines/terraform/providers.ts";
import type { AppStack } from "./read-app.ts";

/** What became of one stack. */
export interface Outcome {
  readonly stack: AppStack;
  /** Its project's folder. */
  readonly out: string;
  readonly verdict: Verdict;
  /** The URN or address of an instance that has its address in cdktf. */
  targetOf(instance: Instance): string;
}

/** One report for the app. A check passes if it does for every stack. */
export function appReport(
  run: Run,
  outcomes: readonly Outcome[],
  dir: string,
  target: NonNullable<Report["target"]>,
  notes: readonly string[],
): Report {
  const reports = outcomes.map(({ stack: { name, source }, verdict, targetOf, out }) => {
    const { engine, workspace, snapshot } = source;
    const named = (text: string): string => `${name}: ${text}`;
    const checks = verdict.checks.map((check) => ({ ...check, problems: check.problems.map(named) }));
    const origin = { path: dir, tool: engine.name, version: engine.version, workspace };
    return {
      name,
      out,
      ...makeReport(run, { snapshot, checks, notes: verdict.notes.map(named), source: origin, targetOf }),
    };
  });
  const { format, seconds, source, checks } = reports[0]!;
  return {
    format,
    verified: reports.every(({ verified }) => verified),
    checks: checks.map(({ name }, index) => {
      const problems = reports.flatMap((report) => report.checks[index]!.problems);
      return { name, ok: problems.length === 0, problems };
    }),
    notes: [...notes, ...reports.flatMap((report) => report.notes)],
    seconds,
    source,
    target,
    stacks: reports.map(({ name, out, source: { lineage, serial } }) => ({ name, path: out, lineage, serial })),
    resources: reports.flatMap(({ name, resources }) => resources.map((resource) => ({ stack: name, ...resource }))),
    outputs: reports.flatMap(({ name, outputs }) => outputs.map((output) => ({ stack: name, ...output }))),
  };
}

/** What the move itself leaves for the user to know about a stack. */
export function stackNotes({ source, name }: AppStack, appDir: string): string[] {
  const tied = source.evaluated.instances.filter(({ address, config }) => {
    let isTied = false;
    walk(config, ({ data }) => void (isTied ||= typeof data === "string" && data.startsWith(appDir + sep)));
    return isTied && address.type !== REMOTE_STATE;
  });
  return [
    ...source.notes,
    ...tied.map(
      ({ address }) =>
        `${formatAddress(address)} names a path inside the app's folder, which has to stay there until you change that.`,
    ),
  ].map((note) => `${name}: ${note}`);
}
