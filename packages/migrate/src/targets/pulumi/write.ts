import { existsSync, readFileSync } from "node:fs";
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Program } from "@iac-interop/hcl-to-pulumi";
import { LEFT_BEHIND_FILE } from "@iac-interop/hcl-to-pulumi/internal";
import { LOCAL_STATE } from "../../engines/pulumi/backend.ts";
import { isPulumiProject } from "../../engines/pulumi/project.ts";
import { copyLockFile, leftBehindText, planCopies } from "../../engines/terraform/copies.ts";
import type { Copy } from "../../model/estate.ts";
import { MANIFEST_FILE, REPORT_FILE } from "../../model/manifest.ts";
import type { Run, Transaction } from "../../model/ports.ts";
import type { EvaluatedProject, ProjectFiles } from "../../model/project.ts";
import { ignoreLine } from "../../run/files.ts";
import { copyInto, openTransaction } from "../../run/transaction.ts";
import type { StackId } from "./names.ts";
import { npm } from "./npm.ts";
import { memberFiles, type Scaffold, scaffoldFiles, stackConfig, stackFile } from "./scaffold.ts";
import { homeOf, setInJson, writeCompiled } from "./sdks.ts";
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
  /** Our package that the program imports, if that is not the host alone. */
  readonly runtime?: string | undefined;
}

/** Writes the program and all that it needs but `node_modules`, and claims what npm and Pulumi will add. */
export async function writeProject(tx: Transaction, dir: string, contents: ProjectContents): Promise<void> {
  const { project, program, backend, copies, lockDir, generated } = contents;
  const packages = ownPackages(contents.runtime);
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
  await makeLocalState(tx, home);
  if (backend.shared && !existsSync(join(home, ".gitignore")))
    await tx.write(home, [[".gitignore", `/${LOCAL_STATE}/\n`]]);
}

export async function makeLocalState(tx: Transaction, home: string): Promise<void> {
  await tx.claim(join(home, LOCAL_STATE));
  // The folder holds the only copy of the state. `git clean -xdf` spares a folder that is a repository of its own.
  for (const name of ["objects", "refs"]) await mkdir(join(home, LOCAL_STATE, ".git", name), { recursive: true });
  await writeFile(join(home, LOCAL_STATE, ".git", "HEAD"), "ref: refs/heads/main\n");
}

/** Writes one project of a workspace, with no stack, and adds its modules and providers to those that are shared. */
export async function writeMember(tx: Transaction, dir: string, contents: ProjectContents): Promise<void> {
  const { project, program, copies, lockDir } = contents;
  const files = new Map(program.files);
  if (files.has(LEFT_BEHIND_FILE)) files.set(LEFT_BEHIND_FILE, leftBehindText(project, program, copies));
  await tx.write(dir, memberFiles(contents));
  await writeCompiled(tx, dir, files, project.providers);
  await copyInto(tx, dir, copies);
  await copyLockFile(tx, lockDir, dir);
  const file = join(dirname(dir), "package.json");
  const { workspaces = [] } = JSON.parse(new TextDecoder().decode(readFileSync(file))) as { workspaces?: string[] };
  await setInJson(tx, file, ["workspaces"], [...new Set([...workspaces, basename(dir)])].sort());
}

/** Adds the files that a project lacks for one more stack. It changes no other file but `.gitignore`. */
async function addCopies(tx: Transaction, dir: string, all: readonly Copy[]): Promise<void> {
  const copies = all.filter(({ to }) => !existsSync(join(dir, to)));
  const ignored = copies.flatMap(({ to, isIgnored }) => (isIgnored ? `\n${ignoreLine(to)}\n` : []));
  if (ignored.length > 0)
    await tx.claim(join(dir, ".gitignore")).then(() => appendFile(join(dir, ".gitignore"), ignored.join("")));
  await copyInto(tx, dir, copies);
}

/** Writes one more stack's config and files. In a workspace the files stay if the stack fails, since another may be using them by then. */
export async function writeStack(run: Run, tx: Transaction, dir: string, contents: ProjectContents): Promise<void> {
  await tx.write(dir, [[stackFile(contents.stack), stackConfig(contents)]]);
  if (homeOf(dir) !== dir) return run.nested("", (inner) => addCopies(openTransaction(inner), dir, contents.copies));
  await addCopies(tx, dir, contents.copies);
  await tx.claim(...[...contents.generated, ...(isInstalled(dir) ? [] : NPM_PATHS)].map((path) => join(dir, path)));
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

/** Installs a project's dependencies, or a workspace's. With `tx`, a failure later on takes back what this is the first to make. */
export async function install(run: Run, dir: string, tx?: Transaction): Promise<void> {
  const undone = NPM_PATHS.filter((path) => path !== "node_modules" || !existsSync(join(dir, path)));
  await tx?.claim(...undone.map((path) => join(dir, path)));
  const args = ["install", "--include=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
  await npm(run, args, dir, !isPulumiProject(dir));
}
