import { basename, join } from "node:path";
import type { Findings } from "../checks/check.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Root } from "../model/estate.ts";
import type { Manifest } from "../model/manifest.ts";
import type { MigratedStack, Run } from "../model/ports.ts";
import type { CheckName, Report } from "../model/report.ts";
import { formatDiagnostic, redacted, withStack } from "../text/diagnostics.ts";

export function makeReport(run: Run, contents: Omit<Report, "format" | "verified" | "notes" | "seconds">): Report {
  const { checks, diagnostics: found, ...rest } = contents;
  const diagnostics = redacted(run, found);
  const lead = ({ severity }: Diagnostic): string => (severity === "error" ? "This would stop a migration: " : "");
  return {
    format: 1,
    verified: checks.length > 0 && checks.every(({ ok }) => ok),
    checks: checks.map((check) => ({ ...check, problems: check.problems.map(run.redact) })),
    notes: diagnostics.map((each) => lead(each) + formatDiagnostic(each)),
    diagnostics,
    seconds: run.seconds(),
    ...rest,
  };
}

/** One root after its migration. */
export interface StackResult {
  readonly root: Root;
  readonly stack: MigratedStack;
  /** What each check found. It is empty if the checks were skipped. */
  readonly findings: Partial<Record<CheckName, Findings>>;
}

/** The report of `migrate` or `verify`. A check passes if it passes for every stack. */
export function migrationReport(run: Run, out: string, manifest: Manifest, results: readonly StackResult[]): Report {
  const [{ root: first, findings }] = results as [StackResult];
  const { tool, project, stack, backend, owner } = manifest.stacks[0]!.target;
  const label = ({ folder }: Root): { stack?: string } => (folder ? { stack: folder } : {});
  const checks = (Object.keys(findings) as CheckName[]).map((name) => {
    const problems = results.flatMap(({ root: { folder }, findings }) =>
      findings[name]!.problems.map((problem) => (folder ? `${folder}: ${problem}` : problem)),
    );
    return { name, ok: problems.length === 0, problems };
  });
  const checkNotes = results.flatMap(({ root, findings }) =>
    Object.values(findings).flatMap(({ notes = [] }) => withStack(root.folder, notes)),
  );
  const stacks = results.map(({ root: { folder, deployment } }) => {
    const { lineage, serial } = deployment.origin;
    const { target } = manifest.stacks.find((each) => each.folder === folder)!;
    return { name: folder, path: join(out, folder), project: target.project, stack: target.stack, lineage, serial };
  });
  return makeReport(run, {
    checks,
    diagnostics: [...manifest.diagnostics, ...checkNotes],
    source: first.deployment.origin,
    target: {
      path: out,
      tool,
      project: first.folder ? basename(out) : project,
      stack,
      ...(backend && { backend }),
      ...(owner && { owner }),
    },
    ...(first.folder && { stacks }),
    resources: results.flatMap(({ root, stack: { nameOf } }) =>
      root.deployment.resources.map(({ instance, pinned = [], ...each }) => ({
        ...label(root),
        ...each,
        target: nameOf(instance),
        pinned,
      })),
    ),
    outputs: results.flatMap(({ root }) => root.deployment.outputs.map((each) => ({ ...label(root), ...each }))),
  });
}

/** The report on one stack, with the names of the project's others. */
export function amongOthers(report: Report, { stacks, later = [] }: Manifest): Report {
  const names = [stacks, ...later.map((each) => each.stacks)].map(([first]) => first!.target.stack);
  const otherStacks = names.filter((name) => name !== report.target!.stack);
  return otherStacks.length > 0 ? { ...report, target: { ...report.target!, otherStacks } } : report;
}

/** One report on several stacks of one project. A check passes if it passes for every stack. */
export function jointReport(run: Run, reports: readonly Report[]): Report {
  const [first] = reports as [Report];
  const each = <T>(pick: (report: Report, stack: string) => readonly T[]): T[] =>
    reports.flatMap((report) => pick(report, report.target!.stack));
  const checks = first.checks.map(({ name }, i) => {
    const problems = each(({ checks }, stack) => checks[i]!.problems.map((problem) => `${stack}: ${problem}`));
    return { name, ok: problems.length === 0, problems };
  });
  return makeReport(run, {
    checks,
    diagnostics: each(({ diagnostics }, stack) => withStack(stack, diagnostics)),
    source: first.source,
    target: first.target!,
    stacks: each(({ source: { lineage, serial }, target }, stack) => [
      { name: stack, path: target!.path, project: target!.project, stack, lineage, serial },
    ]),
    resources: each(({ resources }, stack) => resources.map((resource) => ({ stack, ...resource }))),
    outputs: each(({ outputs }, stack) => outputs.map((output) => ({ stack, ...output }))),
  });
}
