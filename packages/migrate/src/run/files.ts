import { readdir, readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";

/** Reads each file under `dir`, one at a time, but for the paths that `isSkipped` names. A path has forward slashes. */
export async function* filesIn(
  dir: string,
  isSkipped: (path: string) => boolean,
  folder = "",
): AsyncGenerator<[path: string, bytes: Buffer]> {
  for (const entry of await readdir(join(dir, folder), { withFileTypes: true })) {
    const path = folder + entry.name;
    if (path === ".git" || isSkipped(path)) continue;
    if (entry.isDirectory()) yield* filesIn(dir, isSkipped, `${path}/`);
    if (entry.isFile()) yield [path, await readFile(join(dir, path))];
  }
}

export const isWithin = (path: string, folder: string): boolean => join(path, sep).startsWith(join(folder, sep));

/** The way from one path to another, with forward slashes on every system. */
export const portablePath = (from: string, to: string): string => relative(from, to).replaceAll(sep, "/");

/** A line of `.gitignore` that matches one path of the project and nothing else. */
export const ignoreLine = (path: string): string => `/${path.replace(/[\\*?[\s]/g, "\\$&")}`;

/** Whether a value of `--backend-config` is `KEY=VALUE`, and not a file. */
export const isSetting = (text: string): boolean => /^\w+=/.test(text);
