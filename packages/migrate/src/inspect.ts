import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { formatAddress, type Snapshot } from "@iac-interop/core-resources";
import { HclErrors } from "@iac-interop/hcl";
import { CompileError, formatRemark } from "@iac-interop/hcl-to-pulumi";
import { readState } from "@iac-interop/tf-bridge";
import { makeReport, type Findings, type Report } from "./report/report.ts";
import { withRun, type Run, type RunOptions } from "./run.ts";
import { markState } from "./source/mark-secrets.ts";
import { builtInProvider } from "./source/providers.ts";
import { interpret, readDeployed, readStateFile } from "./source/read.ts";
import { compile } from "./target/pulumi/translate.ts";

export interface InspectOptions extends RunOptions {
  /** A state file, or a project's folder. */
  readonly path: string;
}

type Inspected = Pick<Findings, "snapshot" | "source" | "notes">;

async function inspectFile(path: string): Promise<Inspected> {
  const { address, schemas } = await builtInProvider();
  const snapshot = readState(await readStateFile(path), (source) => (source === address ? schemas : undefined));
  return { snapshot: markState(snapshot), source: { path }, notes: [] };
}

async function inspectProject(run: Run, path: string): Promise<Inspected> {
  run.progress(`Reading ${path}`);
  const deployed = await readDeployed(run, path, {});
  const { engine, workspace } = deployed.project;
  const found = {
    source: { path, tool: engine.name, version: engine.version, workspace },
    snapshot: markState(deployed.snapshot),
  };
  try {
    const source = interpret(run, deployed);
    found.snapshot = source.snapshot;
    return { ...found, notes: [...source.notes, ...(await compile(source)).notes.map(formatRemark)] };
  } catch (error) {
    if (!(error instanceof CompileError || error instanceof HclErrors)) throw error;
    return {
      ...found,
      notes: [...deployed.notes, ...error.message.split("\n").map((line) => `This would stop a migration: ${line}`)],
    };
  }
}

function conditionNotes({ instances }: Snapshot): string[] {
  return instances.flatMap(({ address, status, deposed }) => {
    if (deposed)
      return [
        `${formatAddress(address)} has a replaced object that waits to be deleted. Apply the project before you migrate it.`,
      ];
    return status === "tainted" ? [`${formatAddress(address)} is tainted, so the next apply replaces it.`] : [];
  });
}

/** Lists what is deployed and which of its values are secret, and for a project, what would stop a migration. */
export function inspect(options: InspectOptions): Promise<Report> {
  return withRun(options, async (run) => {
    const path = resolve(options.path);
    const stats = await stat(path).catch(() => undefined);
    if (!stats) throw new Error(`${path} does not exist. Name a state file, or the folder of a Terraform project.`);
    const inspected = await (stats.isDirectory() ? inspectProject(run, path) : inspectFile(path));
    return makeReport(run, {
      ...inspected,
      checks: [],
      notes: [...inspected.notes, ...conditionNotes(inspected.snapshot)],
    });
  });
}
