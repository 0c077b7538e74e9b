import { existsSync, realpathSync } from "node:fs";
import { mkdir, readdir, rm, rmdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { Run } from "../run.ts";

/** It is there from a migration's first write to its last. Only one migration can create it. */
const MARKER = ".iac-interop-unfinished";

const real = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path));

function notEmpty(out: string, entries: readonly string[]): Error {
  if (!entries.includes(MARKER)) return new Error(`${out} is not empty. Name a new or empty folder with --out.`);
  return new Error(
    `Another migration is writing to ${out}, or was killed while it did. If none is running, follow ${join(out, MARKER)}.`,
  );
}

export async function checkOut(out: string, sourceDir: string): Promise<void> {
  if ((real(out) + sep).startsWith(real(resolve(sourceDir)) + sep)) {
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

/** Takes an empty folder, and puts it back as it was if the command fails. `undo` says what else a killed one leaves. */
export async function claimOut(run: Run, out: string, undo: string): Promise<void> {
  const firstMade = await mkdir(out, { recursive: true });
  const marker = join(out, MARKER);
  const text = `A migration into this folder has not finished. The source is untouched.\nTo start again, ${undo}delete this folder.\n`;
  await writeFile(marker, text, { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EEXIST" ? notEmpty(out, [MARKER]) : error;
  });
  const others = async (): Promise<string[]> => (await readdir(out)).filter((name) => name !== MARKER);
  // Something may have been put here since the first look, and that is not ours to delete.
  if ((await others()).length > 0) {
    await rm(marker);
    throw notEmpty(out, []);
  }
  run.atEnd(async (failed) => {
    for (const name of failed ? await others() : [])
      await rm(join(out, name), { recursive: true, force: true, maxRetries: 3 });
    await rm(marker);
    for (let dir = out; failed && firstMade !== undefined && dir.startsWith(firstMade); dir = dirname(dir))
      await rmdir(dir).catch(() => {});
  });
}
