import { existsSync, readFileSync, realpathSync } from "node:fs";
import { appendFile, mkdir, readdir, rm, rmdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Run } from "./run.ts";
import { isWithin } from "./working-copy.ts";

/** It is there from a migration's first write to its last. Only one migration can create it. */
const MARKER = ".iac-interop-unfinished";

const real = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path));

const HEADING = `A migration into this folder has not finished. The source is untouched.
To start again, run any commands below, and delete this folder. They delete no cloud resource.
`;

function unfinished(out: string): string {
  const marker = join(out, MARKER);
  const commands = existsSync(marker) ? (readFileSync(marker, "utf8").match(/^ {2}.*$/gm) ?? []) : [];
  const remove = `delete ${out}, which ${MARKER} marks as unfinished.`;
  if (commands.length === 0) return remove;
  const harmless = "These commands delete no cloud resource, and one that finds no stack has nothing to do.";
  return `run these commands in that folder:\n${commands.join("\n")}\nThen ${remove} ${harmless}`;
}

function notEmpty(out: string, entries: readonly string[]): Error {
  if (!entries.includes(MARKER)) return new Error(`${out} is not empty. Name a new or empty folder with --out.`);
  return new Error(
    `Another migration is writing to ${out}, or was killed while it did. If none is running, ${unfinished(out)}`,
  );
}

export async function checkOut(out: string, sourceDir: string): Promise<void> {
  if (isWithin(real(out), real(resolve(sourceDir)))) {
    throw new Error(
      `${out} is inside the source, which a migration never writes to. Name a folder outside it with --out.`,
    );
  }
  const entries = await readdir(out).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === "ENOENT") return [];
    throw new Error(`${out} is not a folder that can be used (${code}). Name a new or empty folder with --out.`);
  });
  if (entries.length > 0) throw notEmpty(out, entries);
}

export function checkFinished(out: string): void {
  if (existsSync(join(out, MARKER))) throw notEmpty(out, [MARKER]);
}

/**
 * Says how to undo something outside the folder, just before it is done, for the case that this process is killed.
 * `project` is where the Pulumi command runs: the claimed folder, or for an app one directly in it.
 */
export async function recordUndo(project: string, command: string): Promise<void> {
  const out = existsSync(join(project, MARKER)) ? project : dirname(project);
  const place = out === project ? "" : ` --cwd ${JSON.stringify(relative(out, project))}`;
  await appendFile(join(out, MARKER), `  ${command}${place}\n`);
}

/** Takes an empty folder, and puts it back as it was if the command fails. */
export async function claimOut(run: Run, out: string): Promise<void> {
  const firstMade = await mkdir(out, { recursive: true });
  const marker = join(out, MARKER);
  async function unmake(): Promise<void> {
    for (let dir = out; firstMade !== undefined && dir.startsWith(firstMade); dir = dirname(dir))
      await rmdir(dir).catch(() => {});
  }
  // It is made empty, so that on a full disk it is either ours or not there.
  await writeFile(marker, "", { flag: "wx" }).catch(async (error: NodeJS.ErrnoException) => {
    await unmake();
    throw error.code === "EEXIST" ? notEmpty(out, [MARKER]) : error;
  });
  const others = async (): Promise<string[]> => (await readdir(out)).filter((name) => name !== MARKER);
  // Something may have been put here since the first look, and that is not ours to delete.
  if ((await others()).length > 0) {
    await rm(marker);
    throw notEmpty(out, []);
  }
  run.atEnd(async (failed, stuck) => {
    // The commands that finish the undoing need the project's files.
    if (failed && stuck) throw new Error(`Not all could be undone in ${out}. To finish, ${unfinished(out)}`);
    for (const name of failed ? await others() : [])
      await rm(join(out, name), { recursive: true, force: true, maxRetries: 3 });
    await rm(marker);
    if (failed) await unmake();
  });
  await writeFile(marker, HEADING);
}
