// A migration into a project that an earlier one wrote adds a stack to it. The project's code is its owner's by then.
import { existsSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import type { Root } from "../model/estate.ts";
import { type Manifest, MANIFEST_FILE, REPORT_FILE } from "../model/manifest.ts";
import type { Run, SourceGuide, Transaction } from "../model/ports.ts";
import type { Report } from "../model/report.ts";
import { migrationsIn, readManifest, stackNameOf } from "../record/manifest.ts";
import { addedStackSection } from "../report/markdown.ts";
import { checkFinished } from "../run/out-dir.ts";
import { refusal } from "../text/diagnostics.ts";
import type { Route } from "./route.ts";

/** The manifest in `out`, if that is a project to which this route can add a stack. */
export async function projectToJoin(out: string, { from, to, target }: Route): Promise<Manifest | undefined> {
  if (!target.addStack || !existsSync(join(out, MANIFEST_FILE))) return undefined;
  checkFinished(out);
  const manifest = await readManifest(out);
  return manifest.from === from && manifest.to === to && manifest.stacks[0]!.folder === "" ? manifest : undefined;
}

/** Refuses a state that another stack of the project was made from, since two stacks would then own its resources. */
export function refuseSharedState(manifest: Manifest, { deployment: { revision } }: Root, stack: string): void {
  const lineageOf = (each: typeof revision): string => ("lineage" in each ? each.lineage : each.hash);
  const other = migrationsIn(manifest).find(
    ({ stacks: [first] }) => first!.target.stack !== stack && lineageOf(first!.revision) === lineageOf(revision),
  );
  if (!other) return;
  const advice = "Choose the other environment's state with --workspace or --backend-config.";
  throw refusal("state-taken", `This state has already moved to the stack ${stackNameOf(other)}.`, advice);
}

/** Records the new stack in `MIGRATION.md`, or if a check failed, takes it out again. */
export async function concludeAddition(run: Run, tx: Transaction, report: Report, guide: SourceGuide): Promise<Report> {
  if (report.checks.some(({ ok }) => !ok)) {
    run.undo();
    return { ...report, target: { ...report.target!, isUndone: true } };
  }
  const file = join(report.target!.path, REPORT_FILE);
  if (!existsSync(file)) return report;
  await tx.claim(file);
  await appendFile(file, addedStackSection(report, guide));
  return report;
}
