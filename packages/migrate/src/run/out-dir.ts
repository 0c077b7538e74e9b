import { existsSync, readFileSync, realpathSync } from "node:fs";
import { appendFile, mkdir, readdir, rm, rmdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { MANIFEST_FILE } from "../model/manifest.ts";
import type { Run, Transaction } from "../model/ports.ts";
import { refusal } from "../text/diagnostics.ts";
import { isWithin } from "./files.ts";
import { openTransaction } from "./transaction.ts";

/** This file exists from a migration's first write to its last. Only one migration can create it. */
const MARKER = ".iac-interop-unfinished";

const HEADING = `A migration into this folder has not finished. The source is untouched.
To start again, run any commands below, and delete this folder. They delete no cloud resource.
`;

const ADDING = `A stack was being added to this project, and that has not finished. The source and the other stacks are untouched.
To start again, run any commands below, and delete that stack's Pulumi.STACK.yaml and this file. They delete no cloud resource.
`;

const MOVING = `Stacks were being moved into this workspace, and that has not finished. Those that migration.json records are whole.
To go on, delete this file, and run the same command again.
`;

/** What a migration takes: a new folder, a project for one more stack, a workspace, or one stack of a project in a workspace. */
export type Claim = "folder" | "project" | "workspace" | { readonly stack: string };

const ELSEWHERE = "Name a new or empty folder with --out.";

const real = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path));

/** How to clear away an unfinished migration, as the end of a sentence. */
function howToClear(out: string, marker: string): string {
  const text = existsSync(marker) ? readFileSync(marker, "utf8") : "";
  if (text.startsWith(MOVING)) return `delete ${marker}, and run the same command again.`;
  const commands = text.match(/^ {2}.*$/gm) ?? [];
  // A folder that has a finished migration is its owner's, and must never be deleted for this.
  const isOwned = !text.startsWith(HEADING) && (existsSync(join(out, MANIFEST_FILE)) || basename(marker) !== MARKER);
  const remove = isOwned
    ? `delete ${marker}, and the new stack's Pulumi.STACK.yaml.`
    : `delete ${out}, which ${MARKER} marks as unfinished.`;
  if (commands.length === 0) return remove;
  const harmless = "These commands delete no cloud resource, and one that finds no stack has nothing to do.";
  return `run these commands in that folder:\n${commands.join("\n")}\nThen ${remove} ${harmless}`;
}

function unfinished(out: string, marker = join(out, MARKER)): Error {
  const summary = `Another migration is writing to ${out}, or was killed while it did.`;
  return refusal("out-unfinished", summary, `If none is running, ${howToClear(out, marker)}`);
}

export function checkFinished(out: string): void {
  if (existsSync(join(out, MARKER))) throw unfinished(out);
}

async function checkEmpty(out: string): Promise<void> {
  const entries = await readdir(out).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === "ENOENT") return [];
    throw refusal("out-unusable", `${out} is not a folder that can be used (${code}).`, ELSEWHERE);
  });
  if (entries.some((name) => name !== MARKER)) throw refusal("out-not-empty", `${out} is not empty.`, ELSEWHERE);
}

/** Refuses an output folder that a migration could not use. It writes nothing. */
export async function checkOut(out: string, sourceDir: string): Promise<void> {
  if (isWithin(real(out), real(sourceDir))) {
    const summary = `${out} is inside the source, which a migration never writes to.`;
    throw refusal("out-in-source", summary, "Name a folder outside it with --out.");
  }
  checkFinished(out);
  await checkEmpty(out);
}

/** Takes the output folder for this migration alone, and gives the transaction through which it is written. */
export async function claimOut(run: Run, out: string, claim: Claim = "folder"): Promise<Transaction> {
  const firstMade = await mkdir(out, { recursive: true });
  const marker = join(out, typeof claim === "object" ? `${MARKER}-${claim.stack}` : MARKER);
  async function removeMadeFolders(): Promise<void> {
    for (let dir = out; firstMade !== undefined && dir.startsWith(firstMade); dir = dirname(dir))
      await rmdir(dir).catch(() => {});
  }
  // The marker is made empty, so that on a full disk it is either ours or not there.
  await writeFile(marker, "", { flag: "wx" }).catch(async (error: NodeJS.ErrnoException) => {
    await removeMadeFolders();
    throw error.code === "EEXIST" ? unfinished(out, marker) : error;
  });
  run.atEnd(async (failed, stuck) => {
    if (failed && stuck)
      throw refusal("not-undone", `Not all could be undone in ${out}.`, `To finish, ${howToClear(out, marker)}`);
    await rm(marker);
    if (failed) await removeMadeFolders();
  });
  // Another migration may have finished here since the first look.
  if (claim === "folder") await checkEmpty(out);
  await writeFile(marker, claim === "folder" ? HEADING : claim === "workspace" ? MOVING : ADDING);
  return openTransaction(run, (commands) => appendFile(marker, commands.map((each) => `  ${each}\n`).join("")));
}

/** Says in the marker of a new folder that it now holds work which a kill must not cost. */
export const markAsWorkspace = (out: string): Promise<void> => writeFile(join(out, MARKER), MOVING);
