import { existsSync, readFileSync } from "node:fs";
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Program } from "@iac-interop/hcl-to-pulumi";
import { LEFT_BEHIND_FILE } from "@iac-interop/hcl-to-pulumi/internal";
import { LOCAL_STATE } from "../../engines/pulumi/backend.ts";
import { copyLockFile, leftBehindText, planCopies } from "../../engines/terraform/copies.ts";
import { MANIFEST_FILE, REPORT_FILE } from "../../model/manifest.ts";
import type { Run, Transaction } from "../../model/ports.ts";
import type { EvaluatedProject, ProjectFiles } from "../../model/project.ts";
import { ignoreLine } from "../../run/files.ts";
import { copyInto } from "../../run/transaction.ts";
import type { StackId } from "./names.ts";
import { npm } from "./npm.ts";
import { type Scaffold, scaffoldFiles, stackConfig, stackFile } from "./scaffold.ts";
import { HOST_PACKAGE, launchers, ownPackages, pack } from "./vendor.ts";

/** What `npm install` makes in a project. */
export const NPM_PATHS = ["node_modules", "package-lock.json"];

/** The source's files that the new project needs. It refuses one whose name the project has another use for. */
export function planProjectCopies(
  project: EvaluatedProject | ProjectFiles,
  program: Program,
  stack: StackId,
): ReturnType<typeof planCopies> {
  const fixed = [
    "Pulumi.yaml",
    stackFile(stack),
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    ".gitignore",
    ".npmrc",
  ];
  const taken = new Set(
    [...fixed, MANIFEST_FILE, REPORT_FILE, ...program.files.keys()].map((path) => path.toLowerCase()),
  );
  return planCopies(
    project,
    program.copies,
    (path) => taken.has(path.toLowerCase()) || path.startsWith("node_modules/"),
  );
}

interface ProjectContents extends Pick<Scaffold, "program" | "stack" | "backend" | "copies"> {
  readonly project: ProjectFiles;
  /** The folder that has the lock file. */
  readonly lockDir: string;
  /** The files that a dry run of the program will write. */
  readonly generated: readonly string[];
}

/** Writes the program and all that it needs but `node_modules`, and claims what npm and Pulumi will add. */
export async function writeProject(tx: Transaction, dir: string, contents: ProjectContents): Promise<void> {
  const { project, program, backend, copies, lockDir, generated } = contents;
  const packages = ownPackages();
  const files = new Map([...program.files, ...scaffoldFiles({ ...contents, packages })]);
  if (files.has(LEFT_BEHIND_FILE)) files.set(LEFT_BEHIND_FILE, leftBehindText(project, program, copies));
  await tx.write(dir, files);
  await tx.write(dir, launchers, 0o755);
  await copyInto(tx, dir, copies);
  await copyLockFile(tx, lockDir, dir);
  await tx.claim(...[...NPM_PATHS, ...generated, ...packages.map(({ file }) => file)].map((path) => join(dir, path)));
  for (const each of packages) pack(each, dir);
  if (!backend.inProject) return;
  const home = backend.shared ? dirname(dir) : dir;
  await tx.claim(join(home, LOCAL_STATE));
  // The folder holds the only copy of the state. `git clean -xdf` spares a folder that is a repository of its own.
  for (const name of ["objects", "refs"]) await mkdir(join(home, LOCAL_STATE, ".git", name), { recursive: true });
  await writeFile(join(home, LOCAL_STATE, ".git", "HEAD"), "ref: refs/heads/main\n");
  if (backend.shared) await tx.write(home, [[".gitignore", `/${LOCAL_STATE}/\n`]]);
}

/** Writes one more stack's config, and those of its files that the project lacks. It changes no other file but `.gitignore`. */
export async function writeStack(tx: Transaction, dir: string, contents: ProjectContents): Promise<void> {
  const copies = contents.copies.filter(({ to }) => !existsSync(join(dir, to)));
  await tx.write(dir, [[stackFile(contents.stack), stackConfig(contents)]]);
  await copyInto(tx, dir, copies);
  const ignored = copies.flatMap(({ to, isIgnored }) => (isIgnored ? `\n${ignoreLine(to)}\n` : []));
  await tx.claim(
    ...[".gitignore", ...contents.generated, ...(isInstalled(dir) ? [] : NPM_PATHS)].map((path) => join(dir, path)),
  );
  if (ignored.length > 0) await appendFile(join(dir, ".gitignore"), ignored.join(""));
}

/** Whether a project's dependencies are installed, in it or in a workspace above it. */
export function isInstalled(dir: string): boolean {
  return (
    existsSync(join(dir, "node_modules", HOST_PACKAGE)) || (dirname(dir) !== dir && isWorkspaceInstalled(dirname(dir)))
  );
}

const isWorkspaceInstalled = (dir: string): boolean =>
  existsSync(join(dir, "package.json")) && /"workspaces"/.test(readFileSync(join(dir, "package.json"), "utf8"))
    ? existsSync(join(dir, "node_modules", HOST_PACKAGE))
    : dirname(dir) !== dir && isWorkspaceInstalled(dirname(dir));

export async function install(run: Run, dir: string): Promise<void> {
  await npm(run, ["install", "--include=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"], dir);
}
