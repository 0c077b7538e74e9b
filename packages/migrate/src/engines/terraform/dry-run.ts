// A plan reads data sources, and some of them write files: `archive_file`, or any program that `external` runs.
import { existsSync, realpathSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { isAbsolute, join, normalize, resolve, sep } from "node:path";
import { formatAddress } from "@iac-interop/core-resources/internal";
import { child, quoteHcl } from "@iac-interop/core-values/internal";
import {
  calls,
  type Configuration,
  type EvaluatedConfiguration,
  nodeFileSystem,
  parseBody,
  rewriteBody,
} from "@iac-interop/hcl";
import { type Plan, readModuleManifest, type TerraformProject } from "@iac-interop/tf-bridge";
import type { PlanOptions } from "@iac-interop/tf-bridge/internal";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Run } from "../../model/ports.ts";
import type { EvaluatedProject } from "../../model/project.ts";
import { isWithin } from "../../run/files.ts";
import { link, makeWorkingCopy, type Treatment, type WorkingCopy } from "../../run/working-copy.ts";
import { messageOf, note } from "../../text/diagnostics.ts";

/** State and variables hold secrets, and the others are large. A plan writes to none of them. */
const ONLY_READ = /[\\/](\.git|\.terraform[\\/]providers)$|\.tfstate(\.d|\.backup)?$|\.tfvars(\.json)?$/;
const treat: Treatment = (path) => (ONLY_READ.test(path) ? "link" : "copy");

/** The resource `archive_file` makes its archive again in a refresh. */
const mayWrite = ({ modules }: Configuration): boolean =>
  modules.some(({ resources }) =>
    [...resources.values()].some(({ mode, type }) => mode !== "managed" || type === "archive_file"),
  );

const quoted = (path: string): string => quoteHcl(path.replaceAll(sep, "/"));

/** The file's text, with each `abspath` giving what it gives in the original, since state holds that text. */
function withOriginalPaths(text: string, file: string, { roots: [copy, original] }: WorkingCopy): string {
  const insertions: [at: number, text: string][] = [];
  rewriteBody(parseBody(text, file), (expression) => {
    for (const { name, range } of calls(expression)) {
      if (name !== "abspath" && name !== "core::abspath") continue;
      insertions.push([range.start, "replace("], [range.end, `, ${quoted(copy)}, ${quoted(original)})`]);
    }
    return expression;
  });
  return insertions
    .sort(([a], [b]) => b - a)
    .reduce((all, [at, more]) => all.slice(0, at) + more + all.slice(at), text);
}

function filesWithAbspath(folder: string): [file: string, text: string][] {
  return nodeFileSystem.list(folder).flatMap((name): [string, string][] => {
    const file = join(folder, name);
    if (!/^[^.].*\.(tf|tofu)(\.json)?$/.test(name) || nodeFileSystem.kind(file) !== "file") return [];
    const text = new TextDecoder().decode(nodeFileSystem.read(file));
    return /\babspath\s*\(/.test(text) ? [[file, text]] : [];
  });
}

/** The source's own plan. One that could write a file runs in a copy of the project and its modules. */
export async function dryRun(
  run: Run,
  project: TerraformProject,
  configuration: Configuration,
  options: PlanOptions,
): Promise<Plan> {
  const { absentDataDir } = project;
  if (!absentDataDir && !mayWrite(configuration)) return project.plan(options);
  const real = realpathSync(project.dir);
  const modules = (await readModuleManifest(project.dataDir))
    .flatMap(({ dir }) => (isAbsolute(dir) ? [] : [resolve(real, dir)]))
    .filter((dir) => existsSync(dir));
  const folders = [...new Set([real, ...modules.map((dir) => realpathSync(dir))])];
  const absolute = folders.flatMap(filesWithAbspath);
  // JSON syntax is not rewritten, and in a copy such a project would plan changes that it does not have.
  if (!absentDataDir && absolute.some(([file]) => file.endsWith(".json"))) return project.plan(options);

  const copy = await makeWorkingCopy(run, folders, treat);
  if (absentDataDir) {
    await rm(join(copy.dir, absentDataDir), { recursive: true, force: true });
    await link(project.dataDir, join(copy.dir, absentDataDir));
  }
  for (const [file, text] of absolute.filter(([file]) => !file.endsWith(".json"))) {
    // It may be a link, which must not be written through.
    await rm(copy.mirrored(file));
    await writeFile(copy.mirrored(file), withOriginalPaths(text, file, copy));
  }
  return project.plan({ ...options, copy: copy.dir }).catch((error: unknown) => {
    throw new Error(copy.restore(messageOf(error)), { cause: error });
  });
}

/** Each `archive_file`, by its address, with the path that a dry run writes its archive to. */
function archives({ instances }: EvaluatedConfiguration): [address: string, path: string][] {
  return instances.flatMap(({ address, config }): [string, string][] => {
    const path = address.type === "archive_file" ? child(config, "output_path")?.data : undefined;
    return typeof path === "string" ? [[formatAddress(address), path]] : [];
  });
}

/** The archives that a dry run writes inside its project, by relative path. */
export const archivePaths = ({ evaluated }: EvaluatedProject): string[] =>
  archives(evaluated).flatMap(([, path]) => (isAbsolute(path) || normalize(path).startsWith("..") ? [] : path));

/** A working copy does not help where the configuration itself names the source's folder as the place to write. */
export function absoluteWriteNotes(dir: string, evaluated: EvaluatedConfiguration): Diagnostic[] {
  return archives(evaluated).flatMap(([address, path]) => {
    const summary = `${address} names its archive by an absolute path into the source, so each dry run of either side writes it there.`;
    const advice = "Give it a relative path before you delete the source.";
    return isAbsolute(path) && isWithin(path, dir) ? note("path-into-source", summary, advice, { address }) : [];
  });
}
